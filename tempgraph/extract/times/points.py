"""Points on the calendar at a grain, how they move, and how TIMEX3 writes them."""

from typing import NamedTuple

from tempgraph import calendar

MONTHS_IN = {
    "month": 1, "quarter": 3, "season": 3, "half": 6, "year": 12, "decade": 120, "century": 1200,
    "millennium": 12_000,
}  # fmt: skip
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600}
_GRAINS = (
    "second", "minute", "hour", "day", "weekend", "week", "fortnight", "month", "quarter", "season",
    "half", "year", "decade", "century", "millennium",
)  # fmt: skip
_UNKNOWN = {
    "weekend": "XXXX-WXX-WE", "week": "XXXX-WXX", "fortnight": "XXXX-WXX", "month": "XXXX-XX",
    "quarter": "XXXX-QX", "half": "XXXX-HX", "season": "XXXX", "year": "XXXX", "decade": "XXX",
    "century": "XX", "millennium": "X", "day": "XXXX-XX-XX",
}  # fmt: skip


class Point(NamedTuple):
    """The `grain` that holds `day`, and `seconds` into it for a time on the clock."""

    day: int
    grain: str = "day"
    seconds: int = 0
    season: str | None = None

    def is_within(self, unit: str) -> bool:
        """Whether the point is fine enough to say which `unit` it lies in."""
        return _GRAINS.index(self.grain) <= _GRAINS.index(unit)

    def moved(self, count: int, unit: str) -> "Point":
        if unit in MONTHS_IN:
            return self._replace(day=calendar.add_months(self.day, count * MONTHS_IN[unit]))
        if unit in DAYS_IN:
            return self._replace(day=self.day + count * DAYS_IN[unit])
        days, seconds = divmod(self.seconds + count * SECONDS_IN[unit], calendar.DAY)
        return self._replace(day=self.day + days, seconds=seconds)

    def value(self) -> str:
        """The TIMEX3 value."""
        if self.grain in ("week", "weekend", "fortnight"):
            year, week, _ = calendar.iso_week(self.day)
            return f"{year_text(year)}-W{week:02d}{'-WE' if self.grain == 'weekend' else ''}"
        year, month, day = calendar.civil(self.day)
        text = year_text(year)
        match self.grain:
            case "year" | "decade" | "century" | "millennium":
                return text[: len(text) - _GRAINS.index(self.grain) + _GRAINS.index("year")]
            case "half" | "quarter":
                return f"{text}-{self.grain[0].upper()}{(month - 1) // MONTHS_IN[self.grain] + 1}"
            case "season":
                return f"{text}-{self.season}" if self.season else text
            case "month":
                return f"{text}-{month:02d}"
        date = f"{text}-{month:02d}-{day:02d}"
        return date if self.grain == "day" else f"{date}T{clock_text(self.seconds, self.grain)}"


def year_text(year: int) -> str:
    return f"{year:04d}" if year > 0 else f"BC{1 - year:04d}"


def clock_text(seconds: int, grain: str) -> str:
    text = f"{seconds // 3600:02d}:{seconds // 60 % 60:02d}"
    return f"{text}:{seconds % 60:02d}" if grain == "second" else text


def unknown_value(grain: str) -> str:
    return _UNKNOWN.get(grain, "XXXX-XX-XXTXX:XX")


def point_of(value: str) -> Point | None:
    """The point that a document date names."""
    span = calendar.interval(value)
    if span is None:
        return None
    day, seconds = divmod(span.start, calendar.DAY)
    days = (span.end - span.start) / calendar.DAY
    grain = "minute" if days < 1 else "day" if days == 1 else "month" if days <= 31 else "year"
    return Point(day, grain, seconds)
