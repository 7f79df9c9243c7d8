"""What time makes of a predicate: a habit, or a plan."""

from collections.abc import Mapping

from tempgraph import calendar
from tempgraph.document import Event, Time
from tempgraph.extract.dating import appointed_nouns
from tempgraph.extract.grammar import Grammar, is_passive
from tempgraph.extract.modality.complements import Effect, Lexicon
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

_SEASONS = ("SP", "SU", "FA", "WI")


def timed_effects(
    times: Mapping[Word, Time], date: str | None, grammar: Grammar
) -> dict[Word, tuple[Effect, str]]:
    """What its time does to a predicate: a set makes it a habit, and a date ahead a plan."""
    today = calendar.interval(date) if date else None
    effects: dict[Word, tuple[Effect, str]] = {}
    for word, time in times.items():
        span = calendar.interval(time.value)
        appointed = appointed_nouns(word, grammar)
        own = [word.head] if word.head and word.head not in times else []
        for predicate in own if appointed is None else appointed:
            if time.type == "SET" and word.relation != "amod":
                effects[predicate] = "habit", time.text
            elif today and span and span.start >= today.end:
                effects[predicate] = "schedule", time.text
    return effects


def habits(
    events: Mapping[Word, Event], times: Mapping[Word, Time], reading: Reading, lexicon: Lexicon
) -> dict[Word, tuple[Effect, str]]:
    """Actions in the simple present with no date: "Owls hunt at night". Headlines tell news so."""
    dated = {
        word.head
        for word, time in times.items()
        # A season or a time of day comes round again.
        if time.type == "DATE" and time.value[-2:] not in _SEASONS
    }
    return {
        word: ("habit", word.form)
        for word, event in events.items()
        if (event.pos, event.tense, event.aspect) == ("VERB", "PRESENT", "NONE")
        and event.event_class == "OCCURRENCE"
        and word not in dated
        and word.lemma not in lexicon.table.stative_verbs
        and not lexicon.attributes(word)
        and not (is_passive(word) and word.dependent("obl") is None)
        and not _tells_effect(word, events)
        and any(
            mark.form == "." for mark in reading.sentences[reading.sentence_of[word.index]][-2:]
        )
    }


def _tells_effect(verb: Word, events: Mapping[Word, Event]) -> bool:
    """ "The deal boosts profits" and "this makes it worse" tell what one thing has done."""
    subject = verb.dependent("nsubj", "csubj")
    if subject is None:
        return False
    is_one = subject.features.get("Number") != "Plur" and subject.dependent("det") is not None
    return (is_one and subject in events) or subject.features.get("PronType") == "Dem"
