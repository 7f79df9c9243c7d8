"""A store whose queries run in worker processes, so that a runaway one can be killed."""

import faulthandler
import os
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Concatenate, ParamSpec, TypeVar

import anyio
from anyio import to_process

import tempgraph
from tempgraph.errors import InputError, StoreError
from tempgraph.knowledge_base import KnowledgeBase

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
        # Workers start with `python -m`, which would import from a folder of strangers' files.
        os.environ["PYTHONSAFEPATH"] = "1"

    async def run(
        self,
        query: Callable[Concatenate[KnowledgeBase, _Arguments], _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Call `query(kb, ...)` within the limits. It, its arguments and result must pickle."""
        job = partial(_work, self._database, self.timeout, query, *args, **kwargs)
        async with self._turns:
            start = time.monotonic()
            try:
                return await to_process.run_sync(
                    job, cancellable=True, limiter=anyio.CapacityLimiter(1)
                )
            except (anyio.BrokenWorkerProcess, MemoryError) as error:
                if time.monotonic() - start >= self.timeout:
                    cause = f"the time limit of {self.timeout:g} s; narrow it, or raise --timeout"
                else:
                    cause = f"the memory limit of {_WORKER_GIGABYTES} GB or the stack's; narrow it"
                raise StoreError(f"the query was stopped at {cause}") from error


def _work(
    database: str,
    timeout: float,
    query: Callable[Concatenate[KnowledgeBase, _Arguments], _Result],
    /,
    *args: _Arguments.args,
    **kwargs: _Arguments.kwargs,
) -> _Result:
    kb = _start_worker(database)
    # This watchdog is a C thread: it ends the process inside any engine, even with the server gone.
    faulthandler.dump_traceback_later(timeout, exit=True)
    try:
        return query(kb, *args, **kwargs)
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
