"""Dates that stand alone: a date given as an argument or a field, and a document's dateline."""

import re
from collections.abc import Sequence

from tempgraph import calendar
from tempgraph.errors import InputError
from tempgraph.extract.times.chart import key, load_time_grammar
from tempgraph.extract.times.evaluate import evaluate
from tempgraph.extract.times.lexer import LEXEME
from tempgraph.extract.times.locales import Locale, settle_order
from tempgraph.extract.times.phrases import Phrase
from tempgraph.languages import LANGUAGES

_HEADER_LINES = 8
_HEADER_CHARACTERS = 800
_LONGEST_DATE = 80
_PLACE = r"(?:[^\W\d_][\w.'-]*+[ ,]{1,2}){0,3}[^\W\d_][\w.'-]*+"
# "LISBON, 3 March 2021 (Reuters) - ", "Lisboa, 3 de março de 2021", "By Ana Reis | 3 March 2021"
_BEFORE_DATELINE = re.compile(rf"\W*(?:{_PLACE}\s?(?:\([\w ]+\))?\s?[,|·•–—-]\W*)?")
_AFTER_DATELINE = re.compile(r"[.)\]*_\s]*$|\s*(?:\([\w ]+\)\s*[-–—:_]|[|·•])")
_AFTER_PLACE = re.compile(r"\s*[-–—_]\s|\s*(?:--|—)")


def read_date(written: str, locale: Locale, language: str | None = None) -> str:
    """The TIMEX3 value of a date written in ISO, in figures or in either language's words."""
    written = written.strip()
    if re.fullmatch(r"\d{8}", written):
        written = f"{written[:4]}-{written[4:6]}-{written[6:]}"
    if re.fullmatch(r"\d{4}(?:-\d\d){0,2}", written) and calendar.interval(written):
        return written
    keys = tuple(map(key, LEXEME.findall(written[:_LONGEST_DATE])))
    day_first = locale.day_first
    if day_first is None and language:
        day_first = load_time_grammar(language).table.day_first
    for grammar in map(load_time_grammar, LANGUAGES):
        for start, stop, expression, _ in grammar.parse(keys):
            if (start, stop) != (0, len(keys)) or not expression.year:
                continue
            expression = settle_order(expression, day_first)
            if expression.day_and_month:
                raise InputError(
                    f"the date {written!r} may be day first or month first; "
                    "write it as YYYY-MM-DD, or give --locale"
                )
            value = evaluate(expression, None)
            if value.point and calendar.interval(value.value):
                return value.value
    raise InputError(f"{written!r} is not a date that exists; write it as YYYY-MM-DD")


def dateline_value(text: str, phrases: Sequence[Phrase], language: str) -> str | None:
    """The date that the document's head gives as its own."""
    phrase = _find_dateline(text, phrases, language)
    value = evaluate(phrase.expression, None) if phrase else None
    return value.value if value and value.point else None


def _find_dateline(text: str, phrases: Sequence[Phrase], language: str) -> Phrase | None:
    table = load_time_grammar(language).table
    found = []
    for phrase in phrases:
        e = phrase.expression
        lines = (
            re.split(r"[\r\n]", text[: phrase.start]) if phrase.start < _HEADER_CHARACTERS else []
        )
        if not lines or sum(bool(line.strip()) for line in lines) > _HEADER_LINES:
            break
        if not (e.year and (e.day or e.day_and_month)):
            continue
        before = lines[-1]
        after = re.split(r"[\r\n]", text[phrase.end : phrase.end + _LONGEST_DATE])[0]
        label = " ".join(re.findall(r"[^\W\d_]+", key(before)))
        if label in table.date_labels and (":" in before or _AFTER_DATELINE.match(after)):
            return phrase
        is_title = label.partition(" ")[0] in table.dated_titles and not "".join(lines[:-1]).strip()
        if is_title and not after.strip():
            return phrase
        is_closed = _AFTER_DATELINE.match(after) or (label and _AFTER_PLACE.match(after))
        if is_closed and _BEFORE_DATELINE.fullmatch(before) and not _has_verb(phrase):
            found.append(phrase)
    # Several dates on lines of their own are the entries of a diary or a list.
    return found[0] if len(found) == 1 else None


def _has_verb(phrase: Phrase) -> bool:
    """Whether the date is part of a sentence that began before it."""
    return any(word.tag == "VERB" and word.start < phrase.start for word in phrase.head.ancestors())
