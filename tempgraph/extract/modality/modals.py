"""Modal triggers with their sense, target, polarity and sources, after Hendrickx et al."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal, NamedTuple

from tempgraph.document import AUTHOR, Event, Modal, Polarity, Sense
from tempgraph.extract.grammar import Grammar, verb_group
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.model import softmax
from tempgraph.extract.participants import subject
from tempgraph.extract.reading import Reading
from tempgraph.languages import Table, Words, load
from tempgraph.tree import Word

# A second sense is named when it is at least this likely.
_RUNNER_UP = 0.15
# For these the one who can, needs or succeeds is the source, whatever the trigger.
_INTERNAL = ("capacity", "necessity", "success")


class Trigger(Table):
    """Lemmas with one `sense`, or with `readings` from which the model chooses.

    The target is a clause, unless `takes` narrows it to an `infinitive` or a `question`, or widens
    it to `anything`. `optional` targets may be left out; `elliptical` ones only from a finite verb
    with no other complement. `leanings` are added to the model's scores. If `held`, the source of
    the modality is the trigger's subject, and otherwise the speaker. `passes_negation` lists the
    senses in which "not" after the trigger belongs to the target, as in "must not".
    """

    lemmas: Words
    tags: Words
    sense: Sense | None = None
    readings: dict[str, Sense] = {}
    takes: Literal["clause", "infinitive", "question", "anything"] = "clause"
    markers: Words | None = None
    optional: bool = False
    elliptical: bool = False
    leanings: dict[str, float] = {}
    held: bool = False
    negative: bool = False
    passes_negation: Words = Words()


class Triggers(Table):
    """The schema of a language's `modals.toml`."""

    triggers: list[Trigger]


class _Use(NamedTuple):
    word: Word
    trigger: Trigger
    target: Word | None


@cache
def _triggers(language: str) -> Mapping[str, list[Trigger]]:
    by_lemma = defaultdict(list)
    for trigger in load(language, "modals", Triggers).triggers:
        for lemma in trigger.lemmas:
            by_lemma[lemma].append(trigger)
    return dict(by_lemma)


def find_modals(
    text: str, language: str, events: Mapping[Word, Event], reading: Reading, stances: Stances
) -> list[Modal]:
    uses = list(_uses(reading.words, language, stances))
    if not uses:
        return []
    labels = reading.model.labels["sense"]
    (scores,) = reading.score_words("modality", ["sense"], [use.word for use in uses])
    modals: list[Modal] = []
    for use, row in zip(uses, scores, strict=True):
        readings = use.trigger.readings
        senses = [use.trigger.sense] if use.trigger.sense else []
        if readings:
            leanings = [use.trigger.leanings.get(name, 0.0) for name in readings]
            chances = softmax(row[[labels.index(name) for name in readings]] + leanings).tolist()
            ranked = sorted(zip(chances, readings.values(), strict=True), reverse=True)
            senses = [sense for chance, sense in ranked if chance >= _RUNNER_UP]
        modals.append(_modal(f"m{len(modals) + 1}", use, senses, text, events, stances))
    return modals


def _uses(words: list[Word], language: str, stances: Stances) -> Iterator[_Use]:
    triggers = _triggers(language)
    for word in words:
        for trigger in triggers.get(word.lemma, ()):
            if word.tag not in trigger.tags:
                continue
            target = _target(word, trigger, stances)
            if target or trigger.optional or (trigger.elliptical and _stands_alone(word)):
                yield _Use(word, trigger, target)
                break


def _stands_alone(verb: Word) -> bool:
    """ "Fez o que devia", but not "deve dinheiro" or "deve-se à chuva"."""
    return verb.features.get("VerbForm") == "Fin" and all(
        child.tag == "PRON" for child in verb.dependents("obj", "iobj", "obl")
    )


def _target(word: Word, trigger: Trigger, stances: Stances) -> Word | None:
    if word.relation in ("aux", "advmod") or (
        word.relation == "amod" and trigger.takes == "anything"
    ):
        return None if trigger.markers else word.head
    # "Não pode nem deve sair": two triggers share one complement.
    partners = [
        word,
        *word.dependents("conj"),
        *([word.head] if word.relation == "conj" and word.head else []),
    ]
    for owner in partners if trigger.readings else [word]:
        for child in owner.children:
            is_reachable = child.index > word.index or owner is word
            if is_reachable and _fits(child, word, trigger, stances):
                return child
    return word.dependent("obj") if trigger.takes == "anything" else None


def _fits(child: Word, word: Word, trigger: Trigger, stances: Stances) -> bool:
    is_complement = child.relation in ("xcomp", "ccomp", "csubj") or child.label == "acl"
    if not (is_complement or (child.relation == "advcl" and word.tag == "ADJ")):
        return False
    if trigger.markers is not None and trigger.markers.isdisjoint(child.markers()):
        return False
    if trigger.takes == "question":
        return stances.lexicon.is_question(child)
    verbs = verb_group(child, stances.grammar).verbs
    if trigger.takes == "infinitive":
        return any(verb.features.get("VerbForm") == "Inf" for verb in verbs)
    return bool(verbs)


def _negations(use: _Use, sense: Sense, grammar: Grammar) -> tuple[Polarity, Polarity]:
    """The polarity of the trigger and of the target. A negator belongs to what follows it."""
    word, trigger, target = use
    negators = {verb_group(part, grammar).negator for part in (word, target) if part}
    before = any(negator and negator.index < word.index for negator in negators)
    after = any(negator and negator.index > word.index for negator in negators)
    if after and word.relation == "aux" and word.index + 1 in (n and n.index for n in negators):
        # English puts "not" after its modals: "cannot" denies the ability, "must not" the deed.
        is_own = sense not in trigger.passes_negation and not before
        before, after = before or is_own, not is_own
    elif after and target is None:
        before = True
    return "NEG" if before != trigger.negative else "POS", "NEG" if after else "POS"


def _modal(
    name: str,
    use: _Use,
    senses: list[Sense],
    text: str,
    events: Mapping[Word, Event],
    stances: Stances,
) -> Modal:
    word, trigger, target = use
    grammar, sense = stances.grammar, senses[0]
    clause = target if target and target is word.head else word
    speaker = next(iter(stances.of(clause).sources), AUTHOR)
    if sense in _INTERNAL and (doer := subject(clause, grammar)):
        source: str | None = stances.voices.name(doer)
    else:
        source = stances.voices.holder(word) if trigger.held else speaker
    polarities = _negations(use, sense, grammar)
    return Modal(
        id=name,
        start=word.start,
        end=word.end,
        text=text[word.start : word.end],
        sense=sense,
        runner_up=senses[1] if senses[1:] else None,
        polarity=polarities[0],
        target=events[target].id if target in events and target else None,
        target_text=_clause_text(target, word, text) if target else None,
        target_polarity=polarities[1] if target else None,
        source=source,
        mention_source=speaker,
    )


def _clause_text(target: Word, trigger: Word, text: str) -> str:
    """The target's words on its side of the trigger, without the clauses beside it."""
    start, end, waiting = target.start, target.end, [target]
    while waiting:
        for child in waiting.pop().children:
            is_outside = child.head is target and child.relation in ("parataxis", "conj", "advcl")
            is_same_side = (child.index > trigger.index) == (target.index > trigger.index)
            if is_same_side and not is_outside and child.tag != "PUNCT" and child is not trigger:
                start, end = min(start, child.start), max(end, child.end)
                waiting.append(child)
    return text[start:end]
