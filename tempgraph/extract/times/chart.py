"""The one engine that runs each language's time grammar: a chart parser that unites fields."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import msgspec

from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.lexer import LEXEME, Fields, exact_readings
from tempgraph.languages import Table, Words, load

PHRASES = ("DAY", "PERIOD", "CLOCK", "TIME", "OFFSET", "DURATION", "SET", "VAGUE")
"""The categories that are whole time expressions."""
_RANGES = {
    "month": (1, 12), "day": (1, 31), "hour": (0, 24), "minute": (0, 59), "second": (0, 59),
    "quarter": (1, 4), "half": (1, 2), "week": (1, 53), "century": (1, 30), "year": (1, 9999),
    "decade": (10, 9990), "short_decade": (10, 90), "short_year": (0, 99), "minutes_to": (1, 30),
    "nth": (1, 5), "extra": (1, 999), "times": (1, 999),
}  # fmt: skip
_SPOKEN_CENTURIES = range(15, 21)
_VARIANTS = str.maketrans("’–—‐‑°", "'----º")


class Rule(Table):
    """`pattern` makes a `kind` of phrase, with its parts' fields and those in `sets`.

    In a pattern, a name in capitals is a category and anything else a word. `a|b` is either, `a?`
    is optional, and `NUMBER:day` puts a word's value in a field. `after` and `before` are patterns
    that must stand beside the phrase. `example` is a phrase in brackets, in context, and its value.
    """

    kind: str
    pattern: str
    example: str
    sets: dict[str, Any] = {}
    after: str = ""
    before: str = ""


class TimeWords(Table):
    """The schema of a language's `times.toml`."""

    decimal_mark: str
    day_first: bool | None = None
    cores: Words = Words()
    range_words: Words = Words()
    list_words: Words = Words()
    month_markers: Words = Words()
    homonyms: Words = Words()
    not_after: Words = Words()
    not_before: Words = Words()
    later_markers: Words = Words()
    age_markers: Words = Words()
    aside_markers: Words = Words()
    length_markers: Words = Words()
    time_nouns: Words = Words()
    ahead_markers: Words = Words()
    named_after: Words = Words()
    aged_nouns: Words = Words()
    dated_titles: Words = Words()
    governed: Words = Words()
    forward_words: Words = Words()
    begin_markers: Words = Words()
    end_markers: Words = Words()
    number_joiners: Words = Words()
    date_labels: Words = Words()
    numbers: str = ""
    ordinals: str = ""
    ordinal_suffixes: Words = Words()
    words: dict[str, dict[str, Words]] = {}
    rules: list[Rule] = []
    not_times: list[str] = []


class Parse(NamedTuple):
    """Lexemes `start` up to `stop`, read as `expression` by the rules numbered in `rules`."""

    start: int
    stop: int
    expression: Expression
    rules: tuple[int, ...]


class _Symbol(NamedTuple):
    names: tuple[str, ...]
    field: str | None
    optional: bool


class _Item(NamedTuple):
    stop: int
    value: Any
    rules: tuple[int, ...] = ()


class _Compiled(NamedTuple):
    number: int
    rule: Rule
    rest: Sequence[_Symbol]
    field: str | None
    after: Sequence[_Symbol]
    before: Sequence[_Symbol]
    # One of these must come next, unless there are none. Most rules fail here, at little cost.
    followers: frozenset[str]


_Cell = dict[str, list[_Item]]


@lru_cache(maxsize=50_000)
def key(lexeme: str) -> str:
    """The spelling under which the grammar knows a lexeme."""
    return unicodedata.normalize("NFC", lexeme).lower().translate(_VARIANTS)


def _symbols(pattern: str) -> list[_Symbol]:
    symbols = []
    for part in pattern.split():
        match = re.fullmatch(r"(.+?)(?::([a-z_]+))?(\?)?", part)
        assert match is not None
        symbols.append(_Symbol(tuple(match[1].split("|")), match[2], bool(match[3])))
    return symbols


def _openers(symbols: Sequence[_Symbol]) -> frozenset[str]:
    """The names with which a pattern can begin; none if it can be empty."""
    names: set[str] = set()
    for symbol in symbols:
        names.update(symbol.names)
        if not symbol.optional:
            return frozenset(names)
    return frozenset()


def _spellings(phrase: str) -> set[tuple[str, ...]]:
    """A phrase as lexemes, also as typed without accents where that cannot mislead."""
    lexemes = tuple(LEXEME.findall(phrase))
    if phrase.isascii() or len(phrase) < 3:
        return {lexemes}
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", phrase))
    return {lexemes, tuple(LEXEME.findall(bare))}


def _unite(fields: Fields, more: Fields) -> Fields | None:
    for name, value in more.items():
        if name in _RANGES and not (
            _RANGES[name][0] <= value <= _RANGES[name][1] and isinstance(value, int)
        ):
            return None
        if name.endswith("decade") and value % 10:
            return None
        if name in fields and name != "sure" and fields[name] != value:
            return None
    return fields | more | ({"sure": True} if fields.get("sure") else {})


def _fields(name: str, field: str | None, value: Any) -> Fields:
    if isinstance(value, dict):
        return value
    field = field or name.lower()
    return {field: value} if field in Expression.__struct_fields__ and value is not None else {}


class TimeGrammar:
    """A language's time words and rules, ready to parse."""

    def __init__(self, table: TimeWords) -> None:
        self.table = table
        self._entries: dict[str, list[tuple[tuple[str, ...], str, Any]]] = defaultdict(list)
        self._numbers = self._numbered(table.numbers)
        self._ordinals = self._numbered(table.ordinals)
        self.cores: set[str] = set()
        self.known = {
            *self._numbers,
            *self._ordinals,
            *table.ordinal_suffixes,
            *table.number_joiners,
        }
        for category, groups in table.words.items():
            for label, phrases in groups.items():
                named = None if label == "any" else label
                value = int(label) if label.lstrip("-").isdigit() else named
                for lexemes in {spelling for phrase in phrases for spelling in _spellings(phrase)}:
                    self._entries[lexemes[0]].append((lexemes, category, value))
                    self.known.update(lexemes)
                    if category in table.cores:
                        self.cores.add(max(lexemes, key=len))
        self._starting: dict[str, list[_Compiled]] = defaultdict(list)
        for number, rule in enumerate(table.rules):
            self._add_rule(number, rule)
        self.parse = lru_cache(maxsize=20_000)(self._parse)

    @staticmethod
    def _numbered(entries: str) -> dict[str, int]:
        pairs = (entry.split("=") for entry in entries.split())
        return {
            spelling[0]: int(value)
            for names, value in pairs
            for name in names.split("|")
            for spelling in _spellings(name)
        }

    def _add_rule(self, number: int, rule: Rule) -> None:
        symbols, after, before = map(_symbols, (rule.pattern, rule.after, rule.before))
        for symbol in (*symbols, *after, *before):
            for name in symbol.names:
                if not name.isupper():
                    self.known.add(name)
                if not name.isupper() and not name.isascii():
                    for (bare,) in _spellings(name) - {(name,)}:
                        self.known.add(bare)
                        self._entries[bare].append(((bare,), name, None))
        for position, symbol in enumerate(symbols):
            rest = symbols[position + 1 :]
            followers = _openers([*rest, *before])
            compiled = _Compiled(number, rule, rest, symbol.field, after, before, followers)
            for name in symbol.names:
                self._starting[name].append(compiled)
            if not symbol.optional:
                break

    def _parse(self, keys: tuple[str, ...]) -> list[Parse]:
        """Every way in which a stretch of the lexemes is a time expression."""
        chart = [self._lexical(keys, start) for start in range(len(keys))] + [{}]
        # From the right, so that all that can follow a rule's first part is already there.
        for start in reversed(range(len(keys))):
            cell = chart[start]
            agenda = [(name, item) for name, items in cell.items() for item in items]
            for name, item in agenda:
                following = chart[item.stop]
                for compiled in self._starting.get(name, ()):
                    if compiled.followers and compiled.followers.isdisjoint(following):
                        continue
                    for found in self._apply(compiled, name, item, start, chart):
                        known = cell.setdefault(compiled.rule.kind, [])
                        if not any(found[:2] == other[:2] for other in known):
                            known.append(found)
                            agenda.append((compiled.rule.kind, found))
        return [
            Parse(start, item.stop, msgspec.convert(item.value, Expression), item.rules)
            for start, cell in enumerate(chart)
            for kind in PHRASES
            for item in cell.get(kind, ())
        ]

    def _apply(
        self, compiled: _Compiled, name: str, first: _Item, start: int, chart: list[_Cell]
    ) -> Iterator[_Item]:
        if compiled.after and not self._ends_at(compiled.after, start, chart):
            return
        fields = _unite({}, _fields(name, compiled.field, first.value))
        if fields is None:
            return
        for item in self._match(compiled.rest, _Item(first.stop, fields, first.rules), chart):
            if not compiled.before or any(
                self._match(compiled.before, _Item(item.stop, {}), chart)
            ):
                yield _Item(
                    item.stop, item.value | compiled.rule.sets, (*item.rules, compiled.number)
                )

    def _match(
        self, symbols: Sequence[_Symbol], sofar: _Item, chart: list[_Cell]
    ) -> Iterator[_Item]:
        if not symbols:
            yield sofar
            return
        names, field, optional = symbols[0]
        cell = chart[sofar.stop]
        for name in names:
            for item in cell.get(name, ()):
                fields = _unite(sofar.value, _fields(name, field, item.value))
                if fields is not None:
                    longer = _Item(item.stop, fields, sofar.rules + item.rules)
                    yield from self._match(symbols[1:], longer, chart)
        if optional:
            yield from self._match(symbols[1:], sofar, chart)

    def _ends_at(self, symbols: Sequence[_Symbol], stop: int, chart: list[_Cell]) -> bool:
        return any(
            item.stop == stop
            for start in range(max(0, stop - 2 * len(symbols)), stop)
            if symbols[0].optional or not chart[start].keys().isdisjoint(symbols[0].names)
            for item in self._match(symbols, _Item(start, {}), chart)
        )

    def _lexical(self, keys: tuple[str, ...], start: int) -> _Cell:
        word = keys[start]
        cell: _Cell = {word: [_Item(start + 1, None)]}
        found = [
            (category, _Item(start + len(lexemes), value))
            for lexemes, category, value in self._entries.get(word, ())
            if keys[start : start + len(lexemes)] == lexemes
        ]
        if word[0].isdigit() or ":" in word[1:]:
            readings = exact_readings(word, self.table.decimal_mark)
            found += [(category, _Item(start + 1, value)) for category, value in readings]
        if word.isdecimal() and len(word) <= 3:
            suffix = start + 1 + (keys[start + 1 : start + 2] == (".",))
            if not self.table.ordinal_suffixes.isdisjoint(keys[suffix : suffix + 1]):
                found.append(("ORDINAL", _Item(suffix + 1, int(word))))
        found += self._spelled_number(keys, start)
        if self._numbers.get(word) in _SPOKEN_CENTURIES:
            # "nineteen ninety-four"
            found += [
                ("YEAR", item._replace(value=self._numbers[word] * 100 + item.value))
                for category, item in self._spelled_number(keys, start + 1)
                if category == "NUMBER" and 10 <= item.value < 100
            ]
        for category, item in found:
            cell.setdefault(category, []).append(item)
        return cell

    def _spelled_number(self, keys: tuple[str, ...], start: int) -> Iterator[tuple[str, _Item]]:
        """Each number that begins here: "twenty", "twenty-first", "dois mil e dez"."""
        total, last = 0, 0
        for position in range(start, len(keys)):
            word = keys[position]
            value = self._numbers.get(word, self._ordinals.get(word))
            if value is None and total and word in self.table.number_joiners:
                continue
            if value is None:
                return
            if value in (100, 1000) and 0 < total % 1000 < value:
                total += total % 1000 * (value - 1)
            elif not total or (last >= 20 and last % 10 ** len(str(value)) == 0):
                total += value
            else:
                return
            last = value
            yield "NUMBER" if word in self._numbers else "ORDINAL", _Item(position + 1, total)
            if word in self._numbers and total % 100 and total // 100 in _SPOKEN_CENTURIES:
                yield "YEAR", _Item(position + 1, total)


@cache
def load_time_grammar(language: str) -> TimeGrammar:
    return TimeGrammar(load(language, "times", TimeWords))
