"""Where an event's bounds put it on the calendar, and that place in words."""

from functools import lru_cache
from typing import Literal, NamedTuple

from tempgraph import calendar
from tempgraph.calendar import DAY, bound_interval
from tempgraph.document import When

Kind = Literal["in", "between", "lasting", "began", "ended", "ongoing"]
Grain = Literal["second", "minute", "day", "month", "year"]

_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_GRAINS: tuple[Grain, ...] = ("year", "month", "day", "minute", "second")
_FIELDS = {"year": 1, "month": 2, "day": 3, "minute": 5, "second": 6}


class Placement(NamedTuple):
    """A stretch from `start` up to `end`, in the seconds of `tempgraph.calendar`.

    The event lies `in` one year, month, day or minute, or somewhere `between` the ends; or is
    `lasting` from one to the other; or `began`, `ended` or was `ongoing` in the stretch.
    `grain` is the coarsest unit that the stretch is a whole number of.
    """

    start: int
    end: int
    kind: Kind
    grain: Grain

    @property
    def first(self) -> tuple[int, ...]:
        """The first unit's year, month, day, hour, minute and second, as far as the grain goes."""
        return _fields(self.start)[: _FIELDS[self.grain]]

    @property
    def last(self) -> tuple[int, ...]:
        return _fields(self.end - 1)[: _FIELDS[self.grain]]

    @property
    def granularity(self) -> str:
        """Such as `month` for one month, and `range of days` for a stretch of several."""
        return self.grain if self.first == self.last else f"range of {self.grain}s"


@lru_cache(maxsize=4096)
def place(when: When) -> Placement | None:
    """None unless the bounds hold the event from both sides."""
    if not (when.earliest_end and when.latest_start):
        return None
    if when.earliest and when.latest:
        found = _stretch(when.earliest, when.latest)
        # Lasting to "the time of writing at the latest" is not lasting until then.
        ends = _stretch(when.earliest, when.latest_start), _stretch(when.earliest_end, when.latest)
        lasts = found.kind == "between" and all(end.kind == "in" for end in ends)
        return found._replace(kind="lasting") if lasts else found
    if when.earliest:
        return _stretch(when.earliest, when.latest_start)._replace(kind="began")
    if when.latest:
        return _stretch(when.earliest_end, when.latest)._replace(kind="ended")
    start, end = bound_interval(when.earliest_end).start, bound_interval(when.latest_start).end
    if _is_covered(when):
        start, end = _units_around(end, start)
    return Placement(start, end, "ongoing", _shared_grain(start, end))


def _stretch(first: str, last: str) -> Placement:
    start, end = bound_interval(first).start, bound_interval(last).end
    found = Placement(start, end, "between", _shared_grain(start, end))
    return found._replace(kind="in") if found.first == found.last else found


@lru_cache(maxsize=4096)
def date_label(when: When) -> str:
    """Such as `March 2021`, `between 8 and 10 March 2021`, `began 2016` or `by 15 June 2021`."""
    if found := place(when):
        opening = "" if found.kind in ("in", "between", "lasting") else f"{found.kind} "
        if found.first == found.last:
            return opening + spell(found.first)
        first, last = _ends(found)
        is_whole = found.kind == "lasting" or (found.kind == "ongoing" and _is_covered(when))
        return opening + (f"{first} to {last}" if is_whole else f"between {first} and {last}")
    if bound := when.earliest or when.earliest_end:
        since = _spell_edge(bound_interval(bound).start, 0)
        return f"{since} or later" if when.earliest else f"not over before {since}"
    if bound := when.latest or when.latest_start:
        return f"{'' if when.latest else 'begun '}by {_spell_edge(bound_interval(bound).end, -1)}"
    return "undated"


def spell(fields: tuple[int, ...]) -> str:
    """A year, month, day or clock time in words."""
    year, *rest = fields
    words = [str(year) if year >= 1000 else f"AD {year}" if year > 0 else f"{1 - year} BC"]
    words[:0] = [*map(str, rest[1:2]), *(_MONTHS[month - 1] for month in rest[:1])]
    clock = ":".join(f"{field:02d}" for field in rest[2:])
    return " ".join(words) + (f", {clock}" if clock else "")


def spell_value(value: str) -> str:
    """A TIMEX3 date in words, or as it is if it names no stretch of the calendar."""
    span = calendar.interval(value)
    if span is None:
        return value
    first, last = calendar.lower_bound(span.start), calendar.upper_bound(span.end)
    return date_label(When(earliest=first, latest=last, latest_start=last, earliest_end=first))


def _units_around(begun: int, lasted: int) -> tuple[int, int]:
    """What had begun by the end of 1939 and lasted into 1941 takes in those years, not two days."""
    grain = _shared_grain(begun, lasted)
    if grain in ("month", "year"):
        months = 12 if grain == "year" else 1
        first, last = begun // DAY, lasted // DAY
        return calendar.add_months(first, -months) * DAY, calendar.add_months(last, months) * DAY
    size = {"day": DAY, "minute": 60, "second": 1}[grain]
    return begun - size, lasted + size


def _is_covered(when: When) -> bool:
    """Whether the event had certainly begun before the earliest that it may have ended."""
    return (
        bound_interval(str(when.latest_start)).end <= bound_interval(str(when.earliest_end)).start
    )


def _ends(found: Placement) -> tuple[str, str]:
    """The two ends in words, without what they share: `8` and `10 March 2021`."""
    first, last = found.first, found.last
    # An end takes no precision from the other: "since 2001" gave no day, and "by Friday" no hour.
    coarse = {"day": 3, "month": 3, "year": 3 if first[0] == last[0] else 1}
    first, last = first[: coarse.get(_grain(found.start))], last[: coarse.get(_grain(found.end))]
    if first[0] == last[0] and found.grain in ("month", "day"):
        shared = first[: 2 if first[:2] == last[:2] else 1]
        return spell(first).removesuffix(f" {spell(shared)}"), spell(last)
    return spell(first), spell(last)


def _spell_edge(instant: int, step: int) -> str:
    """The unit that starts at the instant or, with a `step` of -1, ends at it."""
    grain = max(_grain(instant), "day", key=_GRAINS.index)
    return spell(_fields(instant + step)[: _FIELDS[grain]])


def _fields(instant: int) -> tuple[int, ...]:
    day, seconds = divmod(instant, DAY)
    return (*calendar.civil(day), seconds // 3600, seconds // 60 % 60, seconds % 60)


def _grain(instant: int) -> Grain:
    """The coarsest unit that begins at this instant."""
    _, month, day, hour, minute, second = _fields(instant)
    if second or minute or hour:
        return "second" if second else "minute"
    return "day" if day > 1 else "month" if month > 1 else "year"


def _shared_grain(*instants: int) -> Grain:
    return max(map(_grain, instants), key=_GRAINS.index)
