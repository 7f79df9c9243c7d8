"""Filters as SQL conditions on the events table."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from typing import Any, get_args

from sqlalchemy import ColumnElement, Select, exists, func, or_, select, tuple_

from tempgraph import calendar
from tempgraph.document import EventClass, Role, Sense
from tempgraph.errors import InputError
from tempgraph.query.filters import Filters, check_names, choice, several
from tempgraph.query.snapshot import bounded_counts
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.rows import search_words
from tempgraph.store.sources import source_words

Condition = ColumnElement[bool]
_events, _documents = schema.events, schema.documents
_EVENT = tuple_(_events.c.document, _events.c.position)
_COMMON = 500
"""A word is counted only this far, in looking for the rarest of a name."""


def conditions(store: Store, filters: Filters) -> Iterator[Condition]:
    """Every filter but the status and the dates."""
    check_names(filters)
    lemmas = [
        unicodedata.normalize("NFC", w.strip().lower()) for w in several(filters.get("lemma"))
    ]
    if lemmas:
        yield _events.c.lemma.in_(lemmas)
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
        yield _takes_part(store, filters.get("participant"), filters.get("role"), lemmas)
    if (words := filters.get("words")) is not None:
        _words(words, "words")
        for word in re.findall(r"\w+", unicodedata.normalize("NFC", words.lower())):
            is_trigger = or_(_events.c.lemma == word, func.lower(_events.c.text) == word)
            yield or_(is_trigger, _takes_part(store, word, None, lemmas))
    if (source := filters.get("source")) is not None:
        tellers = select(source_words.c.document, source_words.c.event)
        for word in _words(source, "source"):
            yield _EVENT.in_(tellers.where(source_words.c.word == word))
    if names := several(filters.get("document")):
        yield _events.c.document.in_(select(_documents.c.key).where(_documents.c.id.in_(names)))
    if (language := filters.get("language")) is not None:
        yield _in_document(_documents.c.language == language.strip().lower())
    if (as_of := filters.get("as_of")) is not None:
        yield _in_document(_documents.c.date < calendar.lower_bound(period(as_of).end))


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


def _words(text: str, name: str) -> list[str]:
    if not (words := search_words(text)):
        raise InputError(f"the {name} filter {text!r} has no words to look for")
    return sorted(words)


def _takes_part(store: Store, name: str | None, role: str | None, lemmas: list[str]) -> Condition:
    """The search starts from the name's rarest word, and looks the others up by key."""
    person = schema.participants.alias()
    in_role = [person.c.role == choice(role, get_args(Role), "role")] if role is not None else []
    if name is None:
        return _EVENT.in_(select(person.c.document, person.c.event).where(*in_role))
    first, other = schema.participant_words.alias(), schema.participant_words.alias()

    def holders(word: str) -> Select[Any]:
        query = select(first.c.document, first.c.event).where(first.c.word == word)
        return query.where(first.c.lemma.in_(lemmas)) if lemmas else query

    words = _words(name, "participant")
    if len(words) > 1:
        uses = list(map(holders, words))
        with store.transaction() as connection:
            words.sort(
                key=dict(
                    zip(words, bounded_counts(connection, uses, _COMMON), strict=True)
                ).__getitem__
            )
    same = other.c.document == first.c.document, other.c.participant == first.c.participant
    tests = [exists().where(*same, other.c.word == word) for word in words[1:]]
    if in_role:
        own = person.c.document == first.c.document, person.c.position == first.c.participant
        tests.append(exists().where(*own, *in_role))
    return _EVENT.in_(holders(words[0]).where(*tests))
