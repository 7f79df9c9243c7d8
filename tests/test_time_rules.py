"""Each rule of the time grammars, checked by the example that stands beside it."""

import re

import pytest

from tempgraph.calendar import day_number
from tempgraph.extract.times.chart import key, load_time_grammar
from tempgraph.extract.times.evaluate import evaluate
from tempgraph.extract.times.feasts import holiday_day
from tempgraph.extract.times.lexer import LEXEME
from tempgraph.extract.times.points import Point
from tempgraph.languages import LANGUAGES

ANCHOR = Point(day_number(2021, 3, 10))
RULES = [
    pytest.param(language, number, rule, id=f"{language} {rule.example}")
    for language in LANGUAGES
    for number, rule in enumerate(load_time_grammar(language).table.rules)
]


@pytest.mark.parametrize(("language", "number", "rule"), RULES)
def test_rule_gives_its_example(language, number, rule):
    before, phrase, after, value = re.fullmatch(r"(.*)\[(.*)\](.*) (\S+)", rule.example).groups()
    start, length = len(LEXEME.findall(before)), len(LEXEME.findall(phrase))
    keys = tuple(map(key, LEXEME.findall(before + phrase + after)))
    values = {
        evaluate(parse.expression, ANCHOR).value
        for parse in load_time_grammar(language).parse(keys)
        if parse[:2] == (start, start + length) and number in parse.rules
    }
    assert values == {value}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_library_knows_every_holiday(language):
    for holiday in load_time_grammar(language).table.words["HOLIDAY"]:
        assert holiday_day(holiday, 2022) is not None, holiday
