"""Who is speaking: the subjects of predicates, quotations and attributions."""

from collections.abc import Sequence
from itertools import pairwise

from tempgraph.document import UNNAMED_SOURCE
from tempgraph.extract.grammar import Grammar, is_passive
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.modality.predicate_table import Effect
from tempgraph.extract.modality.stance import Stance
from tempgraph.extract.participants import arguments, phrase_span, subject
from tempgraph.extract.quotations import quotations
from tempgraph.tree import Sentence, Word

_ASIDES = ("parataxis", "advcl", "conj")


class Voices:
    """`quoted` gives each word inside quotation marks the number of its quotation."""

    def __init__(
        self, text: str, sentences: Sequence[Sentence], grammar: Grammar, lexicon: Lexicon
    ) -> None:
        self._text, self._grammar, self._lexicon = text, grammar, lexicon
        self._markers = lexicon.table.attribution_markers
        self._citing = self._markers | lexicon.table.citing_markers
        self.quoted = quotations(text, [word for sentence in sentences for word in sentence])
        self.sequel_of = self._sequels(sentences)
        self._speakers: dict[int, str] = {}
        last: str | None = None
        for sentence in sentences if self.quoted else ():
            last = self._note_speaker(sentence, last)

    def _sequels(self, sentences: Sequence[Sentence]) -> dict[Word, Word]:
        """For each root of a run of "He then" sentences in a paragraph, the root before the run."""
        sequels: dict[Word, Word] = {}
        roots = [word for sentence in sentences for word in sentence if word.head is None]
        for (before, sentence), (previous, root) in zip(
            pairwise(sentences), pairwise(roots), strict=False
        ):
            adverbs = (child.lemma for child in root.dependents("advmod"))
            if self._lexicon.table.sequel_words.isdisjoint(adverbs):
                continue
            if len(self._text[before[-1].end - 1 : sentence[0].start + 1].splitlines()) <= 2:
                sequels[root] = sequels.get(previous, previous)
        return sequels

    def _note_speaker(self, sentence: Sentence, last: str | None) -> str | None:
        """The speaker of a quotation is named in its sentences, or in the one just before."""
        sayers = (
            word
            for word in sentence
            if word.tag == "VERB" and word not in self.quoted and self._lexicon.attributes(word)
        )
        speaker = next(filter(None, map(self.holder, sayers)), None)
        for number in {self.quoted[word] for word in sentence if word in self.quoted}:
            if speaker or (last and number not in self._speakers):
                self._speakers[number] = speaker or last or UNNAMED_SOURCE
        return speaker

    def spoken(self, word: Word) -> Stance:
        """The stance on a quoted word whose own sentence does not attribute it."""
        return Stance().voiced(self._speakers.get(self.quoted[word], UNNAMED_SOURCE), '"')

    def holder(self, predicate: Word) -> str | None:
        """Who says, thinks or wants."""
        if predicate.lemma in self._lexicon.table.raising and predicate.dependent("xcomp"):
            return None
        if predicate.tag == "NOUN" or (predicate.tag == "VERB" and is_passive(predicate)):
            word = next(
                (w for role, w in arguments(predicate, self._grammar) if role == "agent"), None
            )
        else:
            is_aside = self.is_attribution(predicate) and predicate.dependent("obj")
            word = None if is_aside else subject(predicate, self._grammar)
            has_clause = predicate.dependent("ccomp") or is_aside
            inverted = predicate.dependent("obj") if has_clause else None
            if word is None and inverted and inverted.tag in ("NOUN", "PROPN"):
                # Parsers take the subject of "alega a ré que" for an object.
                word = inverted
        return self.name(word) if word else None

    def name(self, word: Word) -> str:
        return " ".join(self._text[slice(*phrase_span(word))].split())

    def is_attribution(self, word: Word) -> bool:
        """An inserted clause such as "police said" or "conforme disse o ministro"."""
        if word.relation not in _ASIDES or not self._lexicon.attributes(word):
            return False
        # Parsers take the subject of "aponta a denúncia" for an object.
        is_inverted = "Person" in word.features and not word.dependent("nsubj", "mark", "cc")
        if word.relation == "conj" and word.head:
            is_inverted &= word is word.head.dependents("conj")[-1]
        is_inverted &= "," in self._text[max(word.start - 3, 0) : word.start]
        is_marked = not self._citing.isdisjoint(word.markers())
        return (
            (word.relation == "parataxis" or is_marked or is_inverted)
            and word.dependent("ccomp", "xcomp") is None
            and (is_inverted or word.dependent("obj") is None)
            and (word not in self.quoted or word.head in self.quoted)
        )

    def attributed(self, child: Word, stance: Stance) -> Stance:
        """The stance on a clause, once `child` has put it in someone's mouth, if it does."""
        if self.is_attribution(child):
            stance = stance.voiced(self.holder(child) or UNNAMED_SOURCE, child.form)
            is_said = self._lexicon.attributes(child) == "report"
            return stance if is_said else stance.at_most("PR", child.form)
        if child.relation in ("obl", "nmod", "advcl") and (markers := child.markers()):
            for marker in self._markers.intersection(markers):
                return stance.voiced(self.name(child), marker)
            if effect := self._frame(child, markers):
                owner = child.dependent("nmod")
                return stance.under(effect, child.form, self.name(owner) if owner else None)
            if self._holds_opinion(child, markers):
                return stance.voiced(self.name(child), markers[0])
            # "De acordo com a polícia", where the parser makes "acordo" the head.
            for inner in child.dependents("nmod"):
                if (marker := " ".join([*markers, child.lemma, *inner.markers()])) in self._markers:
                    return stance.voiced(self.name(inner), marker)
        return stance

    def _frame(self, noun: Word, markers: list[str]) -> Effect | None:
        """The effect of "in her version" or "in his dream" on the clause that it stands in."""
        verb, lexicon = noun.head, self._lexicon
        if verb is None or lexicon.table.frame_markers.isdisjoint(markers):
            return None
        is_set_off = noun.index < verb.index or any(c.form == "," for c in noun.children)
        if noun.relation != "obl" or not is_set_off or lexicon.holds_view(verb):
            return None
        is_other = noun.dependent("amod", "compound", "nummod") and not noun.dependent("nmod")
        return None if is_other else lexicon.frames.get(noun.form.lower())

    def _holds_opinion(self, noun: Word, markers: list[str]) -> bool:
        """ "Para a polícia, o fogo começou na cozinha"."""
        table, verb = self._lexicon.table, noun.head
        return (
            not table.opinion_markers.isdisjoint(markers)
            and (noun.tag == "PROPN" or noun.lemma in table.speakers)
            and verb is not None
            and any(noun.index < own.index < verb.index for own in verb.dependents("nsubj"))
        )
