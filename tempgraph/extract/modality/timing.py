"""What time makes of a predicate: a habit, or a plan."""

from collections.abc import Mapping

from tempgraph import calendar
from tempgraph.document import Event, Time
from tempgraph.extract.dating import appointed_nouns
from tempgraph.extract.grammar import Grammar, is_passive
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.modality.predicate_table import Effect, Predicates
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
            if time.type == "SET" and word.tag not in ("ADJ", "PROPN"):
                effects[predicate] = "habit", time.text
            elif today and span and span.start >= today.end:
                effects[predicate] = "schedule", time.text
    return effects


def habits(
    events: Mapping[Word, Event], times: Mapping[Word, Time], reading: Reading, lexicon: Lexicon
) -> dict[Word, tuple[Effect, str]]:
    """Actions in the simple present with no date: "Owls hunt at night". Headlines tell news so."""
    dated, clocked = set(), set()
    for word, time in times.items():
        if time.type == "TIME" or _comes_round(word, time, lexicon.table):
            clocked.add(word.head)
        elif time.type == "DATE":
            dated.add(word.head)
    return {
        word: ("habit", word.form)
        for word, event in events.items()
        if (event.pos, event.aspect) == ("VERB", "NONE")
        # The tagger gives no form to a verb that it half takes for a noun: "wood floats".
        and (event.tense == "PRESENT" or (word.head is None and "VerbForm" not in word.features))
        and word not in dated
        and not lexicon.holds_view(word)
        and (word in clocked or _is_habitual(word, event, events, lexicon.table))
        and any(
            mark.form in (".", "!")
            for mark in reading.sentences[reading.sentence_of[word.index]][-2:]
        )
    }


def _comes_round(head: Word, time: Time, table: Predicates) -> bool:
    """A season, or "the day" with nothing to say which."""
    is_bare = head.lemma in table.recurring_nouns and all(
        child.relation in ("case", "advmod") or child.features.get("PronType") in ("Art", "Tot")
        for child in head.children
    )
    return is_bare or time.value[-2:] in _SEASONS


def _is_habitual(verb: Word, event: Event, events: Mapping[Word, Event], table: Predicates) -> bool:
    subject = verb.dependent("nsubj", "csubj")
    if verb.form.lower() in table.tenseless_forms or any(
        child.lemma in table.occasion_words for child in verb.dependents("advmod")
    ):
        return False
    if verb.lemma in table.ongoing_verbs and verb.dependent("xcomp"):
        return False
    if verb.lemma in table.dispositions:
        return subject is not None and _names_kind(subject)
    if verb.lemma in table.stative_verbs or (is_passive(verb) and not verb.dependent("obl")):
        return False
    is_state = event.event_class == "STATE" and not verb.dependent("obj")
    if is_state or event.event_class in ("I_STATE", "REPORTING"):
        return subject is not None and _names_kind(subject) and not verb.dependent("ccomp", "xcomp")
    return subject is None or not _has_had_effect(subject, events)


def _names_kind(subject: Word) -> bool:
    """ "Owls", "an owl" and "smoking", but not "the owls" or "two owls"."""
    return subject.tag in ("NOUN", "VERB") and not any(
        child.relation in ("det", "nummod") or child.label == "nmod:poss"
        for child in subject.children
        if child.features.get("Definite") != "Ind"
    )


def _has_had_effect(subject: Word, events: Mapping[Word, Event]) -> bool:
    """ "The deal boosts profits" and "this makes it worse" tell what one thing has done."""
    is_one = subject.features.get("Number") != "Plur" and subject.dependent("det") is not None
    return (is_one and subject in events) or subject.features.get("PronType") == "Dem"
