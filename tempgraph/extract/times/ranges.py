"""Ranges and lists of times, whose members share parts: "from 3 to 19 May 2016"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from tempgraph.extract.times.chart import TimeWords, key
from tempgraph.extract.times.evaluate import Leaning
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.mentions import Anchor, Resolved
from tempgraph.extract.times.points import Point

_LONGEST_JOINER = 20


def joined(resolved: Sequence[Resolved], text: str, table: TimeWords) -> Iterator[list[Resolved]]:
    """The phrases in runs of points that "to", "and" or a dash joins."""
    group: list[Resolved] = []
    for member in resolved:
        if group:
            first, second = group[-1].phrase, member.phrase
            gap = " ".join(
                key(text[first.end : min(second.start, first.end + _LONGEST_JOINER)]).split()
            )
            ends = first.expression, second.expression
            # "Friday and Thursday" may run backwards, so each finds its own week.
            is_loose = gap in table.list_words and all(e.cycle == "week" for e in ends)
            if gap not in table.range_words or is_loose or not all(e.is_point for e in ends):
                yield group
                group = []
        group.append(member)
    if group:
        yield group


def resolve_together(
    group: list[Resolved],
    find_anchor: Callable[[Resolved], Anchor],
    settle: Callable[[Resolved, Anchor], None],
) -> None:
    """Place the fullest member first, and count the others from it."""
    for left, right in reversed(list(pairwise(group))):
        left.phrase.expression, right.phrase.expression = _shared(
            left.phrase.expression, right.phrase.expression
        )
    anchors = [find_anchor(member) for member in group]
    order = range(len(group))[:: -1 if anchors[0].leaning == "past" else 1]
    pivot = max(order, key=lambda position: _fullness(group[position].phrase.expression))
    settle(group[pivot], anchors[pivot])
    for position in (*reversed(range(pivot)), *range(pivot + 1, len(group))):
        side: Leaning = "past" if position < pivot else "future"
        member, known = group[position], group[position + (1 if position < pivot else -1)]
        point = known.value.point
        if point is None or not _leans_on(member.phrase.expression, known.phrase.expression, point):
            settle(member, anchors[position])
            continue
        settle(member, Anchor(known.id, point, side))
        own, step = member.value.point, 1 if side == "future" else -1
        is_clock = not member.phrase.expression.cycle and point.is_within("hour")
        if is_clock and own and own.is_within("hour") and step * (own.seconds - point.seconds) < 0:
            # "From 10 p.m. to 2 a.m." ends on the next day.
            settle(member, Anchor(known.id, point.moved(step, "day"), side))


def _leans_on(e: Expression, other: Expression, known: Point) -> bool:
    if e.anchor or e.direction is not None or e.has_year:
        return False
    if e.cycle == "week" and other.cycle != "week":
        return False
    return known.is_within("month" if e.cycle == "year" else "year")


def _fullness(e: Expression) -> tuple[bool, bool, bool, bool]:
    is_fixed = e.has_year or bool(e.anchor) or e.direction is not None
    return is_fixed and bool(e.cycle), is_fixed, e.cycle == "year", bool(e.cycle)


def _shared(left: Expression, right: Expression) -> tuple[Expression, Expression]:
    """Each end with the era, half of the day or month that only the other states."""
    if left.has_year and right.bc:
        return replace(left, bc=True), right
    if left.hour and right.hour and right.meridiem and not (left.meridiem or left.part):
        is_same_half = left.hour % 12 <= right.hour % 12
        other = "am" if right.meridiem == "pm" else "pm"
        return replace(
            left, meridiem=right.meridiem if is_same_half else other, zone=right.zone
        ), right
    if right.day and right.year and not right.month:
        return left, replace(right, month=left.month)
    return left, right
