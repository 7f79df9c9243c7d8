"""Run a checked query on the index."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from tempgraph.errors import InputError
from tempgraph.query.sparql.checks import Dataset, check
from tempgraph.store.rdf.index import Index, Progress
from tempgraph.store.rdf.vocabulary import PREFIXES

Results = QuerySolutions | QueryBoolean | QueryTriples


@contextmanager
def run(
    index: Index,
    query: str,
    *,
    dataset: Dataset | None = None,
    refresh: bool = True,
    progress: Progress | None = None,
) -> Iterator[Results]:
    """The engine's lazy results, which must be read before the block ends.

    `dataset` takes the place of the query's FROM clauses.
    """
    query = query.removeprefix("\ufeff")
    own = check(query)
    chosen = dataset or own
    with index.reading(refresh=refresh, progress=progress) as graphs:
        for name in (name for each in (own, dataset) for names in each or () for name in names):
            _check_graph(graphs, name)
        try:
            yield graphs.query(
                query,
                prefixes=PREFIXES,
                use_default_graph_as_union=chosen is None,
                default_graph=chosen and _nodes(chosen.default),
                named_graphs=chosen and _nodes(chosen.named),
            )
        except RuntimeError as error:
            raise InputError(f"the query cannot be run: {error}") from error


def _nodes(names: list[str]) -> list[Any]:
    return list(map(NamedNode, dict.fromkeys(names)))


def _check_graph(graphs: pyoxigraph.Store, name: str) -> None:
    try:
        if graphs.contains_named_graph(NamedNode(name)):
            return
    except ValueError:
        pass
    raise InputError(
        f"FROM <{name}> is refused: it is not one of this store's graphs, "
        "which `SELECT ?d { ?d a tg:Document }` lists"
    )
