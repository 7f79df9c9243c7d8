"""The event graph: a node for each entry, and an edge for each link between two of them."""

import io

import networkx

from tempgraph import calendar
from tempgraph.publish.timeline import Timeline
from tempgraph.query.wording import one_line


def write(timeline: Timeline) -> str:
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph(
        name=timeline.title, note=timeline.summary()
    )
    nodes: dict[tuple[str, str], str] = {}
    for number, entry in enumerate(timeline, 1):
        at = entry.placement
        facts = {
            "label": entry.clause,
            "status": entry.status,
            "date": entry.date,
            "granularity": entry.granularity,
            "start": calendar.lower_bound(at.start) if at else "",
            "end": calendar.upper_bound(at.end) if at else "",
            "source": entry.source,
            "quote": entry.quote,
            "document": "; ".join(entry.documents),
            "ref": entry.ref,
        }
        graph.add_node(f"n{number}", **{name: one_line(text) for name, text in facts.items()})
        nodes |= {(mention.document, mention.id): f"n{number}" for mention in entry.mentions}
    links = [(name, link) for name, each in timeline.documents.items() for link in each.links]
    for number, (name, link) in enumerate(links, 1):
        source, target = nodes.get((name, link.source)), nodes.get((name, link.target))
        if source and target and source != target:
            graph.add_edge(
                source,
                target,
                f"l{number}",
                kind=link.kind,
                relation=link.relation,
                confidence=float(link.confidence),
                origin=one_line(link.origin),
            )
    out = io.BytesIO()
    networkx.write_graphml(graph, out, named_key_ids=True)
    return out.getvalue().decode()
