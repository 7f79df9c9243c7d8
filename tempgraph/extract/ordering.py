"""Candidate TLINKs: what prepositions, connectives and tenses say, and the model's guesses."""

from collections.abc import Iterator, Mapping

from tempgraph.document import DOCUMENT_DATE, LIMIT_ORIGIN, Event, Link, Signal, Time
from tempgraph.extract.complements import Lexicon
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
_REAL = ("happened", "reported")
_SAME_TIME = ("achieve", "occur", "fail", "cause", "perceive")


class Ordering:
    """Collects the links and signals of one document."""

    def __init__(
        self, text: str, events: Mapping[Word, Event], grammar: Grammar, lexicon: Lexicon
    ) -> None:
        self._text, self._events, self._grammar, self._lexicon = text, events, grammar, lexicon
        self._relations = {word: name for name, words in grammar.signals.items() for word in words}
        self._signals: dict[int, Signal] = {}
        self.links: list[Link] = []

    def signals(self) -> list[Signal]:
        return sorted(self._signals.values(), key=lambda signal: signal.start)

    def _add(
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

    def _marker(self, word: Word) -> tuple[str, list[Word]] | None:
        """The temporal preposition or connective of the word's phrase, with its words."""
        # In "antes da reunião" and "prior to the vote", a parser may make the first word the head.
        if (
            word.head is not None
            and word.head.tag in ("ADV", "ADJ")
            and word.head.index < word.index
        ):
            if word.head.lemma in self._relations and word.markers():
                return word.head.lemma, [word.head]
        for child in word.children:
            if child.index < word.index and child.relation in ("case", "mark", "advmod"):
                parts = [child, *child.dependents("fixed")]
                marker = " ".join(part.form.lower() for part in parts)
                relation = self._relations.get(marker)
                if relation and (
                    child.relation != "advmod" or relation in ("BEFORE", "AFTER", "NONE")
                ):
                    if child.relation != "advmod" or relation != "NONE" or word.relation == "advcl":
                        return marker, parts
        return None

    def _signal(self, words: list[Word]) -> str:
        start, end = words[0].start, words[-1].end
        name = f"s{len(self._signals) + 1}"
        signal = Signal(id=name, start=start, end=end, text=self._text[start:end])
        return self._signals.setdefault(start, signal).id

    def _governor(self, word: Word, marker_words: list[Word]) -> Word | None:
        return word.head.head if word.head is not None and word.head in marker_words else word.head

    def link_times(self, heads: Mapping[Word, Time], time_words: Mapping[Word, Word]) -> None:
        """Tie each time to the events that it modifies. `time_words` maps words to their heads."""
        dated = {head.head for head in heads}
        for head, time in heads.items():
            first = time_words.get(head.head, head) if head.head else head
            own = self._marker(head)
            marker, words = own or self._marker(first) or ("", [])
            if not marker and head.markers() and head.label != "nmod:poss":
                continue
            signal = self._signal(words) if words else None
            governor = self._governor(first, words)
            relation, origin = self._time_relation(head, first, marker, time, heads)
            if governor is None or head.relation in ("nsubj", "obj", "root") or relation is None:
                continue
            if marker in self._grammar.schedule_markers and time.type != "DURATION":
                targets = self._complements(governor, ("schedule",))
                targets = (
                    targets
                    or [governor.head] * (governor.relation in ("acl", "amod"))
                    or [governor] * (governor.tag == "NOUN")
                )
                shared = iter(targets)
            else:
                if governor in self._events:
                    self._add_timed(governor, relation, time, origin, signal)
                shared = self._sharing(governor, first, dated)
            for word in shared:
                if word in self._events:
                    self._add_timed(
                        word,
                        relation,
                        time,
                        origin if origin == LIMIT_ORIGIN else "shared-time",
                        signal,
                    )

    def _time_relation(
        self, head: Word, first: Word, marker: str, time: Time, heads: Mapping[Word, Time]
    ) -> tuple[str | None, str]:
        grammar = self._grammar
        relation = self._relations.get(marker, "IS_INCLUDED")
        if time.type == "SET":
            return "IS_INCLUDED", "time-phrase"
        if time.type == "DURATION":
            lasts = marker in grammar.duration_markers or (not marker and head.relation == "obl")
            return "SIMULTANEOUS" if lasts else None, "time-phrase"
        if marker in grammar.deadline_markers:
            return "ENDED_BY", LIMIT_ORIGIN
        if marker in grammar.span_markers:
            return "BEGUN_BY" if head is first else "ENDED_BY", LIMIT_ORIGIN
        partners = [c for c in head.children if c in heads and c.relation in ("conj", "nmod")]
        if relation == "IS_INCLUDED" and (head is not first or partners):
            # Either end of "3-5 May" or "de 3 a 5 de maio", or one of "Monday and Tuesday".
            other = partners[0] if partners else head
            if other.relation == "conj" and other.dependent("cc"):
                return "OVERLAP", "time-phrase"
            if set(other.markers()) <= grammar.range_markers:
                return "BEGUN_BY" if partners else "ENDED_BY", LIMIT_ORIGIN
        if relation == "NONE":
            return "IS_INCLUDED" if marker in grammar.schedule_markers else None, "time-phrase"
        return relation, "time-phrase"

    def _add_timed(
        self, word: Word, relation: str, time: Time, origin: str, signal: str | None
    ) -> None:
        event = self._events[word]
        if relation == "IS_INCLUDED" and self._is_lasting(word, event):
            relation = "OVERLAP"
        elif relation in ("BEGUN_BY", "ENDED_BY") and not self._is_lasting(word, event):
            # "Has resigned since May" and "did not pay until May" only set a limit.
            origin = LIMIT_ORIGIN
        self._add(event, relation, time.id, origin, signal)

    def _is_lasting(self, word: Word, event: Event) -> bool:
        """Whether the event may run on beyond a time at which it holds."""
        return (
            event.event_class in ("STATE", "I_STATE")
            or "PROGRESSIVE" in event.aspect
            or word.features.get("Tense") == "Imp"
            or word.lemma in self._grammar.lasting_verbs
        )

    def _complements(self, word: Word, effects: tuple[str, ...]) -> list[Word]:
        return [c for c in word.children if self._lexicon.effect(c, self._grammar) in effects]

    def _sharing(self, word: Word, time_head: Word, dated: set[Word | None]) -> Iterator[Word]:
        """The other events that a verb's time holds for."""
        yield from (c for c in self._complements(word, _SAME_TIME) if c not in dated)
        # "Tried to climb it in 1924" dates the trying.
        head = word.head
        if head is not None and head not in dated and word.relation == "xcomp":
            effect = self._lexicon.effect(word, self._grammar)
            if effect in (*_SAME_TIME, "INITIATES") or head.lemma in self._grammar.attempts:
                yield head
        if time_head.index < word.index and word.tag == "VERB":
            for conjunct in word.dependents("conj"):
                if conjunct in dated or conjunct.dependent("nsubj", "advmod", "advcl"):
                    break
                yield conjunct

    def link_events(self) -> None:
        """Order real events by their connectives, and against the document date by their tense."""
        for word, event in self._events.items():
            if word.relation in ("advcl", "obl", "nmod") and (found := self._marker(word)):
                self._connect(word, event, *found)
            if relation := self._tense_relation(word, event):
                self._add(event, relation, DOCUMENT_DATE, "tense")

    def _connect(self, word: Word, event: Event, marker: str, words: list[Word]) -> None:
        if marker not in self._grammar.connectives:
            return
        signal, relation = self._signal(words), self._relations[marker]
        governor = self._governor(word, words)
        main = self._events.get(governor) if governor else None
        if (
            governor is None
            or main is None
            or main.status not in _REAL
            or event.status not in _REAL
        ):
            return
        if relation == "BEGUN_BY" or (relation == "AFTER" and self._is_lasting(word, event)):
            relation = "STARTS_AFTER"
        elif relation == "ENDED_BY" or (relation == "BEFORE" and self._is_lasting(governor, main)):
            relation = "STARTS_BEFORE"
        elif relation == "IS_INCLUDED" and self._is_lasting(governor, main):
            relation = "OVERLAP"
        if relation != "NONE":
            self._add(main, relation, event.id, "connective", signal)

    def _tense_relation(self, word: Word, event: Event) -> str | None:
        if event.status == "planned":
            return "STARTS_AFTER" if event.tense == "FUTURE" and event.aspect == "NONE" else None
        if event.status not in _REAL:
            return None
        if event.tense == "PAST" or (event.tense == "PRESENT" and event.aspect.startswith("PERF")):
            return "STARTS_BEFORE" if self._is_lasting(word, event) else "BEFORE"
        return None

    def guess_order(self, reading: Reading) -> None:
        """The model's start order for real verbs in the same or neighbouring sentences."""
        verbs = [
            w for w, event in self._events.items() if event.pos == "VERB" and event.status in _REAL
        ]
        sentence_of = reading.sentence_of[[word.index for word in verbs]].tolist()
        pairs = [
            (first, verbs[j])
            for i, first in enumerate(verbs)
            for j in range(i + 1, min(i + 1 + _REACH, len(verbs)))
            if sentence_of[j] - sentence_of[i] <= 1
        ]
        for (first, second), ((label, chance),) in zip(
            pairs, reading.label_pairs("order", ["start"], pairs), strict=True
        ):
            if label in ("BEFORE", "AFTER") and chance >= _LEAST_PROBABILITY:
                self._add(self._events[first], f"STARTS_{label}", self._events[second].id, "model")
                self.links[-1].confidence = round(_CONFIDENCE["model"] * chance, 3)
