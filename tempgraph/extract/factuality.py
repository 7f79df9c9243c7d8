"""The stance on each word, passed down the tree from the root of its sentence."""

from collections.abc import Mapping, Sequence

from tempgraph.document import UNNAMED_SOURCE
from tempgraph.extract.complements import Effect, Lexicon
from tempgraph.extract.grammar import Grammar, VerbGroup, is_passive, periphrasis, verb_group
from tempgraph.extract.participants import phrase_span, subject
from tempgraph.extract.quotations import quotations
from tempgraph.extract.stance import Stance
from tempgraph.tree import Sentence, Word

_CLAUSES = ("ccomp", "xcomp", "csubj")
_SOURCE_EFFECTS = ("report", "deny", "believe", "doubt")


class Stances:
    """Works out stances on demand.

    `learned` has effects for complements that the lexicon lacks, and `timing` those of times.
    """

    def __init__(
        self,
        text: str,
        sentences: Sequence[Sentence],
        grammar: Grammar,
        lexicon: Lexicon,
        learned: Mapping[Word, Effect],
        timing: Mapping[Word, tuple[Effect, str]],
    ) -> None:
        self._text, self._grammar = text, grammar
        self._endings = {word: s[-2:] for s in sentences for word in s if word.head is None}
        self._lexicon, self._table, self._learned = lexicon, lexicon.table, learned
        self._timing = timing
        self._quoted = quotations(text, [word for sentence in sentences for word in sentence])
        self._speakers: dict[int, str] = {}
        for sentence in sentences if self._quoted else ():
            self._note_speaker(sentence)
        self._given: dict[Word, Stance] = {}
        self._own: dict[Word, Stance] = {}

    def of(self, word: Word) -> Stance:
        """The stance on the event or state that the word names."""
        if word.relation in ("cop", "case") and word.head is not None:
            word = word.head
        if word not in self._own:
            self._own[word] = self._timed(word, self._modified(word, self._context(word)))
        return self._own[word]

    def _timed(self, word: Word, stance: Stance) -> Stance:
        if word not in self._timing:
            return stance
        effect, cue = self._timing[word]
        group = verb_group(word, self._grammar)
        if not stance.holds:
            # Of "the vote will be on Monday" the tense alone leaves the noun open.
            is_set = (
                word.relation == "nsubj" and word.head and self.of(word.head).status() == "planned"
            )
            return self.of(word.head) if is_set and word.head else stance
        # "Postponed it until June" and "is valid until June" are so already.
        is_open = not self._table.lasting_markers.isdisjoint(
            m for c in word.children for m in c.markers()
        )
        if effect == "schedule" and (
            group.tense in ("PAST", "PASTPART") or group.aspect.startswith("PERF") or is_open
        ):
            return stance
        return stance.under(effect, cue)

    def _note_speaker(self, sentence: Sentence) -> None:
        numbers = {self._quoted[word] for word in sentence if word in self._quoted}
        for word in sentence if numbers else ():
            if word.tag == "VERB" and word not in self._quoted and self._lexicon.attributes(word):
                for number in numbers:
                    self._speakers.setdefault(number, self._source(word))

    def _source(self, predicate: Word) -> str:
        if is_passive(predicate):
            agents = (c for c in predicate.children if c.label == "obl:agent")
            holder = next(agents, None)
        else:
            holder = subject(predicate, self._grammar) if predicate.tag != "NOUN" else None
            holder = (
                None
                if predicate.dependent("xcomp") and predicate.lemma in self._table.raising
                else holder
            )
        return self._name(holder) if holder else UNNAMED_SOURCE

    def _name(self, word: Word) -> str:
        return " ".join(self._text[slice(*phrase_span(word))].split())

    def _context(self, word: Word) -> Stance:
        """The stance that the word's place in the sentence gives it, with its attributions."""
        if word not in self._given:
            stance = self._inherited(word)
            for child in word.children:
                stance = self._attributed(child, stance)
            self._given[word] = stance
        return self._given[word]

    def _inherited(self, word: Word) -> Stance:
        head = word.head
        if head is None:
            return self._sentence_stance(word)
        if word.relation in ("conj", "appos", "list"):
            return self._beside(word, head)
        if word.relation == "parataxis":
            if word in self._quoted and head not in self._quoted:
                return self._spoken(word)
            if self._lexicon.attributes(head) and head.dependent("ccomp", "obj") is None:
                return self.of(head).under("report", head.form, self._source(head))
            return self._inherited(head) if self._is_attribution(word) else self._beside(word, head)
        if periphrasis(word, self._grammar):
            # The word's own verb group takes in its head's tense, modality and negation.
            return self._shared(head, self._context(head))
        effect = self._lexicon.effect(word, self._grammar) or self._learned.get(word)
        if effect:
            source = self._source(head) if effect in _SOURCE_EFFECTS else UNNAMED_SOURCE
            return self.of(head).under(effect, head.form, source)
        if word.relation in _CLAUSES:
            if word in self._quoted and head not in self._quoted:
                return self.of(head).under("report", head.form, self._source(head))
            return self.of(head).under("intend", head.form)
        return self._adjunct(word, head)

    def _sentence_stance(self, root: Word) -> Stance:
        stance = (
            self._spoken(root)
            if root in self._quoted and not any(map(self._is_attribution, root.children))
            else Stance()
        )
        asks = any(
            "?" in c.form and (c in self._quoted) == (root in self._quoted)
            for c in self._endings[root]
        )
        return stance.at_most("U", "?") if asks else stance

    def _spoken(self, word: Word) -> Stance:
        return Stance(sources=(self._speakers.get(self._quoted[word], UNNAMED_SOURCE),))

    def _beside(self, word: Word, head: Word) -> Stance:
        """A conjunct stands where the first one does, and a noun under its determiner too."""
        if self._is_attribution(word):
            return self._inherited(head)
        stance = self._context(head)
        conjunction = word.dependent("cc")
        if conjunction and conjunction.lemma in self._table.alternatives and word.tag == "VERB":
            is_negated = verb_group(word, self._grammar).negator is not None
            stance = (
                stance.at_most("PS", conjunction.form)
                if stance.holds and not is_negated
                else stance
            )
        if word.dependent("nsubj") is None:
            stance = self._shared(head, stance)
        return stance

    def _shared(self, head: Word, stance: Stance) -> Stance:
        """Add what holds for the head's whole clause: its conditions and a negative subject."""
        for child in head.children:
            if child.relation in ("advcl", "nsubj") or child.index < head.index:
                stance = self._modified_by(child, head, stance)
        return self._timed(head, stance)

    def _is_attribution(self, word: Word) -> bool:
        """An inserted clause such as "police said" or "as the minister put it"."""
        return (
            word.relation in ("parataxis", "advcl")
            and self._lexicon.attributes(word) is not None
            and word.dependent("ccomp", "obj", "xcomp") is None
            and (
                word.relation == "parataxis"
                or not self._table.attribution_markers.isdisjoint(word.markers())
            )
        )

    def _attributed(self, child: Word, stance: Stance) -> Stance:
        if self._is_attribution(child):
            effect = self._lexicon.attributes(child) or "report"
            return self._voiced(stance, effect, child.form, self._source(child))
        if child.relation in ("obl", "nmod", "advcl"):
            markers = child.markers()
            whole = " ".join(
                [*markers, child.lemma, *(m for c in child.dependents("nmod") for m in c.markers())]
            )
            if whole in self._table.attribution_markers:
                return self._voiced(
                    stance, "report", whole, self._name(child.dependents("nmod")[0])
                )
            for marker in self._table.attribution_markers.intersection(markers):
                return self._voiced(stance, "report", marker, self._name(child))
        return stance

    @staticmethod
    def _voiced(stance: Stance, effect: Effect, cue: str, source: str) -> Stance:
        """Put a source over a clause, keeping what the clause was: a fact, a plan or a denial."""
        stance = stance._replace(sources=(source, *stance.sources)).cued(cue)
        return stance if effect == "report" else stance.at_most("PR", cue)

    def _adjunct(self, word: Word, head: Word) -> Stance:
        table, outer, markers = self._table, self.of(head), word.markers()
        markers += [c.lemma for c in word.dependents("advmod", "cc") if c.index < word.index]
        if head.tag == "ADV":
            markers.append(head.lemma)
        group = verb_group(word, self._grammar)
        for marker in markers:
            if marker in table.excluding_markers:
                return outer.under("prevent", marker)
            if marker in table.conditional_markers and not (
                outer.holds and marker in table.presupposing_markers
            ):
                return self._condition(group, outer, marker)
        is_temporal = not table.presupposing_markers.isdisjoint(markers)
        if head.lemma in table.final_verbs and not table.prior_markers.isdisjoint(markers):
            return outer.under("intend", head.form)
        is_bare = group.tense == "INFINITIVE" and group.aspect == "NONE"
        if (
            group.verbs
            and word.label != "acl:relcl"
            and not (is_temporal and word.relation != "acl")
        ):
            purpose = next((m for m in markers if m in table.purpose_markers), None)
            if is_bare or (purpose and group.mood == "Sub"):
                return outer.under("intend", markers[0] if markers else head.form)
            if word.label == "acl" and group.is_finite:
                return outer.under("intend", head.form)
        if word.relation == "advcl" and not is_temporal:
            # A reason or a circumstance is the speaker's own claim.
            return (
                Stance(sources=outer.sources, cues=outer.cues[:1] if outer.sources else ())
                if group.is_finite
                else self._circumstance(outer)
            )
        return self._presupposed(word, group, outer)

    @staticmethod
    def _circumstance(outer: Stance) -> Stance:
        return (
            outer if outer.positive else outer._replace(positive=True).at_most("U", outer.cues[-1])
        )

    @staticmethod
    def _condition(group: VerbGroup, outer: Stance, marker: str) -> Stance:
        base = Stance(sources=outer.sources)
        is_contrary = (
            group.tense == "PAST" and group.aspect.startswith("PERF") and not outer.positive
        )
        return base.negated(marker) if is_contrary else base.at_most("U", marker)

    def _presupposed(self, word: Word, group: VerbGroup, outer: Stance) -> Stance:
        """Nouns, relative clauses and temporal clauses are taken for granted, where they can be."""
        is_past = group.tense in ("PAST", "PASTPART") or group.aspect.startswith("PERF")
        phrase = word.head if word.relation in ("acl", "amod", "compound") and word.head else word
        is_definite = phrase.tag == "PROPN" or any(
            c.lemma in self._table.definite_words or c.label == "nmod:poss" for c in phrase.children
        )
        if word.relation == "advcl":
            is_given = outer.holds or is_past or (outer.certainty == "CT" and not outer.future)
        else:
            is_given = (
                outer.holds
                or (is_definite and (is_past or not outer.future))
                or (is_past and group.is_finite)
            )
        if not is_given:
            return outer._replace(positive=True).at_most(
                "U", outer.cues[-1] if outer.cues else word.form
            )
        # What a source is quoted as saying, or first brings up, stays that source's.
        is_theirs = word in self._quoted or not (is_definite or word.relation == "advcl")
        return Stance(
            sources=outer.sources if is_theirs else (), generic=outer.generic and not is_past
        )

    def _modified(self, word: Word, stance: Stance) -> Stance:
        """Apply the word's own verb group and modifiers."""
        for child in word.children:
            stance = self._modified_by(child, word, stance)
        group = verb_group(word, self._grammar)
        if group.negator:
            stance = stance.negated(group.negator.form)
        if not group.verbs:
            return stance
        cue, is_perfect = group.verbs[0].form, group.aspect.startswith("PERF")
        modal = group.modality or ("" if group.mood != "Cnd" else cue)
        looks_ahead = group.tense == "NONE" and (
            (modal or group.verbs[0].lemma) in self._table.future_in_past or group.mood == "Cnd"
        )
        if is_perfect and (
            modal in self._table.counterfactual_modals
            or (modal and self._is_conditional(word) and group.mood == "Cnd")
        ):
            return stance._replace(
                certainty=stance.certainty if not self._is_conditional(word) else "CT"
            ).negated(cue)
        if modal in self._table.ability_modals and group.negator and not is_perfect:
            return stance.cued(cue)
        if (
            looks_ahead
            and not is_perfect
            and stance.sources
            and group.modality in (None, *self._table.future_in_past)
        ):
            return stance.ahead(cue)
        if modal or looks_ahead:
            return stance.at_most("PS", cue)
        if group.tense == "FUTURE":
            is_hearsay = is_perfect and self._table.future_perfect_is_hearsay
            return stance.at_most("PR", cue) if is_hearsay else stance.ahead(cue)
        is_command = group.mood == "Imp" or (word.relation == "root" and group.mood == "Sub")
        if is_command or (word.relation == "root" and group.tense == "INFINITIVE"):
            return stance.at_most("U", word.form)
        return stance

    def _is_conditional(self, word: Word) -> bool:
        return any(self._condition_marker(child) for child in word.children)

    def _condition_marker(self, child: Word) -> str | None:
        if child.relation != "advcl":
            return None
        conditions = self._table.conditional_markers - self._table.presupposing_markers
        return next((marker for marker in child.markers() if marker in conditions), None)

    def _modified_by(self, child: Word, word: Word, stance: Stance) -> Stance:
        table = self._table
        if child.relation in ("advmod", "amod", "det"):
            effect = self._lexicon.modifiers.get(child.form.lower()) or self._lexicon.modifiers.get(
                child.lemma
            )
            if effect in ("report", "believe"):
                return (
                    self._voiced(stance, effect, child.form, UNNAMED_SOURCE)
                    if effect == "report"
                    else stance.at_most("PR", child.form)
                )
            if effect:
                return stance.under(effect, child.form)
            if (
                child.lemma in table.near_miss_words
                and word.tag == "VERB"
                and word.lemma not in table.degree_verbs
            ):
                return stance.negated(child.form)
            if child.lemma in table.habit_words:
                return stance.under("habit", child.form)
        elif child.relation in ("nsubj", "obj"):
            negatives = self._grammar.negative_words
            negative = next(
                (w for w in (child, *child.dependents("det", "cc")) if w.lemma in negatives), None
            )
            # "Não viu ninguém" negates once.
            if negative and not verb_group(word, self._grammar).negator:
                return stance.negated(negative.form)
        elif marker := self._condition_marker(child):
            return stance.at_most("U", marker)
        elif child.relation == "conj" and word.tag == "VERB" and stance.holds:
            conjunction = child.dependent("cc")
            if (
                conjunction
                and conjunction.lemma in table.alternatives
                and not verb_group(word, self._grammar).negator
            ):
                return stance.at_most("PS", conjunction.form)
        return stance
