"""Candidate TLINKs from events to the times that modify them."""

from collections.abc import Iterator, Mapping

from tempgraph.document import LIMIT_ORIGIN, Time
from tempgraph.extract.grammar import Grammar, verb_group
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.ordering import Ordering
from tempgraph.tree import Word

_SAME_TIME = ("achieve", "occur", "fail", "cause", "perceive")
# What "began", "stopped" and "went on" at a time say of their complement.
_PHASES = {
    "INITIATES": "BEGUN_BY", "TERMINATES": "ENDED_BY", "CULMINATES": "ENDED_BY",
    "CONTINUES": "OVERLAP", "REINITIATES": "OVERLAP",
}  # fmt: skip
_EDGES = ("BEGUN_BY", "ENDED_BY")


def appointed_nouns(time_head: Word, grammar: Grammar) -> list[Word] | None:
    """The nouns that a time is set for, if it is not its verb's own time.

    "The vote is on Monday" and "the vote was moved from Friday to Monday" date the vote to Monday.
    """
    verb, markers = time_head.head, time_head.markers()
    if time_head.dependent("cop"):
        return time_head.dependents("nsubj")
    if verb and time_head.relation == "nmod" and verb.relation == "obl" and verb.head:
        # The new time may hang under the old one.
        verb = verb.head if verb.head.lemma in grammar.reschedulers else None
    elif time_head.relation != "obl":
        return None
    if verb is None:
        return None
    if verb.lemma in grammar.copulas and verb.tag in ("VERB", "AUX"):
        return verb.dependents("nsubj")
    if verb.lemma not in grammar.reschedulers or not markers:
        return None
    if not grammar.new_time_markers.isdisjoint(markers):
        return verb.dependents("obj") or verb.dependents("nsubj")
    return [] if not grammar.old_time_markers.isdisjoint(markers) else None


class Dating:
    """`times` is keyed by each phrase's head, and `time_words` maps every word to that head."""

    def __init__(
        self,
        ordering: Ordering,
        lexicon: Lexicon,
        times: Mapping[Word, Time],
        time_words: Mapping[Word, Word],
    ) -> None:
        self._ordering, self._lexicon, self._grammar = ordering, lexicon, ordering.grammar
        self._times, self._time_words = times, time_words
        self._dated = {head.head for head in times}

    def link_times(self) -> None:
        for head, time in self._times.items():
            # The second end of a range may hang under the first.
            first = self._time_words.get(head.head, head) if head.head else head
            marker, words = self._ordering.marker(head) or self._ordering.marker(first) or ("", [])
            has_other_marker = any(
                c not in self._time_words for c in head.dependents("case", "mark")
            )
            if not marker and has_other_marker and head.label != "nmod:poss":
                continue
            signal = self._ordering.signal(words) if words else None
            governor = self._governor(first, marker, words)
            relation, is_limit = self._relation(head, first, marker, time)
            appointed = appointed_nouns(head, self._grammar)
            if appointed is not None and time.type != "DURATION":
                targets = [(word, "IS_INCLUDED") for word in appointed]
            elif governor is None or relation is None or head.relation in ("nsubj", "obj"):
                continue
            elif marker in self._grammar.schedule_markers and time.type != "DURATION":
                targets = [(word, relation) for word in self._scheduled(governor)]
            else:
                targets = list(self._targets(governor, first, relation))
            for word, own in targets:
                origin = "time-phrase" if word is governor else "shared-time"
                if event := self._ordering.events.get(word):
                    is_lasting = self._ordering.is_lasting(word, event)
                    # "Has resigned since May" and "did not pay until May" only set a limit.
                    if own == relation in _EDGES and (is_limit or not is_lasting):
                        origin = LIMIT_ORIGIN
                    own = "OVERLAP" if own == "IS_INCLUDED" and is_lasting else own
                    self._ordering.add(event, own, time.id, origin, signal)

    def _governor(self, head: Word, marker: str, marker_words: list[Word]) -> Word | None:
        word = self._ordering.governor(head, marker_words)
        if word and ";" in self._ordering.text[word.end : head.start]:
            # A time after a semicolon opens the next clause.
            return next(
                (c for c in word.dependents("parataxis", "conj") if c.index > head.index), word
            )
        if (
            head.relation != "nmod"
            or head.label == "nmod:poss"
            or marker not in self._grammar.clause_markers
        ):
            return word
        # Parsers hang "on Monday" on the noun before it, but a thing has no time of its own.
        while (
            word and word not in self._ordering.events and word.relation in ("obj", "obl", "nmod")
        ):
            word = word.head
        return word

    def _relation(
        self, head: Word, first: Word, marker: str, time: Time
    ) -> tuple[str | None, bool]:
        """What the marker says of the event, and whether that is an outer limit only."""
        grammar = self._grammar
        relation = self._ordering.relations.get(marker, "IS_INCLUDED")
        if time.type == "SET":
            return "IS_INCLUDED", False
        if time.type == "DURATION":
            lasts = marker in grammar.duration_markers or (not marker and head.relation == "obl")
            return "SIMULTANEOUS" if lasts else None, False
        if marker in grammar.deadline_markers:
            return "ENDED_BY", True
        if marker in grammar.span_markers:
            return "BEGUN_BY" if head is first else "ENDED_BY", True
        partners = [c for c in head.dependents("conj", "nmod") if c in self._times]
        if relation == "IS_INCLUDED" and (head is not first or partners):
            # One of "Monday and Tuesday", or either end of "3-5 May" or "de 3 a 5 de maio".
            other = partners[0] if partners else head
            if other.dependent("cc"):
                return "OVERLAP", False
            if set(other.markers()) <= grammar.range_markers:
                return "BEGUN_BY" if partners else "ENDED_BY", True
        if relation == "NONE":
            return "IS_INCLUDED" if marker in grammar.schedule_markers else None, False
        return relation, False

    def _scheduled(self, governor: Word) -> list[Word]:
        """ "Set for Monday" dates what is set, not the setting."""
        if governor.tag == "NOUN":
            return [governor]
        if governor.relation in ("acl", "amod") and governor.head:
            return [governor.head]
        return [
            c for c in governor.children if self._lexicon.effect(c, self._grammar) == "schedule"
        ]

    def _is_outcome(self, clause: Word, verb: Word) -> bool:
        """A bare participle after its verb: "collapsed on Monday, injuring four"."""
        return (
            clause.relation == "advcl"
            and clause.index > verb.index
            and clause not in self._dated
            and clause.dependent("mark", "aux", "nsubj", "advmod") is None
            and verb_group(clause, self._grammar).tense == "PRESPART"
        )

    def _targets(self, word: Word, time_head: Word, relation: str) -> Iterator[tuple[Word, str]]:
        """The events that a time on `word` holds for, each with its relation to it."""
        # "Tried to climb it in 1924" and "stopped smoking in 2010" date the verb above.
        head, effect = word.head, self._lexicon.effect(word, self._grammar)
        if head is not None and head not in self._dated and word.relation == "xcomp":
            if effect in _PHASES and relation == "IS_INCLUDED":
                word = head
            elif effect in _SAME_TIME or head.lemma in self._grammar.attempts:
                yield head, relation
        yield word, relation
        for child in word.children:
            effect = self._lexicon.effect(child, self._grammar)
            if effect in _PHASES and relation == "IS_INCLUDED" and child is not time_head:
                yield child, _PHASES[effect]
            elif (effect in _SAME_TIME and child not in self._dated) or (
                relation == "IS_INCLUDED" and self._is_outcome(child, word)
            ):
                yield child, relation
        if time_head.index < word.index and word.tag == "VERB":
            for conjunct in word.dependents("conj"):
                if conjunct in self._dated or conjunct.dependent("nsubj", "advmod", "advcl"):
                    break
                yield conjunct, relation
