"""The index on disk, shared by all of one user's processes."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs
import pyoxigraph

import tempgraph
from tempgraph.errors import StoreError
from tempgraph.store.changes import Mark, stamp_at
from tempgraph.store.database import Store
from tempgraph.store.rdf.index import Index, Progress
from tempgraph.store.rdf.snapshots import Snapshots, private_folder

_RELEASES = f"{tempgraph.__version__}+{pyoxigraph.__version__}"
_ANY_STATE = Mark(-1, "")
_DAMAGE = (OSError, RuntimeError)


def index_folder(store: Store) -> Path | None:
    """Beside an SQLite file, else in the user's cache, else among the temporary files."""
    file = Path(store.name).resolve() if store.is_sqlite else None
    name = hashlib.sha256(os.fsencode(file or store.name)).hexdigest()[:24]

    def candidates() -> Iterator[Path]:
        if file:
            yield file.with_name(f"{file.name}-sparql")
        yield platformdirs.user_cache_path("tempgraph") / f"sparql-{name}"
        yield Path(tempfile.gettempdir(), f"tempgraph-{os.geteuid()}-sparql-{name}")

    return private_folder(candidates())


class DiskIndex(Index):
    """Threads and processes take turns to update it, and none waits for another's query."""

    def __init__(self, store: Store, folder: Path) -> None:
        super().__init__(store)
        self._snapshots = Snapshots(folder)
        self._opened: tuple[Path, pyoxigraph.Store] | None = None

    @contextmanager
    def reading(
        self, *, refresh: bool = True, progress: Progress | None = None
    ) -> Iterator[pyoxigraph.Store]:
        wanted, snapshots = self._store.mark() if refresh else _ANY_STATE, self._snapshots
        with ExitStack() as held:
            try:
                # It is checked each time, since anyone may make a folder in place of a deleted one.
                if not private_folder([snapshots.folder]):
                    raise PermissionError("it is not private to this user")
                if (graphs := self._hold_newest(wanted, held)) is None:
                    with snapshots.writing():
                        # Another process may have done the work while this one waited.
                        if (graphs := self._hold_newest(wanted, held)) is None:
                            graphs = self._hold(self._update(progress), held)
            except _DAMAGE as error:
                raise StoreError(
                    f"cannot update the SPARQL index {snapshots.folder}: {error}; "
                    "it is safe to delete"
                ) from error
            yield graphs

    def _hold_newest(self, wanted: Mark, held: ExitStack) -> pyoxigraph.Store | None:
        """The newest snapshot, if it is whole and of the wanted state or a later one."""
        snapshot = self._snapshots.newest()
        if snapshot and (mark := _mark(snapshot)) and self._has_reached(mark, wanted):
            with suppress(*_DAMAGE):
                return self._hold(snapshot, held)
        return None

    def _has_reached(self, mark: Mark, wanted: Mark) -> bool:
        if mark.revision <= wanted.revision:
            return mark == wanted
        with self._store.transaction() as connection:
            return stamp_at(connection, mark.revision) == mark.stamp

    def _hold(self, snapshot: Path, held: ExitStack) -> pyoxigraph.Store:
        held.enter_context(self._snapshots.reading(snapshot))
        opened = self._opened
        if opened is None or opened[0] != snapshot:
            opened = self._opened = snapshot, pyoxigraph.Store.read_only(str(snapshot))
        return opened[1]

    def _update(self, progress: Progress | None) -> Path:
        old, since = None, None
        if snapshot := self._snapshots.newest():
            with suppress(*_DAMAGE):
                old, since = pyoxigraph.Store.read_only(str(snapshot)), _mark(snapshot)
        changes = self._store.changes(since)
        draft = self._snapshots.draft()
        if old is not None and not changes.is_fresh_start:
            old.backup(draft)
        graphs = pyoxigraph.Store(draft)
        self._apply(changes, graphs, progress)
        graphs.flush()
        # This rewrites the whole index, so it is done only when much of it is new.
        if changes.is_fresh_start or len(changes.written) > changes.mark.revision / 4:
            graphs.optimize()
        del graphs  # This closes it.
        return self._snapshots.publish(draft, "-".join(map(str, (*changes.mark, _RELEASES))))


def _mark(snapshot: Path) -> Mark | None:
    """The state that a snapshot holds, unless another release wrote it."""
    revision, stamp, releases = Snapshots.label(snapshot).split("-", 2)
    return Mark(int(revision), stamp) if releases == _RELEASES else None
