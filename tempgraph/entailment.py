"""The reasoner's conclusions about a document, in the form that a store takes."""

import numpy as np

from tempgraph.document import Document
from tempgraph.reason.relations import RELATIONS
from tempgraph.reason.table import Grid, graded_graph, relation_table
from tempgraph.store.entailed import (
    LETTERS,
    MAX_LISTED_INTERVALS,
    NO_RELATION,
    TENTHS,
    Entailed,
    Interval,
)

_SMALL = NO_RELATION + "".join(LETTERS[name] for name in RELATIONS)


def entail(document: Document) -> Entailed:
    graph = graded_graph(document)
    intervals = [Interval(name, *points) for name, points in graph.endpoints.items()]
    if len(document.events) + len(document.times) > MAX_LISTED_INTERVALS:
        edges = {
            (point, later, is_strict)
            for point, followers in enumerate(graph.edges)
            for later, is_strict, _ in followers
        }
        return Entailed(intervals, sorted(edges))
    table = relation_table(graph)
    letters = table.relations + table.overlaps * np.uint8(len(_SMALL))
    rows = zip(
        intervals,
        _spell(letters, _SMALL + _SMALL.upper()),
        _spell(table.tenths, TENTHS),
        strict=True,
    )
    listed = []
    for interval, relations, confidences in rows:
        known = relations.rstrip(NO_RELATION)
        listed.append(Interval(*interval[:3], known, confidences[: len(known)]))
    return Entailed(listed, [])


def _spell(grid: Grid, alphabet: str) -> list[str]:
    text = grid.tobytes().translate(alphabet.encode().ljust(256)).decode()
    return [text[start : start + len(grid)] for start in range(0, len(text), len(grid))]
