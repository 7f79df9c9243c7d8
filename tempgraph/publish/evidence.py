"""What stands behind an entry on the page: its quotes in context, its sources and its reasons."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from tempgraph.corrections.assertions import telling_steps
from tempgraph.document import AUTHOR, MODEL_ORIGIN, UNNAMED_SOURCE, USER_ORIGIN, Document
from tempgraph.publish.entries import Entry, sayings
from tempgraph.publish.placement import date_label
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import shorten
from tempgraph.reason.proofs import Reasoner

_LONGEST_PASSAGE = 600
_STANCES = {
    "CT+": "asserts it",
    "CT-": "denies it",
    "PR+": "thinks it probable",
    "PR-": "thinks it improbable",
    "PS+": "thinks it possible",
    "PS-": "thinks it may not be so",
    "CTu": "knows, but the text does not tell",
    "Uu": "does not commit",
}
_NAMES = {AUTHOR: "The author", UNNAMED_SOURCE: "An unnamed source"}


def gather_evidence(entries: list[Entry], documents: Mapping[str, Document]) -> dict[str, Any]:
    """Each entry's mentions and disputes. They name their texts by a number in `texts`."""
    texts: dict[str, int] = {}
    by_document = defaultdict(list)
    for entry in entries:
        for mention in entry.mentions:
            by_document[mention.document].append(mention)
    told: dict[str, dict[str, Any]] = {}
    # One document's reasoner at a time, since they are large.
    for name, mentions in by_document.items():
        witness = _Witness(documents[name], texts)
        told |= {mention.ref: witness.tell(mention) for mention in mentions}
    return {
        "entries": [
            {
                "mentions": [told[mention.ref] for mention in entry.mentions],
                "disputes": sorted({dispute.about for dispute in entry.disputes}),
            }
            for entry in entries
        ],
        "texts": list(texts),
    }


def _basis(origin: str, confidence: float) -> str:
    if origin == MODEL_ORIGIN:
        return f"the model's guess, {confidence:.0%}"
    return "a correction" if origin == USER_ORIGIN else origin


class _Witness:
    """What one document has to tell of its events."""

    def __init__(self, document: Document, texts: dict[str, int]) -> None:
        self._document, self._texts = document, texts
        self._reasoner = Reasoner(document)
        self._events = {event.id: event for event in document.events}
        self._sayings = defaultdict(list)
        for saying, said in sayings(document).items():
            for name in said:
                self._sayings[name].append(self._events[saying])
        self._links = defaultdict(list)
        for link in document.links:
            if link.kind in ("TLINK", "CLINK"):
                self._links[link.source].append(link)
                self._links[link.target].append(link)

    def tell(self, event: StoredEvent) -> dict[str, Any]:
        start, end = event.start - event.quote_start, event.end - event.quote_start
        # A text with no full stops is one sentence, which every one of its events would repeat.
        cut = max(start - _LONGEST_PASSAGE, 0)
        quote = event.quote[cut : end + _LONGEST_PASSAGE]
        return {
            "ref": event.ref,
            "document": event.document,
            "status": event.status,
            "date": date_label(event.when),
            "quote": self._number(quote),
            "word": [start - cut, end - cut],
            "context": [self._number(text) for text in self._neighbours(event)],
            "sources": [self._number(line) for line in self._sources(event)],
            "why": [
                [self._number(text) for text in (step.text, _basis(step.rule, step.confidence))]
                for step in telling_steps(self._reasoner.why_when(event.id))
            ],
            "links": [[self._number(line), *ends] for line, *ends in self._linked(event)],
        }

    def _number(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def _neighbours(self, event: StoredEvent) -> tuple[str, str]:
        sentences, text = self._document.sentences, self._document.text
        index = bisect_left(sentences, event.quote_start, key=lambda span: span[0])
        before = text[slice(*sentences[index - 1])] if index else ""
        after = text[slice(*sentences[index + 1])] if index + 1 < len(sentences) else ""
        return before if len(before) <= _LONGEST_PASSAGE else "", shorten(after, _LONGEST_PASSAGE)

    def _sources(self, event: StoredEvent) -> Iterator[str]:
        if USER_ORIGIN in event.cues:
            yield f"A correction: {event.status.replace('_', ' ')}"
        for source in reversed(event.sources):
            speaker, *relays = (_NAMES.get(name, name) for name in source.chain)
            relayed = "".join(f", according to {name}" for name in relays[:-1])
            yield f"{speaker}{relayed}: {_STANCES[source.factuality]}"
        for saying in self._sayings[event.id]:
            if saying.when.latest or saying.when.earliest:
                yield f"Date of the statement (“{saying.text}”): {date_label(saying.when)}"

    def _linked(self, event: StoredEvent) -> Iterator[tuple[str, str, bool]]:
        """Each link in words, the id of its other end, and whether the user made it."""
        for link in self._links[event.id]:
            basis = _basis(link.origin, link.confidence)
            other = link.target if link.source == event.id else link.source
            yield f"{self._reasoner.step(link).text} ({basis})", other, link.origin == USER_ORIGIN
