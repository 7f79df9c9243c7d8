"""Corrections in a store. Each change rewrites its document from the one that was extracted."""

from collections.abc import Collection, Iterator

import msgspec
from sqlalchemy import Connection, delete, func, insert, select

from tempgraph.corrections.applying import apply_corrections, report
from tempgraph.corrections.assertions import Assertion, Correction
from tempgraph.document import USER_ORIGIN, Document, Step
from tempgraph.errors import ContradictionError, NotFoundError
from tempgraph.store.corrections import corrections, uncorrected
from tempgraph.store.database import Store


class Ledger:
    """The corrections of a store, within one transaction."""

    def __init__(self, store: Store, connection: Connection) -> None:
        self._store, self._connection = store, connection

    def add(self, name: str, assertion: Assertion) -> Correction:
        """Raises ContradictionError, for the transaction to roll back, if it cannot stand."""
        extracted = self.extracted(name)
        before = self._reports(extracted)
        others = self._assertions(name)
        if opposite := next((c for c in before if others[c.number].opposes(assertion)), None):
            raise ContradictionError(_step(report(0, name, assertion)), [_step(opposite)])
        row = {"document_id": name, "assertion": msgspec.to_builtins(assertion)}
        self._connection.execute(insert(corrections), row)
        return self._rewrite(extracted, before)[-1]

    def undo(self, number: int | None) -> Correction:
        """Remove the numbered correction, or the last."""
        if number is None:
            number = self._connection.scalar(select(func.max(corrections.c.number)))
        query = select(corrections.c.document_id).where(corrections.c.number == number)
        name = self._connection.scalar(query) if number and 0 < number < 2**31 else None
        if name is None:
            wanted = "to undo" if number is None else number
            raise NotFoundError(f"there is no correction {wanted}; see `tempgraph correct list`")
        before = self.listing([name])
        self._connection.execute(delete(corrections).where(corrections.c.number == number))
        if extracted := self._kept(name):
            self._rewrite(extracted, before)
        return next(correction for correction in before if correction.number == number)

    def listing(self, names: Collection[str] | None = None) -> list[Correction]:
        """The corrections of the named documents, or of all, in the order that they were made."""
        everyone = self._connection.scalars(select(corrections.c.document_id).distinct()).all()
        found = [c for name in everyone if names is None or name in names for c in self._of(name)]
        return sorted(found, key=lambda correction: correction.number)

    def reapply(self, extracted: Document) -> Document | None:
        """A freshly read document as corrected, or None if it has no corrections."""
        assertions = self._assertions(extracted.id)
        if not assertions:
            return None
        self._keep(extracted)
        document, reports = apply_corrections(extracted, assertions)
        # The ingest reports the warnings of the document that it read.
        extracted.warnings += [
            f"correction {c} is kept but not applied; see `tempgraph correct list`"
            for c in reports
            if c.state in ("text_gone", "contradicted")
        ]
        document.warnings = extracted.warnings
        return document

    def extracted(self, name: str) -> Document:
        """The document without its corrections."""
        return self._kept(name) or self._store.read(name, self._connection)

    def _of(self, name: str) -> Iterator[Correction]:
        if extracted := self._kept(name):
            yield from self._reports(extracted)
            return
        for number, assertion in self._assertions(name).items():
            yield msgspec.structs.replace(report(number, name, assertion), state="text_gone")

    def _reports(self, extracted: Document) -> list[Correction]:
        assertions = self._assertions(extracted.id)
        return apply_corrections(extracted, assertions)[1] if assertions else []

    def _rewrite(self, extracted: Document, before: list[Correction]) -> list[Correction]:
        assertions = self._assertions(extracted.id)
        document, reports = apply_corrections(extracted, assertions)
        tolerated = {c.number for c in before if c.state == "contradicted"}
        for correction in reports:
            if correction.state == "contradicted" and correction.number not in tolerated:
                raise ContradictionError(_step(correction), correction.refuted_by)
        self._keep(extracted, wanted=bool(assertions))
        self._store.rewrite(self._connection, document if assertions else extracted)
        return reports

    def _assertions(self, name: str) -> dict[int, Assertion]:
        query = select(corrections).where(corrections.c.document_id == name)
        rows = self._connection.execute(query.order_by(corrections.c.number))
        return {row.number: msgspec.convert(row.assertion, Assertion) for row in rows}

    def _kept(self, name: str) -> Document | None:
        query = select(uncorrected.c.content).where(uncorrected.c.document_id == name)
        content = self._connection.scalar(query)
        return msgspec.json.decode(content, type=Document) if content else None

    def _keep(self, extracted: Document, *, wanted: bool = True) -> None:
        its_row = uncorrected.c.document_id == extracted.id
        self._connection.execute(delete(uncorrected).where(its_row))
        if wanted:
            row = {"document_id": extracted.id, "content": msgspec.json.encode(extracted).decode()}
            self._connection.execute(insert(uncorrected), row)


def _step(correction: Correction) -> Step:
    """A correction as one end of a contradiction."""
    refs = correction.events or [correction.document]
    return Step(
        source=refs[0],
        relation=correction.kind,
        target=refs[-1],
        rule=USER_ORIGIN,
        confidence=1.0,
        text=f"the correction that {correction.text}",
        quote=correction.quote,
    )
