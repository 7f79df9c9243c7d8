"""Stored events, read by their keys."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import Connection, and_, func, select

from tempgraph.document import Document, Participant
from tempgraph.errors import NotFoundError
from tempgraph.query.stored import REFERENCE_MARK, StoredEvent
from tempgraph.query.stories import OPENING
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.rows import event_from, fetch
from tempgraph.store.sources import nearest_name

Key = tuple[int, int]
"""An event's document key and position."""

_events, _documents, _participants = schema.events, schema.documents, schema.participants
BATCH = 500
KEY = (_events.c.document, _events.c.position)


def load(connection: Connection, keys: Sequence[Key]) -> list[StoredEvent]:
    """The events in the order of their keys, of which there are at most BATCH."""
    wanted = set(keys)
    holders, positions = ({key[part] for key in keys} for part in (0, 1))
    # SQLite scans for a list of pairs, but seeks for a pair of lists.
    near = and_(_events.c.document.in_(holders), (_events.c.position + 0).in_(positions))
    people = select(_participants).where(
        _participants.c.document.in_(holders), (_participants.c.event + 0).in_(positions)
    )
    participants = defaultdict(list)
    for row in fetch(connection, people.order_by(_participants.c.position)):
        participants[row["document"], row["event"]].append(row)
    d = _documents.c
    texts = select(d.key, d.id, d.language, d.date, d.text).where(d.key.in_(holders))
    documents = {row.pop("key"): Document(**row) for row in fetch(connection, texts)}
    found = {
        key: StoredEvent.of(
            event_from(row, participants[key]),
            documents[key[0]],
            (row["sentence_start"], row["sentence_end"]),
        )
        for row in fetch(connection, select(_events).where(near))
        if (key := (row["document"], row["position"])) in wanted
    }
    _name_sources(connection, found)
    return [found[key] for key in keys if key in found]


def _name_sources(connection: Connection, events: dict[Key, StoredEvent]) -> None:
    """Put the full name for a source such as "he"."""
    told = {key: event for key, event in events.items() if event.told_by}
    query = select(_participants).where(
        _participants.c.document.in_({key[0] for key in told}),
        _participants.c.text.in_({name for event in told.values() for name in event.told_by}),
    )
    namesakes = defaultdict(list)
    for row in fetch(connection, query.order_by(_participants.c.start)) if told else ():
        namesakes[row["document"], row["text"]].append(msgspec.convert(row, Participant))
    for (key, _), event in told.items():
        event.told_by = [nearest_name(n, namesakes[key, n], event) for n in event.told_by]


def openings(connection: Connection, names: Collection[str]) -> dict[str, str]:
    """As much of each named document as shows which story it tells."""
    query = select(_documents.c.id, func.substr(_documents.c.text, 1, OPENING))
    ordered = sorted(names)
    return {
        name: text
        for start in range(0, len(ordered), BATCH)
        for name, text in connection.execute(
            query.where(_documents.c.id.in_(ordered[start : start + BATCH])).order_by(
                _documents.c.id
            )
        )
    }


def find_event(store: Store, reference: str | StoredEvent) -> StoredEvent:
    """The event that a reference such as `report.txt#e3` names."""
    if isinstance(reference, StoredEvent):
        reference = reference.ref
    name, _, event = reference.rpartition(REFERENCE_MARK)
    query = select(*KEY).join_from(_events, _documents)
    with store.transaction() as connection:
        key = connection.execute(
            query.where(_documents.c.id == name, _events.c.id == event)
        ).first()
        if key is None:
            raise NotFoundError(
                f"{store.name} has no event {reference!r}; give the `ref` of a listed event, "
                f"as in report.txt{REFERENCE_MARK}e3"
            )
        return load(connection, [(key.document, key.position)])[0]
