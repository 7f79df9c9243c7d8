"""Answers that list events."""

from math import inf

from sqlalchemy import select

from tempgraph import calendar
from tempgraph.document import REAL
from tempgraph.query.asking.finding import Finding, date_holds, window
from tempgraph.query.asking.inquiry import MOST_ANSWERS, Inquiry, Valued
from tempgraph.query.asking.matching import SURE, Match
from tempgraph.query.asking.mention import Mention
from tempgraph.query.asking.order import around
from tempgraph.query.asking.question import Pattern
from tempgraph.query.dates import is_placed, position
from tempgraph.query.groups import group_mentions
from tempgraph.query.loading import KEY, openings
from tempgraph.query.results import Answer
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import clause
from tempgraph.store import schema

_FOREVER = 2**60
_RECENT_DOCUMENTS = 1000


def happenings(inquiry: Inquiry) -> Answer:
    """What happened at a date, around an event, or to someone."""
    question, pattern = inquiry.question, inquiry.question.event[0]
    sides = ("after", "before") if question.relation == "between" else [question.relation or ""]
    events: list[StoredEvent] | None = None
    for asked, readings in zip(sides, question.others, strict=False):
        anchor = inquiry.given(readings)
        if not anchor.real():
            return inquiry.status(anchor) if anchor.groups else inquiry.absent(anchor)
        group = anchor.real()[-1 if asked == "before" and sides[1:] else 0]
        inquiry.notes.append(f"{asked} “{clause(group.main)}” ({group.main.ref})")
        near = around(inquiry.view, group, asked if asked != "either" else "before")
        refs = {event.ref for event in near}
        events = near if events is None else [e for e in events if e.ref in refs]
    if events is None:
        events = _at_large(inquiry, pattern)
    fitting = [
        event
        for event in events
        if event.status in REAL and Match(Mention(event, inquiry.view), pattern).score >= SURE
    ]
    texts = openings(inquiry.view.connection, {event.document for event in fitting})
    places = {event.ref: place for place, event in enumerate(fitting)}
    groups = [
        group
        for group in sorted(group_mentions(fitting, texts), key=lambda g: places[g.main.ref])
        if all(date_holds(inquiry.view, limit, group.main, group.when) for limit in pattern.dates)
    ]
    groups = [g for g in groups if g.main.event_class != "REPORTING"] or groups
    if not question.pick:
        groups = groups[:MOST_ANSWERS]
    groups.sort(key=lambda group: (position(group.when), group.main.document, group.main.start))
    if question.pick:
        placed = [group for group in groups if is_placed(group.when)] or groups
        groups = placed[:1] if question.pick == "first" else placed[-1:]
    if not groups:
        return inquiry.reply("unknown", "none_listed", [])
    valued: Valued = [(clause(group.main), group.main) for group in groups]
    values = "; ".join(f"{value} ({event.status})" for value, event in valued)
    return inquiry.reply(Finding(pattern, groups).verdict(), "listing", valued, values=values)


def _at_large(inquiry: Inquiry, pattern: Pattern) -> list[StoredEvent]:
    if pattern.terms:
        return [m.event for m in inquiry.find([pattern], is_given=False).mentions.values()]
    start, end = -inf, inf
    for limit in pattern.dates:
        value = limit.resolve(None)
        span = calendar.interval(value) or calendar.interval(limit.resolve(_today(inquiry)))
        if span is None:
            return []
        first, last = window(limit, span)
        start, end = max(start, first), min(end, last)
    ended = schema.events.c.earliest_end_at
    query = select(*KEY).where(
        (schema.events.c.status + "").in_(REAL),
        schema.events.c.latest_start_at.is_not(None),
        ended.between(max(start, -_FOREVER), min(end, _FOREVER) - 1),
    )
    pick = inquiry.question.pick or ("last" if start == -inf and end < inf else "first")
    return inquiry.view.read(query.order_by(ended.desc() if pick == "last" else ended))


def _today(inquiry: Inquiry) -> str | None:
    """The latest date among the documents last stored, from which "last week" is counted."""
    documents = schema.documents.c
    recent = select(documents.date).order_by(documents.key.desc()).limit(_RECENT_DOCUMENTS)
    return max(filter(None, inquiry.view.connection.scalars(recent)), default=None)
