"""TempEval-3's temporal awareness: how much of each side's reduced links the other entails."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from benchmarks.scoring import harmonic
from tempgraph.errors import ContradictionError
from tempgraph.reason.algebra import IntervalNetwork
from tempgraph.reason.relations import INVERSES
from training.corpora.orderings import Pair

# The scorer, unlike the product, reads DURING as equality.
_EQUAL = dict.fromkeys(("IDENTITY", "DURING", "DURING_INV"), "SIMULTANEOUS")


class _Side:
    """Links in file order. One that the earlier ones entail is dropped; a contradiction counts."""

    def __init__(self, links: Iterable[Pair]) -> None:
        self._network = IntervalNetwork()
        self.reduced: list[Pair] = []
        for source, target, label in links:
            link = source, target, _EQUAL.get(label, label)
            if source != target and not self.entails(link):
                self.reduced.append(link)
                with suppress(ContradictionError):
                    self._network.add(source, link[2], target)

    def entails(self, link: Pair) -> bool:
        source, target, relation = link
        if link in self.reduced or (target, source, INVERSES[relation]) in self.reduced:
            return True
        is_known = source in self._network.endpoints and target in self._network.endpoints
        return is_known and self._network.relation(source, target).relation == relation


def awareness(
    documents: Iterable[tuple[Sequence[Pair], Sequence[Pair]]],
) -> tuple[float, float, float]:
    """F1, precision and recall, from each document's gold and system links."""
    sides = [(_Side(gold), _Side(found)) for gold, found in documents]
    recall, precision = (
        100
        * sum(pair[1 - side].entails(link) for pair in sides for link in pair[side].reduced)
        / max(sum(len(pair[side].reduced) for pair in sides), 1)
        for side in (0, 1)
    )
    return harmonic(precision, recall), precision, recall
