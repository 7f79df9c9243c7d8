"""Durations and offsets: where one point lies, given where another does."""

import re
from typing import NamedTuple

from tempgraph import calendar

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
