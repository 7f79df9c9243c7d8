"""What a user can assert, and how it is reported."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tempgraph.corrections.anchors import Anchor
from tempgraph.document import Step

Kind = Literal["date", "status", "link", "reject", "hide"]
State = Literal["applied", "superseded", "text_gone", "contradicted"]
RANGE_MARK = " to "
TIME_PREFIX = "u"
"""Opens the id of each time that a user's date adds."""
DATE_CUE = "user-date"
"""First in the `cues` of an event that the user has dated, so that other mentions give way."""


def telling_steps(steps: Iterable[Step]) -> list[Step]:
    """The steps without the calendar's for a user's date, which only say that 2019 is 2019."""
    return [s for s in steps if not (s.rule == "calendar" and s.source.startswith(TIME_PREFIX))]


class Assertion(Struct, kw_only=True):
    """As stored. `value` is a TIMEX3 value or two around `RANGE_MARK`, a status, or a relation."""

    kind: Kind
    event: Anchor
    value: str = ""
    other: Anchor | None = None

    def opposes(self, other: "Assertion") -> bool:
        """Whether one of the two adds the very link that the other rejects."""
        return {self.kind, other.kind} == {"link", "reject"} and self._link() == other._link()

    def _link(self) -> tuple[object, ...]:
        ends = filter(None, (self.event, self.other))
        return self.value, *((end.before, end.sentence, end.offset, end.instance) for end in ends)

    def __str__(self) -> str:
        event = f"“{self.event.words}”"
        link = f"the link {event} {self.value} “{self.other and self.other.words}”"
        return {
            "date": f"{event} is dated {self.value}",
            "status": f"{event} has the status {self.value}",
            "link": f"{link} is added",
            "reject": f"{link} is rejected",
            "hide": f"{event} is hidden",
        }[self.kind]


class Correction(Struct, kw_only=True):
    """A user's assertion, and whether it is in force.

    `events` holds the references that its events have now. `refuted_by` is the chain against one
    that is `contradicted`.
    """

    number: int
    document: str
    kind: Kind
    text: str
    quote: str
    state: State = "applied"
    events: list[str] = []
    refuted_by: list[Step] = []

    def __str__(self) -> str:
        state = "" if self.state == "applied" else f" [{self.state.replace('_', ' ')}]"
        return f"{self.number}: {self.text} ({self.document}){state}"
