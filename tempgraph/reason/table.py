"""A document's closure in the shape that the store reads."""

from typing import Any, NamedTuple

from tempgraph.document import Document
from tempgraph.reason.closure import Grid as Grid
from tempgraph.reason.graph import TemporalGraph


class Graded(NamedTuple):
    endpoints: dict[str, tuple[int, int]]
    edges: list[list[tuple[int, bool, int]]]
    graph: TemporalGraph


class Table(NamedTuple):
    relations: Grid
    tenths: Grid
    overlaps: Any


def graded_graph(document: Document) -> Graded:
    graph = TemporalGraph(document)
    edges: list[list[tuple[int, bool, int]]] = [[] for _ in graph.points.later]
    for first, second, strict in graph.point_order():
        edges[first].append((second, strict, 0))
    return Graded(graph.endpoints, edges, graph)


def relation_table(graded: Graded) -> Table:
    return Table(*graded.graph.closure(10).table())
