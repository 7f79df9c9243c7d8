"""What a time phrase says, before it has an anchor."""

from typing import Literal

from msgspec import Struct

from tempgraph.document import TimeType

Unit = Literal[
    "second", "minute", "hour", "day", "week", "fortnight", "month", "quarter", "half", "season",
    "year", "decade", "century", "millennium",
]  # fmt: skip


class Expression(Struct, frozen=True, forbid_unknown_fields=True):
    """A phrase's meaning. The grammar builds one by uniting the fields of the phrase's parts.

    A point is evaluated in three steps: move the anchor by `shift` units ("last month"), pick the
    named fields inside that ("the 6th of"), then go a length in the direction of `offset` ("two
    days after"). A length with no offset is a duration, or a set if it `recurs`.
    """

    # "document" for "yesterday"; "context" for "the day before"; "same" for "the quarter", which
    # is the last one mentioned. None leaves it to the kind of text.
    anchor: Literal["document", "context", "same"] | None = None
    unit: Unit | None = None
    shift: int = 0
    # Which Friday or March: -1 for "last", 0 for "this", 1 for "next".
    direction: int | None = None

    century: int | None = None
    decade: int | None = None
    year: int | None = None
    bc: bool = False
    # Two digits whose century is left to the anchor.
    short_year: int | None = None
    short_decade: int | None = None
    fiscal: bool = False
    half: int | None = None
    quarter: int | None = None
    season: str | None = None
    month: int | None = None
    week: int | None = None
    weekend: bool = False
    weekday: int | None = None
    day: int | None = None
    # Which such weekday, or day, of the month: -1 for the last.
    nth: int | None = None
    holiday: str | None = None
    # The first two numbers of a date such as 04/03/2022.
    day_and_month: tuple[int, int] | None = None
    # Widens the date to its week: "the week of March 6".
    whole_week: bool = False

    hour: int | None = None
    minute: int | None = None
    second: int | None = None
    minutes_to: int = 0
    meridiem: Literal["am", "pm"] | None = None
    part: str | None = None
    zone: str | None = None

    length: float | None = None
    length_unit: Unit | None = None
    and_a_half: bool = False
    extra: int | None = None
    extra_unit: Unit | None = None
    offset: int = 0

    recurs: bool = False
    quant: str | None = None
    times: int | None = None

    reference: str | None = None
    # The type of a phrase that only the encoder knows, and whose value is therefore unknown.
    unread: TimeType | None = None
    mod: str | None = None
    # The phrase can be nothing but a time, whatever the encoder says.
    sure: bool = False
    # The last word may govern what follows ("two days before the vote"), which undoes the phrase.
    open: bool = False

    @property
    def is_duration(self) -> bool:
        return self.length_unit is not None and not self.offset and not self.recurs

    @property
    def is_point(self) -> bool:
        return not (self.is_duration or self.recurs or self.reference or self.unread)

    @property
    def has_year(self) -> bool:
        return any(field is not None for field in (self.year, self.decade, self.century))

    @property
    def has_clock(self) -> bool:
        return self.hour is not None or self.part is not None

    @property
    def cycle(self) -> Unit | None:
        """The unit in which the named fields come round again."""
        if self.month or self.season or self.quarter or self.half or self.week or self.holiday:
            return "year"
        if self.day_and_month:
            return "year"
        return "month" if self.day else "week" if self.weekday or self.weekend else None
