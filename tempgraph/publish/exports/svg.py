"""A picture for print: a row for each dated entry, with its stretch on one shared axis."""

from collections.abc import Iterator
from html import escape
from textwrap import wrap

from tempgraph import calendar
from tempgraph.publish.entries import Entry
from tempgraph.publish.marks import MARKS, mark_svg
from tempgraph.publish.placement import Placement, spell
from tempgraph.publish.timeline import Timeline
from tempgraph.query.wording import one_line, shorten

_WIDTH, _MARGIN, _ROW = 1200, 24, 40
_CLAUSE_X, _AXIS_X, _AXIS_WIDTH = 250, 720, 440
_MOST_TICKS = 5
_STYLE = (
    "text{font:13px Arial,sans-serif;fill:#1c2329}.small{font-size:11px;fill:#5a6670}"
    ".title{font:bold 22px Georgia,serif}line{stroke:#dfe3e6}"
)


def write(timeline: Timeline) -> str:
    notes = wrap(timeline.summary() + " An outlined bar only bounds its event.", 170)
    top = 88 + 16 * len(notes)
    height = top + _ROW * len(timeline.placed) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}"><title>{escape(timeline.title)}</title>',
        f'<style>{_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
        _text(_MARGIN, 40, shorten(timeline.title, 90), "title"),
        *(_text(_MARGIN, 62 + 16 * n, line, "small") for n, line in enumerate(notes)),
    ]
    if timeline.placed:
        start, end = timeline.placed[0][1].start, max(at.end for _, at in timeline.placed)

        def x(instant: int) -> float:
            return round(_AXIS_X + _AXIS_WIDTH * (instant - start) / (end - start), 1)

        for instant, label in _ticks(start, end):
            at = x(instant)
            parts.append(f'<line x1="{at}" x2="{at}" y1="{top - 4}" y2="{height - _MARGIN}"/>')
            parts.append(_text(at, top - 10, label, "small", 'text-anchor="middle"'))
        for row, (entry, where) in enumerate(timeline.placed):
            parts.append(_row(entry, where, top + row * _ROW, x(where.start), x(where.end)))
    return "\n".join([*parts, "</svg>\n"])


def _row(entry: Entry, at: Placement, y: int, left: float, right: float) -> str:
    colour, source = MARKS[entry.status].colour, f"{entry.standing} · {', '.join(entry.documents)}"
    fill = colour if at.kind in ("in", "lasting") else "none"
    first, *rest = wrap(entry.date, 30)
    return "".join(
        [
            f"<g><title>{escape(one_line(f'{entry.clause} ({source}): {entry.quote}'))}</title>",
            f'<line x1="{_MARGIN}" x2="{_WIDTH - _MARGIN}" y1="{y}" y2="{y}"/>',
            _text(_MARGIN, y + 17, first),
            _text(_MARGIN, y + 32, " ".join(rest)) if rest else "",
            mark_svg(entry.status, _CLAUSE_X - 18, y + 7),
            _text(_CLAUSE_X, y + 17, shorten(entry.clause, 72)),
            _text(_CLAUSE_X, y + 32, shorten(source, 88), "small"),
            f'<rect x="{left}" y="{y + 15}" width="{max(round(right - left, 1), 2)}" height="10" '
            f'fill="{fill}" stroke="{colour}"/></g>',
        ]
    )


def _text(x: float, y: float, text: str, style: str = "", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" class="{style}" {more}>{escape(one_line(text))}</text>'


def _ticks(start: int, end: int) -> Iterator[tuple[int, str]]:
    """A few round years, months or days in the stretch."""
    first, last = -(-start // calendar.DAY), end // calendar.DAY
    if last - first < 60:
        for day in range(first, last + 1, (last - first) // 3 + 1 or 1):
            yield day * calendar.DAY, spell(calendar.civil(day))
        return
    low, high = (year * 12 + month - 1 for year, month, _ in map(calendar.civil, (first, last)))
    steps = (1, 3, 6, *(12 * size * 10**power for power in range(5) for size in (1, 2, 5)))
    step = next(step for step in steps if (high - low) // step < _MOST_TICKS)
    for months in range(-(-low // step) * step, high + 1, step):
        year, month = months // 12, months % 12 + 1
        if (day := calendar.day_number(year, month)) >= first:
            yield day * calendar.DAY, spell((year,) if step >= 12 else (year, month))
