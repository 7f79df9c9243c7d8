"""Which words are events, and of which class."""

from collections.abc import Container, Iterator, Mapping
from typing import cast

from msgspec.structs import replace

from tempgraph.document import Event, EventClass
from tempgraph.extract.grammar import (
    Grammar,
    is_state_phrase,
    part_of_speech,
    verb_group,
)
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.participants import participants
from tempgraph.extract.predicates import plain_predicates
from tempgraph.extract.reading import Reading
from tempgraph.languages import Table, load
from tempgraph.tree import Word

_NEVER_TAGS = ("PUNCT", "DET", "PRON", "CCONJ")
_NEVER_RELATIONS = ("case", "mark", "fixed")
# An event that the rules find needs only this much support from the encoder.
_RULE_FLOOR = 0.02


class Blend(Table):
    """The schema of `blend.toml`: how far each corpus's output counts, as chosen on dev."""

    events: dict[str, float]
    event_threshold: float
    times: dict[str, float]


def load_blend(language: str) -> Blend:
    return load(language, "blend", Blend)


def read_events(
    text: str, reading: Reading, language: str, grammar: Grammar, time_words: Mapping[Word, Word]
) -> dict[Word, Event]:
    """The events with their participants, by the word that carries their grammar."""
    found = find_events(reading, language, grammar, time_words)
    elided = dict(elided_verbs(reading, grammar, found))
    events: dict[Word, Event] = {}
    for word in sorted({*found, *elided}, key=lambda word: word.index):
        verb = elided.get(word, word)
        event = build_event(len(events) + 1, word, *found[verb], text, grammar)
        event.participants = participants(verb, text, grammar, time_words)
        if verb is not word:
            first = events[verb]
            shared = ("start", "end", "text", "lemma", "tag_id", "pos")
            event = replace(event, **{name: getattr(first, name) for name in shared})
        events[word] = event
    return events


def find_events(
    reading: Reading, language: str, grammar: Grammar, time_words: Container[Word]
) -> dict[Word, tuple[EventClass, float]]:
    """The words that name events, each with its class and probability."""
    blend = load_blend(language)
    chances = reading.blended(blend.events)
    labels = reading.model.labels["timebank_event"]
    classes = (chances[:, 1:].argmax(axis=1) + 1).tolist()
    found: dict[Word, tuple[EventClass, float]] = {}
    support = (1 - chances[:, 0]).tolist()
    for word, chance in zip(reading.words, support, strict=True):
        if word in time_words or word.tag in _NEVER_TAGS or word.relation in _NEVER_RELATIONS:
            continue
        if _is_symbol(word):
            continue
        if chance >= blend.event_threshold:
            found[word] = cast(EventClass, labels[classes[word.index]]), chance
        elif word.children and is_state_phrase(word, grammar):
            found[word] = "STATE", blend.event_threshold
        elif is_dated_predicate(word, time_words) and (word.tag != "VERB" or chance > _RULE_FLOOR):
            kind = labels[classes[word.index]] if word.tag == "VERB" else "STATE"
            found[word] = cast(EventClass, kind), blend.event_threshold
    lexicon = load_lexicon(language)
    for sentence in reading.sentences:
        for word in list(plain_predicates(sentence, found, support, grammar, lexicon)):
            if word not in time_words and not _is_symbol(word):
                found[word] = cast(EventClass, labels[classes[word.index]]), blend.event_threshold
    return found


def _is_symbol(word: Word) -> bool:
    return not word.form.isalpha() and not any(map(str.isalnum, word.form))


def is_dated_predicate(word: Word, time_words: Container[Word]) -> bool:
    """TimeML counts a state as an event when the text places it in time."""
    return (
        word.tag in ("VERB", "ADJ", "NOUN")
        and any(
            c in time_words
            and (c.relation == "obl" or (c.index < word.index and c.label == "nmod"))
            for c in word.children
        )
        and (word.tag != "NOUN" or word.dependent("cop") is not None)
    )


def elided_verbs(
    reading: Reading, grammar: Grammar, events: Container[Word]
) -> Iterator[tuple[Word, Word]]:
    """Each auxiliary with the earlier verb that it stands for: "hoped to sail, but couldn't"."""
    for sentence in reading.sentences:
        verb = None
        for word in sentence:
            is_bare = word.lemma in grammar.eliding_verbs and word.relation in ("conj", "advcl")
            if verb and is_bare and word.dependent("obj", "xcomp", "ccomp") is None:
                yield word, verb
            elif word.tag == "VERB" and word in events:
                verb = word


def build_event(
    number: int, word: Word, event_class: EventClass, chance: float, text: str, grammar: Grammar
) -> Event:
    """The event at `word`, with the grammar of its verb group."""
    group = verb_group(word, grammar)
    return Event(
        id=f"e{number}",
        tag_id=f"e{number}",
        start=word.start,
        end=word.end,
        text=text[word.start : word.end],
        lemma=word.lemma.lower(),
        event_class=event_class,
        pos=part_of_speech(word, grammar),
        tense=group.tense,
        aspect=group.aspect,
        polarity="NEG" if group.negator else "POS",
        modality=group.modality,
        confidence=round(chance, 3),
    )
