"""What a document entails, in the compact form that the tables hold."""

from collections.abc import Callable
from typing import NamedTuple

from tempgraph.document import Document

MAX_LISTED_INTERVALS = 1000
"""Up to this many events and times, every pair is stored. Past it, only the order of points."""

NO_RELATION = "."
LETTERS = {
    "BEFORE": "b", "AFTER": "a", "IBEFORE": "m", "IAFTER": "n", "BEGINS": "s", "BEGUN_BY": "t",
    "ENDS": "f", "ENDED_BY": "g", "IS_INCLUDED": "d", "INCLUDES": "c", "SIMULTANEOUS": "e",
    "OVERLAPS": "o", "OVERLAPPED_BY": "p", "STARTS_BEFORE": "x", "STARTS_AFTER": "y",
    "OVERLAP": "z",
}  # fmt: skip
"""A pair's letter is a capital if the two must share some time."""
TENTHS = "0123456789X"


class Interval(NamedTuple):
    """An event or time. Character `n` of each string is about the document's interval `n`."""

    id: str
    start_point: int
    end_point: int
    relations: str | None = None
    confidences: str | None = None


class Entailed(NamedTuple):
    """`point_order` has (earlier, later, is strict) for a document whose pairs are not listed."""

    intervals: list[Interval]
    point_order: list[tuple[int, int, bool]]


Entail = Callable[[Document], Entailed]
