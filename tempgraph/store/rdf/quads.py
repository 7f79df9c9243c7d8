"""The quads of stored documents: their content, and the order that SQL holds for them."""

from collections.abc import Iterator, Sequence
from functools import partial

from pyoxigraph import Quad
from sqlalchemy import Connection, select, text

from tempgraph.document import Document
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.rdf.content import Content
from tempgraph.store.rdf.graph import term

_READ_AT_ONCE = 100
_ALLEN = {
    "BEFORE": "Before", "AFTER": "After", "IBEFORE": "Meets", "IAFTER": "MetBy",
    "BEGINS": "Starts", "BEGUN_BY": "StartedBy", "ENDS": "Finishes", "ENDED_BY": "FinishedBy",
    "IS_INCLUDED": "During", "INCLUDES": "Contains", "SIMULTANEOUS": "Equals",
    "OVERLAPS": "Overlaps", "OVERLAPPED_BY": "OverlappedBy",
}  # fmt: skip
_COARSE = ("tg:startsBefore", "tg:startsAfter", "tg:overlap")
_PAIRS = text(
    "SELECT source, target, relation, starts_before, starts_after, overlap FROM entailed_links "
    "WHERE document = :key"
)

Pair = tuple[str, str, str, bool, bool, bool]


def stored_quads(store: Store, names: Sequence[str], connection: Connection) -> Iterator[Quad]:
    """A graph for each of the named documents that exists, one after another."""
    documents = schema.documents
    for start in range(0, len(names), _READ_AT_ONCE):
        some = names[start : start + _READ_AT_ONCE]
        named = select(documents.c.id, documents.c.key).where(documents.c.id.in_(some))
        keys = {row.id: row.key for row in connection.execute(named)}
        for document in store.read_many(some, connection):
            graph = Content(document)
            pairs = _add_order(graph, document, keys[document.id], connection)
            yield from graph.quads()
            yield from _pair_quads(graph, pairs)


def _add_order(graph: Content, document: Document, key: int, connection: Connection) -> list[Pair]:
    """Add a long document's points, and give the pairs that are listed."""
    intervals, order = schema.intervals, schema.point_order
    edges = select(order.c.earlier, order.c.later, order.c.is_strict).where(order.c.document == key)
    points = connection.execute(edges).all()
    graph.add(graph.name, "tg:listsAllPairs", not points)
    if not points:
        return list(connection.execute(_PAIRS, {"key": key}))
    # Only a strict step leads from a point to the eve of another, so one `+` finds what is strictly
    # later. A path with a strict step between two `*` would take the square of the time.
    point, eve = partial(graph.node, "point"), partial(graph.node, "eve")
    for earlier, later, is_strict in points:
        graph.add(point(earlier), "tg:notAfter", eve(later) if is_strict else point(later))
        graph.add(eve(earlier), "tg:notAfter", eve(later))
        graph.add(eve(later), "tg:notAfter", point(later))
        graph.add(eve(later), "tg:justBefore", point(later))
    ends = select(intervals.c.id, intervals.c.start_point, intervals.c.end_point)
    for name, start, end in connection.execute(ends.where(intervals.c.document == key)):
        graph.add(graph.node(name), "tg:start", point(start))
        graph.add(graph.node(name), "tg:end", point(end))
    stated = {
        (link.source, link.target) if link.relation == "BEFORE" else (link.target, link.source): 1
        for link in document.links
        if link.relation in ("BEFORE", "AFTER")
    }
    return [
        pair
        for a, b in stated
        for pair in ((a, b, "BEFORE", True, False, False), (b, a, "AFTER", False, True, False))
    ]


def _pair_quads(graph: Content, pairs: list[Pair]) -> Iterator[Quad]:
    nodes = {name: graph.node(name) for name in {pair[0] for pair in pairs}}
    for source, target, relation, *coarse in pairs:
        predicates = [name for name, holds in zip(_COARSE, coarse, strict=True) if holds]
        if relation == "BEFORE":
            predicates.append("tg:before")
        if relation in _ALLEN and source in graph.intervals and target in graph.intervals:
            predicates.append(f"time:interval{_ALLEN[relation]}")
        for predicate in predicates:
            yield Quad(nodes[source], term(predicate), nodes[target], graph.name)
