"""Events and times named by their text, since ids and offsets change when a text is read again."""

import re
from bisect import bisect_left, bisect_right

from msgspec import Struct
from msgspec.structs import replace

from tempgraph.document import DOCUMENT_DATE, Document, Event, Time

_CONTEXT = 200


class Anchor(Struct, kw_only=True, frozen=True):
    """Words in a sentence. `offset` and `position` count all characters but white space.

    `before` is the text ahead of a sentence that the document has more than once. `instance` tells
    apart the events of one word. `event` is the event as it was read, to make it again from.
    """

    words: str
    sentence: str = ""
    before: str = ""
    offset: int = 0
    position: int = 0
    instance: int = 0
    event: Event | None = None


def _squash(text: str) -> str:
    return "".join(text.split())


class Anchors:
    """Makes anchors in one document, and finds them in it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._squashed = _squash(document.text)
        self._offsets = [match.start() for match in re.finditer(r"\S", document.text)]

    def make(self, name: str) -> Anchor | None:
        """The anchor of the event or time with this id, if the text has one."""
        document = self._document
        if name == DOCUMENT_DATE:
            return Anchor(words="the document's date")
        items: list[Event | Time] = [*document.events, *document.times]
        item = next((i for i in items if i.id == name and i.text), None)
        if item is None:
            return None
        start, end = self._sentence(item.start, item.end)
        sentence, position = document.text[start:end], bisect_left(self._offsets, start)
        is_repeated = self._squashed.count(_squash(sentence)) > 1
        twins = [i.id for i in items if type(i) is type(item) and i.start == item.start]
        return Anchor(
            words=" ".join(item.text.split()),
            sentence=" ".join(sentence.split()),
            before=self._squashed[max(position - _CONTEXT, 0) : position] if is_repeated else "",
            offset=bisect_left(self._offsets, item.start) - position,
            position=position,
            instance=twins.index(name),
            event=replace(item, participants=[], clause=[]) if isinstance(item, Event) else None,
        )

    def span(self, anchor: Anchor) -> tuple[int, int] | None:
        """Where the words are now, or None if their sentence has gone or changed."""
        if not anchor.sentence:
            return 0, 0
        needle = re.escape(anchor.before + _squash(anchor.sentence))
        starts = [m.start() + len(anchor.before) for m in re.finditer(needle, self._squashed)]
        if not starts:
            return None
        first = min(starts, key=lambda start: abs(start - anchor.position)) + anchor.offset
        return self._offsets[first], self._offsets[first + len(_squash(anchor.words)) - 1] + 1

    def find(self, anchor: Anchor, *, revive: bool) -> str | None:
        """The id that the words have now. With `revive`, an event that was missed is added."""
        if not anchor.sentence:
            return DOCUMENT_DATE
        span = self.span(anchor)
        if span is None:
            return None
        document, (start, end) = self._document, span
        items = document.events if anchor.event else document.times
        if found := [item.id for item in items if item.start < end and start < item.end]:
            return found[min(anchor.instance, len(found) - 1)]
        if not (revive and anchor.event):
            return None
        name = f"eu{start}"
        event = replace(anchor.event, id=name, tag_id=name, start=start, end=end)
        event.text, event.clause = document.text[start:end], [self._sentence(start, end)]
        document.events = sorted([*document.events, event], key=lambda each: each.start)
        return name

    def _sentence(self, start: int, end: int) -> tuple[int, int]:
        sentences = self._document.sentences
        index = bisect_right(sentences, start, key=lambda span: span[0])
        first, last = sentences[index - 1] if index else (start, end)
        return first, max(last, end)
