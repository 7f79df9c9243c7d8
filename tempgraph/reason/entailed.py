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
    stated = {(places[link.source], places[link.target]): link.relation for link in graph.links}
    for pair, relation in stated.items():
        wanted[pair[::-1]] &= pair[::-1] in stated
        wanted[pair] = NAMES[relations[pair]] not in (UNKNOWN, SYNONYMS.get(relation, relation))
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
