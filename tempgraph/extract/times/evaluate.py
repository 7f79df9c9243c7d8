"""An expression and an explicit anchor to a TIMEX3 value."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tempgraph import calendar
from tempgraph.document import TimeType
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.feasts import holiday_day
from tempgraph.extract.times.points import (
    DAYS_IN,
    MONTHS_IN,
    SECONDS_IN,
    Point,
    clock_text,
    unknown_value,
    year_text,
)

Leaning = Literal["past", "future", "nearest", "onward"]
"""Which side of the anchor a bare "Friday" lies on. A narrative leans `onward`."""

_LETTERS = {
    "second": "S", "minute": "M", "hour": "H", "day": "D", "week": "W", "month": "M",
    "quarter": "Q", "year": "Y", "decade": "DE", "century": "CE",
}  # fmt: skip
_SMALLER = {
    "minute": (60, "second"), "hour": (60, "minute"), "day": (24, "hour"), "week": (7, "day"),
    "fortnight": (2, "week"), "month": (30, "day"), "quarter": (3, "month"), "half": (6, "month"),
    "season": (3, "month"), "year": (12, "month"), "decade": (10, "year"), "century": (100, "year"),
    "millennium": (1000, "year"),
}  # fmt: skip
_NOT_ISO = ("quarter", "decade", "century")
# "Five and a half hours" is PT5H30M.
_SPLIT_UNITS = ("minute", "hour", "day", "year")
# The month around which each season lies; south of the equator, six months on.
_SEASON_MIDDLES = {"WI": 1, "SP": 4, "SU": 7, "FA": 10}
_SEASON_REACH = (31, 75)
# How far ahead of the anchor "'30" and "the '30s" may begin.
_YEARS_AHEAD, _DECADE_AHEAD = 20, 5
_LAST_YEAR = 9999


class Value(NamedTuple):
    """A TIMEX3 type and value. `point` is set when later phrases can anchor on it."""

    type: TimeType
    value: str
    point: Point | None = None
    problem: str | None = None


class _Candidate(NamedTuple):
    point: Point
    start: int
    end: int


def evaluate(
    expression: Expression,
    anchor: Point | None,
    leaning: Leaning = "nearest",
    *,
    southern: bool = False,
) -> Value:
    """The value of `expression`. What the anchor cannot settle is written with X."""
    e = expression
    if e.reference:
        return Value("DATE", e.reference)
    if e.unread:
        return Value(e.unread, "XXXX-XX-XX" if e.unread in ("DATE", "TIME") else "PXX")
    if e.length_unit and not e.offset:
        return Value("SET" if e.recurs else "DURATION", _duration(e))
    if e.recurs:
        return Value("SET", _with_clock(e, None, _unresolved(e, None)).value)
    if e.offset and e.length is None:
        # "Days later" need not be in the document's future.
        side = "PAST_REF" if e.offset < 0 else "FUTURE_REF"
        return Value("DATE", side if e.anchor == "document" else "XXXX-XX-XX")
    is_named = bool(e.unit or e.cycle or e.has_year or e.short_year or e.short_decade)
    try:
        point = _date(e, anchor, leaning, southern) if is_named or not e.offset else anchor
    except ValueError:
        year = _stated_year(e, anchor)
        month = f"{year_text(year) if year is not None else 'XXXX'}-{e.month or 0:02d}"
        return Value("DATE", f"{month}-XX" if e.month else "XXXX-XX-XX", problem="does not exist")
    if e.offset:
        point, grain = _offset(e, point, is_named)
        return _with_clock(e, point, point.value() if point else unknown_value(grain))
    if point and e.whole_week:
        point = point._replace(grain="week")
    if e.fiscal:
        return Value("DATE", "FY" + (point.value() if point else "XXXX"))
    return _with_clock(
        e, point, point.value() if point else _unresolved(e, _stated_year(e, anchor))
    )


def _whole_units(e: Expression) -> tuple[int, str]:
    """The length in a unit that TIMEX3 has and that divides it."""
    assert e.length_unit is not None
    count, unit = (e.length or 0) + e.and_a_half / 2, str(e.length_unit)
    while unit in _SMALLER and (unit not in _LETTERS or round(count, 6) % 1):
        factor, unit = _SMALLER[unit]
        count *= factor
    return round(count), unit


def distance(e: Expression) -> str | None:
    """The signed ISO duration from the anchor, if the phrase counts from it: -P1W, P1D, PXY."""
    if e.cycle or e.has_year or (e.offset and e.unit):
        return None
    if not e.offset:
        if e.unit is None or e.anchor == "same" or e.fiscal:
            return None
        e = Expression(length=abs(e.shift), length_unit=e.unit, offset=e.shift)
    while e.length_unit in _NOT_ISO:
        factor, unit = _SMALLER[e.length_unit]
        length = e.length and (e.length + e.and_a_half / 2) * factor
        e = replace(e, length=length, length_unit=unit, and_a_half=False)
    return ("-" if e.offset < 0 else "") + _duration(e)


def _duration(e: Expression) -> str:
    count, unit = _whole_units(e)
    parts = [(str(count) if e.length is not None else "X", unit)]
    if e.length_unit in _SPLIT_UNITS and _SMALLER[e.length_unit][1] == unit:
        whole, rest = divmod(count, _SMALLER[e.length_unit][0])
        parts = [(str(whole), e.length_unit), (str(rest), unit)] if whole else parts
    elif e.extra and e.extra_unit in _LETTERS:
        if unit == "week":
            parts = [(str(count * 7 + e.extra * DAYS_IN.get(e.extra_unit, 0)), "day")]
        else:
            parts.append((str(e.extra), e.extra_unit))
    date = "".join(n + _LETTERS[unit] for n, unit in parts if unit not in SECONDS_IN)
    clock = "".join(n + _LETTERS[unit] for n, unit in parts if unit in SECONDS_IN)
    return f"P{date}T{clock}" if clock else f"P{date}"


def _offset(e: Expression, origin: Point | None, is_named: bool) -> tuple[Point | None, str]:
    count, unit = _whole_units(e)
    grain = "year" if unit in ("decade", "century") else "minute" if unit == "hour" else unit
    if origin is None or not origin.is_within(unit):
        return None, grain
    point = origin.moved(e.offset * count, unit)
    if e.extra and e.extra_unit and origin.is_within(e.extra_unit):
        point, grain = point.moved(e.offset * e.extra, e.extra_unit), e.extra_unit
    # "Two years ago" is any time in that year; "two years ago today" is a day.
    is_exact = is_named or (unit == "week" and e.anchor == "context" and not e.mod)
    if is_exact or (origin.grain == "quarter" and unit == "year"):
        grain = "day" if origin.is_within("day") and unit not in SECONDS_IN else origin.grain
    if abs(calendar.civil(point.day)[0]) > _LAST_YEAR:
        return None, grain
    return point._replace(grain=grain), grain


def _stated_year(e: Expression, anchor: Point | None) -> int | None:
    if e.year is not None:
        return 1 - e.year if e.bc else e.year
    if anchor is None:
        return None
    year = calendar.civil(anchor.day)[0]
    short = e.short_decade if e.short_year is None else e.short_year
    if short is not None:
        latest = year + (_DECADE_AHEAD if e.short_year is None else _YEARS_AHEAD)
        return latest - (latest - short) % 100
    return year + e.shift if e.unit == "year" and anchor.is_within("year") else None


def _date(e: Expression, anchor: Point | None, leaning: Leaning, southern: bool) -> Point | None:
    if e.century is not None:
        return Point(
            calendar.day_number(50 - 100 * e.century if e.bc else 100 * e.century - 50), "century"
        )
    if e.decade is not None:
        grain = "century" if e.decade % 100 == 0 and e.decade < 2000 else "decade"
        return Point(calendar.day_number(-4 - e.decade if e.bc else e.decade + 5), grain)
    year = _stated_year(e, anchor)
    if year is not None:
        base = Point(calendar.day_number(year, 7), "decade" if e.short_decade else "year")
    elif (
        anchor is None
        or e.short_year is not None
        or not anchor.is_within(e.unit or e.cycle or "day")
    ):
        return None
    elif e.unit:
        base = anchor.moved(e.shift, e.unit)._replace(grain=e.unit)
    elif e.cycle:
        return _choose(list(_candidates(e, anchor, southern)), e, anchor, leaning)
    else:
        return anchor._replace(grain="day")
    if e.cycle is None or (e.cycle == "week" and base.grain == "day"):
        return base
    found = _inside(e, base.day, southern) if base.is_within(e.cycle) else None
    return found.point if found else None


def _inside(e: Expression, day: int, southern: bool) -> _Candidate | None:
    """The named date in the year, month or week that holds `day`."""
    year, month, _ = calendar.civil(day)
    if e.day_and_month:
        return None
    if e.season:
        middle = calendar.day_number(year, (_SEASON_MIDDLES[e.season] + 6 * southern - 1) % 12 + 1)
        point = Point(middle + 14, "season", season=e.season)
        return _Candidate(point, middle - _SEASON_REACH[0], middle + _SEASON_REACH[1])
    if e.nth and e.month:
        days = range(*(calendar.month_start(year, e.month + step) for step in (0, 1)))
        fitting = [day for day in days if e.weekday in (None, calendar.iso_week(day)[2])]
        if e.nth > len(fitting):
            raise ValueError("no such day")
        chosen = fitting[e.nth - (e.nth > 0)]
        return _Candidate(Point(chosen), chosen, chosen + 1)
    if not e.day and (count := e.month or e.quarter or e.half):
        grain = "month" if e.month else "quarter" if e.quarter else "half"
        start, end = (
            calendar.month_start(year, MONTHS_IN[grain] * n + 1) for n in (count - 1, count)
        )
        return _Candidate(Point(start, grain), start, end)
    if e.holiday and not e.day:
        found = holiday_day(e.holiday, year)
    elif e.day:
        found = calendar.day_number(year, e.month or month, e.day)
    else:
        monday = (
            calendar.week_start(year, e.week) if e.week else day - calendar.iso_week(day)[2] + 1
        )
        if e.weekend:
            return _Candidate(Point(monday + 5, "weekend"), monday + 5, monday + 7)
        if not e.weekday:
            return _Candidate(Point(monday, "week"), monday, monday + 7)
        found = monday + e.weekday - 1
    return None if found is None else _Candidate(Point(found), found, found + 1)


def _candidates(e: Expression, anchor: Point, southern: bool) -> Iterator[_Candidate]:
    """The named date in the anchor's own cycle, then in those beside it."""
    assert e.cycle is not None
    missing = 0
    for step in (0, -1, 1):
        try:
            if candidate := _inside(e, anchor.moved(step, e.cycle).day, southern):
                yield candidate
        except ValueError:
            missing += 1
    if missing == 3:
        raise ValueError("no such day")


def _choose(
    candidates: list[_Candidate], e: Expression, anchor: Point, leaning: Leaning
) -> Point | None:
    if not candidates:
        return None
    if e.day and e.weekday:
        agreeing = [c for c in candidates if calendar.iso_week(c.start)[2] == e.weekday]
        candidates = agreeing or candidates
    # An anchor that is a whole year or month gives its own.
    is_whole = not anchor.is_within("season") or e.cycle == anchor.grain == "month"
    if (is_whole and not e.direction) or (e.direction == 0 and e.cycle == "year"):
        return candidates[0].point
    span = calendar.interval(anchor._replace(season=None).value())
    first = last = anchor.day
    if span and anchor.grain in ("month", "week", "quarter"):
        first, last = span.start // calendar.DAY, span.end // calendar.DAY - 1

    def cost(candidate: _Candidate) -> tuple[bool, float]:
        ahead, behind = max(candidate.start - last, 0), max(first - candidate.end + 1, 0)
        if e.direction:
            return not (ahead if e.direction > 0 else behind), ahead + behind
        is_wrong_side = (leaning == "past" and ahead > 0) or (leaning == "future" and behind > 0)
        return is_wrong_side, ahead + 2 * behind if leaning == "onward" else 1.5 * ahead + behind

    return min(candidates, key=cost).point


def _unresolved(e: Expression, year: int | None) -> str:
    text = "XXXX" if year is None else year_text(year)
    if year is None and e.short_year is not None:
        text = f"XX{e.short_year:02d}"
    if e.whole_week:
        return f"{text}-WXX"
    if e.day_and_month or (e.holiday and not e.day):
        return f"{text}-XX-XX"
    if e.month or e.day:
        return f"{text}-{f'{e.month:02d}' if e.month else 'XX'}{f'-{e.day:02d}' if e.day else ''}"
    if e.week or e.weekday or e.weekend:
        week = f"{text}-W{f'{e.week:02d}' if e.week else 'XX'}"
        return f"{week}-{e.weekday or 'WE'}" if e.weekday or e.weekend else week
    if e.season or e.quarter or e.half:
        return f"{text}-{e.season or (f'Q{e.quarter}' if e.quarter else f'H{e.half}')}"
    if e.short_decade:
        return f"XX{e.short_decade // 10}"
    return text if e.short_year is not None else unknown_value(e.unit or "day")


def _with_clock(e: Expression, point: Point | None, date: str) -> Value:
    if not e.has_clock or (point and point.grain != "day") or "T" in date:
        return Value("TIME" if "T" in date else "DATE", date, point)
    if e.hour is None:
        return Value("TIME", f"{date}T{e.part}", point)
    hour, grain = e.hour, "minute" if e.second is None else "second"
    is_late = e.meridiem == "pm" or (not e.meridiem and e.part in ("AF", "EV", "NI") and hour < 12)
    if is_late and not (e.part == "NI" and hour < 5):
        hour = hour % 12 + 12
    elif hour == 12 and (e.meridiem == "am" or e.part in ("NI", "MO")):
        hour = 24 if e.part == "NI" else 0
    seconds = hour * 3600 + (e.minute or 0) * 60 + (e.second or 0) - 60 * e.minutes_to
    seconds = seconds if seconds == calendar.DAY else seconds % calendar.DAY
    value = f"{date}T{clock_text(seconds, grain)}{e.zone or ''}"
    return Value("TIME", value, point and Point(point.day, grain, seconds))
