"""Time the closure beside tieval's. Also the check of the algebra against CAVaT's cases."""

import argparse
import random
import resource
import time
from collections.abc import Iterator
from itertools import combinations, product

from benchmarks.scoring import Figures, accuracy
from tempgraph import IntervalNetwork, Link
from tempgraph.formats.timeml_in import read_timeml
from tempgraph.reason.conflicts import conflicts
from tempgraph.reason.relations import ALLEN, fits, read_relation
from training.corpora import Split, corpora_folder

_NEIGHBOURS = 5
# CAVaT, like the TempEval-3 scorer, reads DURING as equality.
_AS_CAVAT = {"DURING": "SIMULTANEOUS", "DURING_INV": "SIMULTANEOUS"}


def near_links(size: int) -> Iterator[tuple[str, str, str]]:
    """Two true TimeML links from each of some random intervals to near neighbours."""
    chance = random.Random(0)
    starts = [3 * n + chance.randrange(6) for n in range(size)]
    spans = [(start, start + chance.randint(1, 6)) for start in starts]
    for first in range(size):
        links = []
        for second in range(first + 1, min(first + 1 + _NEIGHBOURS, size)):
            ends = (*spans[first], *spans[second])
            relation = next(name for name in ALLEN.values() if fits(ends, read_relation(name)))
            if not relation.startswith("OVERLAP"):
                links.append((f"e{first}", relation, f"e{second}"))
        yield from chance.sample(links, min(2, len(links)))


def _ours(links: list[tuple[str, str, str]], *, listed: bool) -> float:
    start = time.process_time()
    network = IntervalNetwork()
    for link in links:
        network.add(*link)
    closure = network.closure()
    if listed:
        closure.table()
    return time.process_time() - start


def _tieval(links: list[tuple[str, str, str]]) -> float:
    from tieval.closure import temporal_closure
    from tieval.links import TLink

    start = time.process_time()
    temporal_closure({TLink(source, target, relation) for source, relation, target in links})
    return time.process_time() - start


def _has_layout(links: list[Link]) -> bool:
    """Whether brute force finds three intervals that satisfy the links."""
    names = sorted({name for link in links for name in (link.source, link.target)})
    for world in product(combinations(range(2 * len(names)), 2), repeat=len(names)):
        spans = dict(zip(names, world, strict=True))
        if all(
            fits((*spans[k.source], *spans[k.target]), read_relation(k.relation)) for k in links
        ):
            return True
    return False


def cavat_figures(split: Split) -> Figures:
    """The cases are made-up networks, so they have no held-out part."""
    agreed, confirmed = [], []
    for path in sorted((corpora_folder() / "en/cavat-consistency/test_corpus").glob("*.tml")):
        # Some of the files have a space after the relation's name, and one has VALUE in capitals.
        source = path.read_bytes().replace(b' " />', b'" />').replace(b"VALUE=", b"value=")
        document = read_timeml(source, path.name)
        for link in document.links:
            link.relation = _AS_CAVAT.get(link.relation, link.relation)
        is_consistent = not any(conflicts(document))
        agreed.append(is_consistent != ("fail" in path.name.lower()))
        if not agreed[-1]:
            confirmed.append(is_consistent == _has_layout(document.links))
    yield f"CAVaT cases that agree, of {len(agreed)}", accuracy(agreed)
    yield (
        f"Of the other {len(confirmed)}, those where brute force sides with us",
        accuracy(confirmed),
    )


def main() -> None:
    argparse.ArgumentParser(prog="python -m benchmarks.algebra", description=__doc__).parse_args()
    small, large = list(near_links(1000)), list(near_links(20_000))
    _ours(small, listed=True)
    ours, seconds = _ours(small, listed=True), _ours(large, listed=False)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    theirs = _tieval(small)
    print(f"1,000 intervals, all pairs: {ours:.3f} s; tieval {theirs:.1f} s; {theirs / ours:.0f}x")
    print(f"20,000 intervals, closed for lookups: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
