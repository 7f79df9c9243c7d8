"""Events in a store, filtered in SQL."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TypedDict, get_args

import msgspec
from sqlalchemy import ColumnElement, Connection, Executable, and_, func, select, tuple_

from tempgraph import calendar
from tempgraph.document import ASSERTED, UNNAMED_SOURCE, Event, EventClass, Role, Status
from tempgraph.errors import InputError
from tempgraph.query.dates import describe, is_placed, position
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.rows import event_from, fetch, search_words

_events, _documents, _participants = schema.events, schema.documents, schema.participants
_Condition = ColumnElement[bool]


class Filters(TypedDict, total=False):
    """What events must match. Dates match only where the bounds make it certain."""

    lemma: str | None
    participant: str | None
    role: str | None
    event_class: str | None
    status: str | Iterable[str] | None
    during: str | date | None
    before: str | date | None
    after: str | date | None
    document: str | None
    language: str | None


class StoredEvent(Event, kw_only=True):
    """An event with its document's id and the sentence that tells it."""

    document: str
    quote: str
    quote_start: int

    def participant(self, role: Role) -> str:
        """The participants in one role, as a line of text."""
        return ", ".join(" ".join(p.text.split()) for p in self.participants if p.role == role)

    def source(self) -> str:
        """Who says so, if it is not the author."""
        chain = self.sources[-1].chain[:-1] if self.sources and self.factuality == "Uu" else []
        return ", according to ".join(
            "unnamed" if name == UNNAMED_SOURCE else name for name in chain
        )


class Events(list[StoredEvent]):
    """Events in order of date, the undated last. `left_out` counts those hidden by status."""

    def __init__(self, events: Iterable[StoredEvent], left_out: Counter[str]) -> None:
        super().__init__(events)
        self.left_out = left_out

    def omission(self) -> str:
        """A sentence on what the status filter left out, or nothing."""
        counts = ", ".join(f"{n} {status}" for status, n in self.left_out.most_common())
        return f"{self.left_out.total()} left out by status ({counts})" if counts else ""


def find_events(store: Store, filters: Filters) -> Events:
    conditions, statuses = list(_conditions(filters)), _statuses(filters.get("status"))
    shown = _events.c.status.in_(statuses)
    with store.transaction() as connection:
        counts = select(_events.c.status, func.count()).where(*conditions, ~shown)
        left_out = _counts(connection, counts.group_by(_events.c.status))
        found = list(_load(connection, [*conditions, shown]))
    found.sort(
        key=lambda e: (
            position(e.when),
            describe(e.when) if is_placed(e.when) else "",
            e.document,
            e.start,
        )
    )
    return Events(found, left_out)


def count_lemmas(store: Store, filters: Filters) -> Counter[str]:
    shown = _events.c.status.in_(_statuses(filters.get("status")))
    query = select(_events.c.lemma, func.count()).where(*_conditions(filters), shown)
    with store.transaction() as connection:
        return _counts(connection, query.group_by(_events.c.lemma).order_by(_events.c.lemma))


def _counts(connection: Connection, query: Executable) -> Counter[str]:
    return Counter({row[0]: row[1] for row in connection.execute(query)})


def _load(connection: Connection, conditions: Sequence[_Condition]) -> Iterator[StoredEvent]:
    its_own = and_(
        _participants.c.document == _events.c.document, _participants.c.event == _events.c.position
    )
    people = select(_participants).join_from(_events, _participants, its_own).where(*conditions)
    participants = defaultdict(list)
    for row in fetch(connection, people.order_by(_participants.c.position)):
        participants[row["document"], row["event"]].append(row)
    holders = select(_events.c.document).where(*conditions)
    texts = select(_documents.c.key, _documents.c.id, _documents.c.text)
    documents = {
        key: rest for key, *rest in connection.execute(texts.where(_documents.c.key.in_(holders)))
    }
    for row in fetch(connection, select(_events).where(*conditions)):
        name, text = documents[row["document"]]
        event = event_from(row, participants[row["document"], row["position"]])
        yield StoredEvent(
            **msgspec.structs.asdict(event),
            document=name,
            quote=text[row["sentence_start"] : row["sentence_end"]],
            quote_start=row["sentence_start"],
        )


def _choice(value: str, allowed: Sequence[str], name: str) -> str:
    for option in allowed:
        if option.lower() == value.strip().lower().replace("-", "_"):
            return option
    raise InputError(f"unknown {name} {value!r}; use one of {', '.join(allowed)}")


def _statuses(wanted: str | Iterable[str] | None) -> list[str]:
    names = [
        name
        for part in ([wanted] if isinstance(wanted, str) else wanted or ())
        for name in part.split(",")
    ]
    chosen = [_choice(name, (*get_args(Status), "all"), "status") for name in names]
    return list(get_args(Status) if "all" in chosen else chosen or ASSERTED)


def _period(value: str | date) -> calendar.Interval:
    span = calendar.interval(
        value.isoformat() if isinstance(value, date) else str(value).strip().upper()
    )
    if span is None:
        raise InputError(
            f"{value!r} is not a date; write 2021, 2021-03, 2021-03-08, 2021-W10 or 2021-Q1"
        )
    return span


def _conditions(filters: Filters) -> Iterator[_Condition]:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise TypeError(
            f"unknown filter {min(unknown)!r}; use {', '.join(Filters.__annotations__)}"
        )
    if (lemma := filters.get("lemma")) is not None:
        yield _events.c.lemma == unicodedata.normalize("NFC", lemma.strip().lower())
    if (event_class := filters.get("event_class")) is not None:
        yield _events.c["class"] == _choice(event_class, get_args(EventClass), "class")
    if (during := filters.get("during")) is not None:
        span = _period(during)
        yield and_(_events.c.latest_start_at <= span.end, _events.c.earliest_end_at >= span.start)
    if (before := filters.get("before")) is not None:
        yield _events.c.latest_at <= _period(before).start
    if (after := filters.get("after")) is not None:
        yield _events.c.earliest_at >= _period(after).end
    for column, value in (
        (_documents.c.id, filters.get("document")),
        (_documents.c.language, filters.get("language")),
    ):
        if value is not None:
            yield _events.c.document.in_(select(_documents.c.key).where(column == value))
    if filters.get("participant") is not None or filters.get("role") is not None:
        yield _takes_part(filters.get("participant"), filters.get("role"))


def _takes_part(name: str | None, role: str | None) -> _Condition:
    person, words = _participants.alias(), schema.participant_words
    query = select(person.c.document, person.c.event)
    if role is not None:
        query = query.where(person.c.role == _choice(role, get_args(Role), "role"))
    if name is not None and not search_words(name):
        raise InputError(f"the participant {name!r} has no words to look for")
    for word in sorted(search_words(name or "")):
        holders = select(words.c.document, words.c.participant).where(words.c.word == word)
        query = query.where(tuple_(person.c.document, person.c.position).in_(holders))
    return tuple_(_events.c.document, _events.c.position).in_(query)
