"""The events that match some filters, read from the store only when they are needed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack, get_args, overload

import msgspec
from sqlalchemy import and_, case, func, not_, select

from tempgraph.document import REAL, Status
from tempgraph.errors import InputError
from tempgraph.query.conditions import Condition, conditions
from tempgraph.query.filters import Filters, choice, shown_statuses
from tempgraph.query.groups import EventGroup, group_mentions
from tempgraph.query.lexicon import load_synonyms
from tempgraph.query.loading import BATCH, KEY, Key, load, openings
from tempgraph.query.periods import date_conditions
from tempgraph.query.sameness import UNREAL
from tempgraph.query.stored import StoredEvent
from tempgraph.query.table import FLAT_COLUMNS, event_html, event_table, flat_row
from tempgraph.store import schema
from tempgraph.store.database import Store

if TYPE_CHECKING:
    import pandas

__all__ = ["Events", "Filters", "StoredEvent"]

_events, _documents = schema.events, schema.documents
_MOST_LEMMAS = 10_000
_MOST_OBJECTIONS = 20_000
_PREVIEW = 20
_IS_PLACED = _events.c.earliest_end_at.is_not(None) & _events.c.latest_start_at.is_not(None)
_START = case((_IS_PLACED, func.coalesce(_events.c.earliest_at, _events.c.earliest_end_at)))
_ORDER = (
    _START.nulls_last(),
    case((_IS_PLACED, _events.c.latest_at)).nulls_last(),
    _documents.c.id,
    _events.c.start,
    _events.c.position,
)
COUNTABLE = {
    "lemma": _events.c.lemma,
    "status": _events.c.status,
    "class": _events.c["class"],
    "document": _documents.c.id,
    "language": _documents.c.language,
    **{
        name: case(
            (
                func.substr(_events.c.earliest, 1, size) == func.substr(_events.c.latest, 1, size),
                func.substr(_events.c.earliest, 1, size),
            ),
            else_="undated",
        )
        for name, size in (("year", 4), ("month", 7), ("day", 10))
    },
}


class Events(Sequence[StoredEvent]):
    """Events in order of date, the undated last.

    Lengths, counts and slices are worked out in SQL. Iterating reads a few hundred at a time.
    """

    def __init__(self, store: Store, filters: Filters, wider: "Events | None" = None) -> None:
        self.filters = filters
        self._store = store
        self._conditions: list[Condition] = list(conditions(store, filters))
        self._dates: list[Condition] = list(date_conditions(store, filters))
        if wider is not None:
            self._conditions += wider._conditions
            self._dates += wider._dates
        self._matching = [*self._conditions, *self._dates]
        self._shown = _events.c.status.in_(shown_statuses(filters))

    def filter(self, **filters: Unpack[Filters]) -> "Events":
        """Those of these events that also match `filters`. A new `status` replaces the old."""
        kept: Filters = {"status": filters.get("status") or shown_statuses(self.filters)}
        return Events(self._store, filters | kept, self)

    def conditions(self) -> list[Condition]:
        """The filters as SQL, without a test of status that every event passes."""
        is_any = len(shown_statuses(self.filters)) == len(get_args(Status))
        return self._matching if is_any else [*self._matching, self._shown]

    def __len__(self) -> int:
        query = select(func.count()).select_from(_events).where(*self._matching, self._shown)
        with self._store.transaction() as connection:
            return connection.scalar(query) or 0

    def __bool__(self) -> bool:
        query = select(*KEY).where(*self._matching, self._shown).limit(1)
        with self._store.transaction() as connection:
            return connection.execute(query).first() is not None

    def __iter__(self) -> Iterator[StoredEvent]:
        return self._read(self._keys())

    def __reversed__(self) -> Iterator[StoredEvent]:
        return self._read(self._keys()[::-1])

    @overload
    def __getitem__(self, index: int) -> StoredEvent: ...
    @overload
    def __getitem__(self, index: slice) -> list[StoredEvent]: ...
    def __getitem__(self, index: int | slice) -> StoredEvent | list[StoredEvent]:
        if isinstance(index, int):
            if found := self[index : index + 1 or None]:
                return found[0]
            raise IndexError(f"there is no event at index {index}")
        start, stop = index.start or 0, index.stop
        is_from_front = start >= 0 and stop is not None and stop >= 0 and (index.step or 1) > 0
        return list(self._read(self._keys(stop if is_from_front else None)[index]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Events) and list(self) == list(other)

    def __repr__(self) -> str:
        first = self[:_PREVIEW]
        return "\n".join(filter(None, [event_table(first, 120) if first else "", self._summary()]))

    def _repr_html_(self) -> str:
        return event_html(self[:_PREVIEW], self._summary())

    def _summary(self) -> str:
        count = len(self)
        shown = f"{_PREVIEW} of " if count > _PREVIEW else ""
        return "; ".join(filter(None, [f"{shown}{count} event(s)", self.omission()]))

    @cached_property
    def left_out(self) -> Counter[str]:
        """How many events of each status matched but for their status."""
        return self._counts("status", ~self._shown)

    def omission(self) -> str:
        """A sentence on what the status filter left out, or nothing."""
        counts = ", ".join(f"{n} {status}" for status, n in self.left_out.most_common())
        return f"{self.left_out.total()} left out by status ({counts})" if counts else ""

    def counts(self, by: str = "lemma") -> Counter[str]:
        """How many have each lemma, status, class, document, language, year, month or day."""
        return self._counts(choice(by, list(COUNTABLE), "thing to count by"), self._shown)

    def grouped(self) -> list[EventGroup]:
        """The real events that these are mentions of, with what is disputed about each."""
        listed = list(self)
        places = {event.ref: place for place, event in enumerate(listed)}
        mentions = listed + [e for e in self._objections(listed) if e.ref not in places]
        with self._store.transaction() as connection:
            texts = openings(connection, {event.document for event in mentions})
        groups = {
            min(shown): group
            for group in group_mentions(mentions, texts)
            if (shown := [places[e.ref] for e in group.mentions if e.ref in places])
        }
        return [groups[place] for place in sorted(groups)]

    def _objections(self, listed: Sequence[StoredEvent]) -> Iterator[StoredEvent]:
        """Mentions that the status or date filters hide, and that could dispute those listed."""
        kin = {
            word
            for language, lemma in {(event.language, event.lemma) for event in listed}
            for word in load_synonyms(language).synonyms(lemma)
        }
        is_hidden = not_(and_(self._shown, *self._dates).is_(True))
        query = select(*KEY, _events.c.lemma).where(
            *self._conditions, is_hidden, _events.c.status.in_((*REAL, *UNREAL))
        )
        if len(kin) < _MOST_LEMMAS:
            query = query.where(_events.c.lemma.in_(kin))
        with self._store.transaction() as connection:
            rows = connection.execute(query.limit(_MOST_OBJECTIONS))
            keys = [(row[0], row[1]) for row in rows if row[2] in kin]
        return self._read(keys)

    def to_dicts(self) -> list[dict[str, Any]]:
        """The events as `events --json` prints them."""
        return [msgspec.to_builtins(event) for event in self]

    def to_pandas(self) -> "pandas.DataFrame":
        """One flat row for each event."""
        try:
            import pandas
        except ImportError as error:
            raise InputError("to_pandas needs pandas: pip install 'tempgraph[pandas]'") from error
        return pandas.DataFrame(map(flat_row, self), columns=FLAT_COLUMNS)

    def _counts(self, by: str, status: Condition) -> Counter[str]:
        column = COUNTABLE[by].label("value")
        source = _events.join(_documents) if by in ("document", "language") else _events
        values = (
            select(column).select_from(source).where(*self._matching, status).subquery().c.value
        )
        with self._store.transaction() as connection:
            rows = connection.execute(
                select(values, func.count()).group_by(values).order_by(values)
            )
            return Counter({row[0]: row[1] for row in rows})

    def _keys(self, limit: int | None = None) -> list[Key]:
        query = select(*KEY).join_from(_events, _documents).where(*self._matching, self._shown)
        with self._store.transaction() as connection:
            if limit:
                # Only the events that start early enough are worth joining and sorting.
                starts = select(_START).where(*self._matching, self._shown, _IS_PLACED)
                last = connection.scalar(starts.order_by(_START).offset(limit - 1).limit(1))
                query = query if last is None else query.where(last >= _START)
            rows = connection.execute(query.order_by(*_ORDER).limit(limit))
            return [(row[0], row[1]) for row in rows]

    def _read(self, keys: Sequence[Key]) -> Iterator[StoredEvent]:
        for start in range(0, len(keys), BATCH):
            with self._store.transaction() as connection:
                batch = load(connection, keys[start : start + BATCH])
            yield from batch
