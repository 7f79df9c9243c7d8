"""Candidate TLINKs: what prepositions, connectives and tenses say, and the model's guesses."""

from collections.abc import Mapping

from tempgraph.document import DOCUMENT_DATE, LIMIT_ORIGIN, REAL, Event, Link, Signal
from tempgraph.extract.grammar import Grammar
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

# Fixed ranks that decide which of two conflicting links stays; they are not probabilities.
_CONFIDENCE = {
    "time-phrase": 0.95, LIMIT_ORIGIN: 0.95, "connective": 0.92, "shared-time": 0.91, "tense": 0.9,
    "model": 0.8,
}  # fmt: skip
_LEAST_PROBABILITY = 0.9
_REACH = 6


class Ordering:
    """Collects the links and signals of one document."""

    def __init__(self, text: str, events: Mapping[Word, Event], grammar: Grammar) -> None:
        self.text, self.events, self.grammar = text, events, grammar
        self.relations = {word: name for name, words in grammar.signals.items() for word in words}
        self._signals: dict[int, Signal] = {}
        self.links: list[Link] = []

    def signals(self) -> list[Signal]:
        return sorted(self._signals.values(), key=lambda signal: signal.start)

    def add(
        self, event: Event, relation: str, target: str, origin: str, signal: str | None = None
    ) -> None:
        self.links.append(
            Link(
                kind="TLINK",
                source=event.id,
                target=target,
                relation=relation,
                confidence=_CONFIDENCE[origin],
                origin=origin,
                signal=signal,
            )
        )

    def marker(self, word: Word) -> tuple[str, list[Word]] | None:
        """The temporal preposition or connective of the word's phrase, with its words."""
        # In "antes da reunião" and "prior to the vote", a parser may make the first word the head.
        head = word.head
        is_marker = head and head.tag in ("ADV", "ADJ") and head.lemma in self.relations
        if head and is_marker and head.index < word.index and word.markers():
            return head.lemma, [head]
        for child in word.children:
            if child.index < word.index and child.relation in ("case", "mark", "advmod"):
                parts = [child, *child.dependents("fixed")]
                marker = " ".join(part.form.lower() for part in parts)
                words = self.grammar.connectives if child.relation == "advmod" else self.relations
                if marker in words:
                    return marker, parts
        return None

    def signal(self, words: list[Word]) -> str:
        start, end = words[0].start, words[-1].end
        name = f"s{len(self._signals) + 1}"
        signal = Signal(id=name, start=start, end=end, text=self.text[start:end])
        return self._signals.setdefault(start, signal).id

    def governor(self, word: Word, marker_words: list[Word]) -> Word | None:
        return word.head.head if word.head is not None and word.head in marker_words else word.head

    def is_lasting(self, word: Word, event: Event) -> bool:
        """Whether the event may run on beyond a time at which it holds."""
        return (
            event.event_class in ("STATE", "I_STATE")
            or "PROGRESSIVE" in event.aspect
            or word.features.get("Tense") == "Imp"
            or word.lemma in self.grammar.lasting_verbs
        )

    def link_events(self) -> None:
        """Order real events by their connectives, and against the document date by their tense."""
        for word, event in self.events.items():
            if word.relation in ("advcl", "obl", "nmod") and (found := self.marker(word)):
                self._connect(word, event, *found)
            if relation := self._tense_relation(word, event):
                self.add(event, relation, DOCUMENT_DATE, "tense")

    def _connect(self, word: Word, event: Event, marker: str, words: list[Word]) -> None:
        if marker not in self.grammar.connectives:
            return
        signal, relation = self.signal(words), self.relations[marker]
        governor = self.governor(word, words)
        main = self.events.get(governor) if governor else None
        if governor is None or main is None or main.status not in REAL or event.status not in REAL:
            return
        if relation == "BEGUN_BY" or (relation == "AFTER" and self.is_lasting(word, event)):
            relation = "STARTS_AFTER"
        elif relation == "ENDED_BY" or (relation == "BEFORE" and self.is_lasting(governor, main)):
            relation = "STARTS_BEFORE"
        elif relation == "IS_INCLUDED" and self.is_lasting(governor, main):
            relation = "OVERLAP"
        if relation != "NONE":
            self.add(main, relation, event.id, "connective", signal)

    def _tense_relation(self, word: Word, event: Event) -> str | None:
        if event.status == "planned":
            return "STARTS_AFTER" if event.tense == "FUTURE" and event.aspect == "NONE" else None
        if event.status not in REAL:
            return None
        if event.tense == "PAST" or (event.tense == "PRESENT" and event.aspect.startswith("PERF")):
            # "Has been missing since Monday" still holds.
            markers = (marker for child in word.children for marker in child.markers())
            goes_on = event.tense == "PRESENT" and any(
                self.relations.get(m) == "BEGUN_BY" for m in markers
            )
            return "STARTS_BEFORE" if goes_on or self.is_lasting(word, event) else "BEFORE"
        return None

    def guess_order(self, reading: Reading) -> None:
        """The model's start order for real verbs in the same or neighbouring sentences."""
        verbs = [
            w for w, event in self.events.items() if event.pos == "VERB" and event.status in REAL
        ]
        sentence_of = reading.sentence_of[[word.index for word in verbs]].tolist()
        pairs = [
            (first, verbs[j])
            for i, first in enumerate(verbs)
            for j in range(i + 1, min(i + 1 + _REACH, len(verbs)))
            if sentence_of[j] - sentence_of[i] <= 1
        ]
        for (first, second), (label, chance) in zip(
            pairs, reading.label_pairs("order", "start", pairs), strict=True
        ):
            if label in ("BEFORE", "AFTER") and chance >= _LEAST_PROBABILITY:
                self.add(self.events[first], f"STARTS_{label}", self.events[second].id, "model")
                self.links[-1].confidence = round(_CONFIDENCE["model"] * chance, 3)
