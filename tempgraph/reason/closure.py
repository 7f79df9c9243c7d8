"""Everything that a network's links entail."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempgraph.reason.relations import RELATIONS, UNKNOWN, Constraint, strongest

if TYPE_CHECKING:
    from tempgraph.reason.algebra import IntervalNetwork

NAMES = (UNKNOWN, *RELATIONS)
"""What the numbers in a table of relations stand for."""

Grid = NDArray[np.uint8]


class RelationTable(NamedTuple):
    """Row `i` and column `j` say how the network's interval `i` stands to its interval `j`.

    `relations` has places in NAMES. `grades` is the confidence of the weakest link needed, in the
    closure's grades, rounded down. `overlaps` is whether the two must share some time.
    """

    relations: Grid
    grades: Grid
    overlaps: NDArray[np.bool_]


class Closure:
    """The order of all endpoints as bit sets, made in one pass over the links.

    n intervals take at most n squared bytes for each grade. With `grades` of 10, the table also
    says how sure each relation is, in tenths.
    """

    def __init__(self, network: "IntervalNetwork", grades: int = 0) -> None:
        self._network, self._planes = network, grades + 1
        self._size = len(network.points.levels)
        self._width = (self._size + 7) // 8 * 8
        # Chains that reach a dead end go on from a second row, which leads nowhere else.
        columns = [*range(self._size), *network.dead_ends]
        stops = {point: row for row, point in enumerate(network.dead_ends, self._size)}
        # A row is one integer: a bit set of points for each grade, side by side.
        itself = sum(1 << plane * self._width for plane in range(self._planes))
        self._loose, self._strict = [itself << point for point in columns], [0] * len(columns)
        masks = [(1 << plane * self._width) - 1 for plane in range(1, self._planes)] + [0]
        self._onward: list[list[tuple[int, bool, int]]] = [[] for _ in columns]
        for edges in network.points.later:
            for first, second, strict, support, confidence in edges:
                mask = masks[int(confidence * grades + 1e-9)]
                self._onward[first].append(
                    (stops.get(second, second) if support else second, strict, mask)
                )
                if first in stops and not support:
                    self._onward[stops[first]].append((stops[second], strict, mask))
        levels = [network.points.levels[point] for point in columns]
        rows = sorted(range(len(columns)), key=levels.__getitem__, reverse=True)
        for _, group in groupby(rows, key=levels.__getitem__):
            # Points on one level may be equal, so news must travel between them both ways.
            peers = list(group)
            while self._spread(peers) and len(peers) > 1:
                peers.reverse()

    def _spread(self, rows: Sequence[int]) -> bool:
        """Give each row all that the points after it have. True if any of that was new."""
        loose, strict, changed = self._loose, self._strict, False
        for row in rows:
            at_or_after, after = loose[row], strict[row]
            for later, is_strict, mask in self._onward[row]:
                reached, beyond = loose[later], (loose if is_strict else strict)[later]
                at_or_after |= reached & mask if mask else reached
                after |= beyond & mask if mask else beyond
            if at_or_after != loose[row] or after != strict[row]:
                loose[row], strict[row], changed = at_or_after, after, True
        return changed

    def relation(self, source: str, target: str) -> str:
        """The strongest named relation that follows, or "unknown"."""
        points = (*self._network.ends(source), *self._network.ends(target))
        reach = self._loose, self._strict
        return strongest(lambda r: reach[r.strict][points[r.earlier]] >> points[r.later] & 1)

    def table(self) -> RelationTable:
        """Every pair at once, in the order in which the intervals were added."""
        ends = np.array(list(self._network.endpoints.values()), np.int64).reshape(-1, 2).T
        between = [
            [[np.take(grid[first], second, axis=1) for second in ends] for first in ends]
            for grid in map(self._unpacked, (self._loose, self._strict))
        ]

        def planes(rule: Constraint) -> Grid:
            grid: Grid = between[rule.strict][rule.earlier % 2][rule.later % 2]
            return grid if rule.earlier < 2 else grid.T

        relations, grades = np.zeros((2, ends.shape[1], ends.shape[1]), np.uint8)
        held = {}
        for number, (name, rules) in reversed(list(enumerate(RELATIONS.items(), 1))):
            least = np.minimum.reduce(list(map(planes, rules)))
            np.fill_diagonal(least, 0)
            held[name] = least > 0
            np.copyto(relations, number, where=held[name])
            np.copyto(grades, least - 1, where=held[name])
        return RelationTable(relations, grades, held["OVERLAP"])

    def _unpacked(self, rows: list[int]) -> Grid:
        """For each pair of points, in how many grades the one reaches the other."""
        length = self._planes * self._width // 8
        data = b"".join(row.to_bytes(length, "little") for row in rows[: self._size])
        bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
        grid: Grid = bits.reshape(self._size, self._planes, self._width).sum(1, dtype=np.uint8)
        return grid
