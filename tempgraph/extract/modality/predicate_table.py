"""The schema of a language's `predicates.toml`.

Forms: a `finite` clause, an `infinitive`, a `gerund`, a `question`, an event `noun` as the object,
an event noun as the `subject`, and an `oblique` after the preposition that the entry names.

Effects: a source asserts the event (`report`), its opposite (`deny`), or leans to one side
(`believe`, `doubt`); it is seen (`perceive`); it is taken for granted, with the subject knowing it
(`factive`) or not (`unaware`); the subject knows whether it is so (`resolve`); it shares the
predicate's truth (`achieve`, `occur`) or has the opposite (`fail`); it follows from the predicate
(`cause`) or is ruled out by it (`prevent`) or by its negation (`permit`); it lies ahead
(`schedule`), is left open (`intend`) or is a `habit`. The rest are TimeML's aspectual links.
"""

from typing import Literal

from tempgraph.languages import Table, Words

Effect = Literal[
    "report", "deny", "believe", "doubt", "perceive", "factive", "achieve", "occur", "cause",
    "unaware", "resolve", "fail", "prevent", "permit", "schedule", "intend", "habit", "INITIATES",
    "CULMINATES", "TERMINATES", "CONTINUES", "REINITIATES",
]  # fmt: skip
HELD_EFFECTS = ("report", "deny", "believe", "doubt", "factive", "unaware", "resolve")
"""The effects whose predicate's subject becomes a source."""


class Predicate(Table):
    effect: Effect
    forms: Words
    lemmas: Words
    # If given, the entry holds for these complements alone, and outranks the others.
    only: Words = Words()


class Predicates(Table):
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
    ranked_doers: Words
    sequel_words: Words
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
