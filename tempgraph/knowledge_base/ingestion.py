"""One run of reading inputs into a store."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from tempgraph.errors import StoreError
from tempgraph.formats.inputs import Failure, Inputs, Record
from tempgraph.store.database import Provenance, Store


@dataclass
class IngestReport:
    """What an ingest did. `warnings` maps each message to the documents that it concerns.

    `read_bytes` of `total_bytes` are done; the total is counted only for a `progress` callback.
    """

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    events: int = 0
    failures: list[Failure] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    read_bytes: int = field(default=0, repr=False)
    total_bytes: int = field(default=0, repr=False)

    def __str__(self) -> str:
        return (
            f"{self.added} added, {self.replaced} replaced, {self.unchanged} unchanged, "
            f"{len(self.failures)} failed; {self.events} events stored"
        )


@contextmanager
def resumable(report: IngestReport) -> Iterator[None]:
    """Say of a failure of the store, such as a full disk, how far the ingest had come."""
    try:
        yield
    except StoreError as error:
        raise StoreError(f"{error}. Until then: {report}. Ingest again to resume") from error


class Changed:
    """The inputs that a store does not already hold as they are, read with these settings."""

    def __init__(self, store: Store, inputs: Inputs, settings: str) -> None:
        self._store, self._inputs, self._settings = store, inputs, settings
        self._rows: dict[str | None, tuple[set[str], bool]] = {}

    def records(self, skipped: Callable[[Record], None]) -> Iterator[Record | Failure]:
        for record in self._inputs:
            if isinstance(record, Record) and self._store.has(self.provenance(record)):
                skipped(record)
            else:
                yield record

    def provenance(self, record: Record) -> Provenance:
        content = _content(record)
        fingerprint = hashlib.sha256((content + self._settings).encode()).hexdigest()
        # Without a place of its own, a text is known by what it says.
        return Provenance(record.origin or content, fingerprint, record.file)

    def earlier_version(self, record: Record) -> str | None:
        """For a row with no id, the origin of the stored row that was edited into it."""
        old = None if record.origin or not record.file else self._store.provenance(record.id)
        if old is None or old.file != record.file or old.origin == _content(record):
            return None
        rows, is_edited = self._rows_of(record)
        # It is also the same row if it was first read without its date or title column.
        undated = replace(record, date=None)
        barer = (undated, replace(record, title=None), replace(undated, title=None))
        is_earlier = is_edited or old.origin in map(_content, barer)
        return old.origin if is_earlier and old.origin not in rows else None

    def _rows_of(self, record: Record) -> tuple[set[str], bool]:
        """The origins of the rows in the record's file, and whether any is stored in its place.

        If none is, the file is not an edited one but a new batch under an old name.
        """
        if record.file not in self._rows:
            rows, is_edited = set(), False
            for row in self._inputs.read_file(Path(record.id.rpartition(":")[0])):
                if isinstance(row, Record):
                    rows.add(origin := self.provenance(row).origin)
                    if not is_edited and (stored := self._store.provenance(row.id)):
                        is_edited = stored.origin == origin
            self._rows = {record.file: (rows, is_edited)}
        return self._rows[record.file]


def _content(record: Record) -> str:
    parts = (record.text, record.date, record.language, record.title, record.annotated)
    digest = hashlib.sha256(msgspec.json.encode(parts))
    if record.conllu:
        digest.update(record.conllu.encode())
    if record.packed:
        digest.update(f"{record.packed.format} {record.packed.encoding}".encode())
        digest.update(record.packed.data)
    return digest.hexdigest()
