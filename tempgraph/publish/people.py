"""The participants of a timeline, each under one name."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from tempgraph.publish.entries import Entry
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import bare_name


def people(entries: Sequence[Entry]) -> tuple[list[str], list[list[int]]]:
    """All the names, and for each entry the positions in that list of those who take part."""
    known: dict[str, tuple[int, str]] = {}
    parts = [
        sorted(
            {
                known.setdefault(name.casefold(), (len(known), name))[0]
                for mention in entry.mentions
                for name in _names(mention)
            }
        )
        for entry in entries
    ]
    return [name[0].upper() + name[1:] for _, name in known.values()], parts


def _names(event: StoredEvent) -> Iterator[str]:
    for each in (each for each in event.participants if each.role != "place"):
        # "Transport minister Paul Devane" is "Paul Devane" elsewhere.
        head = each.text[max(each.head_start - each.start, 0) : each.head_end - each.start].split()
        proper = list(dropwhile(str.islower, head))
        phrase = each.referent or (" ".join(proper) if len(proper) > 1 else each.text)
        if name := bare_name(phrase, event.language):
            yield name
