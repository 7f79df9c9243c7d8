"""Correcting what a store says."""

import re
from collections.abc import Callable, Iterable
from datetime import date as Date
from typing import get_args

from sqlalchemy import Connection

from tempgraph import calendar
from tempgraph.corrections.anchors import Anchor, Anchors
from tempgraph.corrections.applying import CAUSES
from tempgraph.corrections.assertions import RANGE_MARK, Assertion, Correction, Kind
from tempgraph.corrections.ledger import Ledger
from tempgraph.document import Document, Status
from tempgraph.errors import InputError, NotFoundError
from tempgraph.knowledge_base.questions import Questions
from tempgraph.query.filters import choice
from tempgraph.query.stored import REFERENCE_MARK, StoredEvent
from tempgraph.reason.relations import RELATIONS

Reference = str | StoredEvent


class Corrections(Questions):
    """The user's own assertions. They outrank extraction, and last until they are undone.

    Each raises ContradictionError, and changes nothing, if it cannot stand with the others.
    """

    def set_date(self, event: Reference, date: str | Date) -> Correction:
        """Put the event in a period, such as `2021-03`, or make it last `2021-03 to 2021-05-08`."""
        return self.correct("date", [event], str(date))[0]

    def set_status(self, event: Reference, status: str) -> Correction:
        """Say whether the event took place."""
        return self.correct("status", [event], status)[0]

    def add_link(self, source: Reference, relation: str, target: Reference) -> Correction:
        """Relate an event to an event or time of its document, by a TLINK relation or CAUSES."""
        return self.correct("link", [source], relation, target)[0]

    def reject_link(self, source: Reference, target: Reference) -> Correction:
        """Drop the extracted TLINKs between the two or, where there are none, their CLINK."""
        return self.correct("reject", [source], other=target)[0]

    def hide(self, event: Reference) -> Correction:
        """Take the event and its links out of every listing, answer and export."""
        return self.correct("hide", [event])[0]

    def correct(
        self,
        kind: Kind,
        events: Iterable[Reference],
        value: str = "",
        other: Reference | None = None,
    ) -> list[Correction]:
        """Make one correction to each of the events, or to none of them."""
        value = _READERS[kind](value) if kind in _READERS else ""
        made = []
        with self._store.transaction(writes=True) as connection:
            ledger = Ledger(self._store, connection)
            for event in events:
                document = ledger.extracted(_split(event)[0])
                current = self._store.read(document.id, connection)
                assertion = Assertion(kind=kind, event=_anchor(event, document, current))
                assertion.value = value
                if kind in ("link", "reject"):
                    _join(assertion, event, other or "", document, current)
                elif assertion.event.event is None:
                    raise InputError(f"{event} is a time; give an event, as `events` lists them")
                made.append(ledger.add(document.id, assertion))
        return made

    def undo(self, number: int | None = None) -> Correction:
        """Take back the numbered correction, or the last one made."""
        with self._store.transaction(writes=True) as connection:
            return Ledger(self._store, connection).undo(number)

    def corrections(self) -> list[Correction]:
        """Every correction with its state, those whose text has gone included."""
        with self._store.transaction() as connection:
            return Ledger(self._store, connection).listing()

    def _amend(self, connection: Connection, document: Document) -> Document | None:
        return Ledger(self._store, connection).reapply(document)


def _split(reference: Reference) -> tuple[str, str]:
    ref = reference if isinstance(reference, str) else reference.ref
    name, _, item = ref.rpartition(REFERENCE_MARK)
    if not name:
        raise InputError(
            f"{ref!r} names no event; give a `ref` as `tempgraph events` lists them, "
            f"such as report.txt{REFERENCE_MARK}e3"
        )
    return name, item


def _anchor(reference: Reference, extracted: Document, current: Document) -> Anchor:
    name, item = _split(reference)
    present = Anchors(current).make(item)
    if present is None:
        raise NotFoundError(f"{name} has no event or time {item!r}; see `tempgraph events`")
    # The event as extracted, so that the anchor holds nothing of other corrections.
    return Anchors(extracted).make(item) or present


def _join(
    assertion: Assertion, event: Reference, other: Reference, extracted: Document, current: Document
) -> None:
    """Give a link its second end and, if it is to be rejected, the relation that it has."""
    (_, source), (name, target) = _split(event), _split(other)
    if name != current.id:
        raise InputError(
            f"a link joins events of one document, and these are in {current.id} and {name}; "
            "set their dates to order them"
        )
    if source == target:
        raise InputError(f"both ends of the link are {name}{REFERENCE_MARK}{source}; give two")
    assertion.other = _anchor(other, extracted, current)
    if assertion.kind == "reject":
        links = [
            link
            for kind in ("TLINK", "CLINK")
            for link in (*current.links, *current.rejected_links)
            if link.kind == kind and {link.source, link.target} == {source, target}
        ]
        if not links:
            raise NotFoundError(
                f"{name} has no link between {source} and {target}; if their order follows from "
                "other links, `tempgraph relation` shows which"
            )
        assertion.value = links[0].relation
        if links[0].source != source:
            assertion.event, assertion.other = assertion.other, assertion.event


def _read_dates(written: str) -> str:
    parts = re.split(r" to |\.\.|(?<=-\d\d)/(?=\d{4})", written, maxsplit=1)
    values = [_read_date(part) for part in parts]
    first, last = (calendar.interval(value) for value in (values[0], values[-1]))
    if first and last and last.end <= first.start:
        raise InputError(f"{written!r} ends before it starts; put the earlier date first")
    return RANGE_MARK.join(values)


def _read_date(written: str) -> str:
    value = re.sub(r"(?<=\d) (?=\d\d:)", "T", written.strip().upper())
    # TIMEX3 would take "21" for a century.
    if re.match(r"(BC)?\d{4}", value) and calendar.interval(value):
        return value
    from tempgraph.extract.times.dateline import read_date
    from tempgraph.extract.times.locales import parse_locale

    return read_date(written, parse_locale(None))


_READERS: dict[Kind, Callable[[str], str]] = {
    "date": _read_dates,
    "status": lambda value: choice(value, get_args(Status), "status"),
    "link": lambda value: choice(value, [*RELATIONS, CAUSES], "relation"),
}
