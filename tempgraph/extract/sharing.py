"""Which other events share the time that the text gives to one."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from tempgraph.document import REAL, Event, Time
from tempgraph.extract.grammar import Grammar, is_idiomatic, load_grammar, verb_group
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.languages.order import load_order_words
from tempgraph.tree import Word

_SAME_TIME = ("achieve", "occur", "fail", "cause", "perceive")
# What "began", "stopped" and "went on" at a time say of their complement.
_PHASES = {
    "INITIATES": "BEGUN_BY", "TERMINATES": "ENDED_BY", "CULMINATES": "ENDED_BY",
    "CONTINUES": "OVERLAP", "REINITIATES": "OVERLAP",
}  # fmt: skip
_DAY = re.compile(r"[\dX]{4}-[\dX]{2}-[\dX]{2}")


def is_lasting(word: Word, event: Event, grammar: Grammar) -> bool:
    """Whether the event may run on beyond a time at which it holds."""
    if event.pos == "NOUN" and word.dependent("cop") is None:
        # A "June agreement" or a "third-quarter loss" lies within its time.
        return False
    return (
        event.event_class in ("STATE", "I_STATE")
        or "PROGRESSIVE" in event.aspect
        or word.features.get("Tense") == "Imp"
        or (word.lemma in grammar.lasting_verbs and not _is_brief_phrase(word, grammar))
    )


def _is_brief_phrase(verb: Word, grammar: Grammar) -> bool:
    parts = [c.lemma for c in verb.dependents("advmod", "compound")]
    parts += [marker for c in verb.dependents("obl") for marker in c.markers()]
    return any(f"{verb.lemma} {part}" in grammar.brief_phrases for part in parts)


class SharedTimes:
    def __init__(
        self, language: str, events: Mapping[Word, Event], times: Mapping[Word, Time]
    ) -> None:
        self._grammar, self._lexicon = load_grammar(language), load_lexicon(language)
        words = load_order_words(language)
        self._when, self._origins = words.markers["when"], words.lemmas["origins"]
        self._events, self._times = events, times
        self._dated = {head.head for head in times}

    def targets(self, word: Word, time_head: Word, relation: str) -> Iterator[tuple[Word, str]]:
        """The events that a time on `word` holds for, each with its relation to it."""
        # "Tried to climb it in 1924" and "stopped smoking in 2010" date the verb above.
        head, effect = word.head, self._lexicon.effect(word, self._grammar)
        if head is not None and head not in self._dated and word.relation == "xcomp":
            if effect in _PHASES and relation == "IS_INCLUDED":
                word = head
            elif effect in _SAME_TIME or head.lemma in self._grammar.attempts:
                yield head, relation
        yield word, relation
        if relation == "IS_INCLUDED":
            yield from ((other, relation) for other in self._same_occasion(word, time_head))
        for child in word.children:
            effect = self._lexicon.effect(child, self._grammar)
            if effect in _PHASES and relation == "IS_INCLUDED" and child is not time_head:
                yield child, _PHASES[effect]
            elif (effect in _SAME_TIME and child not in self._dated) or (
                relation == "IS_INCLUDED" and self._is_outcome(child, word)
            ):
                yield child, relation
        if relation == "IS_INCLUDED" and (named := self.antecedent(word)):
            effect = self._lexicon.subject_effect(word)
            if effect in _PHASES or (effect == "occur" and self._is_brief_fact(named)):
                yield named, _PHASES.get(effect, relation)
        if time_head.index < word.index and word.tag == "VERB":
            for conjunct in word.dependents("conj"):
                if conjunct in self._dated or conjunct.dependent("nsubj", "advmod", "advcl"):
                    break
                yield conjunct, relation

    def antecedent(self, verb: Word) -> Word | None:
        """The event noun that is the subject of "which began", "it lasted" or "durou"."""
        subject = verb.dependent("nsubj", "csubj", "expl")
        is_clause = any(
            child.relation != "advcl" or verb_group(child, self._grammar).tense == "INFINITIVE"
            for child in verb.dependents("xcomp", "ccomp", "advcl")
        )
        if is_clause or not all(
            w in self._times or is_idiomatic(w) for w in verb.dependents("obj")
        ):
            return None
        if verb.relation == "acl":
            is_bare = subject is None or subject.features.get("PronType") == "Rel"
            return verb.head if is_bare else None
        if verb.head or (subject and subject.lemma.lower() not in self._grammar.dummy_pronouns):
            return None
        nouns = self._nouns_before.get(verb, [])
        subjects = [noun for noun in nouns if noun.relation == "nsubj"] or nouns
        return subjects[0] if len(subjects) == 1 else None

    @cached_property
    def _nouns_before(self) -> dict[Word, list[Word]]:
        """For each sentence's root, the event nouns of the last sentence that has events."""
        nouns: dict[Word, list[Word]] = {}
        for word in self._events:
            own = nouns.setdefault([word, *word.ancestors()][-1], [])
            if word.tag == "NOUN":
                own.append(word)
        return {root: nouns[previous] for previous, root in pairwise(nouns)}

    def _is_outcome(self, clause: Word, verb: Word) -> bool:
        """A bare participle after its verb: "collapsed on Monday, injuring four"."""
        return (
            clause.relation == "advcl"
            and clause.index > verb.index
            and clause not in self._dated
            and clause.dependent("mark", "aux", "nsubj", "advmod") is None
            and verb_group(clause, self._grammar).tense == "PRESPART"
        )

    def _same_occasion(self, word: Word, time_head: Word) -> Iterator[Word]:
        """Brief events that the text ties to the dated one, if they have no time of their own."""
        head = word.head
        if word in self._events and not self._is_brief_fact(word):
            return
        tied = [c for c in (*word.children, *time_head.children) if self._is_when_clause(c)]
        if head is not None and (self._is_when_clause(word) or self._is_setting(word)):
            tied.append(head)
        elif head and word.relation == "obj" and head.lemma in self._grammar.support_verbs:
            # Parsers hang the day of "issued a statement on Friday" on the statement.
            tied += [head] if time_head.index > word.index else []
        if _DAY.match(self._times[time_head].value) and word.lemma not in self._origins:
            # "Met on Monday and voted" is one sitting, where "met in 1990 and married" is not.
            tied += [
                c
                for c in word.dependents("conj")[:1]
                if not c.dependent("nsubj", "advmod", "advcl")
            ]
        yield from (w for w in tied if w not in self._dated and self._is_brief_fact(w))

    def _is_brief_fact(self, word: Word) -> bool:
        event = self._events.get(word)
        if event is None or event.status not in REAL:
            return False
        return event.aspect == "NONE" and not is_lasting(word, event, self._grammar)

    def _is_when_clause(self, word: Word) -> bool:
        is_clause = word.relation in ("advcl", "acl")
        return is_clause and any(c.lemma in self._when for c in word.dependents("mark", "advmod"))

    def _is_setting(self, word: Word) -> bool:
        """An event noun in which another event takes place: "killed in Monday's blast"."""
        markers = word.markers() if word.relation == "obl" and word in self._events else []
        return any(marker in self._grammar.place_markers for marker in markers)
