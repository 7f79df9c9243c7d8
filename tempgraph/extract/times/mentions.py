"""The times that a text has mentioned so far, as anchors for the next."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tempgraph.extract.times.evaluate import Leaning, Value, evaluate
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.phrases import Phrase
from tempgraph.extract.times.points import Point
from tempgraph.tree import Word

# How many earlier times are searched for an anchor.
_MEMORY = 12
_THREAD_MEMORY = 5
# The costs, in years, by which a narrative's thread is followed: of passing over a mention, of a
# step back against one forward, and the most that any jump costs.
_SKIP_COST = 0.2
_BACKWARD_WEIGHT = 3
_LONGEST_JUMP = 1.5
_DAYS_IN_YEAR = 365


@dataclass(slots=True)
class Resolved:
    """A phrase with its value, and the id of the time that it was counted from.

    `offset` is its distance from that time, or from `event` if the text gives the event no date.
    """

    id: str
    phrase: Phrase
    value: Value
    anchor: str | None = None
    offset: str | None = None
    event: Word | None = None


class Anchor(NamedTuple):
    id: str | None
    point: Point | None
    leaning: Leaning = "onward"


NOWHERE = Anchor(None, None)


class Mentions(list[Resolved]):
    """The mentions that can anchor, oldest first."""

    def last(self, fits: Callable[[Point], bool]) -> Anchor | None:
        for member in reversed(self[-_MEMORY:]):
            if member.value.point and fits(member.value.point):
                return Anchor(member.id, member.value.point)
        return None

    def context(self, unit: str) -> Anchor | None:
        """The time last mentioned or, if that is too coarse, a finer one inside it."""
        if not self:
            return None
        coarse, wanted = self[-1].value.point, "month" if unit == "year" else unit
        if coarse and not coarse.is_within(wanted):
            finer = self.last(lambda point: point.is_within(wanted))
            if (
                finer
                and finer.point
                and finer.point._replace(grain=coarse.grain).value() == coarse.value()
            ):
                return finer
        return Anchor(self[-1].id, coarse)

    def thread(self, expression: Expression, upcoming: Point | None) -> Anchor | None:
        """The recent mention that puts a date with no year on the shortest way through the story.

        `upcoming` is the next date that states its year. A mention that looks far ahead or back is
        passed over when the dates on both sides agree against it.
        """
        choices = []
        for skipped, member in enumerate(reversed(self[-_THREAD_MEMORY:])):
            origin = member.value.point
            for anchor in (Anchor(member.id, origin, "future"), Anchor(member.id, origin, "past")):
                point = evaluate(expression, origin, anchor.leaning).point
                if origin and point:
                    cost = skipped * _SKIP_COST + _jump(origin, point)
                    choices.append((cost + (_jump(point, upcoming) if upcoming else 0) / 2, anchor))
        return min(choices, key=lambda choice: choice[0])[1] if choices else None


def _jump(origin: Point, target: Point) -> float:
    years = (target.day - origin.day) / _DAYS_IN_YEAR
    if "year" in (origin.grain, target.grain) and abs(years) <= 0.5:
        return 0.25
    return min(years if years >= 0 else -years * _BACKWARD_WEIGHT, _LONGEST_JUMP)
