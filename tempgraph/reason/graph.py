"""A document's events and times as intervals in one network with the calendar."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from tempgraph import calendar
from tempgraph.document import DOCUMENT_DATE, LIMIT_ORIGIN, Document, Link, Time, When
from tempgraph.reason.points import PointNetwork
from tempgraph.reason.relations import RELATIONS, SYNONYMS, Constraint, constraints

# Room between levels, so that points seldom have to push their neighbours.
_SPACING = 1 << 20
# Begun by a date means begun at some time in it, not at its first instant.
_AT_A_DATE = {"BEGUN_BY": constraints("b1<=a1 a1<b2"), "ENDED_BY": constraints("b1<a2 a2<=b2")}
_LIMITS = {"BEGUN_BY": constraints("b1<=a1"), "ENDED_BY": constraints("a2<=b2")}
_INSIDE = (None, "START", "MID", "END")


class TemporalGraph:
    """The calendar facts of a document, to which links are added one by one.

    `t0` is the moment of writing, somewhere inside the document's date.
    """

    def __init__(self, document: Document) -> None:
        self.network = PointNetwork()
        self.endpoints: dict[str, tuple[int, int]] = {}
        self._dates = {time.id for time in document.times if time.type in ("DATE", "TIME")}
        spans = {time.id: span for time in document.times if (span := _calendar_span(time))}
        if document.date and (span := calendar.interval(document.date)):
            spans[DOCUMENT_DATE] = span._replace(exact=False)
        floor = len(document.text) + 1
        instants = sorted({instant for span in spans.values() for instant in span[:2]})
        self._instants = {
            instant: self.network.add_point((floor + n) * _SPACING)
            for n, instant in enumerate(instants)
        }
        chain = list(self._instants.values())
        self.network.add((a, b, True) for a, b in pairwise(chain))
        offsets = {
            item.id: item.start for items in (document.events, document.times) for item in items
        }
        for name, offset in (offsets | {DOCUMENT_DATE: floor - 1}).items():
            self._add_interval(name, offset, spans.get(name))

    def _add_interval(self, name: str, offset: int, span: calendar.Interval | None) -> None:
        if span and span.exact:
            self.endpoints[name] = self._instants[span.start], self._instants[span.end]
            return
        start = self.network.add_point(offset * _SPACING)
        end = self.network.add_point(offset * _SPACING + _SPACING // 2)
        self.endpoints[name] = start, end
        self.network.add([(start, end, True)])
        if span:
            first, last = self._instants[span.start], self._instants[span.end]
            self.network.add([(first, start, False), (end, last, False)])

    def add(self, link: Link) -> bool:
        """Add a TLINK, unless it contradicts what is there."""
        points = (*self.endpoints[link.source], *self.endpoints[link.target])
        return self.network.add(
            (points[earlier], points[later], strict)
            for earlier, later, strict in self._reading(link)
        )

    def _reading(self, link: Link) -> Sequence[Constraint]:
        relation = SYNONYMS.get(link.relation, link.relation)
        if link.target in self._dates and link.source not in self._dates and relation in _LIMITS:
            return (_LIMITS if link.origin == LIMIT_ORIGIN else _AT_A_DATE)[relation]
        return RELATIONS[relation]

    def bounds(self, names: Iterable[str]) -> dict[str, When]:
        """The tightest calendar bounds that the links entail, in time linear in the network."""
        later = [[point for point, _ in followers] for followers in self.network.later]
        earlier: list[list[int]] = [[] for _ in later]
        for first, second, _ in self.network.edges():
            earlier[second].append(first)
        instants = list(self._instants.items())
        lowest = _spread(later, [(calendar.lower_bound(i), p) for i, p in reversed(instants)])
        highest = _spread(earlier, [(calendar.upper_bound(i), p) for i, p in instants])
        return {
            name: When(
                earliest=lowest.get(start),
                latest=highest.get(end),
                latest_start=highest.get(start),
                earliest_end=lowest.get(end),
            )
            for name in names
            for start, end in [self.endpoints[name]]
        }


def _spread(neighbours: list[list[int]], bounds: list[tuple[str, int]]) -> dict[int, str]:
    """Give each point the first of the bounds that reaches it."""
    reached: dict[int, str] = {}
    for bound, origin in bounds:
        waiting = [origin]
        while waiting:
            point = waiting.pop()
            if point not in reached:
                reached[point] = bound
                waiting += neighbours[point]
    return reached


def _calendar_span(time: Time) -> calendar.Interval | None:
    if time.mod == "APPROX" and "T" in time.value:
        # "Around 7 p.m." is sure of its day only.
        return _calendar_span(replace(time, value=time.value.partition("T")[0], mod="MID"))
    if time.type not in ("DATE", "TIME") or time.mod not in _INSIDE:
        return None
    span = calendar.interval(time.value)
    return span._replace(exact=False) if span and time.mod else span
