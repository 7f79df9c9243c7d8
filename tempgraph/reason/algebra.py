"""An interval algebra on endpoints. It needs no text and no model."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from heapq import heappop, heappush
from math import prod
from typing import TYPE_CHECKING

from msgspec import Struct

from tempgraph.document import Link, Step
from tempgraph.errors import ContradictionError, NotFoundError
from tempgraph.reason.points import SPACING, Edge, PointNetwork
from tempgraph.reason.relations import (
    BETWEEN,
    RELATIONS,
    UNKNOWN,
    Constraint,
    allowed,
    read_relation,
    strongest,
)

if TYPE_CHECKING:
    import networkx

    from tempgraph.reason.closure import Closure


_Arrivals = dict[tuple[int, bool], tuple[Edge, bool] | None]


class Verdict(Struct, frozen=True):
    """How two intervals relate, with the fewest steps that show it.

    The confidence is the product of the steps' own. An "unknown" relation has no steps.
    """

    relation: str = UNKNOWN
    confidence: float = 0.0
    explanation: list[Step] = []


class IntervalNetwork:
    """Intervals and what is known of their order, always consistent.

    Every relation is a set of < and <= constraints on endpoints, so this is the convex part of
    Allen's algebra, on which `add`, `relation` and `possible` are sound and complete. A choice such
    as "before or after" lies outside it and is refused.

    >>> network = IntervalNetwork()
    >>> network.add("dinner", "BEFORE", "film")
    >>> network.add("call", "during", "film")
    >>> network.relation("call", "dinner").relation
    'AFTER'
    """

    def __init__(self) -> None:
        self.points = PointNetwork()
        self.endpoints: dict[str, tuple[int, int]] = {}
        self.links: list[Link] = []
        self.dead_ends: dict[int, int] = {}
        """The endpoints that no inference may pass through, each with its interval's start."""

    def add_interval(self, name: str, place: int | None = None, *, carries: bool = True) -> None:
        """`place` is a guess at the order. Unless it `carries`, it never orders two others."""
        level = SPACING * (len(self.endpoints) if place is None else place)
        start, end = self.points.add_point(level), self.points.add_point(level + SPACING // 2)
        self.endpoints[name] = start, end
        self.points.add([Edge(start, end, strict=True)])
        if not carries:
            self.dead_ends.update({start: start, end: start})

    def add(
        self,
        source: str,
        relation: str | Collection[str],
        target: str,
        *,
        confidence: float = 1.0,
        origin: str = "given",
    ) -> None:
        """Add a link, or raise ContradictionError with the chain against it and add nothing."""
        rules = read_relation(relation)
        for name in (source, target):
            if name not in self.endpoints:
                self.add_interval(name)
        link = Link(
            kind="TLINK",
            source=source,
            target=target,
            relation=relation if isinstance(relation, str) else " or ".join(sorted(relation)),
            confidence=confidence,
            origin=origin,
        )
        if (chain := self.admit(link, rules)) is not None:
            raise ContradictionError(self.step(link), list(map(self.step, chain)))

    def admit(self, link: Link, rules: Sequence[Constraint]) -> list[Link] | None:
        """Add the link's constraints, or return the links that refute it."""
        points = (*self.endpoints[link.source], *self.endpoints[link.target])
        support, confidence = (link,), link.confidence
        if cycle := self.points.add(
            [Edge(points[a], points[b], strict, support, confidence) for a, b, strict in rules]
        ):
            return [other for other in supporting(cycle) if other is not link]
        self.links.append(link)
        return None

    def relation(self, source: str, target: str) -> Verdict:
        """The strongest named relation that follows. Its cost is that of Dijkstra's search."""
        chains = self._chains(source, target)
        relation = strongest(chains.__contains__)
        if relation == UNKNOWN:
            return Verdict()
        links = supporting(edge for rule in RELATIONS[relation] for edge in chains[rule])
        confidence = prod(link.confidence for link in links)
        return Verdict(relation, float(f"{confidence:.3g}"), list(map(self.step, links)))

    def possible(self, source: str, target: str) -> frozenset[str]:
        """The Allen relations that the links leave open for the pair."""
        return allowed(list(self._chains(source, target)))

    def closure(self, grades: int = 0) -> "Closure":
        """All that follows now, for pairs to be looked up at once."""
        # Commands that only query do not wait for numpy to load.
        from tempgraph.reason.closure import Closure

        return Closure(self, grades)

    def point_order(self) -> list[tuple[int, int, bool]]:
        """(earlier, later, is strict) for endpoints, such that every path is an inference."""
        return sorted(
            {
                edge[:3]
                for edges in self.points.later
                for edge in edges
                if edge.first not in self.dead_ends or not edge.support
            }
        )

    def to_networkx(self) -> "networkx.MultiDiGraph[str]":
        """A node for each interval, and an edge for each link with its relation and origin."""
        import networkx

        graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        graph.add_nodes_from(self.endpoints)
        for link in self.links:
            fields = {name: getattr(link, name) for name in ("relation", "confidence", "origin")}
            graph.add_edge(link.source, link.target, **fields)
        return graph

    def step(self, link: Link) -> Step:
        """The link as a step of a proof."""
        return Step(
            source=link.source,
            relation=link.relation,
            target=link.target,
            rule=link.origin,
            confidence=link.confidence,
            text=f"{link.source} {link.relation} {link.target}",
        )

    def ends(self, name: str) -> tuple[int, int]:
        if name not in self.endpoints:
            raise NotFoundError(f"no event, time or interval has the id {name!r}")
        return self.endpoints[name]

    def _chains(self, source: str, target: str) -> dict[Constraint, list[Edge]]:
        """Each constraint that follows for the pair, with its shortest chain."""
        points = (*self.ends(source), *self.ends(target))
        search = cache(
            lambda origin: self._search(origin, max(self.points.levels[p] for p in points))
        )
        chains = {}
        for rule in BETWEEN:
            arrivals, goal = search(points[rule.earlier]), points[rule.later]
            # Arrivals are in order of length, and a strict chain also proves the loose constraint.
            for state in arrivals:
                if state[0] == goal and state[1] >= rule.strict:
                    chains[rule] = _chain(arrivals, state)
                    break
        return chains

    def _search(self, origin: int, ceiling: int) -> _Arrivals:
        """The last edge of the shortest, then surest, chain to each point, loose and strict."""
        own = self.dead_ends.get(origin)
        arrivals: _Arrivals = {}
        waiting: list[tuple[int, float, int, int, bool, tuple[Edge, bool] | None]]
        waiting, count = [(0, -1.0, 0, origin, False, None)], 0
        while waiting:
            length, doubt, _, point, strict, last = heappop(waiting)
            if (point, strict) in arrivals:
                continue
            arrivals[point, strict] = last
            is_open = self.dead_ends.get(point, own) == own
            for edge in self.points.later[point]:
                if (is_open or not edge.support) and self.points.levels[edge.second] <= ceiling:
                    count += 1
                    cost = (length + len(edge.support), doubt * edge.confidence, count)
                    heappush(waiting, (*cost, edge.second, strict or edge.strict, (edge, strict)))
        return arrivals


def _chain(arrivals: _Arrivals, state: tuple[int, bool]) -> list[Edge]:
    edges = []
    while last := arrivals[state]:
        edges.append(last[0])
        state = last[0].first, last[1]
    return edges[::-1]


def supporting(edges: Iterable[Edge]) -> list[Link]:
    """The links behind the edges, each once, in order."""
    return list({id(link): link for edge in edges for link in edge.support}.values())
