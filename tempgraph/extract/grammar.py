"""Tense, aspect, polarity and modal auxiliary, read from a word's verb group."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from tempgraph.document import Aspect, PartOfSpeech, Tense
from tempgraph.languages import Table, Words, load
from tempgraph.tree import Word

_TENSES: dict[str | None, Tense] = {
    "Past": "PAST", "Imp": "PAST", "Pqp": "PAST", "Pres": "PRESENT", "Fut": "FUTURE",
}  # fmt: skip
_PARTS_OF_SPEECH: dict[str, PartOfSpeech] = {
    "VERB": "VERB", "AUX": "VERB", "NOUN": "NOUN", "PROPN": "NOUN", "ADJ": "ADJECTIVE",
    "ADP": "PREPOSITION",
}  # fmt: skip
_Value = TypeVar("_Value", bound=str)


class Periphrasis(Table):
    lemma: str
    marker: str | None = None
    progressive: bool = False
    future: bool = False
    modality: str | None = None
    unless: str | None = None


class Grammar(Table, eq=False):
    """The schema of a language's `grammar.toml`."""

    future_auxiliaries: Words
    modal_auxiliaries: Words
    perfect_auxiliaries: Words
    progressive_auxiliaries: Words
    negators: Words
    negation_cancellers: Words
    negative_words: Words
    negated_adverbs: Words
    negated_phrases: Words
    contrasts: Words
    additions: Words
    eliding_verbs: Words
    light_verbs: Words
    dummy_pronouns: Words
    deciding_verbs: Words
    periphrases: list[Periphrasis]
    agent_markers: Words
    noun_patient_markers: Words
    noun_agent_markers: Words
    subject_control: Words
    object_control_markers: Words
    support_verbs: Words
    ranks: Words
    unaccusatives: Words
    subject_aspectuals: Words
    undergone_nouns: Words
    prepositional_objects: Words
    place_markers: Words
    place_nouns: Words
    state_phrases: Words
    signals: dict[str, Words]
    connectives: Words
    clause_markers: Words
    duration_markers: Words
    deadline_markers: Words
    span_markers: Words
    range_markers: Words
    schedule_markers: Words
    reschedulers: Words
    old_time_markers: Words
    new_time_markers: Words
    copulas: Words
    lasting_verbs: Words
    attempts: Words
    blaming_verbs: Words
    event_nouns: Words
    negative_after_noun: Words = Words()
    brief_phrases: Words = Words()
    delay_markers: Words = Words()
    durative_verbs: Words = Words()
    has_progressive_infinitive: bool = False
    untensed_indicative: Tense = "NONE"
    tense_endings: dict[Tense, dict[str, Words]] = {}
    mood_endings: dict[str, dict[str, Words]] = {}


def load_grammar(language: str) -> Grammar:
    return load(language, "grammar", Grammar)


class VerbGroup(NamedTuple):
    """A predicate's grammar. `verbs` runs from the first auxiliary to the last verb."""

    tense: Tense = "NONE"
    aspect: Aspect = "NONE"
    negator: Word | None = None
    modality: str | None = None
    verbs: tuple[Word, ...] = ()
    mood: str | None = None

    @property
    def is_perfect(self) -> bool:
        return self.aspect.startswith("PERF")

    @property
    def is_past(self) -> bool:
        return self.tense in ("PAST", "PASTPART") or self.is_perfect

    @property
    def is_finite(self) -> bool:
        return bool(self.verbs) and self.verbs[0].features.get("VerbForm") == "Fin"


def part_of_speech(word: Word, grammar: Grammar) -> PartOfSpeech:
    if word.tag != "VERB" and is_state_phrase(word, grammar):
        return "PREPOSITION"
    return _PARTS_OF_SPEECH.get(word.tag, "OTHER")


def is_state_phrase(word: Word, grammar: Grammar) -> bool:
    return is_listed_phrase(word, grammar.state_phrases)


def is_listed_phrase(noun: Word, phrases: Words) -> bool:
    return any(f"{marker} {noun.lemma}" in phrases for marker in noun.markers())


def is_idiomatic(noun: Word) -> bool:
    """Whether an object is part of its verb, as in "took place"."""
    return noun.tag == "NOUN" and not noun.children and noun.features.get("Number") != "Plur"


def is_passive(word: Word) -> bool:
    return word.features.get("Voice") == "Pass" or any(
        child.label.endswith(":pass") for child in word.children
    )


def outer_subject(verb: Word) -> Word | None:
    """The "aim" of "the aim was to seize it", whose copula is no part of the verb's own group."""
    if verb.tag != "VERB" or not (copula := verb.dependent("cop")):
        return None
    is_clause = any(mark.index > copula.index for mark in verb.dependents("mark"))
    subject = verb.dependent("nsubj", "csubj")
    return subject if is_clause and subject and subject.index < copula.index else None


def periphrasis(word: Word, grammar: Grammar) -> Periphrasis | None:
    """The construction that makes this infinitive's head an auxiliary, as in "has to leave"."""
    head = word.head
    if head is None or word.relation != "xcomp":
        return None
    for rule in grammar.periphrases:
        if (
            rule.lemma == head.lemma
            and word.markers() == ([rule.marker] if rule.marker else [])
            and not any(c.relation == "obj" or c.lemma == rule.unless for c in head.children)
            and (not rule.progressive or _is_present_participle(head))
        ):
            return rule
    return None


# Every stage asks about the same few words of a document.
@lru_cache(maxsize=4096)
def verb_group(word: Word, grammar: Grammar) -> VerbGroup:
    """The grammar of a verb, or of a noun, adjective or phrase with its copula."""
    if word.relation in ("cop", "case") and word.head is not None:
        word = word.head
    verbs = word.dependents("aux", "cop")
    if outer_subject(word):
        verbs = [verb for verb in verbs if verb.relation == "aux"]
    if word.tag in ("VERB", "AUX"):
        verbs.append(word)
    negator = _negator(word, grammar)
    outer = VerbGroup()
    if word.head is not None and (rule := periphrasis(word, grammar)):
        outer = verb_group(word.head, grammar)
        if rule.future or rule.modality:
            tense = (
                _future_of(outer.verbs[0], grammar) if rule.future and outer.verbs else outer.tense
            )
            return VerbGroup(
                tense,
                _aspect(verbs, grammar),
                negator or outer.negator,
                " ".join(filter(None, (outer.modality, rule.modality))) or None,
                (*outer.verbs, *verbs),
                outer.mood,
            )
        verbs = [*outer.verbs, *verbs]
    elif word.head is not None and _shares_auxiliaries(word):
        outer = verb_group(word.head, grammar)
        if outer.verbs and not word.dependent("aux", "cop"):
            inherits_negation = not _is_contrasted(word, grammar)
            shared = outer.verbs[:-1] if word.head.tag == "VERB" else outer.verbs
            negator = negator or (outer.negator if inherits_negation else None)
            return outer._replace(negator=negator, verbs=(*shared, *verbs))
        verbs = [*outer.verbs[:1], *verbs] if outer.is_finite else verbs
    if not verbs:
        return VerbGroup(negator=negator)
    modal = next(
        (v for v in verbs if v.tag == "AUX" and v.lemma in grammar.modal_auxiliaries), None
    )
    return VerbGroup(
        _tense(verbs, word, grammar),
        _aspect(verbs, grammar),
        negator or outer.negator,
        modal.lemma if modal else None,
        tuple(verbs),
        _by_ending(verbs[0], grammar.mood_endings) or verbs[0].features.get("Mood"),
    )


def finite_group(words: Iterable[Word], grammar: Grammar) -> VerbGroup:
    """The verb group of the first word that has a finite one, or an empty group."""
    groups = (verb_group(word, grammar) for word in words)
    return next((group for group in groups if group.is_finite), VerbGroup())


def delay(word: Word, grammar: Grammar) -> Word | None:
    """The "until May" of "did not pay until May", which says that it was paid then."""
    group = verb_group(word, grammar)
    if not group.negator or (group.tense, group.aspect, group.modality) != ("PAST", "NONE", None):
        return None
    if word.lemma in grammar.durative_verbs:
        return None
    limits = word.dependents("obl", "advcl", "advmod")
    return next((c for c in limits if not grammar.delay_markers.isdisjoint(c.markers())), None)


def _shares_auxiliaries(word: Word) -> bool:
    """Whether a conjunct stands under the first one's auxiliaries: "was seized and searched"."""
    head = word.head
    if head is None or word.relation != "conj" or word.dependent("nsubj", "csubj", "mark"):
        return False
    first = word.dependent("aux", "cop") or word
    if first.features.get("VerbForm") == "Fin":
        return False
    if word.tag != "VERB":
        return word.tag == head.tag and head.dependent("cop") is not None
    return head.dependent("aux", "cop", "mark") is not None or head.relation in ("conj", "xcomp")


def _is_contrasted(word: Word, grammar: Grammar) -> bool:
    conjunction = word.dependent("cc")
    # "Did not stop and search" negates both.
    is_bare = word.features.get("VerbForm") == "Inf"
    joiners = grammar.contrasts if is_bare else grammar.contrasts | grammar.additions
    return conjunction is not None and conjunction.lemma in joiners


def _negator(word: Word, grammar: Grammar) -> Word | None:
    for child in word.children:
        if child.relation in ("advmod", "cc", "det") and child.lemma in grammar.negators:
            if not any(
                other.index == child.index + 1 and other.lemma in grammar.negation_cancellers
                for other in (*word.children, *child.children)
            ):
                return child
        elif child.lemma in grammar.negated_adverbs and child.index < word.index:
            # "no longer", "nunca mais": the negator hangs under the adverb.
            if child.children and child.children[0].lemma in grammar.negators:
                return child.children[0]
        elif child.relation == "det" and (
            child.lemma in grammar.negative_words
            or (child.lemma in grammar.negative_after_noun and child.index > word.index)
        ):
            return child
        elif child.relation == "obl" and is_listed_phrase(child, grammar.negated_phrases):
            inner = _negator(child, grammar)
            if inner:
                return inner
    return None


def _is_present_participle(verb: Word) -> bool:
    form = verb.features.get("VerbForm")
    return form == "Ger" or (form == "Part" and verb.features.get("Tense") == "Pres")


def _by_ending(verb: Word, table: Mapping[_Value, Mapping[str, Words]]) -> _Value | None:
    """What the ending of a regular verb says. Taggers guess badly at rare forms."""
    stem, conjugation, form = verb.lemma[:-2], verb.lemma[-2:], verb.form.lower()
    for value, endings in table.items():
        if stem and form.startswith(stem) and form[len(stem) :] in endings.get(conjugation, ()):
            return value
    return None


def _finite_tense(verb: Word, grammar: Grammar) -> Tense:
    if tense := _by_ending(verb, grammar.tense_endings):
        return tense
    untensed = grammar.untensed_indicative if verb.features.get("Mood") == "Ind" else "NONE"
    return _TENSES.get(verb.features.get("Tense"), untensed)


def _future_of(auxiliary: Word, grammar: Grammar) -> Tense:
    """ "Was going to" and "iria" look ahead from the past, for which TimeML has no tense."""
    is_past = _finite_tense(auxiliary, grammar) == "PAST" or auxiliary.features.get("Mood") == "Cnd"
    return "NONE" if is_past else "FUTURE"


def _tense(verbs: list[Word], word: Word, grammar: Grammar) -> Tense:
    first = verbs[0]
    if first is not word and first.lemma in grammar.future_auxiliaries:
        return _future_of(first, grammar)
    if _is_present_participle(first):
        return "PRESPART"
    form = first.features.get("VerbForm")
    if form == "Part":
        return "PASTPART"
    return "INFINITIVE" if form == "Inf" else _finite_tense(first, grammar)


def _aspect(verbs: list[Word], grammar: Grammar) -> Aspect:
    perfect = progressive = False
    for auxiliary, verb in pairwise(verbs):
        if auxiliary.lemma in grammar.perfect_auxiliaries:
            perfect = True
        elif auxiliary.lemma in grammar.progressive_auxiliaries:
            is_infinitive = verb.features.get("VerbForm") == "Inf"
            progressive |= _is_present_participle(verb) or (
                is_infinitive and grammar.has_progressive_infinitive
            )
    perfect |= bool(verbs) and verbs[0].features.get("Tense") == "Pqp"
    if perfect:
        return "PERFECTIVE_PROGRESSIVE" if progressive else "PERFECTIVE"
    return "PROGRESSIVE" if progressive else "NONE"
