"""Where work runs: processes on this machine, or a Dask cluster. Both outlive a lost worker."""

import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tempgraph.errors import InputError, TempgraphError

T = TypeVar("T")

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKERS_SECONDS = 60
_RECOUNT_SECONDS = 5
_ONE_THREAD_EACH = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


class WorkerLost(Exception):
    """The task ended each worker that took it."""


@dataclass
class Task(Generic[T]):
    call: tuple[Any, ...]
    future: Future[T]

    def is_done(self) -> bool:
        return self.future.done()


def usable_cores(wanted: int | None) -> int:
    import loky

    # A pool's own worker may have no children.
    return 1 if multiprocessing.current_process().daemon else wanted or int(loky.cpu_count())


class Processes:
    """Fresh interpreters that never import the caller's script, so it needs no `__main__` guard."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = self._start()
        self._pending: dict[int, Task[Any]] = {}

    def _start(self) -> Any:
        import loky

        return loky.ProcessPoolExecutor(
            self.count, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD_EACH
        )

    def _future(self, call: tuple[Any, ...]) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future = self._pool.submit(*call)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future

    def submit(self, function: Callable[..., T], *arguments: object) -> Task[T]:
        task = Task((function, *arguments), self._future((function, *arguments)))
        self._pending[id(task)] = task
        return task

    def result(self, task: Task[T]) -> T:
        del self._pending[id(task)]
        if not _is_broken(task.future):
            return task.future.result()
        # One death fails every task, so only running this one alone shows whether it is to blame.
        self._restart()
        alone: Future[T] = self._future(task.call)
        if is_to_blame := _is_broken(alone):
            self._restart()
        for other in self._pending.values():
            if _is_broken(other.future):
                other.future = self._future(other.call)
        if is_to_blame:
            raise WorkerLost
        return alone.result()

    def _restart(self) -> None:
        self._pool.shutdown()
        self._pool = self._start()

    def close(self) -> None:
        self._pool.shutdown(kill_workers=bool(self._pending))


def _is_broken(future: Future[Any]) -> bool:
    return isinstance(future.exception(), BrokenExecutor)


def _follow(parent: int) -> None:
    """Leave interrupts to the parent, and end with it even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Cluster:
    """A Dask scheduler, which gives a lost worker's tasks to the others."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError("a scheduler needs Dask: pip install 'tempgraph[cluster]'") from error
        self._address = address
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
        self._wait_for_a_worker()
        self._executor = self._client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self.count, self._counted_at = 1, -math.inf

    def submit(self, function: Callable[..., T], *arguments: object) -> Task[T]:
        if self._client.status != "running":
            raise self._gone()
        # Workers that join later get work too.
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self.count = max(1, sum(self._client.nthreads().values()))
            self._counted_at = time.monotonic()
        return Task((), self._executor.submit(function, *arguments))

    def result(self, task: Task[T]) -> T:
        from distributed import KilledWorker

        try:
            # Dask leaves a task open for ever if its scheduler, or every worker, has gone.
            while not wait([task.future], _RECOUNT_SECONDS).done:
                if self._client.status != "running":
                    raise self._gone()
                self._wait_for_a_worker()
            return task.future.result()
        except KilledWorker as error:
            raise WorkerLost from error
        except (CancelledError, OSError) as error:
            raise self._gone() from error

    def _wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError as error:
            self.close()
            address = self._address
            raise InputError(f"{address} has no workers; start `dask worker {address}`") from error

    def _gone(self) -> TempgraphError:
        return TempgraphError(f"the scheduler at {self._address} has gone; run again to resume")

    def close(self) -> None:
        self._client.close()
