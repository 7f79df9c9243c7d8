"""Documents to table rows and back."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, select

from tempgraph import calendar
from tempgraph.document import Document, Event
from tempgraph.store import schema
from tempgraph.store.engine import Row, fetch

__all__ = ["Row", "event_from", "fetch", "part_rows", "read_documents", "search_words"]


def search_words(text: str) -> set[str]:
    """The words of a name, without case or accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return set(re.findall(r"\w+", bare))


def part_rows(document: Document, key: int) -> dict[Table, list[Row]]:
    """The rows of every table but `documents`."""
    rows: dict[Table, list[Row]] = {
        table: msgspec.to_builtins(getattr(document, table.name))
        for table in (schema.events, *schema.FLAT_PARTS)
    }
    rows[schema.participants] = []
    starts = [start for start, _ in document.sentences]
    for position, row in enumerate(rows[schema.events]):
        rows[schema.participants] += [p | {"event": position} for p in row.pop("participants")]
        index = bisect_right(starts, row["start"]) - 1
        row["sentence_start"], row["sentence_end"] = document.sentences[index] if starts else (0, 0)
        for name, bound in row.pop("when").items():
            span = calendar.bound_interval(bound) if bound else None
            row[name] = bound
            row[f"{name}_at"] = span and (span.start if name.startswith("earliest") else span.end)
    for table_rows in rows.values():
        for position, row in enumerate(table_rows):
            row["document"], row["position"] = key, position
    rows[schema.participant_words] = [
        {"document": key, "participant": row["position"], "word": word}
        for row in rows[schema.participants]
        for word in sorted(search_words(f"{row['text']} {row['referent'] or ''}"))
    ]
    return rows


def event_from(row: Row, participants: list[Row]) -> Event:
    fields = dict(row, participants=participants, when={name: row[name] for name in schema.BOUNDS})
    return msgspec.convert(fields, Event)


def read_documents(connection: Connection, wanted: ColumnElement[bool]) -> list[Document]:
    """The documents that meet a condition on `documents`, with one query for each table."""
    found = {row["key"]: row for row in fetch(connection, select(schema.documents).where(wanted))}

    def part(table: Table) -> list[Row]:
        query = select(table).where(table.c.document.in_(found))
        return fetch(connection, query.order_by(table.c.document, table.c.position))

    for table in schema.FLAT_PARTS:
        name = str(table.name)
        for row in part(table):
            found[row["document"]].setdefault(name, []).append(row)
    documents = {key: msgspec.convert(fields, Document) for key, fields in found.items()}
    participants = defaultdict(list)
    for row in part(schema.participants):
        participants[row["document"], row["event"]].append(row)
    for row in part(schema.events):
        event = event_from(row, participants[row["document"], row["position"]])
        documents[row["document"]].events.append(event)
    return list(documents.values())
