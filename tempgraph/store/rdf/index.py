"""The Oxigraph index of a store: made on first use, kept up to date, and safe to delete."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice

import pyoxigraph

from tempgraph.store.changes import Changes, Mark
from tempgraph.store.database import Store
from tempgraph.store.rdf.quads import stored_quads
from tempgraph.store.rdf.vocabulary import document_iri

Progress = Callable[[int, int], None]
"""Is told how many documents are indexed, and of how many."""

_DOCUMENTS_AT_ONCE = 200
_FEW_QUADS = 50_000


class Index:
    """An index in memory, for a store that has no private place on the disk."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = threading.Lock()
        self._memory: tuple[Mark | None, pyoxigraph.Store] = None, pyoxigraph.Store()

    @contextmanager
    def reading(
        self, *, refresh: bool = True, progress: Progress | None = None
    ) -> Iterator[pyoxigraph.Store]:
        """The index, with all that the store held on entry. Without `refresh` it may be older."""
        with self._turn:
            mark, graphs = self._memory
            changes = self._store.changes(mark)
            graphs = pyoxigraph.Store() if changes.is_fresh_start else graphs
            self._apply(changes, graphs, progress)
            self._memory = changes.mark, graphs
            yield graphs

    def _apply(self, changes: Changes, graphs: pyoxigraph.Store, progress: Progress | None) -> None:
        written = changes.written
        for name in () if changes.is_fresh_start else (*changes.removed, *written):
            graphs.remove_graph(pyoxigraph.NamedNode(document_iri(name)))
        for start in range(0, len(written), _DOCUMENTS_AT_ONCE):
            if progress:
                progress(start, len(written))
            # A document that changes meanwhile is logged after the mark, so it is done again.
            with self._store.transaction() as connection:
                names = written[start : start + _DOCUMENTS_AT_ONCE]
                quads = stored_quads(self._store, names, connection)
                first = list(islice(quads, _FEW_QUADS))
                # A transaction is quicker for a few, but holds them all in memory.
                load = graphs.extend if len(first) < _FEW_QUADS else graphs.bulk_extend
                load(chain(first, quads))
