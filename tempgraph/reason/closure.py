"""The TLINKs that a document's links and its calendar dates entail."""

from collections.abc import Iterator
from itertools import combinations

import networkx

from tempgraph.document import DOCUMENT_DATE, Document, Link
from tempgraph.errors import InputError
from tempgraph.reason.graph import TemporalGraph
from tempgraph.reason.points import PointNetwork
from tempgraph.reason.relations import RELATIONS

MAX_CLOSURE_INTERVALS = 2000
"""The closure lists up to every pair, so its size grows with the square of this."""

_Reach = tuple[list[int], list[int]]


def entailed_links(document: Document) -> list[Link]:
    """For each pair, the strongest relation that follows, unless a link already says it.

    Its confidence is that of the weakest link that it needs, rounded down to a tenth.
    """
    graph = TemporalGraph(document)
    if len(graph.endpoints) > MAX_CLOSURE_INTERVALS:
        raise InputError(
            f"closure is listed for up to {MAX_CLOSURE_INTERVALS:,} events and times, and this "
            f"document has {len(graph.endpoints):,}; split it, or leave closure out"
        )
    links = [link for link in document.links if link.kind == "TLINK"]
    tiers = []
    for tenth in sorted({10, *(int(link.confidence * 10) for link in links)}, reverse=True):
        for link in links:
            if int(link.confidence * 10) == tenth:
                graph.add(link)
        tiers.append((tenth / 10, _reach(graph.network)))
    stated = {(link.source, link.target): link.relation for link in links}
    return list(_new_links(graph, tiers, stated))


def _new_links(
    graph: TemporalGraph, tiers: list[tuple[float, _Reach]], stated: dict[tuple[str, str], str]
) -> Iterator[Link]:
    names = sorted(graph.endpoints, key=lambda name: name == DOCUMENT_DATE)
    for source, target in combinations(names, 2):
        if (target, source) in stated:
            source, target = target, source
        points = (*graph.endpoints[source], *graph.endpoints[target])
        relation = _strongest(points, tiers[-1][1])
        if relation is None or relation == stated.get((source, target)):
            continue
        confidence = next(tier for tier, reach in tiers if _holds(relation, points, reach))
        yield Link(
            kind="TLINK",
            source=source,
            target=target,
            relation=relation,
            confidence=confidence,
            origin="closure",
        )


def _holds(relation: str, points: tuple[int, ...], reach: _Reach) -> bool:
    return all(reach[strict][points[a]] >> points[b] & 1 for a, b, strict in RELATIONS[relation])


def _strongest(points: tuple[int, ...], reach: _Reach) -> str | None:
    # Any relation puts one start no later than the other's end.
    if not (reach[0][points[0]] >> points[3] | reach[0][points[2]] >> points[1]) & 1:
        return None
    return next((relation for relation in RELATIONS if _holds(relation, points, reach)), None)


def _reach(network: PointNetwork) -> _Reach:
    """For each point, the bit sets of the points at or after it, and strictly after it."""
    digraph: networkx.DiGraph[int] = networkx.DiGraph()
    digraph.add_nodes_from(range(len(network.later)))
    digraph.add_edges_from(edge[:2] for edge in network.edges())
    groups = networkx.condensation(digraph)
    loose, strict = [0] * len(network.later), [0] * len(network.later)
    for group in reversed(list(networkx.topological_sort(groups))):
        members = groups.nodes[group]["members"]
        at_or_after, after = sum(1 << point for point in members), 0
        for point in members:
            for following, is_strict in network.later[point]:
                at_or_after |= loose[following]
                after |= loose[following] if is_strict else strict[following]
        for point in members:
            loose[point], strict[point] = at_or_after, after
    return loose, strict
