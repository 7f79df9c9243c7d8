"""A document's events and times as intervals in one network with the calendar."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tempgraph import calendar
from tempgraph.document import (
    CARRIERS,
    DOCUMENT_DATE,
    LIMIT_ORIGIN,
    MODEL_ORIGIN,
    USER_ORIGIN,
    Document,
    Link,
    Step,
    Time,
)
from tempgraph.reason.algebra import IntervalNetwork, supporting
from tempgraph.reason.measures import Length, calendar_span, read_length
from tempgraph.reason.points import SPACING, Edge
from tempgraph.reason.relations import Constraint, constraints, read_relation
from tempgraph.reason.wording import Wording

DATING_CONFIDENCE = 0.9
"""A rule that is less sure than this orders events but never gives them dates."""
PLACING_CONFIDENCE = 0.7
"""The model gives dates only by putting an event inside one, and only when this sure."""

# Begun by a date means begun at some time in it, not at its first instant.
_AT_A_DATE = {"BEGUN_BY": constraints("b1<=a1 a1<b2"), "ENDED_BY": constraints("b1<a2 a2<=b2")}
_LIMITS = {"BEGUN_BY": constraints("b1<=a1"), "ENDED_BY": constraints("a2<=b2")}
# Whether a duration with each mod is at least, and at most, its value.
_SIDES = {
    None: (True, True), "MORE_THAN": (True, False), "EQUAL_OR_MORE": (True, False),
    "LESS_THAN": (False, True), "EQUAL_OR_LESS": (False, True),
}  # fmt: skip
_MEASURE_ROUNDS = 12

Bounds = dict[int, tuple[int, Edge | None]]
"""For each point, a calendar instant and the edge along which it came."""


class _Measure(NamedTuple):
    """`target` lies at least `least` and at most `most` after `source`."""

    source: int
    target: int
    least: Length | None
    most: Length | None
    link: Link


class TemporalGraph(IntervalNetwork):
    """A document's calendar facts, and then its TLINKs, strongest first.

    `t0` is the moment of writing, somewhere inside the document's date. `rejected` has each link
    that could not stand, with those that refute it.
    """

    def __init__(
        self, document: Document, links: Sequence[Link] | None = None, *, measured: bool = True
    ) -> None:
        super().__init__()
        self._wording = Wording(document)
        self._dates = {time.id for time in document.times if time.type in ("DATE", "TIME")}
        self._clocks = {t.id for t in document.times if t.value.partition("T")[2][:1].isdigit()}
        self._instants: dict[int, int] = {}
        self._in_order: list[int] = []
        self.rejected: list[tuple[Link, list[Link]]] = []
        for event in document.events:
            self.add_interval(event.id, event.start, carries=event.status in CARRIERS)
        self._add_times(document)
        measures = [
            measure for time in document.times for measure in self._measures(time) if measured
        ]
        unreal = {event.id for event in document.events if event.status not in CARRIERS}

        def rank(link: Link) -> tuple[int, float]:
            if link.origin == USER_ORIGIN:
                return 0, 0
            is_real = link.source not in unreal and link.target not in unreal
            return (1 if is_sure(link) else 2) if is_real else 3, -link.confidence

        ranked = sorted(
            (k for k in (document.links if links is None else links) if k.kind == "TLINK"), key=rank
        )
        sure = bisect_left(ranked, (2, -1.0), key=rank)
        for part in (ranked[:sure], ranked[sure:]):
            for link in part:
                if (chain := self.admit(link, self._reading(link))) is not None:
                    self.rejected.append((link, chain))
            for _ in range(_MEASURE_ROUNDS if measures else 0):
                if not self._carry(measures):
                    break

    def step(self, link: Link) -> Step:
        return self._wording.step(link)

    def _add_times(self, document: Document) -> None:
        values = {t.id: "about " * (t.mod == "APPROX") + t.value for t in document.times}
        values[DOCUMENT_DATE] = document.date or ""
        spans = {time.id: span for time in document.times if (span := calendar_span(time))}
        if document.date and (span := calendar.interval(document.date)):
            spans[DOCUMENT_DATE] = span._replace(exact=False)
        floor = len(document.text) + 1
        self._in_order = sorted({instant for span in spans.values() for instant in span[:2]})
        places = {instant: floor + n for n, instant in enumerate(self._in_order)}
        self._instants = {i: self.points.add_point(place * SPACING) for i, place in places.items()}
        self.points.add(Edge(a, b, strict=True) for a, b in pairwise(self._instants.values()))
        for name, offset in (
            {t.id: t.start for t in document.times} | {DOCUMENT_DATE: floor}
        ).items():
            span = spans.get(name)
            self.add_interval(name, places[span.start] if span else offset)
            if span:
                start, end = self.endpoints[name]
                first, last = self._instants[span.start], self._instants[span.end]
                fact = _fact(
                    name,
                    "SIMULTANEOUS" if span.exact else "IS_INCLUDED",
                    values[name],
                    "calendar",
                )
                pairs = [(first, start), (end, last), (start, first), (last, end)][
                    : 2 + 2 * span.exact
                ]
                self.points.add(Edge(a, b, False, (fact,)) for a, b in pairs)
        for time in document.times:
            for relation, point in (("BEGUN_BY", time.begin_point), ("ENDED_BY", time.end_point)):
                if point in self.endpoints and time.type == "DURATION":
                    self.admit(_fact(time.id, relation, point, "duration"), _AT_A_DATE[relation])
        self.links.clear()

    def _reading(self, link: Link) -> Sequence[Constraint]:
        if (
            link.relation in _LIMITS
            and link.target in self._dates
            and link.source not in self._dates
        ):
            return (_LIMITS if link.origin == LIMIT_ORIGIN else _AT_A_DATE)[link.relation]
        return read_relation(link.relation)

    def _gives_dates(self, link: Link) -> bool:
        if is_sure(link):
            return True
        date = {"IS_INCLUDED": link.target, "INCLUDES": link.source}.get(link.relation)
        return date in self._dates and link.confidence >= PLACING_CONFIDENCE

    def _measures(self, time: Time) -> Iterator[_Measure]:
        start, end = self.endpoints[time.id]
        if (
            time.type == "DURATION"
            and not time.offset
            and time.mod in _SIDES
            and (most := read_length(time.value))
        ):
            # Three days from a Monday end on Wednesday or on Thursday.
            least = most._replace(
                seconds=most.seconds - calendar.DAY * (most.grain_seconds == calendar.DAY)
            )
            has_least, has_most = _SIDES[time.mod]
            fact = _fact(time.id, "LASTS", time.value, "duration")
            yield from _both_ways(
                _Measure(start, end, least if has_least else None, most if has_most else None, fact)
            )
        elif (
            time.anchor in self.endpoints
            and not time.mod
            and (offset := read_length(time.offset or ""))
        ):
            is_day = time.anchor in self._dates and time.anchor not in self._clocks
            if is_day and 0 < offset.grain_seconds < calendar.DAY:
                # "An hour earlier" than some time on Monday is not the last hour of Sunday.
                return
            is_later = offset.months + offset.seconds >= 0
            origin = self.endpoints[time.anchor][is_later]
            fact = _fact(time.id, "AFTER" if is_later else "BEFORE", time.anchor, "offset")
            if time.anchor != DOCUMENT_DATE:
                # A time's end is the first instant after it, so a time counts from its start.
                origin = self.endpoints[time.anchor][0] if time.anchor in self._dates else origin
                yield from _both_ways(_Measure(origin, start, offset, offset, fact))
                yield _Measure(origin, end, None, offset, fact)

    def _carry(self, measures: Sequence[_Measure]) -> bool:
        """Tie to the calendar what the measures make of the bounds. True if that was any news."""
        lowest, highest = self.bounds(later=True), self.bounds(later=False)
        changed = False
        for source, target, least, most, link in measures:
            if source in self.dead_ends:
                continue
            for bounds, length, way in ((lowest, least, 1), (highest, most, -1)):
                if length is None or source not in bounds:
                    continue
                instant = (length.lowest if way > 0 else length.highest)(bounds[source][0])
                if target not in bounds or (instant - bounds[target][0]) * way > 0:
                    support = (*reasons(bounds, source), link)
                    first, second = (self._instant(instant), target)[::way]
                    confidence = min(step.confidence for step in support)
                    changed |= not self.points.add(
                        [Edge(first, second, False, support, confidence)]
                    )
        return changed

    def _instant(self, instant: int) -> int:
        if instant not in self._instants:
            place = bisect_left(self._in_order, instant)
            around = [self._instants[i] for i in self._in_order[max(place - 1, 0) : place + 1]]
            point = self.points.add_point(sum(self.points.levels[p] for p in around) // len(around))
            around.insert(min(place, 1), point)
            self.points.add(Edge(a, b, strict=True) for a, b in pairwise(around))
            self._in_order.insert(place, instant)
            self._instants[instant] = point
        return self._instants[instant]

    def bounds(self, *, later: bool) -> Bounds:
        """The last instant that each point is no earlier than, or the first that it does not pass.

        Only sure links count. The time is linear in the size of the network.
        """
        onward = self.points.later if later else self.points.earlier
        reached: Bounds = {}
        for instant in reversed(self._in_order) if later else self._in_order:
            waiting = [self._instants[instant]]
            if waiting[0] in reached:
                continue
            reached[waiting[0]] = instant, None
            for point in waiting:
                is_open = point not in self.dead_ends
                for edge in onward[point]:
                    other = edge.second if later else edge.first
                    if other not in reached and (
                        not edge.support or (is_open and self._gives_dates(edge.support[-1]))
                    ):
                        reached[other] = instant, edge
                        waiting.append(other)
        return reached


def is_sure(link: Link) -> bool:
    return link.confidence >= DATING_CONFIDENCE and link.origin != MODEL_ORIGIN


def reasons(bounds: Bounds, point: int) -> list[Link]:
    """The links that gave a point its bound, from the calendar on."""
    edges = []
    while edge := bounds[point][1]:
        edges.append(edge)
        point = edge.first if edge.second == point else edge.second
    return supporting(reversed(edges))


def _both_ways(measure: _Measure) -> Iterator[_Measure]:
    source, target, least, most, link = measure
    yield measure
    yield _Measure(target, source, most and most.reversed(), least and least.reversed(), link)


def _fact(source: str, relation: str, target: str, origin: str) -> Link:
    return Link(kind="TLINK", source=source, target=target, relation=relation, origin=origin)
