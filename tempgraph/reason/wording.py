"""A document's links as steps that a person can read."""

from bisect import bisect_right
from functools import cached_property

from tempgraph.document import DOCUMENT_DATE, LIMIT_ORIGIN, Document, Link, Span, Step, Time
from tempgraph.reason.relations import SYNONYMS

_PHRASES = {
    "BEFORE": "is before", "AFTER": "is after", "IBEFORE": "ends at the start of",
    "IAFTER": "starts at the end of", "BEGINS": "is the first part of", "BEGUN_BY": "starts with",
    "ENDS": "is the last part of", "ENDED_BY": "ends with", "IS_INCLUDED": "is within",
    "INCLUDES": "spans", "SIMULTANEOUS": "is at the same time as",
    "OVERLAPS": "runs into", "OVERLAPPED_BY": "starts during and outlasts",
    "STARTS_BEFORE": "starts before", "STARTS_AFTER": "starts after the start of",
    "OVERLAP": "shares some time with", "LASTS": "lasts", "CAUSES": "causes",
}  # fmt: skip
_SPECIAL = {
    ("calendar", "SIMULTANEOUS"): "is",
    (LIMIT_ORIGIN, "BEGUN_BY"): "starts no earlier than",
    (LIMIT_ORIGIN, "ENDED_BY"): "ends no later than",
}


class Wording:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _spans(self) -> dict[str, Span]:
        return {
            item.id: item
            for items in (self._document.events, self._document.times)
            for item in items
        }

    def step(self, link: Link) -> Step:
        """The quote has the sentence of each end."""
        relation = SYNONYMS.get(link.relation, link.relation)
        phrase = _SPECIAL.get((link.origin, relation)) or _PHRASES[relation]
        ends = [
            span
            for name in (link.source, link.target)
            if (span := self._spans.get(name)) and span.text
        ]
        sentences = sorted({self._sentence(span) for span in ends})
        return Step(
            source=link.source,
            relation=link.relation,
            target=link.target,
            rule=link.origin,
            confidence=link.confidence,
            text=f"{self._name(link.source)} {phrase} {self._name(link.target)}",
            quote=" … ".join(" ".join(self._document.text[a:b].split()) for a, b in sentences),
        )

    def _name(self, name: str) -> str:
        span = self._spans.get(name)
        if span is None:
            return "the time of writing" if name == DOCUMENT_DATE else name
        if not span.text:
            return span.value if isinstance(span, Time) else name
        return f"“{' '.join(span.text.split())}”"

    def _sentence(self, span: Span) -> tuple[int, int]:
        sentences = self._document.sentences
        place = bisect_right(sentences, span.start, key=lambda sentence: sentence[0])
        return sentences[place - 1] if place else (span.start, span.end)
