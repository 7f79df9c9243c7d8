"""One decision for a document: which links stand, and the dates that follow from them."""

from tempgraph import calendar
from tempgraph.document import REAL, Document, Link
from tempgraph.reason.graph import TemporalGraph

DATING_CONFIDENCE = 0.9
"""Weaker links order events but never give them dates."""


def reconcile(document: Document) -> None:
    """Keep the TLINKs that agree with the calendar and with stronger links, and set each `when`."""
    graph = TemporalGraph(document)
    ranked = sorted(
        (link for link in document.links if link.kind == "TLINK"), key=lambda link: -link.confidence
    )
    rejected: list[Link] = [
        link for link in ranked if link.confidence >= DATING_CONFIDENCE and not graph.add(link)
    ]
    bounds = graph.bounds(event.id for event in document.events)
    rejected += [
        link for link in ranked if link.confidence < DATING_CONFIDENCE and not graph.add(link)
    ]
    losers = set(map(id, rejected))
    document.links = [link for link in document.links if id(link) not in losers]
    document.rejected_links += rejected
    for event in document.events:
        event.when = bounds[event.id]
    _mark_planned(document)


def _mark_planned(document: Document) -> None:
    """What starts after the document date is a plan; a plan whose time is past may have failed."""
    today = calendar.interval(document.date) if document.date else None
    for event in document.events if today else ():
        start = event.when.earliest or event.when.earliest_end
        is_ahead = today and start and calendar.bound_interval(start).start >= today.end
        if is_ahead and event.status in REAL and event.tense != "PAST":
            event.status = "planned"
        elif event.status == "planned" and today and (end := event.when.latest):
            event.status = (
                "possible" if calendar.bound_interval(end).end <= today.start else "planned"
            )
