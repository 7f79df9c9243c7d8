"""One decision for a document: which links stand, and the dates that follow from them."""

from collections.abc import Callable

from msgspec.structs import replace

from tempgraph import calendar
from tempgraph.document import REAL, USER_ORIGIN, Document, When
from tempgraph.reason.graph import Bounds, TemporalGraph


def reconcile(document: Document) -> None:
    """Keep the TLINKs that agree with the calendar and with stronger links, and set each `when`.

    Links that were rejected before are tried again, so it may be run after any change.
    """
    links = [
        *(link for link in document.links if link.origin != "closure"),
        *(replace(link, refuted_by=[]) for link in document.rejected_links),
    ]
    graph = TemporalGraph(document, links)
    losers = {id(link) for link, _ in graph.rejected}
    document.links = [link for link in links if id(link) not in losers]
    document.rejected_links = [
        replace(link, refuted_by=list(map(graph.step, chain))) for link, chain in graph.rejected
    ]
    lowest = _written(graph.bounds(later=True), calendar.lower_bound)
    highest = _written(graph.bounds(later=False), calendar.upper_bound)
    for event in document.events:
        start, end = graph.endpoints[event.id]
        event.when = When(
            earliest=lowest.get(start),
            latest=highest.get(end),
            latest_start=highest.get(start),
            earliest_end=lowest.get(end),
        )
    if _settle_plans(document):
        reconcile(document)


def _written(bounds: Bounds, write: Callable[[int], str]) -> dict[int, str]:
    texts = {instant: write(instant) for instant in {instant for instant, _ in bounds.values()}}
    return {point: texts[instant] for point, (instant, _) in bounds.items()}


def _settle_plans(document: Document) -> bool:
    """What starts after the document date is a plan; a plan whose time is past may have failed.

    True if a plan became merely possible, so that it may no longer order other events.
    """
    today = calendar.interval(document.date) if document.date else None
    if today is None:
        return False
    has_lapsed = False
    for event in document.events:
        if event.cues[-1:] == [USER_ORIGIN]:
            continue
        start, end = event.when.earliest or event.when.earliest_end, event.when.latest
        is_ahead = start and calendar.bound_interval(start).start >= today.end
        if is_ahead and event.status in REAL and event.tense != "PAST":
            event.status = "planned"
        elif event.status == "planned" and end and calendar.bound_interval(end).end <= today.start:
            event.status, has_lapsed = "possible", True
    return has_lapsed
