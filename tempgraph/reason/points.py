"""A network of points ordered by < and <=, which refuses whatever would contradict it."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

Edge = tuple[int, int, bool]
"""The first point is before the second: strictly, or else possibly at the same time."""


class PointNetwork:
    """Consistency is exact for any set of < and <= constraints.

    Each point keeps a level, and the levels always satisfy every constraint. A new constraint that
    they already satisfy costs nothing. Otherwise only the points that must rise are visited, so
    levels that start near the true order keep a long document's cost close to linear.
    """

    def __init__(self) -> None:
        self._levels: list[int] = []
        self.later: list[list[tuple[int, bool]]] = []

    def add_point(self, level: int = 0) -> int:
        self._levels.append(level)
        self.later.append([])
        return len(self._levels) - 1

    def add(self, edges: Iterable[Edge]) -> bool:
        """Add all of the constraints, or none if together they contradict the network."""
        added: list[int] = []
        for first, second, strict in edges:
            if not self._make_room(first, second, strict):
                for point in added:
                    self.later[point].pop()
                return False
            self.later[first].append((second, strict))
            added.append(first)
        return True

    def _make_room(self, first: int, second: int, strict: bool) -> bool:
        levels = self._levels
        slack = levels[second] - levels[first] - strict
        if slack >= 0:
            return True
        raised: dict[int, int] = {}
        waiting = [(slack, second)]
        while waiting:
            slack, point = heappop(waiting)
            if point == first:
                return False
            if point not in raised:
                raised[point] = level = levels[point] - slack
                for following, gap in self.later[point]:
                    if levels[following] < level + gap:
                        heappush(waiting, (levels[following] - level - gap, following))
        for point, level in raised.items():
            levels[point] = level
        return True

    def edges(self) -> Iterator[Edge]:
        for first, followers in enumerate(self.later):
            for second, strict in followers:
                yield first, second, strict
