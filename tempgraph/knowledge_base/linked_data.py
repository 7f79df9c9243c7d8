"""A store as RDF. Each method imports its libraries, so that other commands do not load them."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tempgraph.errors import InputError
from tempgraph.knowledge_base.archive import Archive
from tempgraph.query.filters import several

if TYPE_CHECKING:
    import rdflib
    from pyoxigraph import Quad

    from tempgraph.query.sparql.checks import Dataset
    from tempgraph.store.rdf.index import Index, Progress


class LinkedData(Archive):
    """SPARQL and RDF exports."""

    def sparql(self, query: str) -> Any:
        """Run a SPARQL query on the union of the documents' graphs, with the usual prefixes bound.

        SELECT gives a list of dicts, ASK a bool, and CONSTRUCT and DESCRIBE an rdflib Graph.
        """
        from pyoxigraph import QueryBoolean, QuerySolutions

        from tempgraph.query.sparql.rows import Rows
        from tempgraph.query.sparql.running import run
        from tempgraph.store.rdf.export import to_graph

        with run(self._index, query) as results:
            if isinstance(results, QuerySolutions):
                return Rows(results)
            return bool(results) if isinstance(results, QueryBoolean) else to_graph(results)

    def write_sparql(
        self,
        query: str,
        output: IO[bytes],
        format: str | Sequence[str] = "json",
        *,
        max_rows: int | None = None,
        dataset: "Dataset | None" = None,
        refresh: bool = True,
        progress: "Progress | None" = None,
    ) -> str:
        """Stream a query's results out in a format, or the first of several that suits them.

        Gives the media type. Without `refresh`, the index is used as `update_index` left it.
        """
        from tempgraph.query.sparql.formats import write_results
        from tempgraph.query.sparql.running import run

        with run(self._index, query, dataset=dataset, refresh=refresh, progress=progress) as found:
            return write_results(found, output, several(format), max_rows)

    def update_index(self, progress: "Progress | None" = None) -> None:
        """Bring the SPARQL index up to date now. Queries do so themselves."""
        with self._index.reading(progress=progress):
            pass

    def export(
        self,
        output: str | Path | IO[bytes],
        *,
        format: str | None = None,
        documents: str | Iterable[str] | None = None,
    ) -> None:
        """Write the documents, or some of them, as RDF. A path's suffix picks the format."""
        from tempgraph.store.rdf.export import rdf_format, write_quads

        if not isinstance(output, str | Path):
            write_quads(self._quads(documents), output, rdf_format(format or "trig"))
            return
        syntax, quads = rdf_format(format or Path(output).suffix), self._quads(documents)
        if Path(output).resolve() == Path(self._store.name).resolve():
            raise InputError(f"{output} is the store itself; export to another file")
        try:
            with open(output, "wb") as file:
                write_quads(quads, file, syntax)
        except OSError as error:
            raise InputError(f"cannot write {output}: {error.strerror or error}") from error

    def dataset(self, documents: str | Iterable[str] | None = None) -> "rdflib.Dataset":
        """The documents, or some of them, in memory: a graph for each, and their union."""
        from tempgraph.store.rdf.export import to_dataset

        return to_dataset(self._quads(documents))

    def _quads(self, documents: str | Iterable[str] | None) -> "Iterator[Quad]":
        from tempgraph.store.rdf.quads import stored_quads

        chosen = None if documents is None else list(dict.fromkeys(several(documents)))
        for name in chosen or ():
            self.document(name)  # A wrong id fails before a file is overwritten.

        def quads() -> "Iterator[Quad]":
            with self._store.transaction() as connection:
                names = self._store.ids(connection) if chosen is None else chosen
                yield from stored_quads(self._store, names, connection)

        return quads()

    @cached_property
    def _index(self) -> "Index":
        from tempgraph.store.rdf.index import Index

        if sys.platform != "win32" and self._store.name != ":memory:":
            from tempgraph.store.rdf.disk_index import DiskIndex, index_folder

            if folder := index_folder(self._store):
                return DiskIndex(self._store, folder)
        return Index(self._store)

    def close(self) -> None:
        vars(self).pop("_index", None)
        super().close()
