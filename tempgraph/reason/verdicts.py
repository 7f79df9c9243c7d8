"""What the rules and the calendar alone say of pairs: the decorator's verdict."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from tempgraph.document import DOCUMENT_DATE, Document, Link
from tempgraph.reason.graph import TemporalGraph

# Closure grows with the square of a text, so a long one is closed a stretch at a time.
_PAIRS_PER_STRETCH = 3000


def verdicts(
    document: Document, links: Sequence[Link], pairs: Sequence[tuple[str, str]]
) -> list[int]:
    """Each pair's relation under the closure of the links, as its place in `closure.NAMES`."""
    events = {event.id: event for event in document.events}
    times = {time.id: time for time in document.times}
    by_source = defaultdict(list)
    for link in links:
        if link.kind == "TLINK":
            by_source[link.source].append(link)
    found: list[int] = []
    for start in range(0, len(pairs), _PAIRS_PER_STRETCH):
        stretch = pairs[start : start + _PAIRS_PER_STRETCH]
        names = dict.fromkeys([DOCUMENT_DATE, *(name for pair in stretch for name in pair)])
        part = replace(
            document,
            events=[events[name] for name in names if name in events],
            times=[times[name] for name in names if name in times],
            links=[link for name in names for link in by_source[name] if link.target in names],
        )
        graph = TemporalGraph(part, measured=False)
        places = {name: place for place, name in enumerate(graph.endpoints)}
        rows, columns = ([places[pair[side]] for pair in stretch] for side in (0, 1))
        found += graph.closure().table().relations[rows, columns].tolist()
    return found
