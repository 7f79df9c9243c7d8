"""What events can be chosen by. Python, the commands and the servers all read this one list."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Annotated, NamedTuple, TypedDict, get_args, get_type_hints

from tempgraph.document import ASSERTED, Status
from tempgraph.errors import InputError
from tempgraph.query.stored import StoredEvent

Several = str | Iterable[str] | None
Moment = str | date | StoredEvent | None
"""A date, a TIMEX3 period, an event, or an event's reference."""


class Filters(TypedDict, total=False):
    """What events must match. A filter that is None is not applied."""

    lemma: Annotated[Several, "Only events with this lemma, or with one of several."]
    words: Annotated[str | None, "Only events that have these words in trigger or participants."]
    event_class: Annotated[str | None, "Only events of this TimeML class."]
    participant: Annotated[str | None, "Only events with a participant that has these words."]
    role: Annotated[str | None, "The participant's role: agent, patient or place."]
    status: Annotated[Several, "Statuses to show, or all. By default happened, reported, denied."]
    source: Annotated[str | None, "Only events told by a source that has these words."]
    sense: Annotated[str | None, "Only events under a modal of this sense, of any status."]
    document: Annotated[Several, "Only events of the documents with these ids."]
    language: Annotated[str | None, "Only events of documents in this language."]
    min_confidence: Annotated[float | None, "Only events with at least this confidence, 0 to 1."]
    before: Annotated[Moment, "Only events over before this date or event."]
    after: Annotated[Moment, "Only events that start after this date or event."]
    during: Annotated[Moment, "Only events that share some time with this date or event."]
    overlapping: Annotated[Moment, "The same test as during, for a second date or event."]
    within: Annotated[Moment, "Only events wholly inside this date or event."]
    possibly: Annotated[bool | None, "Let the date filters keep all that they cannot rule out."]
    as_of: Annotated[str | date | None, "Use only documents dated by the end of this period."]


DATE_FILTERS = ("before", "after", "during", "overlapping", "within")


class FilterOption(NamedTuple):
    """A filter as a command line or a server takes it. `type` is str, list[str], float or bool."""

    name: str
    type: type
    help: str


def filter_options() -> list[FilterOption]:
    plain: dict[object, type] = {Several: list[str], float | None: float, bool | None: bool}
    hints = get_type_hints(Filters, include_extras=True)
    return [
        FilterOption(name, plain.get(get_args(hint)[0], str), get_args(hint)[1])
        for name, hint in hints.items()
    ]


def check_names(filters: Filters) -> None:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise TypeError(
            f"unknown filter {min(unknown)!r}; use {', '.join(Filters.__annotations__)}"
        )


def several(value: Several) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def choice(value: str, allowed: Sequence[str], name: str) -> str:
    for option in allowed:
        if option.lower() == value.strip().lower().replace("-", "_"):
            return option
    raise InputError(f"unknown {name} {value!r}; use one of {', '.join(allowed)}")


def shown_statuses(filters: Filters) -> list[str]:
    names = [name for part in several(filters.get("status")) for name in part.split(",")]
    chosen = [choice(name, (*get_args(Status), "all"), "status") for name in names]
    # What is wanted, ordered or tried is seldom asserted, so asking for it asks for any status.
    if "all" in chosen or (not chosen and filters.get("sense")):
        return list(get_args(Status))
    return chosen or list(ASSERTED)
