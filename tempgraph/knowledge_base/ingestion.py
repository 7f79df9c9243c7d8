"""One run of reading inputs into a store."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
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
        self._rows: tuple[str, set[str] | None] = ("", None)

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
        rows = self._rows_if_edited(str(record.file), record.id)
        return old.origin if rows is not None and old.origin not in rows else None

    def _rows_if_edited(self, file: str, name: str) -> set[str] | None:
        """The origins of the file's rows, unless it is a new batch under an old name."""
        if self._rows[0] != file:
            rows, is_edited = set(), False
            path = Path(name.rpartition(":")[0])
            for row in self._inputs.read_file(path) if path.is_file() else ():
                if isinstance(row, Record):
                    rows.add(origin := self.provenance(row).origin)
                    if not is_edited and (stored := self._store.provenance(row.id)):
                        is_edited = stored.origin == origin
            self._rows = file, rows if is_edited else None
        return self._rows[1]


def _content(record: Record) -> str:
    parts = (record.text, record.date, record.language, record.title, record.annotated)
    digest = hashlib.sha256(msgspec.json.encode(parts))
    if record.conllu:
        digest.update(record.conllu.encode())
    if record.packed:
        digest.update(f"{record.packed.format} {record.packed.encoding}".encode())
        digest.update(record.packed.data)
    return digest.hexdigest()
