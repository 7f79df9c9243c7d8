"""A document's text with its events, times and cues marked, and their links drawn above it.

The text is set in a fixed-width font, so that every link's ends are known without a script.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple
from unicodedata import combining

from tempgraph.document import USER_ORIGIN, Document, Event, Link, Time
from tempgraph.errors import InputError
from tempgraph.publish.files import read_web_file, write_file
from tempgraph.publish.marks import MARKS, mark_svg
from tempgraph.publish.placement import date_label, spell_value
from tempgraph.query.stored import StoredEvent

NOTEBOOK_CHARACTERS = 20_000
_COLUMNS = 96
_LINE = re.compile(rf"\S(?:.{{0,{_COLUMNS - 2}}}\S)?(?=\s|$)|\S{{1,{_COLUMNS}}}", re.DOTALL)
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")
_LABEL_COLUMNS = 0.72
"""How many of the text's columns one character of a link's label takes."""


class _Marked(NamedTuple):
    start: int
    end: int
    kind: str
    title: str
    status: str = ""


class _Bracket(NamedTuple):
    """A link's part on one line. A side's style says whether it is an end there, and which."""

    left: float
    right: float
    sides: str
    label: str
    link: Link


def view_fragment(document: Document, limit: int | None = None) -> str:
    """HTML for a notebook or another page, of the lines that start within `limit` characters."""
    lines = [line for line in _lines(document) if limit is None or line[0] < limit]
    starts = [start for start, _ in lines]
    marks = defaultdict(list)
    for marked in _marks(document):
        for row in range(
            bisect_right(starts, marked.start) - 1, bisect_right(starts, marked.end - 1)
        ):
            marks[row].append(marked)
    brackets = defaultdict(list)
    for row, bracket in _brackets(document, lines):
        brackets[row].append(bracket)
    body = "".join(
        f'<div class="tg-line">{_draw(brackets[n])}{_text(document.text, *line, marks[n])}</div>'
        for n, line in enumerate(lines)
    )
    if rest := len(document.text[lines[-1][1] :].strip()) if lines else 0:
        body += f"<p>{rest:,} more characters are not shown; <code>save_view</code> has all.</p>"
    style = read_web_file("document.css")
    return f'<div class="tg-view"><style>{style}</style>{_heading(document)}{body}</div>'


def view_page(document: Document) -> str:
    return (
        '<!doctype html><html><meta charset="utf-8"><link rel="icon" href="data:,">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(document.title or document.id)}</title>{view_fragment(document)}</html>\n"
    )


def save_view(document: Document, path: str | Path) -> None:
    """Write the whole view as one HTML file."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write a document view as {str(path)!r}; end the name in .html")
    write_file(path, view_page(document))


def _heading(document: Document) -> str:
    present = {event.status for event in document.events}
    legend = [
        *(f"{mark_svg(name)} {name.replace('_', ' ')}" for name in MARKS if name in present),
        '<span class="tg-time">time</span>',
        '<span class="tg-cue">cue</span>',
        *(f'<b class="tg-{kind}">{meaning}</b>' for kind, meaning in _LINK_KINDS.items()),
    ]
    date = spell_value(document.date) if document.date else "undated"
    return (
        f"<p><strong>{escape(document.title or document.id)}</strong>, {escape(date)}</p>"
        f'<p class="tg-legend">{"".join(f"<span>{each}</span>" for each in legend)}</p>'
    )


_LINK_KINDS = {"TLINK": "order", "SLINK": "subordination", "ALINK": "phase", "CLINK": "cause"}


def _lines(document: Document) -> Iterator[tuple[int, int]]:
    """Each sentence on lines of its own."""
    for start, end in document.sentences or [(0, len(document.text))]:
        yield from (match.span() for match in _LINE.finditer(document.text, start, end))


def _marks(document: Document) -> list[_Marked]:
    """In order, and without overlaps: an event outranks a time, and a time a cue."""
    events = [_Marked(e.start, e.end, "event", _about(e), e.status) for e in document.events]
    times = [_Marked(t.start, t.end, "time", f"{t.id}: {t.value}") for t in document.times]
    cues = [
        *(_Marked(m.start, m.end, "cue", m.sense) for m in document.modals),
        *(_Marked(s.start, s.end, "cue", "signal of order") for s in document.signals),
        *(cue for event in document.events for cue in _cues(StoredEvent.of(event, document))),
    ]
    taken, kept = bytearray(len(document.text)), []
    for marked in (*events, *times, *cues):
        if marked.start < marked.end and not any(taken[marked.start : marked.end]):
            taken[marked.start : marked.end] = b"\1" * (marked.end - marked.start)
            kept.append(marked)
    return sorted(kept)


def _about(event: Event) -> str:
    cues = f" ({', '.join(event.cues)})" if event.cues else ""
    return f"{event.id}: {event.status.replace('_', ' ')}{cues}, {date_label(event.when)}"


def _cues(event: StoredEvent) -> Iterator[_Marked]:
    """The words behind the event's status, each where it stands nearest to the event."""
    for cue in (cue for cue in event.cues if cue != USER_ORIGIN):
        found = re.finditer(rf"(?<!\w){re.escape(cue)}(?!\w)", event.quote, re.IGNORECASE)
        spans = [(event.quote_start + m.start(), event.quote_start + m.end()) for m in found]
        if spans:
            start, end = min(spans, key=lambda span: abs(span[0] - event.start))
            yield _Marked(start, end, "cue", f"bears on “{event.text}”")


def _text(text: str, start: int, end: int, marks: list[_Marked]) -> str:
    def cut(first: int, last: int) -> str:
        return escape(_BLANK.sub(" ", text[first:last]))

    parts, position = [], start
    for marked in (each for each in marks if each.start < end):
        first, last = max(marked.start, start), min(marked.end, end)
        status = marked.status
        style = f' style="color:{MARKS[status].colour}"' if status else ""
        parts += [
            cut(position, first),
            f'<span class="tg-{marked.kind}" title="{escape(marked.title)}"{style}>',
            f"{cut(first, last)}{mark_svg(status) if status else ''}</span>",
        ]
        position = last
    return f'<div class="tg-text">{"".join(parts)}{cut(position, end)}</div>'


def _brackets(document: Document, lines: list[tuple[int, int]]) -> Iterator[tuple[int, _Bracket]]:
    """A link within a line is one bracket. Between lines it is a stub at each end."""
    places = {}
    items: list[Event | Time] = [*document.events, *document.times]
    for item in items:
        row = bisect_right(lines, item.start, key=lambda line: line[0]) - 1
        if item.text and row >= 0 and item.start < lines[row][1]:
            start, end = lines[row]
            edges = (_width(document.text[start:edge]) for edge in (item.start, min(item.end, end)))
            places[item.id] = row, sum(edges) / 2, " ".join(item.text.split())
    for link in document.links:
        if link.origin == "closure" or not places.keys() >= {link.source, link.target}:
            continue
        (row, tail, source), (other_row, head, target) = places[link.source], places[link.target]
        name = link.relation.lower().replace("_", " ")
        if row == other_row:
            sides = "tail-head" if tail < head else "head-tail"
            yield row, _Bracket(min(tail, head), max(tail, head), sides, name, link)
        else:
            label = f"{name} “{target}” {'↓' if other_row > row else '↑'}"
            yield row, _stub(tail, "tail", label, link)
            if link.kind != "TLINK":
                yield other_row, _stub(head, "head", f"“{source}” {name}", link)


def _stub(column: float, end: str, label: str, link: Link) -> _Bracket:
    length = len(label) * _LABEL_COLUMNS + 2
    if column + length <= _COLUMNS:
        return _Bracket(column, column + length, f"{end}-open", label, link)
    return _Bracket(column - length, column, f"open-{end}", label, link)


def _width(text: str) -> int:
    return sum(not combining(character) for character in text)


def _draw(brackets: list[_Bracket]) -> str:
    """The shortest lie lowest, and none shares a level with one that it touches."""
    levels: list[list[tuple[float, float]]] = []
    parts = []
    for left, right, sides, label, link in sorted(brackets, key=lambda b: b.right - b.left):
        reach = max(right - left, len(label) * _LABEL_COLUMNS + 1) / 2
        low, high = (left + right) / 2 - reach, (left + right) / 2 + reach
        touched = [n for n, row in enumerate(levels) if any(a <= high and low <= b for a, b in row)]
        level = max(touched, default=-1) + 1
        levels += [[]] if level == len(levels) else []
        levels[level].append((low, high))
        parts.append(
            f'<span class="tg-link tg-{link.kind} tg-{sides}" '
            f'title="{escape(link.origin)}, {link.confidence:.2f}" '
            f'style="left:{left:g}ch;width:{right - left:g}ch;--level:{level}">'
            f"<i>{escape(label)}</i></span>"
        )
    return f'<div class="tg-links" style="--levels:{len(levels)}">{"".join(parts)}</div>'
