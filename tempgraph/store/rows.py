"""Documents to table rows and back."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, select

from tempgraph import calendar
from tempgraph.document import Document, Event, When
from tempgraph.store import schema
from tempgraph.store.engine import Row, fetch
from tempgraph.store.entailed import Entailed
from tempgraph.store.sources import Speakers, source_words

__all__ = [
    "Row",
    "event_from",
    "fetch",
    "part_rows",
    "plain_words",
    "read_documents",
    "search_words",
]


_NAMES = ("text", "referent", "description")
# An index entry on PostgreSQL has a limit of size.
_LONGEST_WORD = 200


def plain_words(text: str) -> list[str]:
    """The words of a text in order, without case or accents."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"\w+", text.casefold())


@lru_cache(maxsize=4096)
def search_words(text: str) -> frozenset[str]:
    """The words of a name, as the store indexes them."""
    return frozenset(word[:_LONGEST_WORD] for word in plain_words(text))


def part_rows(document: Document, entailed: Entailed, key: int) -> dict[Table, list[Row]]:
    """The rows of every table that holds a part of the document."""
    rows: dict[Table, list[Row]] = {
        table: msgspec.to_builtins(getattr(document, table.name))
        for table in (schema.events, *schema.FLAT_PARTS)
    }
    rows[schema.intervals] = [interval._asdict() for interval in entailed.intervals]
    rows[schema.participants] = []
    starts = [start for start, _ in document.sentences]
    for position, row in enumerate(rows[schema.events]):
        rows[schema.participants] += [p | {"event": position} for p in row.pop("participants")]
        index = bisect_right(starts, row["start"]) - 1
        row["sentence_start"], row["sentence_end"] = document.sentences[index] if starts else (0, 0)
        row["lemma"] = row["lemma"][:_LONGEST_WORD]
        row |= _bounds(document.events[position].when)
    for table_rows in rows.values():
        for position, row in enumerate(table_rows):
            row["document"], row["position"] = key, position
    rows[schema.point_order] = [
        {"document": key, "earlier": earlier, "later": later, "is_strict": is_strict}
        for earlier, later, is_strict in entailed.point_order
    ]
    rows[schema.participant_words] = [
        {
            "document": key,
            "participant": row["position"],
            "word": word,
            "event": row["event"],
            "lemma": rows[schema.events][row["event"]]["lemma"],
        }
        for row in rows[schema.participants]
        for word in sorted(search_words(" ".join(row[name] or "" for name in _NAMES)))
    ]
    speakers = Speakers(document)
    rows[source_words] = [
        {"document": key, "event": position, "word": word}
        for position, event in enumerate(document.events)
        for word in sorted(search_words(" ".join(speakers.names(event))))
    ]
    return rows


@lru_cache(maxsize=4096)
def _bounds(when: When) -> Row:
    row: Row = {}
    for name, bound in msgspec.structs.asdict(when).items():
        span = calendar.bound_interval(bound) if bound else None
        row[name] = bound
        row[f"{name}_at"] = span and (span.start if name.startswith("earliest") else span.end)
    return row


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
