"""What a predicate does to the event in its complement, by its lemma and the complement's form.

Forms: a `finite` clause, an `infinitive`, a `gerund`, a `question`, an event `noun` as the object,
an event noun as the `subject`, and an `oblique` after the preposition that the entry names.

Effects: a source asserts the event (`report`), its opposite (`deny`), or leans to one side
(`believe`, `doubt`); it is seen (`perceive`); it is taken for granted, with the subject knowing it
(`factive`) or not (`unaware`); the subject knows whether it is so (`resolve`); it shares the
predicate's truth (`achieve`, `occur`) or has the opposite (`fail`); it follows from the predicate
(`cause`) or is ruled out by it (`prevent`) or by its negation (`permit`); it lies ahead
(`schedule`), is left open (`intend`) or is a `habit`. The rest are TimeML's aspectual links.
"""

from functools import cache
from typing import Literal

from tempgraph.extract.grammar import Grammar, is_passive, verb_group
from tempgraph.languages import Table, Words, load
from tempgraph.tree import Word

Effect = Literal[
    "report", "deny", "believe", "doubt", "perceive", "factive", "achieve", "occur", "cause",
    "unaware", "resolve", "fail", "prevent", "permit", "schedule", "intend", "habit", "INITIATES",
    "CULMINATES", "TERMINATES", "CONTINUES", "REINITIATES",
]  # fmt: skip
HELD_EFFECTS = ("report", "deny", "believe", "doubt", "factive", "unaware", "resolve")
"""The effects whose predicate's subject becomes a source."""
_GOVERNED = ("obl", "nmod", "advcl", "acl", "xcomp", "ccomp", "obj")


class Predicate(Table):
    effect: Effect
    forms: Words
    lemmas: Words
    # If given, the entry holds for these complements alone, and outranks the others.
    only: Words = Words()


class Predicates(Table):
    """The schema of a language's `predicates.toml`."""

    question_markers: Words
    conditional_markers: Words
    purpose_markers: Words
    excluding_markers: Words
    presupposing_markers: Words
    attribution_markers: Words
    concessive_markers: Words
    means_markers: Words
    opening_markers: Words
    degree_words: Words
    free_choice: Words
    content_nouns: Words
    recalling: Words
    knowing: Words
    likening_markers: Words
    inverting: Words
    fulfilled_modals: Words
    stative_verbs: Words
    dispositions: Words
    tenseless_forms: Words
    occasion_words: Words
    recurring_nouns: Words
    asserting_markers: Words
    past_asserting_markers: Words
    citing_markers: Words
    opinion_markers: Words
    partial_words: Words
    speakers: Words
    rejecting: Words
    choosing: Words
    near_miss_words: Words
    definite_words: Words
    alternatives: Words
    degree_verbs: Words
    raising: Words
    final_verbs: Words
    prior_markers: Words
    sequence_markers: Words
    lasting_markers: Words
    ability_modals: Words
    counterfactual_modals: Words
    future_in_past: Words
    imminent: Words
    excess_words: Words
    mistaken_words: Words
    frame_markers: Words
    predicates: list[Predicate]
    modifiers: dict[Effect, Words]
    frames: dict[Effect, Words]
    phrases: dict[Effect, Words]
    subjunctive_conditions: Words = Words()
    is_to_marker: str = ""
    gerund_ending: str = ""
    consenting: Words = Words()
    ongoing_verbs: Words = Words()
    willing_words: Words = Words()
    entertaining: Words = Words()
    future_perfect_is_hearsay: bool = False


class Lexicon:
    """A language's predicates, looked up from the tree."""

    def __init__(self, table: Predicates) -> None:
        self.table = table
        self._effects: dict[tuple[str, str], Effect] = {
            (lemma, form): entry.effect
            for entry in reversed(table.predicates)
            for lemma in entry.lemmas
            for form in entry.forms
            if not entry.only
        }
        self._narrow: dict[tuple[str, str], Effect] = {
            (lemma, complement): entry.effect
            for entry in table.predicates
            for lemma in entry.lemmas
            for complement in entry.only
        }
        self._lemmas = {lemma.split()[0] for lemma, _ in (*self._effects, *self._narrow)}
        self._lemmas |= table.choosing
        self.modifiers, self.frames = _by_word(table.modifiers), _by_word(table.frames)
        self.phrases: dict[str, list[tuple[list[str], Effect]]] = {}
        for phrase, effect in sorted(_by_word(table.phrases).items(), reverse=True):
            self.phrases.setdefault(phrase.split()[0], []).append((phrase.split(), effect))

    def attributes(self, word: Word) -> Effect | None:
        """The effect of a verb of saying or thinking, as in an inserted "police said"."""
        effect = self._effects.get((word.lemma, "finite"))
        return effect if effect in ("report", "believe") else None

    def holds_view(self, word: Word) -> bool:
        """Whether the word is one of saying, denying, thinking or knowing."""
        return self._effects.get((word.lemma, "finite")) in HELD_EFFECTS

    def names_aim(self, word: Word) -> bool:
        """Whether the word is one of wanting, ordering or planning."""
        return self._effects.get((word.lemma, "infinitive")) in ("intend", "schedule")

    def effect(self, word: Word, grammar: Grammar) -> Effect | None:
        """What the word's head does to it, if the head is a listed predicate."""
        head = word.head
        if head is None or head.lemma not in self._lemmas:
            return None
        form = self._form(word, head, grammar)
        if self.is_question(word):
            # "Found out whether" is open, though "found out that" is not.
            return self._effects.get((head.lemma, form), "intend") if form == "question" else None
        is_opening = word.relation == "advcl" and word.index < head.index
        if word.relation in _GOVERNED and not (is_opening and word.markers()[1:]):
            for marker in word.markers() or _markers_of_doer(word, head):
                if effect := self._after(f"{head.lemma} {marker}", word):
                    return effect
        is_later_clause = word.tag == "VERB" and word.index > head.index
        is_later_clause &= word.relation == "advcl" or bool(word.markers())
        for child in head.children if form or is_later_clause else ():
            is_particle = child.label == "compound:prt" or child.relation == "advmod"
            is_particle &= bool(form) or 0 < word.index - child.index <= 2
            if is_particle and (effect := self._after(f"{head.lemma} {child.lemma}", word)):
                return effect
        is_choice = form == "infinitive" and head.lemma in self.table.choosing
        if is_choice and verb_group(word, grammar).negator:
            return "achieve"
        is_past = head.features.get("Tense") == "Past"
        if form == "infinitive" and is_past and head.lemma in self.table.consenting:
            return "permit"
        listed = self._effects.get((head.lemma, form or ""))
        if form == "infinitive" and head.lemma in self.table.entertaining:
            return listed if verb_group(word, grammar).is_perfect else "intend"
        if listed == "schedule" and head.lemma in self.table.imminent:
            # What "was about to" happen is not still to come.
            return "intend" if verb_group(head, grammar).is_past else listed
        if form in ("noun", "subject"):
            return self._narrow.get((head.lemma, word.lemma), listed)
        return listed

    def _after(self, phrase: str, word: Word) -> Effect | None:
        """The effect of a predicate with its preposition or particle."""
        return self._narrow.get((phrase, word.lemma)) or self._effects.get((phrase, "oblique"))

    def is_hidden_gerund(self, word: Word, grammar: Grammar) -> bool:
        """The "dumping" of "denies dumping waste", which a parser may take for a kind of waste."""
        noun, ending = word.head, self.table.gerund_ending
        if not (noun and ending and word.form.endswith(ending)) or noun.dependent("det"):
            return False
        effect = self.effect(noun, grammar) if word.relation in ("amod", "compound") else None
        return effect == "deny" or (effect is not None and noun.relation != "obj")

    def subject_effect(self, verb: Word) -> Effect | None:
        """What the verb does to an event that is its subject, active or passive."""
        is_undergone = is_passive(verb) or (
            verb.features.get("VerbForm") == "Part" and verb.dependent("aux") is None
        )
        return self._effects.get((verb.lemma, "noun" if is_undergone else "subject"))

    def stranded_effect(self, word: Word) -> Effect | None:
        """Parsers hang the "of stealing" of "accused a partner of stealing" on the partner."""
        noun = word.head
        if noun is None or noun.tag == "VERB" or noun.relation not in ("obj", "xcomp"):
            return None
        verb, markers = noun.head, word.markers()
        if verb is None or len(markers) != 1:
            return None
        effect = self._effects.get((f"{verb.lemma} {markers[0]}", "oblique"))
        is_filled = effect and any(child.markers() == markers for child in verb.children)
        return None if is_filled else effect

    def content_effect(self, noun: Word, clause: Word, grammar: Grammar) -> Effect:
        """What the noun does to the clause in "the aim was to go" or "her fear is that it sank"."""
        if self.is_question(clause):
            return "intend"
        for word, *rest in map(str.split, clause.markers()):
            # Parsers take the "due to" of "was due to sail" for a preposition.
            if rest and (effect := self._effects.get((word, "infinitive"))):
                return effect
        if verb_group(clause, grammar).is_finite:
            # A noun that is not known to vouch for its clause may be a guess or a theory.
            unlisted: Effect = "achieve" if noun.tag in ("PRON", "VERB") else "believe"
            return self._effects.get((noun.lemma, "finite"), unlisted)
        # Any other subject is the doer: "the minister is to resign".
        is_ahead = self.table.is_to_marker in clause.markers() and all(
            copula.features.get("Tense") == "Pres" for copula in clause.dependents("cop")
        )
        return self._effects.get((noun.lemma, "infinitive"), "schedule" if is_ahead else "intend")

    def _form(self, word: Word, head: Word, grammar: Grammar) -> str | None:
        if word.label == "obl" and word.dependent("det") and not word.markers():
            return "noun"
        if word.relation in ("obj", "nsubj", "nmod"):
            if word.relation == "nmod":
                return (
                    "noun" if not grammar.noun_patient_markers.isdisjoint(word.markers()) else None
                )
            if word.relation == "obj" or is_passive(head) or _is_resulting(head, grammar):
                return "noun" if head.dependent("xcomp", "ccomp") is None else None
            has_other_event = head.dependent("xcomp") is not None
            return None if has_other_event else "subject"
        is_clause = word.relation in ("ccomp", "xcomp", "csubj") or word.label == "acl"
        is_clause |= word.relation == "acl" and self._is_content(word, head, grammar)
        # Parsers take the infinitive or gerund right after a verb for a purpose or a manner.
        gap = (word.dependent("aux") or word).index - head.index
        gap -= verb_group(word, grammar).negator is not None and gap > 1
        is_adjacent = gap == 1 or (gap == 2 and word.features.get("VerbForm") == "Inf")
        if not (is_clause or (word.relation == "advcl" and (head.tag == "ADJ" or is_adjacent))):
            return None
        if self.is_question(word):
            return "question"
        group = verb_group(word, grammar)
        if group.is_finite:
            return "finite"
        return "gerund" if group.tense == "PRESPART" else "infinitive"

    def _is_content(self, clause: Word, noun: Word, grammar: Grammar) -> bool:
        """Parsers take "the story that she fled" for a relative clause like "that she told"."""
        if noun.lemma not in self.table.content_nouns:
            return self.holds_view(noun) and bool(clause.markers())
        subjects = (s for s in clause.dependents("nsubj") if s.features.get("PronType") != "Rel")
        return any(subjects) and not (
            self.holds_view(clause) or clause.lemma in grammar.support_verbs
        )

    def is_question(self, clause: Word) -> bool:
        return not self.table.question_markers.isdisjoint(clause.markers())


def _is_resulting(verb: Word, grammar: Grammar) -> bool:
    """A participle that the parser does not mark as passive: "está marcada"."""
    group = verb_group(verb, grammar)
    is_participle = verb.features.get("VerbForm") == "Part" and verb.features.get("Tense") != "Pres"
    return is_participle and group.is_finite and not group.is_perfect


def _markers_of_doer(clause: Word, head: Word) -> list[str]:
    """The "to" of "points to the guard having slept", where the parser parts guard and sleep."""
    start = (clause.dependent("aux") or clause).index
    nouns = (*head.dependents("obl"), *clause.dependents("nsubj"))
    doers = [noun for noun in nouns if noun.index == start - 1]
    return doers[0].markers() if doers and clause.relation == "advcl" else []


def _by_word(lists: dict[Effect, Words]) -> dict[str, Effect]:
    return {word: effect for effect, words in lists.items() for word in words}


@cache
def load_lexicon(language: str) -> Lexicon:
    return Lexicon(load(language, "predicates", Predicates))
