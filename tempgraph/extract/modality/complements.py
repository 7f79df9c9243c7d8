"""What a predicate does to the event in its complement, by its lemma and the complement's form."""

from functools import cache

from tempgraph.extract.grammar import Grammar, is_passive, verb_group
from tempgraph.extract.modality.predicate_table import HELD_EFFECTS, Effect, Predicates
from tempgraph.languages import Words, load
from tempgraph.tree import Word

_GOVERNED = ("obl", "nmod", "advcl", "acl", "xcomp", "ccomp", "obj")
_OF_DEEDS = ("report", "believe", "factive", "cause")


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
        return effect == "deny" or (effect in _OF_DEEDS and noun.relation in ("obl", "nmod"))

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
