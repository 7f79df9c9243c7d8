"""Filling a store, and its documents."""

from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import date as Date
from pathlib import Path
from typing import Self

from sqlalchemy import Connection

from tempgraph.document import Document
from tempgraph.errors import InputError
from tempgraph.formats.inputs import Failure, Inputs, Record
from tempgraph.knowledge_base.ingestion import Changed, IngestReport, resumable
from tempgraph.store.database import DocumentSummary, Store
from tempgraph.store.entailed import Entailed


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
        parser: str | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        text_column: str | None = None,
        date_column: str | None = None,
        id_column: str | None = None,
        title_column: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[IngestReport], None] | None = None,
        strict: bool = True,
    ) -> IngestReport:
        """Read files and folders into the store, skipping what it has and replacing what changed.

        A bad input does not stop the rest. At the end it raises InputError, unless `strict` is
        off: then it is only listed in the report. `progress` is called after each document.
        """
        # Queries need no model, so they do not pay for loading its libraries.
        from tempgraph.batch import Job, read_all

        inputs = Inputs(
            [paths] if isinstance(paths, str | Path) else paths,
            input_format,
            encoding,
            {"text": text_column, "date": date_column, "id": id_column, "title": title_column},
            excluded=self._store.files(),
        )
        job = Job(date, language, locale, Path(model) if model else None, parser, entails=True)
        changed = Changed(self._store, inputs, job.settings)
        report = IngestReport(total_bytes=inputs.total_bytes() if progress else 0)

        def count(record: Record, outcome: str = "unchanged") -> None:
            setattr(report, outcome, getattr(report, outcome) + 1)
            report.read_bytes = max(report.read_bytes, record.read_bytes)
            if progress:
                progress(report)

        outcomes = read_all(job, changed.records(count), jobs, scheduler)
        with closing(outcomes), resumable(report):
            for outcome in outcomes:
                if isinstance(outcome, Failure):
                    report.failures.append(outcome)
                    continue
                record, (document, entailed) = outcome
                written = self._store.write(
                    document,
                    changed.provenance(record),
                    replaces=changed.earlier_version(record),
                    entailed=entailed,
                    amend=self._amend,
                )
                if written != "unchanged":
                    report.events += len(document.events)
                    for warning in document.warnings:
                        report.warnings.setdefault(warning, []).append(document.id)
                count(record, written)
        if strict and report.failures:
            raise InputError("\n".join([f"{report}. Not read:", *map(str, report.failures)]))
        return report

    def _amend(self, connection: Connection, document: Document) -> Document | None:
        """What to store in place of a freshly read document, decided in the same transaction."""
        return None

    def documents(self) -> list[str]:
        """The ids of the stored documents."""
        return self._store.ids()

    def document(self, name: str) -> Document:
        """A stored document, whole."""
        return self._store.read(name)

    def catalogue(self) -> list[DocumentSummary]:
        """Each document's id, date, language, title, number of events, model and file."""
        return self._store.catalogue()

    def remove(self, names: str | Iterable[str]) -> None:
        """Remove documents by id: all of them, or none if one is not there."""
        self._store.remove([names] if isinstance(names, str) else names)
