"""The strongest relation of every pair in a document, all at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempgraph.document import Document, Link
from tempgraph.reason.graph import TemporalGraph
from tempgraph.reason.relations import RELATIONS

_GRADES = 11
"""A grade is a confidence in tenths, plus one. Grade 0 means that nothing follows."""

Grid = NDArray[np.uint8]
_Edges = list[list[tuple[int, bool, int]]]


class GradedGraph(NamedTuple):
    """Each interval's two points, and each point's (later point, is strict, grade) edges."""

    endpoints: dict[str, tuple[int, int]]
    edges: _Edges


class RelationTable(NamedTuple):
    """Row `i` and column `j` say how the graph's interval `i` stands to its interval `j`.

    `relations` counts from 1 into RELATIONS, and is 0 where none follows. `tenths` is the
    confidence of the weakest link needed. `overlaps` is whether the two must share some time.
    """

    relations: Grid
    tenths: Grid
    overlaps: NDArray[np.bool_]


def graded_graph(document: Document) -> GradedGraph:
    graph = TemporalGraph(document)
    later = graph.network.later
    edges: _Edges = [[] for _ in later]
    by_grade: dict[int, list[Link]] = {_GRADES: []}
    for link in document.links:
        if link.kind == "TLINK":
            by_grade.setdefault(int(link.confidence * 10) + 1, []).append(link)
    for grade in sorted(by_grade, reverse=True):
        for link in by_grade[grade]:
            graph.add(link)
        for graded, followers in zip(edges, later, strict=True):
            if len(followers) > len(graded):
                graded += [(point, strict, grade) for point, strict in followers[len(graded) :]]
    return GradedGraph(graph.endpoints, edges)


def relation_table(graph: GradedGraph) -> RelationTable:
    """What the links and the calendar entail, stated or not. Its size is the square of theirs."""
    reach = _reach(graph.edges)
    starts, ends = np.array(list(graph.endpoints.values())).T
    between = [
        [[grades[first][:, second] for second in (starts, ends)] for first in (starts, ends)]
        for grades in reach
    ]

    def grade_of(earlier: int, later: int, strict: bool) -> Grid:
        grid: Grid = between[strict][earlier % 2][later % 2]
        return grid if earlier < 2 else grid.T

    held = {
        name: np.minimum.reduce([grade_of(*constraint) for constraint in constraints])
        for name, constraints in RELATIONS.items()
    }
    relations, tenths = np.zeros((2, len(starts), len(starts)), np.uint8)
    for number, grades in reversed(list(enumerate(held.values(), 1))):
        np.fill_diagonal(grades, 0)
        holds = grades > 0
        relations[holds], tenths[holds] = number, grades[holds] - 1
    return RelationTable(relations, tenths, held["OVERLAP"] > 0)


def _reach(edges: _Edges) -> tuple[Grid, Grid]:
    """For each pair of points, the best grade of a path that shows `<=`, and of one for `<`."""
    # A point's row is one integer: a bit set of points for each grade, side by side.
    width = (len(edges) + 7) // 8 * 8
    masks = [(1 << grade * width) - 1 for grade in range(_GRADES + 1)]
    itself = sum(1 << plane * width for plane in range(_GRADES))
    loose, strict = [itself << point for point in range(len(edges))], [0] * len(edges)
    order, is_settled = _followers_first(edges), False
    while not is_settled:
        is_settled = True
        for point in order:
            at_or_after, after = loose[point], strict[point]
            for following, is_strict, grade in edges[point]:
                at_or_after |= loose[following] & masks[grade]
                after |= (loose if is_strict else strict)[following] & masks[grade]
            if at_or_after != loose[point] or after != strict[point]:
                loose[point], strict[point], is_settled = at_or_after, after, False
        # Equal points form cycles, round which news must travel both ways.
        order.reverse()
    return _grades(loose, width), _grades(strict, width)


def _grades(rows: list[int], width: int) -> Grid:
    data = b"".join(row.to_bytes(_GRADES * width // 8, "little") for row in rows)
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    grades: Grid = bits.reshape(len(rows), _GRADES, width).sum(axis=1, dtype=np.uint8)
    return grades


def _followers_first(edges: _Edges) -> list[int]:
    order, seen = [], set()
    waiting = [(point, False) for point in range(len(edges))]
    while waiting:
        point, is_done = waiting.pop()
        if is_done:
            order.append(point)
        elif point not in seen:
            seen.add(point)
            waiting += [(point, True), *((edge[0], False) for edge in edges[point])]
    return order
