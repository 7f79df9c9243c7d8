"""Entries that have an order but no date, as lists in which each starts before the next."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import TopologicalSorter
from heapq import heappop, heappush

from tempgraph.document import CARRIERS, Document
from tempgraph.publish.entries import Entry

_EARLIER = ("BEFORE", "IBEFORE", "STARTS_BEFORE", "OVERLAPS")
_LATER = ("AFTER", "IAFTER", "STARTS_AFTER", "OVERLAPPED_BY")


def find_sequences(document: Document, entries: Sequence[Entry]) -> list[list[Entry]]:
    """Chains of the document's unplaced entries, with the placed ones next to them as landmarks."""
    wanted = {
        next(m.id for m in entry.mentions if m.document == document.id): entry for entry in entries
    }
    offsets = {event.id: event.start for event in document.events if event.status in CARRIERS}
    offsets |= {time.id: time.start for time in document.times}
    earlier = defaultdict(set)
    for link in document.links:
        if link.kind == "TLINK" and link.source in offsets and link.target in offsets:
            if link.relation in _EARLIER:
                earlier[link.target].add(link.source)
            elif link.relation in _LATER:
                earlier[link.source].add(link.target)

    chains: list[list[Entry]] = []
    # Entries are numbered as they are placed. A bit set holds those that start before a node.
    chain_of: list[list[Entry]] = []
    behind: dict[str, int] = {}
    chain_ends = 0
    for name in _in_order(earlier, offsets):
        behind[name] = 0
        for other in earlier.get(name, ()):
            behind[name] |= behind[other]
        if name in wanted:
            if candidates := behind[name] & chain_ends:
                last = candidates.bit_length() - 1
                chain, chain_ends = chain_of[last], chain_ends ^ (1 << last)
            else:
                chains.append(chain := [])
            chain.append(wanted[name])
            behind[name] |= 1 << len(chain_of)
            chain_ends |= 1 << len(chain_of)
            chain_of.append(chain)
    return [kept for chain in chains if len(kept := _near_unplaced(chain)) > 1]


def _near_unplaced(chain: list[Entry]) -> list[Entry]:
    return [
        entry
        for n, entry in enumerate(chain)
        if not all(near.placement for near in chain[max(n - 1, 0) : n + 2])
    ]


def _in_order(earlier: dict[str, set[str]], offsets: dict[str, int]) -> list[str]:
    """An order that keeps every link, and otherwise follows the text."""
    sorter = TopologicalSorter(earlier)
    sorter.prepare()
    ready: list[tuple[int, str]] = []
    names = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heappush(ready, (offsets[name], name))
        names.append(heappop(ready)[1])
        sorter.done(names[-1])
    return names
