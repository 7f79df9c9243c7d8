"""The stance on each word, passed down the tree from the root of its sentence."""

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile

from tempgraph.extract.grammar import (
    Grammar,
    is_idiomatic,
    is_passive,
    outer_subject,
    periphrasis,
    verb_group,
)
from tempgraph.extract.modality.adjuncts import Adjuncts, introducers
from tempgraph.extract.modality.clause import Clauses, is_pluperfect
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.modality.hedges import hedged_words
from tempgraph.extract.modality.predicate_table import HELD_EFFECTS, Effect
from tempgraph.extract.modality.stance import Stance
from tempgraph.extract.modality.voices import Voices
from tempgraph.tree import Sentence, Word

_TAKING_PLACE = ("occur", "INITIATES")

Timing = Mapping[Word, tuple[Effect, str]]
"""What a predicate's time makes of it, with the cue."""


class Stances:
    """Works out stances on demand.

    Before the first, fill `learned` with effects for complements that the lexicon lacks, and
    `attested` with the words that the factuality scores are sure of.
    """

    def __init__(
        self,
        text: str,
        sentences: Sequence[Sentence],
        grammar: Grammar,
        lexicon: Lexicon,
        timing: Timing,
    ) -> None:
        self.grammar, self.lexicon, self._timing = grammar, lexicon, timing
        self.voices = Voices(text, sentences, grammar, lexicon)
        self.clauses = Clauses(grammar, lexicon)
        self.adjuncts = Adjuncts(grammar, lexicon, self.clauses)
        self.learned: Mapping[Word, Effect] = {}
        self.attested: Container[Word] = ()
        self._endings = {word: s[-2:] for s in sentences for word in s if word.head is None}
        self._supposed = {v: s[0].form for s in sentences for v in self.clauses.inverted_verbs(s)}
        self._hedged = {word: hedge for s in sentences for word, hedge in hedged_words(s, lexicon)}
        self._contexts: dict[Word, Stance] = {}
        self._own: dict[Word, Stance] = {}

    def of(self, word: Word) -> Stance:
        """The stance on the event or state that the word names."""
        if word.relation in ("cop", "case", "aux") and word.head is not None:
            word = word.head
        if word not in self._own:
            stance = self.clauses.modified(word, self._context(word))
            if stance.holds and word in self._supposed:
                stance = stance.left_open(self._supposed[word])
            self._own[word] = self._timed(word, stance)
        return self._own[word]

    def effect(self, word: Word) -> Effect | None:
        """What the word's head does to it."""
        return self.lexicon.effect(word, self.grammar) or self.learned.get(word)

    def _context(self, word: Word) -> Stance:
        """The stance that the word's place in the sentence gives it, with its attributions."""
        if word not in self._contexts:
            stance = self._inherited(word)
            if hedge := self._hedged.get(word):
                if outer := hedge.outer(word):
                    # The "no" of "had no choice but to" negates nothing.
                    stance = (self._context if hedge.effect == "achieve" else self.of)(outer)
                stance = stance.under(hedge.effect, hedge.cue, hedge.holder)
            if noun := outer_subject(word):
                stance = self._of_content(noun, word, stance)
            for child in word.children:
                stance = self.voices.attributed(child, stance)
            self._contexts[word] = stance
        return self._contexts[word]

    def _of_content(self, noun: Word, clause: Word, stance: Stance) -> Stance:
        effect = self.lexicon.content_effect(noun, clause, self.grammar)
        holder = self.voices.holder(noun) if effect in HELD_EFFECTS else None
        return stance.under(effect, noun.form, holder)

    def _inherited(self, word: Word) -> Stance:
        head, quoted = word.head, self.voices.quoted
        if head is None:
            return self._of_sentence(word)
        if self.voices.is_attribution(word):
            # The "said" after a quotation stands outside it.
            return (
                Stance()
                if head in quoted and word not in quoted
                else self._inherited(head).afresh()
            )
        opens_quote = word in quoted and head not in quoted
        if word.relation in ("conj", "appos", "list", "parataxis"):
            # Parsers may make "it is claimed" the head of the clause that it interrupts.
            is_loose = word.relation == "conj" and is_passive(head) and not word.dependent("cc")
            if (word.relation == "parataxis" or is_loose) and self._introduces(head):
                return self._under("report", head)
            return (
                self.voices.spoken(word)
                if opens_quote and word.dependent("nsubj")
                else self._beside(word, head)
            )
        for marker in self.lexicon.table.excluding_markers.intersection(introducers(word)):
            return self.of(head).under("prevent", marker)
        if periphrasis(word, self.grammar):
            # The word's own verb group takes in its head's tense, modality and negation.
            return self._shared(head, self._context(head))
        if word.relation in ("nsubj", "obj") and verb_group(word, self.grammar).negator:
            # In "made no attempt", the verb's negation is the noun's own.
            return self.of(head)._replace(positive=True)
        if self.lexicon.is_hidden_gerund(word, self.grammar):
            return self.of(head)
        if verb := self._occurrence(word, head):
            return self.of(verb)
        if effect := self.effect(word):
            is_given = effect == "cause" and self.adjuncts.is_known_result(word, head)
            return Stance() if is_given and word not in quoted else self._under(effect, head)
        if head.head and word.tag != "PROPN" and (effect := self.lexicon.stranded_effect(word)):
            return self._under(effect, head.head)
        is_sure = word.relation in ("ccomp", "csubj") and word in self.attested
        if is_sure and self.adjuncts.is_asserted(word, head):
            return self.of(head).afresh()
        noun = head.dependent("nsubj") if head.lemma in self.grammar.copulas else None
        if word.relation == "ccomp" and noun and noun.tag == "NOUN":
            # "O problema é que", with the copula as the head.
            return self._of_content(noun, word, self.of(head))
        if word.relation in ("ccomp", "xcomp", "csubj"):
            return self._under("report" if opens_quote else "intend", head)
        return self.adjuncts.stance(
            word, head, self.of(head), word in quoted, word in self.attested
        )

    def _occurrence(self, noun: Word, head: Word) -> Word | None:
        """The "begin" of "the talks failed to begin", which decides on the talks."""
        verb = head.dependent("xcomp") if noun.relation == "nsubj" else None
        if verb is None or verb.tag != "VERB" or verb.dependent("xcomp"):
            return None
        is_whole = all(map(is_idiomatic, verb.dependents("obj")))
        return verb if is_whole and self.lexicon.subject_effect(verb) in _TAKING_PLACE else None

    def _under(self, effect: Effect, head: Word) -> Stance:
        verb = head.head if head.tag == "NOUN" and head.relation in ("obj", "nsubj") else None
        if verb and verb.lemma in self.lexicon.table.rejecting and not verb.dependent("xcomp"):
            # "Dismissed reports that he quit", "dropped its plan to merge".
            # In "the rumour that he quit is false", the author is the one who denies it.
            is_denial = effect in HELD_EFFECTS and verb.tag == "VERB"
            effect, head = "deny" if is_denial else "prevent", verb
        if effect == "factive" and not self.of(head).positive and self.clauses.disclaims(head):
            effect = "intend"
        if effect in ("report", "believe", "cause"):
            for child in head.dependents("advmod", "amod"):
                if child.form.lower() in self.lexicon.table.mistaken_words:
                    # "Was falsely accused of theft."
                    return self.of(head).under("prevent", child.form)
        holder = self.voices.holder(head) if effect in HELD_EFFECTS else None
        return self.of(head).under(effect, head.form, holder)

    def _introduces(self, head: Word) -> bool:
        """ "She said: the dam burst"."""
        return bool(self.lexicon.attributes(head)) and head.dependent("ccomp", "obj") is None

    def _of_sentence(self, root: Word) -> Stance:
        quoted = self.voices.quoted
        is_spoken = root in quoted and not any(map(self.voices.is_attribution, root.children))
        stance = self.voices.spoken(root) if is_spoken else Stance()
        first = self.voices.sequel_of.get(root)
        if first and not (root in quoted or first in quoted or self.lexicon.holds_view(root)):
            # "According to the charge, he opened an account. He then moved the money."
            stance = self.of(first).afresh()
        if cue := self.clauses.condition(root):
            # "If only she had waited."
            is_over = is_pluperfect(verb_group(root, self.grammar))
            return stance.negated(cue) if is_over else stance.left_open(cue)
        marks = (*self._endings[root], *root.dependents("punct"))
        asks = any("?" in mark.form and (mark in quoted) == (root in quoted) for mark in marks)
        return stance.left_open("?") if asks else stance

    def _beside(self, word: Word, head: Word) -> Stance:
        """A conjunct stands where the first one does."""
        stance = self._context(head)
        if stance.holds and (cue := self.clauses.alternative(word)):
            stance = stance.at_most("PS", cue)
        if word.dependent("nsubj"):
            # "Allegedly, he hit the guard and she took the keys."
            opening = takewhile(lambda child: child.relation != "nsubj", head.children)
            for child in opening if head.dependent("nsubj") else ():
                if child.relation == "advmod" and child.form.lower() in self.lexicon.modifiers:
                    stance = self.clauses.modified_by(child, word, stance)
            return stance
        if said := self._goes_on_from(word, head):
            return self._context(said)
        shared = self._shared(head, stance)
        for child in head.dependents("obj"):
            if child.index > word.index:
                # "Questioned and charged no one."
                shared = self.clauses.modified_by(child, word, shared)
        # In "sells bread and was founded in 1950", the habit is the first verb's alone.
        own, first = (verb_group(verb, self.grammar).is_past for verb in (word, head))
        return shared._replace(generic=stance.generic) if own and not first else shared

    def _goes_on_from(self, word: Word, head: Word) -> Word | None:
        """In "said she locked up and went home", the going may be part of what she said."""
        said = head.dependent("ccomp")
        if said is None or said.tag != "VERB" or not head.index < said.index < word.index:
            return None
        if not self.lexicon.holds_view(head) or self.lexicon.holds_view(word):
            return None
        quoted, groups = self.voices.quoted, [verb_group(w, self.grammar) for w in (said, word)]
        is_apart = word.dependent("punct") or (said in quoted) != (word in quoted)
        are_alike = groups[0][:3] == groups[1][:3] and groups[0].tense == "PAST"
        return said if are_alike and not is_apart else None

    def _shared(self, head: Word, stance: Stance) -> Stance:
        """Add what holds for the head's whole clause: its conditions and a negative subject."""
        for child in head.children:
            if child.relation in ("advcl", "nsubj") or child.index < head.index:
                stance = self.clauses.modified_by(child, head, stance)
        return self._timed(head, stance)

    def _timed(self, word: Word, stance: Stance) -> Stance:
        if word not in self._timing:
            return stance
        if not stance.holds:
            # Of "the vote will be on Monday" the tense alone leaves the noun open.
            verb = self.of(word.head) if word.head and word.relation == "nsubj" else stance
            # "Every summer we would swim."
            is_custom = self._timing[word][0] == "habit" and self.clauses.is_customary(word)
            if is_custom and (context := self._context(word)).holds:
                return context.under(*self._timing[word])
            return verb if verb.status() == "planned" else stance
        effect, cue = self._timing[word]
        # "Postponed it until June" and "is valid until June" are so already.
        markers = (marker for child in word.children for marker in child.markers())
        is_running = not self.lexicon.table.lasting_markers.isdisjoint(markers)
        if effect == "schedule" and (is_running or verb_group(word, self.grammar).is_past):
            return stance
        return stance.under(effect, cue)
