"""Documents to table rows and back."""

import re
import unicodedata
from bisect import bisect_right
from typing import Any

import msgspec
from sqlalchemy import Connection, Executable, Table

from tempgraph import calendar
from tempgraph.document import Document, Event
from tempgraph.store import schema

Row = dict[str, Any]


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
        for word in sorted(search_words(row["text"]))
    ]
    return rows


def fetch(connection: Connection, query: Executable) -> list[Row]:
    result = connection.execute(query)
    names = list(map(str, result.keys()))
    return [dict(zip(names, row, strict=True)) for row in result]


def event_from(row: Row, participants: list[Row]) -> Event:
    fields = dict(row, participants=participants, when={name: row[name] for name in schema.BOUNDS})
    return msgspec.convert(fields, Event)
