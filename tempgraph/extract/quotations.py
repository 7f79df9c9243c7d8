"""Which words stand inside quotation marks."""

import re
from collections.abc import Sequence

from tempgraph.tree import Word

_MARK = re.compile(r"``|''|[\"“”«»„]|\n[^\S\n]*\n")
_SHORTEST = 3


def quotations(text: str, words: Sequence[Word]) -> dict[Word, int]:
    """For each quoted word, the number of its quotation. One left open ends with its paragraph."""
    spans: list[tuple[int, int]] = []
    opened: int | None = None
    for mark in _MARK.finditer(text):
        if opened is None:
            opened = mark.end() if _opens(mark, text) else None
        elif not _opens(mark, text):
            spans.append((opened, mark.start()))
            opened = None
    if opened is not None:
        spans.append((opened, len(text)))
    quoted: dict[Word, int] = {}
    position = 0
    for number, (start, end) in enumerate(spans):
        while position < len(words) and words[position].start < start:
            position += 1
        first = position
        while position < len(words) and words[position].start < end:
            position += 1
        # A word or two in quotation marks is a name or a borrowed term, not a statement.
        if position - first >= _SHORTEST:
            quoted.update(dict.fromkeys(words[first:position], number))
    return quoted


def _opens(mark: re.Match[str], text: str) -> bool:
    if mark[0] != '"':
        return mark[0] in ("``", "“", "«", "„")
    before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
    return (not before.strip() or before in "([:—") and bool(after.strip())
