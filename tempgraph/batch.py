"""Analyse many records on several cores or a cluster, in order and in bounded memory."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import date as Date
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tempgraph.document import Document
from tempgraph.entailment import entail
from tempgraph.errors import InputError, ModelError
from tempgraph.extract.language import is_word
from tempgraph.formats.inputs import Failure, Record, unpack
from tempgraph.pipeline import Pipeline
from tempgraph.store.entailed import Entailed
from tempgraph.workers import Cluster, Processes, Task, WorkerLost, usable_cores

# About as many characters as can be read while a worker starts.
_WORTH_A_WORKER = 30_000
_LEAST_WEIGHT = 100
_QUEUED_PER_WORKER = 16
_QUEUED_WEIGHT_PER_WORKER = 1_000_000


class Analysis(NamedTuple):
    document: Document
    entailed: Entailed | None


Outcome = tuple[Record, Analysis] | Failure


@dataclass(frozen=True)
class Job:
    """What is to be done with each record: all that a worker needs to be sent."""

    date: str | Date | None = None
    language: str | None = None
    locale: str | None = None
    model: Path | None = None
    parser: str | None = None
    closure: bool = False
    entails: bool = False

    def __post_init__(self) -> None:
        # A worker may be in another folder.
        object.__setattr__(self, "model", self.model and self.model.resolve())

    @property
    def settings(self) -> str:
        """All that the result depends on but the record. It raises if an option is bad."""
        return _pipeline(self).settings

    def __call__(self, record: Record, settings: str) -> Analysis | Failure:
        if self.settings != settings:
            raise ModelError("a worker has another model; install the same tempgraph on each")
        try:
            record = unpack(record, is_word)
            document = _pipeline(self)(record)
            document.warnings += record.warnings
            if not document.text.strip():
                document.warnings.append("it has no text")
            return Analysis(document, entail(document) if self.entails else None)
        except ModelError:
            raise
        except Exception as error:
            return Failure.of(record.id, error)


@lru_cache(maxsize=4)
def _pipeline(job: Job) -> Pipeline:
    return Pipeline(
        date=job.date,
        language=job.language,
        locale=job.locale,
        model=job.model,
        closure=job.closure,
        parser=job.parser,
    )


def read_all(
    job: Job, records: Iterable[Record | Failure], jobs: int | None, scheduler: str | None = None
) -> Generator[Outcome, None, None]:
    """Each record with its analysis, or the reason why it has none."""
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    settings, count = job.settings, 1
    if not scheduler and jobs != 1:
        records, count = _worth_starting(iter(records), jobs)
    if scheduler or count > 1:
        with closing(Cluster(scheduler) if scheduler else Processes(count)) as workers:
            yield from _in_order(workers, job, records)
    else:
        for record in records:
            yield record if isinstance(record, Failure) else _outcome(record, job(record, settings))


def _outcome(record: Record, result: Analysis | Failure) -> Outcome:
    return result if isinstance(result, Failure) else (record, result)


def _weight(record: Record | Failure) -> int:
    """Roughly the characters to read. Most of a packed file is not text."""
    if isinstance(record, Failure):
        return _LEAST_WEIGHT
    return _LEAST_WEIGHT + len(record.text) + (len(record.packed.data) // 5 if record.packed else 0)


def _worth_starting(
    records: Iterator[Record | Failure], jobs: int | None
) -> tuple[Iterator[Record | Failure], int]:
    """The same records, and how many workers they would keep busy."""
    head: list[Record | Failure] = []
    weight = count = 0
    for record in records:
        head.append(record)
        weight += _weight(record)
        count = min(len(head), weight // _WORTH_A_WORKER)
        if count > 1 and count >= (most := usable_cores(jobs)):
            count = most
            break
    return chain(head, records), count


def _in_order(
    workers: Processes | Cluster, job: Job, records: Iterable[Record | Failure]
) -> Iterator[Outcome]:
    waiting: deque[tuple[Record, Task[Analysis | Failure]] | Failure] = deque()
    weight = 0

    def first() -> Outcome:
        nonlocal weight
        head = waiting.popleft()
        if isinstance(head, Failure):
            return head
        record, task = head
        weight -= _weight(record)
        try:
            return _outcome(record, workers.result(task))
        except WorkerLost:
            return Failure(record.id, "its worker died each time; it may need more memory")

    def is_due() -> bool:
        is_heavy = weight > workers.count * _QUEUED_WEIGHT_PER_WORKER
        limit = workers.count * (1 if is_heavy else _QUEUED_PER_WORKER)
        return len(waiting) > limit or isinstance(waiting[0], Failure) or waiting[0][1].is_done()

    for record in records:
        if isinstance(record, Failure):
            waiting.append(record)
        else:
            waiting.append((record, workers.submit(job, record, job.settings)))
            weight += _weight(record)
        while waiting and is_due():
            yield first()
    while waiting:
        yield first()
