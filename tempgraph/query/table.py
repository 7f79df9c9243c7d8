"""Listings as plain text for a terminal or a pipe."""

import re
from collections.abc import Iterable, Sequence

from tempgraph.query.dates import describe
from tempgraph.query.events import StoredEvent

_HEADINGS = ("when", "status", "event", "agent", "patient", "source", "document")
_WIDEST = 40
_NARROWEST = 8
_GAP = "  "
# The date and the status are never cut.
_WHOLE_COLUMNS = 2
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def event_table(events: Iterable[StoredEvent], width: int | None = None) -> str:
    """One line for each event, cut to `width` characters if that is given."""
    rows = [
        (
            describe(e.when),
            e.status,
            e.text,
            e.participant("agent"),
            e.participant("patient"),
            e.source(),
            e.document,
        )
        for e in events
    ]
    return _table([_HEADINGS, *rows], width)


def frequency_table(counts: Iterable[tuple[str, int]]) -> str:
    return _table([("count", "lemma"), *((str(count), lemma) for lemma, count in counts)], None)


def _table(rows: Sequence[Sequence[str]], width: int | None) -> str:
    cells = [[_UNPRINTABLE.sub(" ", cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    flexible = range(_WHOLE_COLUMNS, len(widths) - (width is None))
    for column in flexible:
        widths[column] = min(widths[column], _WIDEST)
    while width and sum(widths) + len(_GAP) * (len(widths) - 1) > width:
        widest = max(flexible, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST:
            break
        widths[widest] -= 1
    return "\n".join(
        _GAP.join(
            cell.ljust(size) if len(cell) <= size else cell[: size - 1] + "…"
            for cell, size in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    )
