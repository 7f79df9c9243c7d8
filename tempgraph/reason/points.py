"""A network of points ordered by < and <=, which refuses whatever would contradict it."""

from collections.abc import Generator, Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from tempgraph.document import Link

SPACING = 1 << 20
"""Room between levels, so that points seldom have to push their neighbours."""


class Edge(NamedTuple):
    """`first` is before `second`: strictly, or else possibly at the same time.

    `support` has the links that say so, and is empty for what holds by definition.
    """

    first: int
    second: int
    strict: bool
    support: tuple[Link, ...] = ()
    confidence: float = 1.0


class PointNetwork:
    """Consistency is exact for any set of < and <= constraints.

    Each point keeps a level, and the levels always satisfy every constraint. A new constraint that
    they already satisfy costs nothing. Otherwise either the later point rises or the earlier one
    sinks, whichever moves fewer others, which keeps a long document's cost close to linear.
    """

    def __init__(self) -> None:
        self.levels: list[int] = []
        self._moved = 0
        self.later: list[list[Edge]] = []
        self.earlier: list[list[Edge]] = []

    def add_point(self, level: int = 0) -> int:
        self.levels.append(level)
        self.later.append([])
        self.earlier.append([])
        return len(self.levels) - 1

    def add(self, edges: Iterable[Edge]) -> list[Edge]:
        """Add all of the edges, or add none and return the impossible cycle that they close."""
        added: list[Edge] = []
        for edge in edges:
            first, second, strict = edge[:3]
            is_tight = self.levels[second] - self.levels[first] < strict
            if is_tight and (cycle := self._make_room(edge)):
                for undone in added:
                    self.later[undone.first].pop()
                    self.earlier[undone.second].pop()
                return cycle
            self.later[first].append(edge)
            self.earlier[second].append(edge)
            added.append(edge)
        return []

    def _make_room(self, edge: Edge) -> list[Edge]:
        rising, sinking = self._push(edge, 1), self._push(edge, -1)
        try:
            while True:
                next(rising)
                next(sinking)
        except StopIteration as finished:
            cycle: list[Edge] = finished.value
            return cycle

    def _push(self, edge: Edge, way: int) -> Generator[None, None, list[Edge]]:
        """Move one end of the edge away from the other, pausing after each point that must move."""
        levels = self.levels
        onward, far = (self.later, 1) if way > 0 else (self.earlier, 0)
        fixed = edge.first if way > 0 else edge.second
        moves: dict[int, tuple[int, Edge]] = {}
        waiting = [(levels[edge.second] - levels[edge.first] - edge.strict, 0, edge)]
        count = 0
        while waiting:
            shortfall, _, cause = heappop(waiting)
            point = cause.second if far else cause.first
            if point == fixed:
                cycle = [cause]
                while cause is not edge:
                    cause = moves[cause.first if far else cause.second][1]
                    cycle.append(cause)
                return cycle[::-1] if far else [edge, *cycle[:-1]]
            if point not in moves:
                moves[point] = shortfall, cause
                yield
                for step in onward[point]:
                    slack = levels[step.second] - levels[step.first] - step.strict + shortfall
                    if slack < 0:
                        count += 1
                        heappush(waiting, (slack, count, step))
        for point, (shortfall, _) in moves.items():
            levels[point] -= way * shortfall
        self._moved += len(moves)
        if self._moved > 2 * len(levels):
            # Pushed points end up packed tight, where each new edge would push them all again.
            ranks = {level: rank * SPACING for rank, level in enumerate(sorted(set(levels)))}
            self.levels, self._moved = [ranks[level] for level in levels], 0
        return []
