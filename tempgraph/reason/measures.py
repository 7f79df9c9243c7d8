"""Durations and offsets: where one point lies, given where another does."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from tempgraph import calendar
from tempgraph.document import Time

_INSIDE = (None, "START", "MID", "END")
# The rounder a time that is "about" so, the further out it may be.
_LEEWAY_MINUTES = {"00": 60, "30": 30}
_DURATION = re.compile(
    r"(-?)P(?:(\d+)CE)?(?:(\d+)DE)?(?:(\d+)Y)?(?:(\d+)Q)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?"
    r"(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?"
)
_MONTHS = (1200, 120, 12, 3, 1)
_SECONDS = (7 * calendar.DAY, calendar.DAY, 3600, 60, 1)
_LONGEST_YEARS = 9999


class Length(NamedTuple):
    """A signed length, and the unit to which the text gave it, in months or else in seconds."""

    months: int
    seconds: int
    grain_months: int
    grain_seconds: int

    def reversed(self) -> "Length":
        return self._replace(months=-self.months, seconds=-self.seconds)

    def lowest(self, instant: int) -> int:
        """The start of the unit that lies this far from the instant."""
        return self._unit(instant)[0]

    def highest(self, instant: int) -> int:
        """The end of the unit that lies this far from the last moment before the instant."""
        return self._unit(instant - 1)[1]

    def _unit(self, instant: int) -> tuple[int, int]:
        day, clock = divmod(instant, calendar.DAY)
        moved = calendar.add_months(day, self.months) * calendar.DAY + clock + self.seconds
        if self.grain_seconds:
            start = moved - moved % self.grain_seconds
            return start, start + self.grain_seconds
        year, month, _ = calendar.civil(moved // calendar.DAY)
        month -= (month - 1) % self.grain_months
        first, after = (calendar.month_start(year, month + n) for n in (0, self.grain_months))
        return first * calendar.DAY, after * calendar.DAY


def read_length(value: str) -> Length | None:
    """A duration such as `P9D` or `-P2Y`, or None if it has no definite size."""
    match = _DURATION.fullmatch(value)
    if match is None or not any(match.groups()[1:]):
        return None
    sign = -1 if match[1] else 1
    months = [(int(n), size) for n, size in zip(match.groups()[1:6], _MONTHS, strict=True) if n]
    seconds = [(int(n), size) for n, size in zip(match.groups()[6:], _SECONDS, strict=True) if n]
    if any(count > _LONGEST_YEARS for count, _ in months) or (months and months[-1][1] > 12):
        # "Two decades" is no exact count of years.
        return None
    return Length(
        sign * sum(count * size for count, size in months),
        sign * sum(count * size for count, size in seconds),
        grain_months=0 if seconds else 12 if months[-1][1] == 12 else 1,
        grain_seconds=min(seconds[-1][1], calendar.DAY) if seconds else 0,
    )


def calendar_span(time: Time) -> calendar.Interval | None:
    """The stretch of the calendar that a date or a time of day is sure to lie in."""
    day, _, clock = time.value.partition("T")
    if time.mod == "APPROX" and clock:
        if not (clock[0].isdigit() and (span := calendar.interval(time.value))):
            return calendar_span(replace(time, value=day, mod="MID"))
        leeway = 60 * _LEEWAY_MINUTES.get(clock[3:5] if clock[2:3] == ":" else "00", 15)
        return span._replace(start=span.start - leeway, end=span.start + leeway + 60, exact=False)
    if time.type not in ("DATE", "TIME") or time.mod not in _INSIDE:
        return None
    span = calendar.interval(time.value)
    return span._replace(exact=False) if span and time.mod else span
