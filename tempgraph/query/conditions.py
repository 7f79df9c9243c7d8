"""Filters as SQL conditions on the events table."""

import unicodedata
from collections.abc import Iterator
from datetime import date
from typing import get_args

from sqlalchemy import ColumnElement, and_, exists, func, or_, select, tuple_

from tempgraph import calendar
from tempgraph.document import EventClass, Role, Sense
from tempgraph.errors import InputError
from tempgraph.query.filters import DATE_FILTERS, Filters, check_names, choice, several
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.rows import search_words

Condition = ColumnElement[bool]
_events, _documents = schema.events, schema.documents


def conditions(store: Store, filters: Filters) -> Iterator[Condition]:
    """Every filter but the status."""
    check_names(filters)
    if lemmas := several(filters.get("lemma")):
        yield _events.c.lemma.in_([unicodedata.normalize("NFC", w.strip().lower()) for w in lemmas])
    if (event_class := filters.get("event_class")) is not None:
        yield _events.c["class"] == choice(event_class, get_args(EventClass), "class")
    if (least := filters.get("min_confidence")) is not None:
        if not 0 <= least <= 1:
            raise InputError(f"the confidence {least!r} is not between 0 and 1")
        yield _events.c.confidence >= least
    if (sense := filters.get("sense")) is not None:
        modals = schema.modals.c
        yield exists().where(
            modals.document == _events.c.document,
            modals.target == _events.c.id,
            modals.sense == choice(sense, get_args(Sense), "sense"),
        )
    if filters.get("participant") is not None or filters.get("role") is not None:
        yield _takes_part(filters.get("participant"), filters.get("role"))
    if (words := filters.get("words")) is not None:
        for word in _words(words, "words"):
            is_trigger = or_(_events.c.lemma == word, func.lower(_events.c.text) == word)
            yield or_(is_trigger, _takes_part(word, None))
    if names := several(filters.get("document")):
        yield _events.c.document.in_(select(_documents.c.key).where(_documents.c.id.in_(names)))
    if (language := filters.get("language")) is not None:
        yield _in_document(_documents.c.language == language.strip().lower())
    if (as_of := filters.get("as_of")) is not None:
        yield _in_document(_documents.c.date < calendar.lower_bound(period(as_of).end))
    for name in DATE_FILTERS:
        if (moment := filters.get(name)) is not None:
            yield _dated(name, period(moment), bool(filters.get("possibly")))


def period(value: object) -> calendar.Interval:
    span = calendar.interval(
        value.isoformat() if isinstance(value, date) else str(value).strip().upper()
    )
    if span is None:
        raise InputError(
            f"{value!r} is not a date; write 2021, 2021-03, 2021-03-08, 2021-W10 or 2021-Q1"
        )
    return span


def _in_document(condition: Condition) -> Condition:
    return exists().where(_documents.c.key == _events.c.document, condition).correlate(_events)


def _dated(name: str, span: calendar.Interval, possibly: bool) -> Condition:
    c = _events.c
    if not possibly:
        return {
            "before": c.latest_at <= span.start,
            "after": c.earliest_at >= span.end,
            "within": and_(c.earliest_at >= span.start, c.latest_at <= span.end),
        }.get(name, and_(c.latest_start_at <= span.end, c.earliest_end_at >= span.start))
    ruled_out = {
        "before": c.earliest_end_at >= span.start,
        "after": c.latest_start_at <= span.end,
        "within": or_(c.latest_start_at <= span.start, c.earliest_end_at >= span.end),
    }.get(name, or_(c.latest_at <= span.start, c.earliest_at >= span.end))
    return ruled_out.is_not(True)


def _words(text: str, name: str) -> list[str]:
    if not (words := search_words(text)):
        raise InputError(f"the {name} filter {text!r} has no words to look for")
    return sorted(words)


def _takes_part(name: str | None, role: str | None) -> Condition:
    person, words = schema.participants.alias(), schema.participant_words
    query = select(person.c.document, person.c.event)
    if role is not None:
        query = query.where(person.c.role == choice(role, get_args(Role), "role"))
    for word in () if name is None else _words(name, "participant"):
        holders = select(words.c.document, words.c.participant).where(words.c.word == word)
        query = query.where(tuple_(person.c.document, person.c.position).in_(holders))
    return tuple_(_events.c.document, _events.c.position).in_(query)
