"""A store whose queries run in worker processes, so that a runaway one can be killed."""

import faulthandler
import io
import logging
import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, Concatenate, ParamSpec, TypeVar

import anyio
from anyio import to_process

import tempgraph
from tempgraph.errors import InputError, LimitError, StoreError
from tempgraph.knowledge_base import KnowledgeBase
from tempgraph.query.sparql.checks import Dataset

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_WORKER_GIGABYTES = 4
_FEWEST_WORKERS = 4


class Service:
    """A store with limits. `kb` is for writes, which no limit should cut short."""

    def __init__(self, database: str, *, timeout: float = 30, max_rows: int = 10_000) -> None:
        if not 0 < timeout <= 86_400:
            raise InputError(f"the time limit {timeout} must be above 0 and at most 86400 seconds")
        if max_rows < 1:
            raise InputError(f"the row limit {max_rows} must be 1 or more")
        self.kb = tempgraph.connect(database, create=False)
        self.timeout, self.max_rows = timeout, max_rows
        self._database = database
        self._turns = anyio.CapacityLimiter(max(_FEWEST_WORKERS, os.cpu_count() or 1))
        self._indexing, self._indexed_at = anyio.Lock(), 0.0
        # Workers start with `python -m`, which would import from a folder of strangers' files.
        os.environ["PYTHONSAFEPATH"] = "1"
        # asyncio warns of an unknown child whenever a worker is stopped.
        logging.getLogger("asyncio").setLevel(logging.ERROR)

    async def run(
        self,
        query: Callable[Concatenate[KnowledgeBase, _Arguments], _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Call `query(kb, ...)` within the limits. It, its arguments and result must pickle."""
        job = partial(_call, query, args, kwargs)
        async with self._turns:
            start = time.monotonic()
            try:
                return await self._in_worker(job, self.timeout)
            except (anyio.BrokenWorkerProcess, MemoryError) as error:
                if time.monotonic() - start >= self.timeout:
                    cause = f"the time limit of {self.timeout:g} s; narrow it, or raise --timeout"
                else:
                    cause = f"the memory limit of {_WORKER_GIGABYTES} GB, or failed; narrow it"
                raise LimitError(f"the query was stopped at {cause}") from error

    async def sparql(
        self, query: str, formats: Sequence[str], dataset: Dataset | None = None
    ) -> tuple[bytes, str]:
        """The results and their media type. Indexing is not held to the time limit."""
        asked = time.monotonic()
        async with self._indexing:
            # One update serves all who asked before it began.
            if self._indexed_at <= asked:
                start = time.monotonic()
                try:
                    await self._in_worker(KnowledgeBase.update_index, None)
                except (anyio.BrokenWorkerProcess, MemoryError) as error:
                    raise StoreError(
                        "indexing was stopped; finish it with `tempgraph sparql 'ASK {}'`"
                    ) from error
                self._indexed_at = start
        return await self.run(_sparql, query, formats, dataset, self.max_rows)

    async def _in_worker(
        self, job: Callable[[KnowledgeBase], _Result], timeout: float | None
    ) -> _Result:
        # Callers have waited their turn already.
        at_once = anyio.CapacityLimiter(1)
        return await to_process.run_sync(
            _work, self._database, job, timeout, cancellable=True, limiter=at_once
        )


def _sparql(
    kb: KnowledgeBase, query: str, formats: Sequence[str], dataset: Dataset | None, max_rows: int
) -> tuple[bytes, str]:
    output = io.BytesIO()
    kind = kb.write_sparql(
        query, output, formats, max_rows=max_rows, dataset=dataset, refresh=False
    )
    return output.getvalue(), kind


def _call(
    query: Callable[..., _Result], args: tuple[Any, ...], kwargs: dict[str, Any], kb: KnowledgeBase
) -> _Result:
    return query(kb, *args, **kwargs)


def _work(database: str, job: Callable[[KnowledgeBase], _Result], timeout: float | None) -> _Result:
    kb = _start_worker(database)
    if timeout:
        # A watchdog in C ends the process inside any engine, even if the server is gone.
        faulthandler.dump_traceback_later(timeout, exit=True)
    try:
        return job(kb)
    finally:
        faulthandler.cancel_dump_traceback_later()


@cache
def _start_worker(database: str) -> KnowledgeBase:
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_WORKER_GIGABYTES << 30, ceiling))
        # A core dump would leave the store's content on the disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    return tempgraph.connect(database, create=False)
