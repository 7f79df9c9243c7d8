"""Run one function over many records on several cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from tempgraph.document import Document
from tempgraph.errors import InputError
from tempgraph.formats.inputs import Failure, Record

Outcome = tuple[Record, Document] | Failure

_QUEUED_PER_JOB = 4
# The encoder releases Python's lock and the rules do not, so more threads than this gain little.
_MOST_JOBS = 4


def read_all(
    pipeline: Callable[[Record], Document], records: Iterable[Record | Failure], jobs: int | None
) -> Iterator[Outcome]:
    """Each record with its document, or the reason why it has none."""

    def attempt(record: Record | Failure) -> Outcome:
        if isinstance(record, Failure):
            return record
        try:
            return record, pipeline(record)
        except InputError as error:
            return Failure(record.id, str(error))

    jobs = min(os.cpu_count() or 1, _MOST_JOBS) if jobs is None else jobs
    if jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    if jobs == 1:
        yield from map(attempt, records)
        return
    pool = ThreadPoolExecutor(jobs)
    waiting: deque[Future[Outcome]] = deque()
    try:
        for record in records:
            waiting.append(pool.submit(attempt, record))
            if len(waiting) > jobs * _QUEUED_PER_JOB:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
