"""Sets of annotated links that cannot all be true."""

from collections.abc import Iterator

from msgspec.structs import replace

from tempgraph.document import Document, Link, Step
from tempgraph.reason.graph import TemporalGraph


def conflicts(document: Document) -> Iterator[list[Step]]:
    """A minimal conflicting set for each link that contradicts the calendar or earlier links.

    Without any one of a set's links, the rest of it can be true. Status plays no part.
    """
    plain = replace(document, events=[replace(e, status="happened") for e in document.events])
    links = [replace(k, confidence=1.0) for k in (*document.links, *document.rejected_links)]
    stated = set(map(id, links))
    for link, chain in TemporalGraph(plain, links).rejected:
        members = [other for other in chain if id(other) in stated]
        for member in list(members):
            rest = [other for other in members if other is not member]
            if _clash(plain, [*rest, link]):
                members = rest
        graph = TemporalGraph(plain, [*members, link])
        facts = [
            fact for _, against in graph.rejected for fact in against if id(fact) not in stated
        ]
        yield list(map(graph.step, [link, *members, *facts]))


def _clash(document: Document, links: list[Link]) -> bool:
    named = {name for link in links for name in (link.source, link.target)}
    part = replace(document, events=[event for event in document.events if event.id in named])
    return bool(TemporalGraph(part, links).rejected)
