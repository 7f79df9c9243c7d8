"""An event as queries return it."""

from bisect import bisect_right
from typing import Self

import msgspec

from tempgraph.document import UNNAMED_SOURCE, Document, Event, Role

REFERENCE_MARK = "#"


class StoredEvent(Event, kw_only=True):
    """An event with its sentence. `ref`, as in `report.txt#e3`, names it in a store.

    `told_by` is the chain of sources, innermost first, where the author does not commit.
    """

    ref: str
    document: str
    document_date: str | None = None
    language: str
    quote: str
    quote_start: int
    told_by: list[str] = []

    @classmethod
    def of(cls, event: Event, document: Document, sentence: tuple[int, int] | None = None) -> Self:
        if sentence is None:
            index = bisect_right(document.sentences, event.start, key=lambda span: span[0])
            sentence = document.sentences[index - 1] if index else (event.start, event.end)
        is_attributed = event.sources and event.factuality == "Uu"
        return cls(
            **msgspec.structs.asdict(event),
            ref=f"{document.id}{REFERENCE_MARK}{event.id}",
            document=document.id,
            document_date=document.date,
            language=document.language,
            quote=document.text[slice(*sentence)],
            quote_start=sentence[0],
            told_by=event.sources[-1].chain[:-1] if is_attributed else [],
        )

    def participant(self, role: Role) -> str:
        """The participants in one role, by their fullest names, as a line of text."""
        names = (p.referent or p.text for p in self.participants if p.role == role)
        return ", ".join(" ".join(name.split()) for name in names)

    def source(self) -> str:
        """Who says so, if it is not the author."""
        return ", according to ".join(
            "unnamed" if name == UNNAMED_SOURCE else name for name in self.told_by
        )
