"""A document as its user corrected it."""

import copy
from collections.abc import Iterator, Mapping
from typing import cast

from tempgraph.corrections.anchors import Anchors
from tempgraph.corrections.assertions import (
    DATE_CUE,
    RANGE_MARK,
    TIME_PREFIX,
    Assertion,
    Correction,
    telling_steps,
)
from tempgraph.document import DOCUMENT_DATE, USER_ORIGIN, Document, Event, Link, Status, Time
from tempgraph.query.stored import REFERENCE_MARK
from tempgraph.reason.merge import reconcile

CAUSES = "CAUSES"


def apply_corrections(
    extracted: Document, assertions: Mapping[int, Assertion]
) -> tuple[Document, list[Correction]]:
    """A corrected copy, reasoned over again, and what became of each numbered assertion."""
    document = copy.deepcopy(extracted)
    anchors = Anchors(document)
    reports = {number: report(number, document.id, a) for number, a in assertions.items()}
    found: dict[int, list[str]] = {}
    for number, assertion in assertions.items():
        ends = [assertion.event, *filter(None, [assertion.other])]
        if not all(map(anchors.span, ends)):
            reports[number].state = "text_gone"
            continue
        revive = assertion.kind not in ("hide", "reject")
        names = [name for end in ends if (name := anchors.find(end, revive=revive))]
        if len(names) == len(ends):
            found[number] = names
            reports[number].events = [f"{document.id}{REFERENCE_MARK}{name}" for name in names]

    latest = {(assertions[n].kind, names[0]): n for n, names in found.items()}
    own_links: list[tuple[int, Link]] = []
    for number, names in found.items():
        assertion = assertions[number]
        if assertion.kind in ("date", "status") and latest[assertion.kind, names[0]] != number:
            reports[number].state = "superseded"
        else:
            own_links += [(number, link) for link in _apply(document, number, assertion, names)]
    document.links = [link for _, link in own_links] + document.links
    _hide(document, {name for kind, name in latest if kind == "hide"})
    reconcile(document)

    losers = {_ends(link): link for link in document.rejected_links if link.origin == USER_ORIGIN}
    for number, link in own_links:
        if loser := losers.get(_ends(link)):
            reports[number].state = "contradicted"
            reports[number].refuted_by = telling_steps(loser.refuted_by)
    return document, list(reports.values())


def report(number: int, document: str, assertion: Assertion) -> Correction:
    return Correction(
        number=number,
        document=document,
        kind=assertion.kind,
        text=str(assertion),
        quote=assertion.event.sentence,
    )


def _ends(link: Link) -> tuple[str, str, str]:
    return link.source, link.relation, link.target


def _apply(document: Document, number: int, assertion: Assertion, names: list[str]) -> list[Link]:
    """Make the change, but return the links that it adds."""
    name, other = names[0], names[-1]
    event = next((event for event in document.events if event.id == name), None)
    match assertion.kind:
        case "status" if event:
            event.status, event.cues = cast(Status, assertion.value), [*event.cues, USER_ORIGIN]
        case "date" if event:
            event.cues = [DATE_CUE, *event.cues]
            # The user's date replaces the text's, even a narrower one that agrees with it.
            dates = {time.id for time in document.times if time.type in ("DATE", "TIME")}
            _unlink(document, name, dates | {DOCUMENT_DATE}, "TLINK")
            return list(_date(document, event, assertion.value, f"{TIME_PREFIX}{number}"))
        case "reject":
            _unlink(document, name, {other}, _link(name, assertion.value, other).kind)
        case "link":
            return [_link(name, assertion.value, other)]
    return []


def _link(source: str, relation: str, target: str) -> Link:
    return Link(
        kind="CLINK" if relation == CAUSES else "TLINK",
        source=source,
        target=target,
        relation=relation,
        origin=USER_ORIGIN,
    )


def _date(document: Document, event: Event, value: str, time_id: str) -> Iterator[Link]:
    at, values = event.start, value.split(RANGE_MARK)
    parts = [("", "IS_INCLUDED")] if len(values) == 1 else [("a", "BEGUN_BY"), ("b", "ENDED_BY")]
    for each, (suffix, relation) in zip(values, parts, strict=True):
        time = Time(id=time_id + suffix, start=at, end=at, text="", type="DATE", value=each)
        time.type = "TIME" if "T" in each else "DATE"
        document.times.append(time)
        yield _link(event.id, relation, time.id)


def _unlink(document: Document, name: str, others: set[str], kind: str) -> None:
    def stays(link: Link) -> bool:
        ends = {link.source, link.target}
        return link.kind != kind or name not in ends or ends.isdisjoint(others)

    document.links = list(filter(stays, document.links))
    document.rejected_links = list(filter(stays, document.rejected_links))


def _hide(document: Document, names: set[str]) -> None:
    document.events = [event for event in document.events if event.id not in names]
    for links in (document.links, document.rejected_links):
        links[:] = [link for link in links if names.isdisjoint((link.source, link.target))]
    document.modals = [modal for modal in document.modals if modal.target not in names]
    for time in document.times:
        for field in ("anchor", "begin_point", "end_point"):
            if getattr(time, field) in names:
                setattr(time, field, None)
