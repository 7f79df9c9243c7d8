"""The reasoner's conclusions about a document, in the form that a store takes."""

import numpy as np

from tempgraph.document import Document
from tempgraph.reason.closure import NAMES, Grid
from tempgraph.reason.graph import TemporalGraph
from tempgraph.store.entailed import (
    LETTERS,
    MAX_LISTED_INTERVALS,
    NO_RELATION,
    TENTHS,
    Entailed,
    Interval,
)

_SMALL = NO_RELATION + "".join(LETTERS[name] for name in NAMES[1:])


def entail(document: Document) -> Entailed:
    graph = TemporalGraph(document)
    intervals = [Interval(name, *points) for name, points in graph.endpoints.items()]
    if len(document.events) + len(document.times) > MAX_LISTED_INTERVALS:
        return Entailed(intervals, graph.point_order())
    table = graph.closure(len(TENTHS) - 1).table()
    letters = table.relations + table.overlaps * np.uint8(len(_SMALL))
    rows = zip(
        intervals,
        _spell(letters, _SMALL + _SMALL.upper()),
        _spell(table.grades, TENTHS),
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
