"""The candidate links of a text: the rules' surer ones, and what the pair scorer is sure of."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tempgraph.document import CARRIERS, DOCUMENT_DATE, MODEL_ORIGIN, Event, Link, Time
from tempgraph.extract.model import Scores
from tempgraph.extract.ordering import Pair, Pairs
from tempgraph.tree import Word

# The thresholds were chosen on dev.
LEAST_RULE = 0.85
"""A rule that is less sure than this only advises the scorer."""
_LEAST_START = 0.65
_LEAST_RELATION = 0.6
_LEAST_LINKED = 0.1

_BETWEEN_EVENTS = ("BEFORE", "AFTER", "IS_INCLUDED", "INCLUDES", "SIMULTANEOUS")
# `t0` is a moment, so nothing lies inside it.
_TO_THE_DATE = ("BEFORE", "AFTER", "INCLUDES")


def guessed_links(
    pairs: Pairs, near: Sequence[Pair], verdicts: Sequence[int], ruled: Sequence[Link]
) -> list[Link]:
    """The sure rules' TLINKs, and the scorer's for the pairs that those leave open."""
    links = [link for link in ruled if link.kind == "TLINK" and link.confidence >= LEAST_RULE]
    settled = {frozenset((link.source, link.target)): link.relation for link in links}
    # An event that has a time of its own takes no other, and "flooded in 2020, after the dam
    # burst" does not say when it burst.
    ties = [link for link in links if link.target != DOCUMENT_DATE]
    ordered = {link.source for link in ties}
    ordered |= {link.target for link in ties if link.origin.startswith("rule:")}
    features = pairs.features(near, verdicts)
    starts, relations, linked = pairs.chances(features, "start", "timeml", "linked")
    is_likely = (linked[:, 1] >= _LEAST_LINKED) & (relations.max(1) >= _LEAST_RELATION)
    for row in np.flatnonzero(is_likely).tolist():
        relation = pairs.labels["timeml"][relations[row].argmax()]
        (ids,), (first, second) = pairs.ids([near[row]]), map(pairs.nodes.__getitem__, near[row])
        is_open = settled.get(frozenset(ids), "STARTS").startswith("STARTS")
        event, time = reversed(near[row]) if isinstance(first, Time) else near[row]
        if is_open and _may_link(
            first,
            second,
            relation,
            may_date=verdicts[row] == 0
            and ordered.isdisjoint(ids)
            and pairs.share_sentence(near[row])
            and _is_in_reach(event, time)
            and not any(isinstance(n, Time) and pairs.labels_noun(n) for n in (first, second)),
        ):
            settled[frozenset(ids)] = relation
            links.append(_link(*ids, relation, float(relations[row].max())))
    return links + [
        _link(first_id, second_id, "STARTS_BEFORE", chance)
        for (first_id, second_id), chance in _without_shortcuts(_start_orders(pairs, near, starts))
        if settled.get(frozenset((first_id, second_id)), "OVERLAP") == "OVERLAP"
    ]


def _start_orders(
    pairs: Pairs, near: Sequence[Pair], starts: Scores
) -> dict[tuple[str, str], float]:
    orders = {}
    for label, way in (("BEFORE", 1), ("AFTER", -1)):
        chances = starts[:, pairs.labels["start"].index(label)]
        for row in np.flatnonzero(chances >= _LEAST_START).tolist():
            first, second = (pairs.nodes[word] for word in near[row][::way])
            if first is not second and _carries(first) and _carries(second):
                orders[first.id, second.id] = float(chances[row])
    return orders


def _is_in_reach(event: Word, time: Word) -> bool:
    """A relative clause shares its time with its noun at most, and takes none from outside."""
    around = list(time.ancestors())
    if any(w.label == "acl:relcl" and w not in around for w in (event, *event.ancestors())):
        return False
    own = next((word for word in around if word.relation == "acl"), None)
    return own is None or own.head in (event, *event.ancestors())


def _carries(node: Event | Time) -> bool:
    return isinstance(node, Event) and node.status in CARRIERS


def _may_link(first: Event | Time, second: Event | Time, relation: str, may_date: bool) -> bool:
    if first is second:
        return relation in _TO_THE_DATE
    times = [node for node in (first, second) if isinstance(node, Time)]
    is_datable = all(time.type in ("DATE", "TIME") and may_date for time in times)
    return relation in _BETWEEN_EVENTS and is_datable


def _without_shortcuts(
    orders: Mapping[tuple[str, str], float],
) -> Iterator[tuple[tuple[str, str], float]]:
    """Leave out what two surer guesses say between them."""
    later = defaultdict(list)
    for first, second in orders:
        later[first].append(second)
    for (first, last), chance in orders.items():
        if not any(min(orders[first, m], orders.get((m, last), 0)) > chance for m in later[first]):
            yield (first, last), chance


def _link(source: str, target: str, relation: str, chance: float) -> Link:
    return Link(
        kind="TLINK",
        source=source,
        target=target,
        relation=relation,
        confidence=round(min(chance, 0.999), 3),
        origin=MODEL_ORIGIN,
    )
