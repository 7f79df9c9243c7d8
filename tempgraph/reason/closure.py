"""Everything that a network's links entail."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import networkx
import numpy as np
from numpy.typing import NDArray

from tempgraph.document import DOCUMENT_DATE, Document, Link
from tempgraph.errors import InputError
from tempgraph.reason.algebra import IntervalNetwork
from tempgraph.reason.graph import TemporalGraph
from tempgraph.reason.points import Edge
from tempgraph.reason.relations import RELATIONS, SYNONYMS, UNKNOWN, strongest

MAX_CLOSURE_INTERVALS = 2000
"""A list of every pair grows with the square of this."""
NAMES = (UNKNOWN, *RELATIONS)
"""What the numbers in a table of relations stand for."""

_Table = NDArray[Any]
_LEAST_CONFIDENCE = 0.001


class Closure:
    """The order of all endpoints, as bit sets: n intervals take n squared bytes."""

    def __init__(self, network: IntervalNetwork) -> None:
        self._network = network
        self.intervals = list(network.endpoints)
        self._points = np.array(list(network.endpoints.values()), np.int64).reshape(-1, 2)
        size = len(network.points.levels)
        rows, columns = _own_cells(network)
        self._reach = np.zeros((len(rows), 2, size // 8 + 1), np.uint8)
        self._reach[rows, 0, columns // 8] = 1 << columns % 8
        _sweep(network, self._reach, lambda own, row, _: np.bitwise_or(own, row, out=own))

    def relation(self, source: str, target: str) -> str:
        """The strongest named relation that follows, or "unknown"."""
        points = (*self._network.ends(source), *self._network.ends(target))
        return strongest(
            lambda rule: (
                self._reach[points[rule.earlier], int(rule.strict), points[rule.later] // 8]
                >> points[rule.later] % 8
                & 1
            )
        )

    def table(self) -> _Table:
        """Each pair's relation, as its place in `NAMES`, with rows and columns as in `intervals`."""
        return _name(np.unpackbits(self._reach, axis=2, bitorder="little"), self._points)[0]


def entailed_links(document: Document) -> list[Link]:
    """For each pair, the strongest relation that follows, unless a link already says it.

    Its confidence is the product along the surest chain.
    """
    if (size := len(document.events) + len(document.times) + 1) > MAX_CLOSURE_INTERVALS:
        raise InputError(
            f"closure is listed for up to {MAX_CLOSURE_INTERVALS:,} events and times, and this "
            f"document has {size:,}; split it, or leave closure out"
        )
    graph = TemporalGraph(document)
    names = sorted(graph.endpoints, key=lambda name: name == DOCUMENT_DATE)
    rows, columns = _own_cells(graph)
    chances = np.zeros((len(rows), 2, len(graph.points.levels)), np.float32)
    chances[rows, 0, columns] = 1
    _sweep(graph, chances, _keep_surest)
    relations, confidences = _name(chances, np.array([graph.endpoints[name] for name in names]))
    places = {name: place for place, name in enumerate(names)}
    wanted = np.triu(relations, 1) > 0
    for link in graph.links:
        pair = places[link.source], places[link.target]
        wanted[pair[::-1]] = False
        wanted[pair] = NAMES[relations[pair]] not in (
            UNKNOWN,
            SYNONYMS.get(link.relation, link.relation),
        )
    return [
        Link(
            kind="TLINK",
            source=names[source],
            target=names[target],
            relation=NAMES[relation],
            confidence=confidence,
            origin="closure",
        )
        for (source, target), relation, confidence in zip(
            np.argwhere(wanted).tolist(),
            relations[wanted].tolist(),
            confidences[wanted].astype(float).round(3).tolist(),
            strict=True,
        )
    ]


def _keep_surest(own: _Table, row: _Table, confidence: float) -> None:
    if confidence < 1:
        # The floor keeps a long chain from vanishing.
        row = np.maximum(row * confidence, (row > 0) * np.float32(_LEAST_CONFIDENCE))
    np.maximum(own, row, out=own)


def _name(order: _Table, points: _Table) -> tuple[_Table, _Table]:
    """Each pair's strongest relation, and the least value among the cells that it rests on."""
    cells = {
        (a, b, strict): order[points[:, a], strict][:, points[:, b]]
        for a, b, strict in np.ndindex(2, 2, 2)
    }
    relations, values = np.zeros_like(cells[0, 0, 0], np.uint8), np.zeros_like(cells[0, 0, 0])
    for number, rules in reversed(list(enumerate(RELATIONS.values(), 1))):
        least = np.minimum.reduce(
            [cells[a, b - 2, s] if a < b else cells[a - 2, b, s].T for a, b, s in rules]
        )
        holds = least > 0
        relations[holds], values[holds] = number, least[holds]
    return relations, values


def _own_cells(network: IntervalNetwork) -> tuple[_Table, _Table]:
    """Each row with its own point. A dead end has a second row, in which chains to it stop."""
    columns = np.array([*range(len(network.points.levels)), *network.dead_ends], np.int64)
    return np.arange(len(columns)), columns


def _edges(network: IntervalNetwork) -> Iterator[Edge]:
    stops = {point: row for row, point in enumerate(network.dead_ends, len(network.points.levels))}
    for edges in network.points.later:
        for edge in edges:
            if edge.second not in stops:
                yield edge
            elif edge.support:
                yield edge._replace(second=stops[edge.second])
            else:
                yield edge
                yield edge._replace(first=stops[edge.first], second=stops[edge.second])


def _sweep(
    network: IntervalNetwork, table: _Table, join: Callable[[_Table, _Table, float], object]
) -> None:
    """Give each point's row, loose and strict, all that the points after it have."""
    onward: list[list[Edge]] = [[] for _ in table]
    digraph: networkx.DiGraph[int] = networkx.DiGraph()
    for edge in _edges(network):
        onward[edge.first].append(edge)
    digraph.add_edges_from(edge[:2] for edges in onward for edge in edges)

    def spread(members: Sequence[int]) -> None:
        for point in members:
            for _, second, strict, _, confidence in onward[point]:
                join(table[point], table[second, 0] if strict else table[second], confidence)

    # Components come out with each one after all that it leads to.
    for component in networkx.strongly_connected_components(digraph):
        members = sorted(component)
        spread(members)
        while len(members) > 1:
            before = table[members]
            members.reverse()
            spread(members)
            if np.array_equal(before[::-1], table[members]):
                break
