"""Filling a store, and its documents."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date as Date
from pathlib import Path
from typing import Self

import msgspec
from sqlalchemy import Connection

from tempgraph.batch import read_all
from tempgraph.document import Document
from tempgraph.errors import InputError
from tempgraph.formats.inputs import Failure, Record, read_records
from tempgraph.store.database import Provenance, Store
from tempgraph.store.entailed import Entailed


@dataclass
class IngestReport:
    """What an ingest did. `warnings` maps each message to the documents that it concerns."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    events: int = 0
    failures: list[Failure] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)

    def __str__(self) -> str:
        return (
            f"{self.added} added, {self.replaced} replaced, {self.unchanged} unchanged, "
            f"{len(self.failures)} failed; {self.events} events stored"
        )


def _entail(document: Document) -> Entailed:
    # Queries do not pay for loading numpy.
    from tempgraph.entailment import entail

    return entail(document)


class Archive:
    """The documents of one store."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @classmethod
    def open(cls, database: str | Path, *, create: bool) -> Self:
        return cls(Store(database, create=create, entail=_entail))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def ingest(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        date: str | Date | None = None,
        language: str | None = None,
        locale: str | None = None,
        model: str | Path | None = None,
        jobs: int | None = None,
        progress: Callable[[IngestReport], None] | None = None,
        strict: bool = True,
    ) -> IngestReport:
        """Read files and folders into the store, skipping what it has and replacing what changed.

        A bad input does not stop the rest. At the end it raises InputError, unless `strict` is
        off: then it is only listed in the report. `progress` is called after each document.
        """
        # Queries need no model, so they do not pay for loading its libraries.
        from tempgraph.pipeline import Pipeline

        pipeline = Pipeline(date=date, language=language, locale=locale, model=model)
        report = IngestReport()
        records = read_records([paths] if isinstance(paths, str | Path) else paths)
        for outcome in read_all(pipeline, self._new(records, pipeline.settings, report), jobs):
            if isinstance(outcome, Failure):
                report.failures.append(outcome)
            else:
                record, document = outcome
                provenance = Provenance(record.origin, record.fingerprint)
                written = self._store.write(document, provenance, amend=self._amend)
                setattr(report, written, getattr(report, written) + 1)
                report.events += len(document.events)
                for warning in document.warnings:
                    report.warnings.setdefault(warning, []).append(document.id)
            if progress:
                progress(report)
        if strict and report.failures:
            raise InputError("\n".join([f"{report}. Not read:", *map(str, report.failures)]))
        return report

    def _amend(self, connection: Connection, document: Document) -> Document | None:
        """What to store in place of a freshly read document, decided in the same transaction."""
        return None

    def _new(
        self, records: Iterable[Record | Failure], settings: str, report: IngestReport
    ) -> Iterator[Record | Failure]:
        for record in records:
            if isinstance(record, Record):
                parts = (record.text, record.date, record.language, record.title, record.annotated)
                content = hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
                # Without a place of its own, a text is known by what it says.
                record.origin = record.origin or content
                record.fingerprint = hashlib.sha256((content + settings).encode()).hexdigest()
                if self._store.has(record.origin, record.fingerprint):
                    report.unchanged += 1
                    continue
            yield record

    def documents(self) -> list[str]:
        """The ids of the stored documents."""
        return self._store.ids()

    def document(self, name: str) -> Document:
        """A stored document, whole."""
        return self._store.read(name)
