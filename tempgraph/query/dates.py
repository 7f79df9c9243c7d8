"""An event's bounds in words, at the grain that they have."""

from collections.abc import Sequence
from math import inf

from tempgraph import calendar
from tempgraph.document import When

UNDATED = "undated"


def is_placed(when: When) -> bool:
    """Whether the bounds hold the event from both sides."""
    return bool(when.earliest_end and when.latest_start)


def position(when: When) -> tuple[bool, int]:
    """A sort key: by the first instant that the event may touch, the unplaced last."""
    if not (when.earliest_end and when.latest_start):
        return True, 0
    bounds = [when.earliest] if when.earliest else [when.earliest_end, when.latest_start]
    return False, min(calendar.bound_interval(bound).start for bound in bounds)


def describe(when: When) -> str:
    """Such as `2021-03`, `2021-03-08 to 2021-03-10`, `during 2019` or `by 2021-06-15`."""
    if when.earliest and when.latest:
        return _period(when.earliest, when.latest)
    if when.earliest and when.latest_start:
        return f"began {_period(when.earliest, when.latest_start)}"
    if when.earliest_end and when.latest and not when.earliest:
        return f"ended {_period(when.earliest_end, when.latest)}"
    if when.earliest_end and when.latest_start and not when.earliest:
        first, last = sorted((when.earliest_end, when.latest_start), key=calendar.bound_interval)
        return f"ongoing {_period(first, last)}"
    if when.earliest:
        return f"{when.earliest} or later"
    if when.latest:
        return f"by {when.latest}"
    return f"begun by {when.latest_start}" if when.latest_start else UNDATED


def _period(first: str, last: str) -> str:
    return " to ".join(map(_readable, period_value(first, last).split("/")))


def period_value(first: str, last: str) -> str:
    """The shortest ISO for the stretch from one inclusive bound to another: `2021`, or `a/b`."""
    start, end = calendar.bound_interval(first).start, calendar.bound_interval(last).end
    if start % calendar.DAY == end % calendar.DAY == 0:
        edges = [calendar.civil(instant // calendar.DAY) for instant in (start, end)]
        if all(day == 1 for _, _, day in edges):
            cut = 6 if all(month == 1 for _, month, _ in edges) else 3
            first, last = first[:-cut], last[:-cut]
    return first if first == last else f"{first}/{last}"


def _readable(iso: str) -> str:
    year = int(iso[: 4 + iso.startswith("-")])
    if year > 0:
        return iso.replace("T", " ")
    return f"{1 - year}{iso[4 + iso.startswith('-') :]} BC"


def outer_limits(when: When) -> tuple[float, float]:
    """The instants between which the event lies, infinite where unknown."""
    return (
        calendar.bound_interval(when.earliest).start if when.earliest else -inf,
        calendar.bound_interval(when.latest).end if when.latest else inf,
    )


def inner_limits(when: When) -> tuple[float, float]:
    """The instant by which the event has started, and that before which it has not ended."""
    return (
        calendar.bound_interval(when.latest_start).end if when.latest_start else inf,
        calendar.bound_interval(when.earliest_end).start if when.earliest_end else -inf,
    )


def joined(accounts: Sequence[When]) -> When:
    """The tightest bounds that agreeing accounts of one event give."""
    return When(
        earliest=max(accounts, key=lambda when: outer_limits(when)[0]).earliest,
        latest=min(accounts, key=lambda when: outer_limits(when)[1]).latest,
        latest_start=min(accounts, key=lambda when: inner_limits(when)[0]).latest_start,
        earliest_end=max(accounts, key=lambda when: inner_limits(when)[1]).earliest_end,
    )
