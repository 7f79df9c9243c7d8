"""What a clause's own verb group and modifiers do to the stance on it."""

from itertools import takewhile

from tempgraph.document import UNNAMED_SOURCE
from tempgraph.extract.grammar import Grammar, VerbGroup, delay, verb_group
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.modality.stance import Stance
from tempgraph.tree import Sentence, Word


def is_pluperfect(group: VerbGroup) -> bool:
    return group.tense == "PAST" and group.is_perfect


class Clauses:
    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._grammar, self._lexicon, self._table = grammar, lexicon, lexicon.table
        self._conditions = self._table.conditional_markers - self._table.presupposing_markers

    def modified(self, word: Word, stance: Stance) -> Stance:
        for child in word.children:
            stance = self.modified_by(child, word, stance)
        group = verb_group(word, self._grammar)
        if group.negator:
            is_late = delay(word, self._grammar) is not None
            stance = (stance.cued if is_late else stance.negated)(group.negator.form)
        return self._by_verb_group(word, group, stance) if group.verbs else stance

    def condition(self, clause: Word) -> str | None:
        """The word that makes the clause a condition: "if", or the "had" of "had she called"."""
        if clause.relation not in ("advcl", "root"):
            return None
        if markers := clause.markers():
            group, whole = verb_group(clause, self._grammar), " ".join(markers)
            # "Dozens if not hundreds" and "desde que fechou" are no conditions.
            is_temporal = whole in self._table.subjunctive_conditions and group.mood != "Sub"
            if is_temporal or not (group.verbs or clause.tag in ("ADJ", "ADV")):
                return None
            return next((mark for mark in (whole, *markers) if mark in self._conditions), None)
        if clause.head is None:
            return None
        verb, subject = clause.dependent("aux", "cop"), clause.dependent("nsubj")
        is_inverted = verb and subject and verb.index < subject.index < clause.index
        return verb.form if verb and is_inverted and verb.lemma in self._table.inverting else None

    def inverted_verbs(self, sentence: Sentence) -> list[Word]:
        """The verb of an opening "Had she called,", found by position since parsers misread it."""
        if sentence[0].lemma not in self._table.inverting or sentence[0].form.endswith("ing"):
            return []
        clause = list(takewhile(lambda word: word.form != ",", sentence))
        if self._grammar.modal_auxiliaries.isdisjoint(w.lemma for w in sentence[len(clause) :]):
            return []
        return [word for word in clause[1:] if word.tag == "VERB"][:1]

    def is_customary(self, word: Word) -> bool:
        group = verb_group(word, self._grammar)
        is_conditioned = any(map(self.condition, word.children))
        is_plain = not (group.negator or group.is_perfect or is_conditioned)
        return is_plain and group.modality in self._table.future_in_past

    def disclaims(self, verb: Word) -> bool:
        """Whether a negated factive takes nothing for granted: "I don't know that it sank"."""
        if verb.lemma in self._table.recalling and verb.dependent("xcomp"):
            return True
        doer, group = verb.dependent("nsubj"), verb_group(verb, self._grammar)
        persons = {word.features.get("Person") for word in (doer or verb, *group.verbs[:1])}
        return "1" in persons and group.tense == "PRESENT" and verb.lemma in self._table.knowing

    def alternative(self, conjunct: Word) -> str | None:
        """The "or" that joins a clause, so that neither it nor the first one is asserted."""
        if conjunct.relation != "conj" or verb_group(conjunct, self._grammar).negator:
            return None
        is_afterthought = conjunct.tag == "ADV" and conjunct.head and conjunct.head.tag == "VERB"
        if not (verb_group(conjunct, self._grammar).verbs or is_afterthought):
            return None
        # In "or so he says", the conjunction may hang under the adverb.
        joiners = (
            c for w in (conjunct, *conjunct.dependents("advmod")) for c in w.dependents("cc")
        )
        return next((word.form for word in joiners if word.lemma in self._table.alternatives), None)

    def modified_by(self, child: Word, word: Word, stance: Stance) -> Stance:
        if child.relation in ("advmod", "amod", "det"):
            return self._by_modifier(child, word, stance)
        if child.relation in ("nsubj", "obj"):
            negative = self._negative_word(child)
            # "Não viu ninguém" and "sem dizer nada" negate once.
            if negative and stance.positive and not verb_group(word, self._grammar).negator:
                return stance.negated(negative.form)
        elif cue := self.condition(child):
            return stance.at_most("U", cue)
        elif stance.holds and (cue := self.alternative(child)):
            return stance.at_most("PS", cue)
        return stance

    def _negative_word(self, noun: Word) -> Word | None:
        """The word in "nobody", "no shot" or "not one shot". "Not every shot" has none."""
        grammar = self._grammar
        parts = (noun, *noun.dependents("det", "cc", "advmod"))
        for word in parts:
            is_own = word is not noun and noun.relation == "nsubj" and word.index < noun.index
            if word.lemma in grammar.negative_words or (is_own and word.lemma in grammar.negators):
                is_partial = any(part.lemma in self._table.partial_words for part in parts)
                return None if is_partial else word
        return None

    def _by_modifier(self, child: Word, word: Word, stance: Stance) -> Stance:
        modifiers, table = self._lexicon.modifiers, self._table
        effect = modifiers.get(child.form.lower()) or modifiers.get(child.lemma)
        if effect == "intend" and child.relation != "advmod" and not stance.positive:
            # "Any sale" is open, but "denied any sale" is denied.
            return stance
        if effect == "report":
            return stance.voiced(UNNAMED_SOURCE, child.form)
        if effect in ("believe", "intend"):
            return stance.at_most("PR" if effect == "believe" else "PS", child.form)
        if effect:
            return stance.under(effect, child.form)
        is_near_miss = child.lemma in table.near_miss_words and word.lemma not in table.degree_verbs
        return stance.negated(child.form) if is_near_miss and word.tag == "VERB" else stance

    def _by_verb_group(self, word: Word, group: VerbGroup, stance: Stance) -> Stance:
        table, first = self._table, group.verbs[0]
        cue, is_perfect = first.form, group.is_perfect
        is_conditional = group.mood == "Cnd"
        # "Would leave" and "iria sair" look ahead from the past.
        looks_ahead = is_conditional or (
            group.tense == "NONE" and first.lemma in table.future_in_past
        )
        conditions = [verb_group(c, self._grammar) for c in word.children if self.condition(c)]
        is_contrary = any(looks_ahead or is_pluperfect(condition) for condition in conditions)
        if is_perfect and is_contrary and group.modality in (None, *table.future_in_past):
            return stance._replace(certainty="CT").negated(cue)
        if is_perfect and self._is_unmet(group):
            return stance.negated(cue)
        is_unable = group.modality in table.ability_modals and (
            group.negator or not stance.positive
        )
        if is_unable and not is_perfect:
            return stance.cued(cue)
        if group.modality in table.fulfilled_modals and self._is_fulfilled(group):
            return stance
        is_plain = group.modality in (None, *table.future_in_past)
        if looks_ahead and is_plain and stance.sources and not is_perfect:
            return stance.ahead(cue)
        if group.modality or looks_ahead:
            return stance.at_most("PS", cue)
        if group.tense == "FUTURE":
            is_hearsay = is_perfect and table.future_perfect_is_hearsay
            return stance.at_most("PR", cue) if is_hearsay else stance.ahead(cue)
        mark = word.dependent("mark")
        if mark and word.features.get("VerbForm") != "Fin" and table.is_to_marker == mark.lemma:
            is_headline = word.relation == "root" and word.dependent("nsubj") and stance.holds
            # "Minister to resign" and "she is to resign".
            if is_headline or (group.is_finite and first.index < mark.index):
                is_past = group.is_finite and group.tense == "PAST"
                return stance.left_open(cue) if is_past else stance.ahead(mark.form)
        is_bare = group.tense == "INFINITIVE" and not stance.future
        is_order = word.relation == "root" and (group.mood == "Sub" or is_bare)
        return stance.left_open(word.form) if is_order or group.mood == "Imp" else stance

    def _is_unmet(self, group: VerbGroup) -> bool:
        """ "Should have left" and "devia ter saído", but not "deve ter saído"."""
        return (
            group.modality in self._table.counterfactual_modals
            and group.tense != "PRESENT"
            and group.tense != "FUTURE"
        )

    @staticmethod
    def _is_fulfilled(group: VerbGroup) -> bool:
        """ "Had to leave" and "teve de sair" say that one left."""
        helpers = takewhile(lambda verb: verb.features.get("VerbForm") != "Inf", group.verbs)
        tenses = {verb.features.get("Tense") for verb in helpers}
        is_done = "Past" in tenses or (group.tense == "PAST" and "Imp" not in tenses)
        return is_done and group.is_finite and group.mood == "Ind" and not group.negator
