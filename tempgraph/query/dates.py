"""An event's bounds in words, at the grain that they have."""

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
    """The shortest name for the stretch from one inclusive bound to another."""
    start, end = calendar.bound_interval(first).start, calendar.bound_interval(last).end
    if start % calendar.DAY == end % calendar.DAY == 0:
        edges = [calendar.civil(instant // calendar.DAY) for instant in (start, end)]
        if all(day == 1 for _, _, day in edges):
            cut = 6 if all(month == 1 for _, month, _ in edges) else 3
            first, last = first[:-cut], last[:-cut]
    first, last = map(_readable, (first, last))
    return first if first == last else f"{first} to {last}"


def _readable(iso: str) -> str:
    year = int(iso[: 4 + iso.startswith("-")])
    if year > 0:
        return iso.replace("T", " ")
    return f"{1 - year}{iso[4 + iso.startswith('-') :]} BC"
