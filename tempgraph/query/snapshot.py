"""One state of a store, for a query that takes many small reads."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, func, select

from tempgraph.document import Event
from tempgraph.query.lexicon import plain_words
from tempgraph.query.loading import KEY, Key, load
from tempgraph.query.stored import StoredEvent
from tempgraph.reason.proofs import Reasoner
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.sources import Speakers

MOST_MENTIONS = 100
"""How many mentions one search reads, so that its cost does not grow with the store."""

_events, _words = schema.events, schema.participant_words
_FEW_DOCUMENTS = 30


class Found(NamedTuple):
    events: list[StoredEvent]
    is_complete: bool


class Snapshot:
    """Reads each document and builds each reasoner once. `among` limits every search."""

    def __init__(
        self, store: Store, connection: Connection, among: Sequence[ColumnElement[bool]]
    ) -> None:
        self.connection, self.among = connection, among
        self.document = cache(lambda name: store.read(name, connection))
        self.reasoner = cache(lambda name: Reasoner(self.document(name)))
        self.words = cache(self._words)
        self.twins: dict[str, list[StoredEvent]] = {}
        """Each event's other mentions, by its reference, once they have been looked for."""
        self._speakers = cache(lambda name: Speakers(self.document(name)))

    def _words(self, document: str) -> frozenset[str]:
        query = select(schema.documents.c.text).where(schema.documents.c.id == document)
        return frozenset(plain_words(self.connection.execute(query).scalar_one()))

    def stored(self, event: Event, document: str) -> StoredEvent:
        """An event of one of the documents, as a query would list it."""
        stored = StoredEvent.of(event, self.document(document))
        stored.told_by = [self._speakers(document).full_name(n, event) for n in stored.told_by]
        return stored

    def sentence(self, event: StoredEvent) -> list[StoredEvent]:
        """All the events of the event's sentence."""
        return [
            self.stored(other, event.document)
            for other in self.document(event.document).events
            if 0 <= other.start - event.quote_start < len(event.quote)
        ]

    def read(self, query: Select[Any], limit: int = MOST_MENTIONS) -> list[StoredEvent]:
        """The first events that a query for their keys finds."""
        return load(self.connection, self._keys(query, limit))

    def search(self, lemmas: Collection[str], names: Sequence[Collection[str]]) -> Found:
        """Events with one of the lemmas, or with any if none is given, that may have the names.

        Each name is the forms of one word. If the lemmas are common, the rarest name picks.
        """
        told = [_events.c.lemma.in_(lemmas)] if lemmas else []
        keys = self._keys(select(*KEY).where(*told), MOST_MENTIONS + 1) if lemmas else []
        is_complete = len(keys) <= MOST_MENTIONS
        if names and not (lemmas and is_complete):
            keys, is_complete = self._by_participant(lemmas, names)
            if lemmas and (holders := self._rare_holders(names)):
                nearby = select(*KEY).where(
                    _events.c.document.in_(holders), (_events.c.lemma + "").in_(lemmas)
                )
                keys = list(dict.fromkeys([*self._keys(nearby, MOST_MENTIONS), *keys]))
        return Found(load(self.connection, keys[:MOST_MENTIONS]), is_complete)

    def _keys(self, query: Select[Any], limit: int) -> list[Key]:
        rows = self.connection.execute(query.where(*self.among).limit(limit))
        return list(map(tuple, rows))

    def _by_participant(
        self, lemmas: Collection[str], names: Sequence[Collection[str]]
    ) -> tuple[list[Key], bool]:
        told = [_words.c.lemma.in_(lemmas)] if lemmas else []
        uses = [select(_words.c.document).where(_words.c.word.in_(n), *told) for n in names]
        counts = bounded_counts(self.connection, uses, MOST_MENTIONS * 5)
        used = [names[n] for n in sorted(range(len(names)), key=counts.__getitem__) if counts[n]]
        if not used:
            return [], True
        its_own = and_(
            _events.c.document == _words.c.document, _events.c.position == _words.c.event
        )
        query = select(*KEY).join_from(_words, _events, its_own)
        query = query.where(_words.c.word.in_(used[0]), *told).distinct()
        keys = self._keys(query, MOST_MENTIONS + 1)
        if len(keys) > MOST_MENTIONS and used[1:]:
            other = _words.alias()
            same = other.c.document == _words.c.document, other.c.event == _words.c.event
            # The joined text keeps the database on the key, and off the index of words.
            tests = [exists().where(*same, (other.c.word + "").in_(name)) for name in used[1:]]
            keys = self._keys(query.where(*tests), MOST_MENTIONS + 1)
        return keys, len(keys) <= MOST_MENTIONS

    def _rare_holders(self, names: Sequence[Collection[str]]) -> list[int]:
        """The rarest name's documents, in which it may stand outside the event's own phrase."""
        uses = [select(_words.c.document).where(_words.c.word.in_(name)) for name in names]
        counts = bounded_counts(self.connection, uses, MOST_MENTIONS)
        rare = [n for n, count in enumerate(counts) if 0 < count < MOST_MENTIONS]
        if not rare:
            return []
        query = uses[min(rare, key=counts.__getitem__)].distinct().limit(_FEW_DOCUMENTS)
        return list(self.connection.scalars(query))


def bounded_counts(
    connection: Connection, queries: Sequence[Select[Any]], limit: int
) -> Sequence[int]:
    """How many rows each query has, counted only as far as `limit`."""
    samples = (query.limit(limit).subquery() for query in queries)
    counts = (select(func.count()).select_from(sample).scalar_subquery() for sample in samples)
    return connection.execute(select(*counts)).one()


@contextmanager
def snapshot(store: Store, among: Sequence[ColumnElement[bool]] = ()) -> Iterator[Snapshot]:
    with store.transaction() as connection:
        yield Snapshot(store, connection, among)
