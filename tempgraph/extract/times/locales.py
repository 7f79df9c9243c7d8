"""The order of day and month, and the hemisphere."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from tempgraph.errors import InputError
from tempgraph.extract.times.expression import Expression

_MONTH_FIRST = ("US", "PH")
_SOUTHERN = ("AO", "AU", "BR", "MZ", "NZ", "ZA")


class Locale(NamedTuple):
    day_first: bool | None = None
    southern: bool = False


def parse_locale(name: str | None) -> Locale:
    """The conventions of a locale such as `en-GB` or `pt_BR`."""
    if name is None:
        return Locale()
    match = re.fullmatch(r"(?:[a-z]{2}[-_])([a-z]{2})(?:\.[\w-]+)?", name.strip(), re.IGNORECASE)
    if match is None:
        raise InputError(
            f"{name!r} is not a locale with a country; give one such as en-US or en-GB"
        )
    return Locale(match[1].upper() not in _MONTH_FIRST, match[1].upper() in _SOUTHERN)


def order_shown(expressions: Iterable[Expression]) -> set[bool]:
    """The orders that the unambiguous numeric dates use: True for day first."""
    pairs = (e.day_and_month for e in expressions if e.day_and_month)
    return {first > second for first, second in pairs if max(first, second) > 12}


def settle_order(expression: Expression, day_first: bool | None) -> Expression:
    """The expression with its day and month named, if the numbers or `day_first` tell which."""
    if expression.day_and_month is None:
        return expression
    first, second = expression.day_and_month
    if max(first, second) > 12 or first == second:
        day_first = first >= second
    if day_first is None:
        return expression
    day, month = (first, second) if day_first else (second, first)
    return replace(expression, day=day, month=month, day_and_month=None)
