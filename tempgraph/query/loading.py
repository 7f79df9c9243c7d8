"""Stored events, read by their keys."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, and_, select

from tempgraph.document import Document
from tempgraph.errors import NotFoundError
from tempgraph.query.stored import REFERENCE_MARK, StoredEvent
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.rows import event_from, fetch

Key = tuple[int, int]
"""An event's document key and position."""

_events, _documents, _participants = schema.events, schema.documents, schema.participants
KEY = (_events.c.document, _events.c.position)


def load(connection: Connection, keys: Sequence[Key]) -> list[StoredEvent]:
    """The events in the order of their keys, of which there should be some hundreds at most."""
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
    return [found[key] for key in keys if key in found]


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
