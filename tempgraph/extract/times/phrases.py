"""Where the time phrases are: the grammar proposes, and the encoder settles the doubtful ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from tempgraph.extract.events import load_blend
from tempgraph.extract.reading import Reading
from tempgraph.extract.times.chart import Parse, TimeGrammar, key, load_time_grammar
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.lexer import LEXEME
from tempgraph.extract.times.locales import Locale, order_shown, settle_order
from tempgraph.tree import Word

_SUPPORT = 0.5
_EDGE_SUPPORT = 0.3
# A run of time words is parsed in stretches, so that a table of figures costs no more than prose.
_LONGEST_RUN = 40
_GLUED_BEFORE = re.compile(r"(?:[$€£#§]\s?|\w|[A-Z]{2}[-/]|\d[/.,])$")
_GLUED_AFTER = re.compile(r"\s?[%°€]|\w|/\d{3}")
_LABEL = re.compile(r"([^\W\d_]+(?: of)?)[.\s:º°#]{0,4}$")
_FOLLOWER = re.compile(r"[\s-]{1,2}(([^\W\d_]+)(?: [^\W\d_]+)?)")

Lexemes = list[re.Match[str]]


@dataclass(slots=True)
class Phrase:
    """A time expression in the text, not yet evaluated."""

    start: int
    end: int
    expression: Expression
    words: list[Word]

    @property
    def head(self) -> Word:
        """The word by which the phrase hangs in its sentence."""
        outward = [word for word in self.words if word.head not in self.words]
        return next((word for word in outward if word.tag != "ADP"), outward[0])


def runs(
    text: str, start: int, end: int, grammar: TimeGrammar
) -> Iterator[tuple[Lexemes, list[Parse]]]:
    """Each run of the grammar's words that could hold a time, with its parses."""
    known, cores = grammar.known, grammar.cores
    lexemes = list(LEXEME.finditer(text, start, end))
    keys = [key(lexeme[0]) for lexeme in lexemes]
    first, has_core = 0, False
    for position, word in enumerate([*keys, ""]):
        is_core = word in cores or word[-1:].isdigit() or ":" in word[1:]
        is_known = is_core or word in known
        if not is_known or (position - first >= _LONGEST_RUN and keys[position - 1] in ",;"):
            if has_core:
                yield lexemes[first:position], grammar.parse(tuple(keys[first:position]))
            first, has_core = position + (not is_known), False
        has_core |= is_core


class _Finder:
    def __init__(self, text: str, reading: Reading, language: str) -> None:
        self._text, self._reading = text, reading
        self.grammar = load_time_grammar(language)
        chances = reading.blended(load_blend(language).times)
        self._support: list[float] = (1 - chances[:, 0]).tolist()
        durations = [label.endswith("DURATION") for label in reading.model.labels["time"]]
        self._as_duration: list[float] = chances[:, durations].sum(axis=1).tolist()

    def choose(self, lexemes: Lexemes, parses: list[Parse]) -> list[Phrase]:
        """The longest credible phrases that do not overlap."""
        chosen: list[Phrase] = []
        taken: set[int] = set()
        spans: dict[tuple[int, int], list[Expression]] = {}
        for parse in sorted(parses, key=lambda parse: (parse.start - parse.stop, parse.start)):
            spans.setdefault(parse[:2], []).append(parse.expression)
        for (start, stop), expressions in spans.items():
            if not taken.isdisjoint(range(start, stop)):
                continue
            phrase = self._phrase(lexemes[start].start(), lexemes[stop - 1].end(), expressions)
            if self._is_ruled_out(phrase):
                taken.update(range(start, stop) if phrase.expression.length_unit else ())
            elif self._is_credible(phrase) and not self._has_idle_edge(phrase, start, stop, spans):
                chosen.append(phrase)
                taken.update(range(start, stop))
        for phrase in chosen:
            _drop_preposition(phrase)
        return sorted(chosen, key=lambda phrase: phrase.start)

    def _phrase(self, start: int, end: int, expressions: list[Expression]) -> Phrase:
        words = self._reading.words_in(start, end)
        lasts = sum(2 * self._as_duration[w.index] - self._support[w.index] for w in words) > 0
        best = max(
            expressions, key=lambda e: (e.sure, e.sure and e.has_clock, e.is_duration == lasts)
        )
        return Phrase(start, end, best, words)

    def _is_ruled_out(self, phrase: Phrase) -> bool:
        """Whether the neighbours show a code, a measure, a name or an age."""
        text, table, e = self._text, self.grammar.table, phrase.expression
        before = text[max(0, phrase.start - 24) : phrase.start]
        if not phrase.words or (
            _GLUED_AFTER.match(text, phrase.end) and text[phrase.end - 1] != "."
        ):
            return True
        if (e.day and e.month) or (e.day_and_month and e.sure):
            return self._counts_something(phrase) and not e.has_year
        if (
            e.year
            and e.month == (e.year + 1) % 100
            and text[phrase.start : phrase.end][4:-2] in ("-", "/")
        ):
            # "2007-08" is two years.
            return True
        if e.is_duration and e.length_unit == "year":
            lead = " " + " ".join(key(before).replace(",", " ,").split())
            if any(lead.endswith(f" {marker}") for marker in table.age_markers):
                return True
        # "Order 2019" and "Mrs May", but not "signed the order Monday".
        can_label = len(phrase.words) == 1 and (e.month or text[phrase.start].isdigit())
        label = _LABEL.search(before) if can_label else None
        follower = _FOLLOWER.match(text, phrase.end)
        return bool(
            (text[phrase.start].isdigit() and _GLUED_BEFORE.search(before))
            or (label and key(label[1]) in table.not_after)
            or (follower and not table.not_before.isdisjoint(map(key, follower.groups())))
            or self._counts_something(phrase)
            or self._is_name(phrase)
        )

    def _counts_something(self, phrase: Phrase) -> bool:
        """In "in March 12 people died", the number is not a day."""
        words, last = self._reading.words, phrase.words[-1]
        counted = words[last.index + 1] if last.index + 1 < len(words) else last
        if not last.form.isdigit() or counted.tag not in ("NOUN", "ADJ"):
            return False
        previous = words[phrase.words[0].index - 1].form.lower()
        if phrase.expression.day and previous in self.grammar.table.month_markers:
            return True
        return (
            last.relation == "nummod"
            and last.head is not None
            and last.head.start >= phrase.end
            and last.head.features.get("Number") == "Plur"
            and max(self._support[last.index], self._support[last.head.index]) < _SUPPORT
        )

    def _is_name(self, phrase: Phrase) -> bool:
        word, *others = phrase.words
        if others or not word.form.istitle() or not phrase.expression.month:
            return False
        # Months are not thanked, and do not say things.
        acts = word.relation == "nsubj" and word.head and word.head.dependent("ccomp")
        is_object = word.relation in ("obj", "iobj", "vocative") and not word.markers()
        names = [word.head] if word.relation == "flat" else word.dependents("flat")
        return bool(acts or is_object) or any(
            name and name.form.istitle() and self._support[name.index] < _SUPPORT for name in names
        )

    def _is_credible(self, phrase: Phrase) -> bool:
        e, last = phrase.expression, phrase.words[-1]
        if e.open:
            governs = any(
                child.start >= phrase.end and child.tag != "PUNCT" for child in last.children
            )
            if governs or last.relation in ("case", "mark") or (e.offset and self._governs(last)):
                return False
        is_homonym = last.form in self.grammar.table.homonyms and not (e.day or e.length)
        return (e.sure and not is_homonym) or max(
            self._support[w.index] for w in phrase.words
        ) >= _SUPPORT

    def _governs(self, side: Word) -> bool:
        """Whether the "after" of "a year after" has an object, whatever the parser made of it."""
        following = self._reading.words[side.index + 1 : side.index + 2]
        governed = self.grammar.table.governed
        return any(word.tag in governed or word.lemma in governed for word in following)

    def _has_idle_edge(
        self, phrase: Phrase, start: int, stop: int, spans: dict[tuple[int, int], list[Expression]]
    ) -> bool:
        """Whether a first word that changes nothing is one that the encoder leaves out."""
        first, last = phrase.words[0], phrase.words[-1]
        return (
            self._support[first.index] < _EDGE_SUPPORT
            and self._support[last.index] >= _SUPPORT
            and any(
                replace(other, sure=False) == replace(phrase.expression, sure=False)
                for other in spans.get((start + 1, stop), ())
            )
        )


def _drop_preposition(phrase: Phrase) -> None:
    """Extents exclude a leading preposition, and so a contraction with one: "neste ano"."""
    words = phrase.words
    is_contraction = len(words) > 2 and words[0].start == words[1].start and words[1].tag == "DET"
    # The contraction of "pelo menos" is part of the modifier.
    if is_contraction and not (phrase.expression.mod and phrase.expression.length_unit):
        phrase.words = phrase.words[2:]
        phrase.start = phrase.words[0].start


def find_phrases(text: str, reading: Reading, language: str, locale: Locale) -> list[Phrase]:
    """The time phrases of the text, in order."""
    finder = _Finder(text, reading, language)
    phrases = [
        phrase
        for sentence in reading.sentences
        for lexemes, parses in runs(text, sentence[0].start, sentence[-1].end, finder.grammar)
        if parses
        for phrase in finder.choose(lexemes, parses)
    ]
    day_first = locale.day_first
    if day_first is None:
        shown = order_shown(phrase.expression for phrase in phrases)
        day_first = shown.pop() if len(shown) == 1 else finder.grammar.table.day_first
    for phrase in phrases:
        phrase.expression = settle_order(phrase.expression, day_first)
    return phrases
