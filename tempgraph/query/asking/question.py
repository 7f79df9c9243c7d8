"""What a question asks, once it has been read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from tempgraph.extract.referents.entities import load_vocabulary
from tempgraph.languages import Table, Words, load
from tempgraph.query.lexicon import load_synonyms, plain_words

Kind = Literal[
    "whether", "when", "duration", "count", "why", "source", "where", "happenings", "who", "what",
    "amount", "choice",
]  # fmt: skip
Part = Literal["agent", "patient", "subject", "either", "other"]
"""A phrase's part in the event. A `subject` has no object, and may act or undergo."""

JOINED = "&"
"""The marker of a phrase that is conjoined with the one before it."""


class Phrasing(Table):
    """The schema of a language's `questions.toml`."""

    preambles: Words
    fillers: Words
    tags: Words
    manner_ending: str
    idle_adverbs: Words
    head_is_last: bool
    active_auxiliaries: Words
    passive_auxiliaries: Words
    passive_forms: Words
    gerund_ending: str
    relatives: Words
    money: Words
    light_verbs: Words
    lasting_verbs: Words
    starting_verbs: Words
    ending_verbs: Words
    transparent_verbs: Words
    undergoing_verbs: Words
    deputies: Words
    blank_verbs: Words
    possessive_markers: Words
    prepositions: Words
    directions: list[frozenset[str]]
    place_markers: Words
    quantities: Words
    conjunctions: Words
    subordinators: Words
    cause_markers: Words
    purpose_markers: Words
    weak_cause_markers: Words
    firsts: Words
    lasts: Words
    alternatives: Words
    range_joiners: Words
    multiples: list[Words]
    openers: dict[Kind, Words]
    connectives: dict[str, Words]
    date_markers: dict[str, Words]
    sentences: dict[str, str]


def load_phrasing(language: str) -> Phrasing:
    return load(language, "questions", Phrasing)


@dataclass
class Term:
    """A phrase of the question. `forms` has, for each of its words, all that may stand for it."""

    text: str
    part: Part
    marker: str | None
    forms: dict[str, frozenset[str]]
    heads: frozenset[str]
    names: frozenset[str]


@dataclass
class DateLimit:
    """A date in the question. `resolve` gives its TIMEX3 value as of a document's date."""

    relation: str
    text: str
    resolve: Callable[[str | None], str]


@dataclass
class Pattern:
    """One reading of the words that describe an event. With no predicate, any event may fit."""

    predicates: list[str]
    terms: list[Term] = field(default_factory=list)
    subject: Term | None = None
    """The term that a later clause may leave out, or put as a pronoun."""
    dates: list[DateLimit] = field(default_factory=list)
    is_nominal: bool = False
    is_negated: bool = False
    inner: "Pattern | None" = None
    """The event in its complement, as in "try to leave"."""
    times: int = 1
    """How often it is asked to have happened."""
    edge: Literal["start", "end"] | None = None
    wanted: Part | None = None
    wanted_marker: str | None = None


@dataclass
class Question:
    """`event` and each of `others` list their readings, the likeliest first."""

    kind: Kind
    language: str
    event: list[Pattern]
    relation: str | None = None
    others: list[list[Pattern]] = field(default_factory=list)
    other_words: list[str] = field(default_factory=list)
    """The words after the connective, for when they name no event: "before the court"."""
    pick: Literal["first", "last"] | None = None


def phrase_heads(text: str, language: str) -> frozenset[str]:
    """The plain words by which a noun phrase can be called: its head, and the name that it is."""
    phrasing, empty = load_phrasing(language), load_synonyms(language).table.empty_words
    core: list[tuple[str, bool]] = []
    places = load_vocabulary(language).table.named_places
    for noun, link, name in re.findall(r"(\w+) (\w+) ([A-ZÀ-Þ].*)", text)[:1]:
        if noun.lower() in places and link in phrasing.possessive_markers:
            return frozenset(plain_words(noun)) | phrase_heads(name, language)
    # A comma before an article or a preposition ends the phrase: "Acme, a maker of nails".
    own = re.split(r", (?=[a-zà-ÿ]{1,3} )", text)[0]
    for word, possessive in re.findall(r"(\w+)(['’]s\s|(?<=s)['’]\s)?", own):
        plain = "".join(plain_words(word))
        if plain in phrasing.prepositions and core:
            if core[-1 if phrasing.head_is_last else 0][0] not in phrasing.quantities:
                break
            core = []
        elif possessive:
            # What stands before a possessive is someone else.
            core = []
        elif plain not in empty:
            core.append((plain, word[0].isupper() or word.isdigit()))
    while core[1:] and core[-1][0][:1].isdigit() and not core[-1][1]:
        core.pop()
    if not core:
        return frozenset()
    if not phrasing.head_is_last:
        nouns = [w for w, _ in core if not w.isdigit() and w not in phrasing.quantities]
        return frozenset([*nouns[:2], *(word for word, is_name in core if is_name)])
    if core[-1][0] in places:
        # "Skye island" is Skye.
        return frozenset([core[-1][0], *(word for word, is_name in core if is_name)])
    return frozenset([word for word, _ in core] if core[-1][1] else [core[-1][0]])
