"""The stance on what no predicate selects: adverbial and relative clauses, and event nouns."""

from tempgraph.extract.grammar import Grammar, VerbGroup, finite_group, verb_group
from tempgraph.extract.modality.clause import Clauses, is_pluperfect
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.modality.predicate_table import Effect
from tempgraph.extract.modality.stance import Stance
from tempgraph.tree import Word


def introducers(word: Word) -> list[str]:
    """The words that introduce a phrase, however the parser hung them."""
    markers = word.markers()
    markers += [
        " ".join(part.form.lower() for part in (child, *child.dependents("fixed")))
        for child in word.dependents("advmod", "cc")
        if child.index < word.index
    ]
    return [*markers, word.head.lemma] if word.head and word.head.tag == "ADV" else markers


class Adjuncts:
    def __init__(self, grammar: Grammar, lexicon: Lexicon, clauses: Clauses) -> None:
        self._grammar, self._table, self._clauses = grammar, lexicon.table, clauses

    def stance(
        self, word: Word, head: Word, outer: Stance, is_quoted: bool, is_attested: bool
    ) -> Stance:
        """The stance on `word`, given `outer`, the stance on its head.

        Where the grammar leaves a noun, a gerund or a relative clause open, `is_attested` decides.
        """
        table, markers, group = self._table, introducers(word), verb_group(word, self._grammar)
        if cue := self._clauses.condition(word):
            base, result = outer.afresh(), verb_group(head, self._grammar)
            is_contrary = not outer.positive or (result.negator and result.is_perfect)
            return (
                base.negated(cue) if is_pluperfect(group) and is_contrary else base.left_open(cue)
            )
        if not table.prior_markers.isdisjoint(markers):
            if group.modality in table.ability_modals and verb_group(head, self._grammar).is_past:
                # "Sank before help could come."
                return outer.under("prevent", head.form)
            if head.lemma in table.final_verbs:
                return outer.left_open(head.form)
        if word.relation != "acl" and (asking := table.question_markers.intersection(markers)):
            return outer.left_open(min(asking))
        if word.relation == "acl" and (chooser := self._free_choice(head)):
            # "Anyone who saw it."
            return outer.left_open(chooser.form)
        if group.tense == "PRESPART" and markers and table.likening_markers.issuperset(markers):
            # "Portrayed him as leading the gang."
            return outer.left_open(markers[0])
        if group.tense == "INFINITIVE" and (effect := self._of_infinitive(word, head, outer)):
            return outer.under(*effect)
        is_headline = head.relation == "root" and not verb_group(head, self._grammar).verbs
        if is_headline and group.tense == "INFINITIVE" and word.index == head.index + 2:
            # "Minister to visit flood zone"
            return outer.ahead(markers[0] if markers else word.form)
        # An infinitive, a subjunctive or an adverbial clause says for itself that it is open.
        is_marked = group.tense == "INFINITIVE" or group.mood == "Sub"
        is_marked |= word.relation == "advcl" and group.is_finite
        # So does a noun's topic: "the idea of merging".
        is_marked |= word.label == "acl" and bool(word.markers())
        # And a verb after a preposition: only the lexicon knows "praised for" from "sued for".
        is_marked |= word.tag == "VERB" and self._aim(word, head, group) in word.markers()
        if is_attested and not is_marked and (not outer.holds or self._aim(word, head, group)):
            return Stance() if self._is_definite(word) and not is_quoted else outer.afresh()
        if word.relation != "acl" and not table.presupposing_markers.isdisjoint(markers):
            if group.verbs:
                return self._temporal(word, group, outer, is_quoted)
            if outer.status() == "planned" and not table.sequence_markers.isdisjoint(markers):
                # "After the merger, she will lead both firms."
                return outer
        elif cue := self._aim(word, head, group):
            return outer.left_open(cue)
        elif word.relation == "advcl":
            return self._circumstance(word, group, outer)
        return self._presupposed(word, group, outer, is_quoted)

    def _of_infinitive(self, word: Word, head: Word, outer: Stance) -> tuple[Effect, str] | None:
        """ "Was too tired to go" did not go, and "was the first man to go" did."""
        if not (outer.holds and finite_group((head, *head.ancestors()), self._grammar).is_past):
            return None
        for child in head.dependents("advmod", "amod"):
            if child.lemma in self._grammar.ranks and word.relation == "acl":
                is_named = head.dependent("cop") or head.relation in ("appos", "conj", "xcomp")
                is_doer = head.tag == "PROPN" or head.lemma in self._table.ranked_doers
                return ("achieve", child.form) if is_named and is_doer else None
            for degree in (child, *child.dependents("advmod")):
                if degree.lemma in self._table.excess_words and degree.index < word.index:
                    # "Was only too glad to go."
                    is_praise = head.lemma in self._table.willing_words
                    return None if is_praise else ("prevent", degree.form)
        return None

    def _free_choice(self, noun: Word) -> Word | None:
        words = (noun, *noun.dependents("det"))
        return next((word for word in words if word.lemma in self._table.free_choice), None)

    def is_purpose(self, word: Word) -> bool:
        group = verb_group(word, self._grammar)
        is_open = (group.tense == "INFINITIVE" and group.aspect == "NONE") or group.mood == "Sub"
        return is_open and not self._table.purpose_markers.isdisjoint(word.markers())

    def is_asserted(self, clause: Word, head: Word) -> bool:
        """A clause that only looks like a complement: "was so ill that", "it was then that"."""
        if not verb_group(clause, self._grammar).is_past or head.tag == "VERB":
            return False
        is_cleft = head.dependent("expl") and (head.dependent("case") or head.tag == "ADV")
        has_degree = any(c.lemma in self._table.degree_words for c in head.children)
        joined = {f"{head.lemma} {marker}" for marker in clause.markers()}
        return bool(is_cleft or has_degree or joined & self._table.asserting_markers)

    def is_known_result(self, noun: Word, verb: Word) -> bool:
        """Whoever doubts that ice caused "the crash" does not doubt the crash."""
        group = verb_group(verb, self._grammar)
        is_bare = noun.tag == "NOUN" and noun.dependent("nmod", "acl") is None
        return is_bare and self._is_definite(noun) and group.tense == "PAST" and not group.modality

    def _aim(self, word: Word, head: Word, group: VerbGroup) -> str | None:
        """The cue, if the phrase names an aim or a topic and not something that took place."""
        markers = word.markers()
        if not group.verbs:
            # "Left for talks", "a takeover bid".
            is_for = not self._table.purpose_markers.isdisjoint(markers) and not self._is_definite(
                word
            )
            return markers[0] if is_for else head.form if word.relation == "compound" else None
        if group.mood == "Sub" or (word.label == "acl" and group.is_finite):
            return markers[0] if markers else word.form
        if group.is_finite or word.label == "acl:relcl" or group.is_perfect:
            return None
        if not markers:
            return head.form if group.tense == "INFINITIVE" else None
        # "In addition to paying", where the parser makes "addition" the head.
        markers += [" ".join(markers), " ".join([*head.markers(), head.lemma, markers[0]])]
        is_opening = word.index < head.index and markers[0] in self._table.opening_markers
        return None if is_opening or self._table.means_markers.intersection(markers) else markers[0]

    def _circumstance(self, word: Word, group: VerbGroup, outer: Stance) -> Stance:
        """A reason, a result or a cleft is the speaker's own claim. An unknown link is no claim."""
        if not group.is_finite:
            stance = outer._replace(generic=False) if group.is_past else outer
            return stance if outer.positive else outer.left_open()
        markers = word.markers()
        if not markers or not self._table.asserting_markers.isdisjoint(markers):
            return outer.afresh()
        if group.is_past and self._table.past_asserting_markers.issuperset(markers):
            return outer.afresh()
        return outer.left_open(markers[0])

    def _temporal(self, word: Word, group: VerbGroup, outer: Stance, is_quoted: bool) -> Stance:
        markers = introducers(word)
        is_concession = not self._table.concessive_markers.isdisjoint(markers)
        # In "said it would close after the vote ended", the past is no past.
        is_over = group.is_past and not (outer.future and (outer.sources or group.tense != "PAST"))
        is_given = not group.is_finite and outer.certainty == "CT" and not outer.future
        # "Antes que ele embarcasse."
        is_over &= group.mood != "Sub" or self._table.prior_markers.isdisjoint(markers)
        if is_concession or is_over or is_given:
            return Stance(sources=outer.sources if is_quoted else (), generic=outer.generic)
        return outer if outer.generic and outer.holds else outer.left_open(markers[0])

    def _is_definite(self, noun: Word) -> bool:
        is_named = noun.tag == "PROPN" or noun.features.get("PronType") == "Prs"
        return is_named or any(
            child.lemma in self._table.definite_words or child.label == "nmod:poss"
            for child in noun.children
        )

    def _presupposed(self, word: Word, group: VerbGroup, outer: Stance, is_quoted: bool) -> Stance:
        """Nouns and relative clauses are taken for granted, where they can be."""
        noun = word.head if word.relation in ("acl", "amod") and word.head else word
        is_definite, is_over = self._is_definite(noun), group.is_past
        is_specific = is_definite and (is_over or group.is_finite or not outer.future)
        if not (outer.holds or is_specific or (is_over and group.is_finite and outer.positive)):
            return outer.left_open()
        # What a source is quoted as saying, or first brings up, stays that source's.
        stance = outer.afresh() if is_quoted or not is_definite else Stance()
        return stance._replace(generic=outer.generic and not is_over and not is_definite)
