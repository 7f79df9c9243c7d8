"""Markdown: the chronology as a table, then what has no place on the calendar."""

import re

from tempgraph.publish.entries import Entry
from tempgraph.publish.timeline import Timeline
from tempgraph.query.wording import one_line

# Markup anywhere in a line, what would make a link of an address, and what opens a block.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|(?<=www)\.|^[-+=]")


def write(timeline: Timeline) -> str:
    lines = [f"# {_text(timeline.title)}", "", _text(timeline.summary())]
    lines += _table("Chronology", [entry for entry, _ in timeline.placed])
    if timeline.sequences:
        lines += ["", "## In order, without a date"]
    for sequence in timeline.sequences:
        document = next(entry.documents[0] for entry in sequence if not entry.placement)
        lines += ["", f"### {_text(document)}", ""]
        lines += [
            f"{step}. **{_text(e.clause)}** ({_text(e.standing)}; {e.date}) “{_text(e.quote)}”"
            for step, e in enumerate(sequence, 1)
        ]
    lines += _table("Without a date or an order", timeline.loose)
    return "\n".join(lines) + "\n"


def _table(heading: str, entries: list[Entry]) -> list[str]:
    rows = [(e.date, e.clause, e.standing, e.quote, "; ".join(e.documents)) for e in entries]
    head = ["", f"## {heading}", "", "| Date | Event | Status | Quote | Document |"]
    body = ["| " + " | ".join(map(_text, row)) + " |" for row in rows]
    return [*head, "|---|---|---|---|---|", *body] if body else []


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
