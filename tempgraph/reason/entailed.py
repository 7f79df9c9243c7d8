"""The TLINKs that a document's links and its calendar dates entail."""

import numpy as np

from tempgraph.document import Document, Link
from tempgraph.errors import InputError
from tempgraph.reason.closure import NAMES
from tempgraph.reason.graph import TemporalGraph
from tempgraph.reason.relations import SYNONYMS, UNKNOWN

MAX_CLOSURE_INTERVALS = 2000
"""A list of every pair grows with the square of this."""
TENTHS = 10


def entailed_links(document: Document) -> list[Link]:
    """For each pair, the strongest relation that follows, unless a link already says it.

    Its confidence is that of the weakest link that it needs, rounded down to a tenth.
    """
    if (size := len(document.events) + len(document.times)) > MAX_CLOSURE_INTERVALS:
        raise InputError(
            f"closure is listed for up to {MAX_CLOSURE_INTERVALS:,} events and times, and this "
            f"document has {size:,}; split it, or leave closure out"
        )
    graph = TemporalGraph(document)
    names, (relations, tenths, _) = list(graph.endpoints), graph.closure(TENTHS).table()
    places = {name: place for place, name in enumerate(names)}
    wanted = np.triu(relations) > 0
    stated = [(places[link.source], places[link.target], link) for link in graph.links]
    for source, target, _ in stated:
        wanted[target, source], wanted[source, target] = False, True
    for source, target, link in stated:
        if NAMES[relations[source, target]] in (
            UNKNOWN,
            SYNONYMS.get(link.relation, link.relation),
        ):
            wanted[source, target] = False
    return [
        Link(
            kind="TLINK",
            source=names[source],
            target=names[target],
            relation=NAMES[relation],
            confidence=tenth / TENTHS,
            origin="closure",
        )
        for (source, target), relation, tenth in zip(
            np.argwhere(wanted).tolist(),
            relations[wanted].tolist(),
            tenths[wanted].tolist(),
            strict=True,
        )
    ]
