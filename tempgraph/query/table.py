"""Listings for a terminal, a pipe, a notebook or a data frame."""

from collections.abc import Iterable, Sequence
from html import escape

from tempgraph.query.dates import describe
from tempgraph.query.groups import EventGroup
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import one_line

_HEADINGS = ("when", "status", "event", "agent", "patient", "source", "ref")
FLAT_COLUMNS = (
    *_HEADINGS, "place", "lemma", "class", "earliest", "latest", "confidence", "document",
    "document_date", "quote",
)  # fmt: skip
_WIDEST = 40
_NARROWEST = 8
_GAP = "  "


def event_table(events: Iterable[StoredEvent], width: int | None = None) -> str:
    """One line for each event, cut to `width` characters if that is given."""
    return text_table([_HEADINGS, *map(_cells, events)], width)


def group_table(groups: Iterable[EventGroup], width: int | None = None) -> str:
    """One line for each real event, and under a disputed one, the quotes that disagree."""
    groups = list(groups)
    rows = [(describe(g.when), g.status, *_cells(g.main)[2:], str(len(g.mentions))) for g in groups]
    heading, *lines = text_table([(*_HEADINGS, "mentions"), *rows], width).split("\n")
    for number, group in enumerate(groups):
        for e in (event for dispute in group.disputes for event in (dispute.first, dispute.second)):
            lines[number] += "\n    " + one_line(
                f'{e.status}, {describe(e.when)}: "{e.quote}" ({e.ref})'
            )
    return "\n".join([heading, *lines])


def event_html(events: Iterable[StoredEvent], caption: str) -> str:
    return html_table([(*_HEADINGS, "quote"), *((*_cells(e), e.quote) for e in events)], caption)


def html_table(rows: Sequence[Sequence[str]], caption: str) -> str:
    """The first row holds the headings."""
    lines = "".join(
        f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"
        for tag, part in (("th", rows[:1]), ("td", rows[1:]))
        for row in part
    )
    # Notebooks read text between dollar signs as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"{lines}</table>"
    )


def _cells(e: StoredEvent) -> tuple[str, ...]:
    agent, patient = e.participant("agent"), e.participant("patient")
    return describe(e.when), e.status, e.text, agent, patient, e.source(), e.ref


def flat_row(e: StoredEvent) -> tuple[object, ...]:
    """The values of `FLAT_COLUMNS`."""
    return (
        *_cells(e), e.participant("place"), e.lemma, e.event_class, e.when.earliest,
        e.when.latest, e.confidence, e.document, e.document_date, e.quote,
    )  # fmt: skip


def frequency_table(counts: Iterable[tuple[str, int]], by: str) -> str:
    return text_table([("count", by), *((str(count), value) for value, count in counts)], None)


def text_table(
    rows: Sequence[Sequence[str]], width: int | None = None, *, whole_columns: int = 2
) -> str:
    """Aligned columns. The first few, by default a date and a status, are never cut."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    flexible = list(range(whole_columns, len(widths) - (width is None)))
    # A reference that is cut cannot be used.
    flexible = [column for column in flexible if rows[0][column] != "ref"]
    for column in flexible:
        widths[column] = min(widths[column], _WIDEST)
    while width and flexible and sum(widths) + len(_GAP) * (len(widths) - 1) > width:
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
