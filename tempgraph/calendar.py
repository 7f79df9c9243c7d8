"""The proleptic Gregorian calendar for any year, and TIMEX3 values as stretches of it.

Years are astronomical (1 BC is year 0). An instant counts seconds on the wall clock that the text
uses; a value's time zone is not applied.
"""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

DAY = 86_400
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097
_VALUE = re.compile(
    r"""(?P<bc>BC)?(?P<year>\d{4}|\d{2,3}(?=X*$))X*
    (?:-(?P<month>\d\d)(?:-(?P<day>\d\d|XX))?
      |-W(?P<week>\d\d?)(?:-(?P<weekday>[1-7]|WE|X))?
      |-(?P<period>Q[1-4]|H[12])
      |-(?P<vague>SP|SU|FA|WI|XX(?:-XX|-\d\d)?|WXX(?:-\w+?)?|[QH]X))?
    (?:T(?:(?P<clock>\d\d(?::\d\d){0,2})(?:\.\d+)?(?:Z|[+-]\d\d:?(?:\d\d)?)?|(?P<part>[A-Z:]+)))?""",
    re.VERBOSE,
)
_INSTANT = re.compile(r"(-?\d+)-(\d\d)-(\d\d)(?:T([\d:]+))?")


class Interval(NamedTuple):
    """From `start` up to `end`. If not `exact`, the time lies somewhere inside."""

    start: int
    end: int
    exact: bool = True


def day_number(year: int, month: int = 1, day: int = 1) -> int:
    """The day's ordinal, as `datetime` counts. Raises ValueError for a day that does not exist."""
    cycles, within = divmod(year - 1, _CYCLE_YEARS)
    return date(within + 1, month, day).toordinal() + cycles * _CYCLE_DAYS


def _in_cycle(number: int) -> tuple[date, int]:
    cycles, within = divmod(number - 1, _CYCLE_DAYS)
    return date.fromordinal(within + 1), cycles * _CYCLE_YEARS


def civil(number: int) -> tuple[int, int, int]:
    """The year, month and day of an ordinal."""
    day, years = _in_cycle(number)
    return day.year + years, day.month, day.day


def iso_week(number: int) -> tuple[int, int, int]:
    """The ISO year, week and weekday (Monday is 1) of an ordinal."""
    day, years = _in_cycle(number)
    year, week, weekday = day.isocalendar()
    return year + years, week, weekday


def week_start(year: int, week: int) -> int:
    """The Monday of an ISO week. Raises ValueError if the year has no such week."""
    fourth = day_number(year, 1, 4)
    monday = fourth - iso_week(fourth)[2] + 1 + 7 * (week - 1)
    if iso_week(monday)[0] != year:
        raise ValueError(f"{year} has no week {week}")
    return monday


def month_start(year: int, month: int) -> int:
    """The first day of a month, which may be counted past either end of the year."""
    years, index = divmod(month - 1, 12)
    return day_number(year + years, index + 1)


def add_months(number: int, months: int) -> int:
    """The same day of another month, or that month's last day if it is shorter."""
    year, month, day = civil(number)
    return min(month_start(year, month + months) + day, month_start(year, month + months + 1)) - 1


@lru_cache(maxsize=4096)
def interval(value: str) -> Interval | None:
    """The stretch of calendar that a TIMEX3 value names, or None if it names none."""
    match = _VALUE.fullmatch(value)
    if match is None:
        return None
    try:
        first, after, exact = _days(match)
    except ValueError:
        return None
    if match["clock"] and after - first == 1:
        start, length = _clock(match["clock"])
        return Interval(first * DAY + start, first * DAY + start + length) if start <= DAY else None
    return Interval(first * DAY, after * DAY, exact and not match["part"])


def _clock(text: str) -> tuple[int, int]:
    fields = list(map(int, text.split(":")))
    sizes = (3600, 60, 1)[: len(fields)]
    return sum(field * size for field, size in zip(fields, sizes, strict=True)), sizes[-1]


def _days(match: re.Match[str]) -> tuple[int, int, bool]:
    years = 10 ** (4 - len(match["year"]))
    year = int(match["year"]) * years
    if match["bc"]:
        year = 2 - year - years
    if match["week"]:
        monday, weekday = week_start(year, int(match["week"])), match["weekday"]
        if weekday == "WE":
            return monday + 5, monday + 7, True
        if weekday and weekday != "X":
            return monday + int(weekday) - 1, monday + int(weekday), True
        return monday, monday + 7, not weekday
    if match["day"] and match["day"] != "XX":
        day = day_number(year, int(match["month"]), int(match["day"]))
        return day, day + 1, True
    if match["month"]:
        month = int(match["month"])
        return day_number(year, month), month_start(year, month + 1), not match["day"]
    if match["period"]:
        months, count = (3 if match["period"][0] == "Q" else 6), int(match["period"][1])
        return (
            month_start(year, months * (count - 1) + 1),
            month_start(year, months * count + 1),
            True,
        )
    if match["vague"] == "WI":
        # Writers name a winter for the year in which it begins or the one in which it ends.
        return month_start(year - 1, 11), month_start(year + 1, 4), False
    return day_number(year), day_number(year + years), not match["vague"]


def lower_bound(instant: int) -> str:
    """ISO for "from this instant on": a date alone at midnight."""
    day, seconds = divmod(instant, DAY)
    return _iso(day, seconds, 0 if seconds == 0 else 2 if seconds % 60 == 0 else 3)


def upper_bound(instant: int) -> str:
    """ISO for "up to this instant": the last whole day, minute or second before it."""
    day, seconds = divmod(instant - 1, DAY)
    return _iso(day, seconds, 0 if instant % DAY == 0 else 2 if instant % 60 == 0 else 3)


def _iso(number: int, seconds: int, clock_fields: int) -> str:
    year, month, day = civil(number)
    clock = (seconds // 3600, seconds // 60 % 60, seconds % 60)[:clock_fields]
    text = f"{'-' if year < 0 else ''}{abs(year):04d}-{month:02d}-{day:02d}"
    return text + ("T" + ":".join(f"{field:02d}" for field in clock) if clock else "")


@lru_cache(maxsize=4096)
def bound_interval(bound: str) -> Interval:
    """The day, minute or second that `lower_bound` or `upper_bound` wrote."""
    match = _INSTANT.fullmatch(bound)
    if match is None:
        raise ValueError(f"{bound!r} is not an ISO date or time")
    midnight = day_number(*map(int, match.groups()[:3])) * DAY
    start, length = _clock(match[4]) if match[4] else (0, DAY)
    return Interval(midnight + start, midnight + start + length)
