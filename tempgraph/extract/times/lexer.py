"""Text to the lexemes of the time grammar. Numeric dates and stamps are read whole."""

import re
from typing import Any

Fields = dict[str, Any]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = f"(?i:{'|'.join(_MONTHS)})"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?"
_ZONE = r"(?:Z|\s?[+-]\d{4}|[+-]\d\d:\d\d|\s(?:UTC|GMT))(?!\w|:\d)"
# Log and e-mail stamps have English names in any language.
_STAMP = (
    rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),\s+)?\d\d?(?:/|\s+){_MONTH}(?:/|\s+)\d{{4}}(?::|\s+)"
    rf"{_CLOCK}(?:{_ZONE})?(?!\s?(?i:[ap]\.?m\b))"
    rf"|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\s+{_MONTH}\s+\d\d?\s+{_CLOCK}(?:\s[A-Z]{{3,4}})?\s\d{{4}}"
    rf"|\d{{4}}-\d\d-\d\d(?:T{_CLOCK}|\s\d\d:\d\d:\d\d(?:[.,]\d{{1,9}})?)(?:{_ZONE})?"
)
_NUMERIC_DATE = (
    r"(?:\d{4}(?:-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d?|\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)(?:\d{4}|\d\d))"
    r"(?!\d|\.\d)"
)
_SLASHED = r"(?<!/)\d\d?/\d\d?(?![\d/])"
LEXEME = re.compile(
    rf"(?=[\dMTWFS])(?<![\w.])(?:{_STAMP}|{_NUMERIC_DATE}|{_CLOCK}(?!\d|:\d)|{_SLASHED})"
    r"|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*|\d+(?:[.,]\d+)*|\S"
)
_YEARS = range(1000, 2200)
_LONGEST_NUMBER = 9


def exact_readings(lexeme: str, decimal_mark: str) -> list[tuple[str, Any]]:
    """The categories of a lexeme that has digits, each with its value."""
    if lexeme.isdecimal():
        return _integer_readings(lexeme) if len(lexeme) <= _LONGEST_NUMBER else []
    if re.fullmatch(_CLOCK, lexeme):
        return [("DIGITAL", _clock(lexeme))]
    if ":" in lexeme:
        return [("STAMP", _stamp(lexeme))]
    if re.fullmatch(_NUMERIC_DATE, lexeme):
        return [("NUMERIC", fields)] if (fields := _numeric_date(lexeme)) else []
    if re.fullmatch(_SLASHED, lexeme):
        first, second = map(int, lexeme.split("/"))
        return (
            [("SLASHED", {"day_and_month": (first, second)})]
            if _is_day_and_month(first, second)
            else []
        )
    if re.fullmatch(r"\d{1,3}(?:[.,]\d{3}){1,2}", lexeme) and decimal_mark not in lexeme:
        return [("NUMBER", int(re.sub(r"\D", "", lexeme)))]
    if match := re.fullmatch(r"(\d{1,4})[.,](\d\d?)", lexeme):
        clock = [("DOTTED", _clock(f"{match[1]}:{match[2]}"))] if len(match[2]) == 2 else []
        return [("NUMBER", float(f"{match[1]}.{match[2]}")), *clock]
    return []


def _integer_readings(digits: str) -> list[tuple[str, Any]]:
    if len(digits) == 8 and int(digits[:4]) in _YEARS:
        return [
            (
                "COMPACT",
                {"year": int(digits[:4]), "month": int(digits[4:6]), "day": int(digits[6:])},
            )
        ]
    shapes = {
        "NUMBER": True,
        "DIGITS": len(digits) <= 2,
        "TWO": len(digits) == 2,
        "YEAR": len(digits) == 4 and int(digits) in _YEARS,
    }
    clock = [("MILITARY", _clock(f"{digits[:2]}:{digits[2:]}"))] if len(digits) == 4 else []
    return [*((category, int(digits)) for category, fits in shapes.items() if fits), *clock]


def _is_day_and_month(first: int, second: int) -> bool:
    return 0 < min(first, second) <= 12 and max(first, second) <= 31


def _clock(text: str) -> Fields:
    return dict(zip(("hour", "minute", "second"), map(int, re.findall(r"\d+", text)), strict=False))


def _stamp(text: str) -> Fields:
    match = re.fullmatch(rf"(.*?\d(?:/\d{{4}})?)[t:\s]+({_CLOCK})(.*)", text, re.DOTALL)
    assert match is not None
    date, clock, tail = match.groups()
    fields = _clock(clock) | {"sure": True}
    if zone := re.fullmatch(r"\s?(?:([+-]\d\d):?(\d\d)|z|utc|gmt)", tail):
        fields["zone"] = f"{zone[1]}:{zone[2]}" if zone[1] else "Z"
    else:
        date += tail
    numbers = list(map(int, re.findall(r"\d+", date)))
    if name := re.search(_MONTH, date):
        numbers = [numbers[1], _MONTHS.index(name[0]) + 1, numbers[0]]
    return fields | dict(zip(("year", "month", "day"), numbers, strict=True))


def _numeric_date(text: str) -> Fields | None:
    parts = re.split(r"\D", text)
    first, second, third = map(int, parts)
    if len(parts[0]) == 4:
        return (
            {"year": first, "month": second, "day": third, "sure": True}
            if first in _YEARS
            else None
        )
    if not _is_day_and_month(first, second):
        return None
    if len(parts[2]) == 4:
        return (
            {"day_and_month": (first, second), "year": third, "sure": True}
            if third in _YEARS
            else None
        )
    # 1.2.10 and 20-10-15 are as often versions and codes.
    return {"day_and_month": (first, second), "short_year": third, "sure": "/" in text}
