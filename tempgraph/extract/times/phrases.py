"""Where the time phrases are: the grammar proposes, and the encoder settles the doubtful ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tempgraph.extract.events import load_blend
from tempgraph.extract.reading import Reading
from tempgraph.extract.times.chart import Parse, TimeGrammar, key, load_time_grammar
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.lexer import LEXEME
from tempgraph.extract.times.locales import Locale, order_shown, settle_order
from tempgraph.extract.times.spans import sure_spans
from tempgraph.tree import Word

_SUPPORT = 0.5
# "Now" is as often a word of argument, which the encoder is sure of: "now, listen", "até agora".
_REFERENCE_SUPPORT = 0.05
# A run of time words is parsed in stretches, so that a table of figures costs no more than prose.
_LONGEST_RUN = 40
# How many characters before a phrase may show that it is no time.
_REACH = 24
_GLUED_BEFORE = re.compile(r"(?:[$€£#§]\s?|\w|[A-Z]{2}[-/]|\d[/.,])$")
_GLUED_AFTER = re.compile(r"\s?[%°€]|\w|/\d{3}")
_ORDINAL = re.compile(r"\d\d?[a-z]{2}")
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
        self._ruled_out: set[Word] = set()
        self.grammar = load_time_grammar(language)
        self._chances = chances = reading.blended(load_blend(language).times)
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
            if not taken.isdisjoint(range(start, stop)) or lexemes[stop - 1][0] == ",":
                continue
            phrase = self._phrase(lexemes[start].start(), lexemes[stop - 1].end(), expressions)
            if self._is_place(phrase):
                taken.update(range(start, stop))
                self._ruled_out.update(phrase.words)
            elif self._is_ruled_out(phrase):
                self._ruled_out.update(phrase.words)
                taken.update(range(start, stop) if phrase.expression.length_unit else ())
            elif self._is_credible(phrase) and not (
                (start + 1, stop) in spans and _has_idle_edge(phrase)
            ):
                chosen.append(phrase)
                taken.update(range(start, stop))
        for phrase in chosen:
            _drop_preposition(phrase)
        return sorted(chosen, key=lambda phrase: phrase.start)

    def completed(self, phrases: list[Phrase]) -> list[Phrase]:
        """The phrases, widened to the encoder's spans, with the spans that no rule reads."""
        owners = {word: phrase for phrase in phrases for word in phrase.words}
        unread = []
        for words, kind in sure_spans(self._reading, self._chances):
            more = [word for word in words if word not in owners]
            if not more or words[-1].tag in ("ADP", "PUNCT"):
                continue
            span = Phrase(words[0].start, words[-1].end, Expression(unread=kind), words)
            _drop_preposition(span)
            own = next((owners[word] for word in words if word in owners), None)
            names_time = any(map(self._names_time, more))
            if own is None:
                is_free = self._ruled_out.isdisjoint(words) and not self._is_ruled_out(span)
                if names_time and span.words[1:] and is_free:
                    unread.append(span)
            elif {*own.words, *more} == set(words) and not any(map(self._names_thing, more)):
                own.start, own.end = min(own.start, span.start), max(own.end, span.end)
                own.words = self._reading.words_in(own.start, own.end)
                if names_time and own.expression.reference:
                    own.expression = span.expression
        return sorted([*phrases, *unread], key=lambda phrase: phrase.start)

    def _names_time(self, word: Word) -> bool:
        lemma = key(word.lemma)
        return lemma in self.grammar.cores or lemma in self.grammar.table.time_nouns

    def _names_thing(self, word: Word) -> bool:
        is_noun = word.tag in ("NOUN", "PROPN", "VERB") and not self._names_time(word)
        return is_noun or word.form.isdigit()

    def _phrase(self, start: int, end: int, expressions: list[Expression]) -> Phrase:
        words = self._reading.words_in(start, end)
        lasts = sum(2 * self._as_duration[w.index] - self._support[w.index] for w in words) > 0
        best = max(
            expressions, key=lambda e: (e.sure, e.sure and e.has_clock, e.is_duration == lasts)
        )
        return Phrase(start, end, best, words)

    def _is_place(self, phrase: Phrase) -> bool:
        """ "Avenida 9 de Julho"."""
        if not phrase.expression.day or phrase.expression.has_year:
            return False
        label = _LABEL.search(self._text[max(0, phrase.start - _REACH) : phrase.start])
        return label is not None and key(label[1]) in self.grammar.table.named_after

    def _is_ruled_out(self, phrase: Phrase) -> bool:
        """Whether the neighbours show a code, a measure, a name or an age."""
        text, table, e = self._text, self.grammar.table, phrase.expression
        before = text[max(0, phrase.start - _REACH) : phrase.start]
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
            owner = phrase.head.head if phrase.head.relation == "nmod" else None
            if any(lead.endswith(f" {marker}") for marker in table.age_markers) or (
                owner and owner.lemma.lower() in table.aged_nouns
            ):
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
        is_title = all(w.tag == "PROPN" and self._support[w.index] < _SUPPORT for w in phrase.words)
        if is_title and not (phrase.expression.cycle or phrase.expression.has_year):
            # "This Week", "High Noon".
            return True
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
            if (
                governs
                or last.relation in ("case", "mark", "compound")
                or (e.offset and self._governs(last))
            ):
                return False
        if e.reference and last.relation == "amod" and last.head and last.head.dependent("nummod"):
            # "The past three summers" is not "the past".
            return False
        is_homonym = last.form in self.grammar.table.homonyms and not (e.day or e.length)
        if (e.recurs and last.relation == "advmod") or (
            e.day and last.relation == "obl" and _ORDINAL.fullmatch(last.form)
        ):
            return True
        least = _SUPPORT if is_homonym or not e.sure else _REFERENCE_SUPPORT if e.reference else 0
        return max(self._support[word.index] for word in phrase.words) >= least

    def _governs(self, side: Word) -> bool:
        """Whether the "after" of "a year after" has an object, whatever the parser made of it."""
        following = self._reading.words[side.index + 1 : side.index + 2]
        governed = self.grammar.table.governed
        return any(word.tag in governed or word.lemma in governed for word in following)


def _has_idle_edge(phrase: Phrase) -> bool:
    """Whether the first word serves another: "the two-week strike", "paid over three years"."""
    first, *rest = phrase.words
    if first.relation == "case":
        return phrase.expression.is_duration and len(phrase.head.markers()) == 1
    is_determiner = first.relation == "det" or first.label == "nmod:poss"
    return is_determiner and first.head not in rest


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
    phrases = finder.completed(phrases)
    day_first = locale.day_first
    if day_first is None:
        shown = order_shown(phrase.expression for phrase in phrases)
        day_first = shown.pop() if len(shown) == 1 else finder.grammar.table.day_first
    for phrase in phrases:
        phrase.expression = settle_order(phrase.expression, day_first)
    return phrases
