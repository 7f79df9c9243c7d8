"""A Mermaid timeline. Its periods are labels, so each date keeps its own words."""

import re
from itertools import accumulate, takewhile

from tempgraph.publish.timeline import Timeline
from tempgraph.query.wording import one_line, shorten

_ROOM = 48_000
"""Mermaid refuses over 50,000 characters unless told otherwise. The rest is for title and notes."""
_LONGEST_TITLE = 120
_SPECIAL = re.compile(r"[#:;%<>&\"`{}\\]")


def write(timeline: Timeline) -> str:
    lines, period = [], None
    for entry, _ in timeline.placed:
        label = _text(f"{entry.clause} ({entry.standing}, in {', '.join(entry.documents)})")
        lines.append(f"  {'' if entry.date == period else _text(entry.date)} : {label}")
        period = entry.date
    fitting = len(list(takewhile(_ROOM.__ge__, accumulate(len(line) + 1 for line in lines))))
    note = timeline.summary()
    if fitting < len(lines):
        note += f" The last {len(lines) - fitting} dated did not fit in Mermaid's size limit."
    title = _text(shorten(timeline.title, _LONGEST_TITLE))
    return "\n".join(
        ["timeline", f"  title {title}", *lines[:fitting], f"  Note : {_text(note)}", ""]
    )


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", one_line(text))
