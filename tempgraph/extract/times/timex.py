"""Resolved phrases to TIMEX3 tags, the order of the unresolved ones, and what to tell the user."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from tempgraph import calendar
from tempgraph.document import DOCUMENT_DATE, Event, Link, Time
from tempgraph.extract.times.chart import key, load_time_grammar
from tempgraph.extract.times.evaluate import evaluate
from tempgraph.extract.times.mentions import Resolved
from tempgraph.extract.times.points import Point
from tempgraph.tree import Word

NO_DATE = (
    "relative times are left unresolved (X digits) because the document has no date; "
    "give one with --date, or in the record's date field"
)
# A Monday that opens a year, a Sunday that closes one, and a day far from either.
_TRIAL_DATES = [
    Point(calendar.day_number(*day)) for day in ((2018, 1, 1), (2017, 12, 31), (2019, 5, 15))
]


def build_times(
    resolved: Sequence[Resolved], text: str, language: str, has_date: bool
) -> list[Time]:
    table = load_time_grammar(language).table
    times = []
    for position, member in enumerate(resolved):
        phrase, e = member.phrase, member.phrase.expression
        time = Time(
            id=member.id,
            start=phrase.start,
            end=phrase.end,
            text=text[phrase.start : phrase.end],
            type=member.value.type,
            value=member.value.value,
            mod=e.mod,
            quant=e.quant,
            freq=f"{e.times}X" if e.times else None,
            anchor=member.anchor if has_date or member.anchor != DOCUMENT_DATE else None,
            offset=None if member.event else member.offset,
        )
        if e.is_duration and e.direction and has_date:
            ends = (DOCUMENT_DATE, None) if e.direction > 0 else (None, DOCUMENT_DATE)
            time.begin_point, time.end_point = ends
        # "for three weeks, from 3 May to 24 May"
        edge = phrase.end
        for other in resolved[position + 1 : position + 3] if e.is_duration else ():
            gap = " ".join(key(text[edge : min(other.phrase.start, edge + 30)]).strip(", ").split())
            if gap in table.begin_markers and other.phrase.expression.is_point:
                time.begin_point = other.id
            elif gap in table.end_markers and other.phrase.expression.is_point:
                time.end_point = other.id
            else:
                break
            edge = other.phrase.end
        times.append(time)
    return times


def anchor_on_events(
    resolved: Sequence[Resolved], times: Sequence[Time], events: Mapping[Word, Event]
) -> None:
    """Count "a week before the vote" from the vote, where the text gives that no date."""
    for member, time in zip(resolved, times, strict=True):
        if member.event and (event := events.get(member.event)):
            time.anchor, time.offset = event.id, member.offset


def warnings(resolved: Sequence[Resolved], text: str, has_date: bool) -> Iterator[str]:
    needs_date = False
    for member in resolved:
        quoted = repr(text[member.phrase.start : member.phrase.end])
        if member.value.problem:
            yield f"the date {quoted} {member.value.problem}, so it is left unresolved"
        elif member.phrase.expression.day_and_month:
            yield (
                f"{quoted} may be day first or month first, so it is left unresolved; "
                "settle it with --locale en-GB or --locale en-US"
            )
        else:
            needs_date |= member.anchor == DOCUMENT_DATE and "XX" in member.value.value
    if needs_date and not has_date:
        yield NO_DATE


def relative_order(resolved: Sequence[Resolved]) -> Iterator[Link]:
    """The order of the times that have no place on the calendar: yesterday still precedes today."""
    trials: list[tuple[list[calendar.Interval], str]] = []
    days = {m.id for m in resolved if m.value.point and not m.value.point.is_within("hour")}
    for member in resolved:
        e = member.phrase.expression
        if member.value.point or not e.is_point or member.anchor is None:
            continue
        if member.anchor in days and "T" in (member.offset or ""):
            # An hour before some time on Monday may be on Monday too.
            continue
        step = e.offset or e.shift or e.direction or 0
        if step and not (e.offset and (e.unit or e.cycle)):
            yield _link(member.id, "AFTER" if step > 0 else "BEFORE", member.anchor)
        if e.anchor == "document":
            spans = [calendar.interval(evaluate(e, day).value) for day in _TRIAL_DATES]
            if all(spans):
                trials.append(([span for span in spans if span], member.id))
    trials.sort()
    for (first, source), (second, target) in pairwise(trials):
        if first == second and all(span.exact for span in first):
            yield _link(source, "SIMULTANEOUS", target)
        elif all(a.end <= b.start for a, b in zip(first, second, strict=True)):
            yield _link(source, "BEFORE", target)


def _link(source: str, relation: str, target: str) -> Link:
    return Link(
        kind="TLINK", source=source, target=target, relation=relation, origin="relative-time"
    )
