"""The options that choose events."""

from typing import TYPE_CHECKING, Annotated, cast

import typer

from tempgraph.cli.console import option, tell

if TYPE_CHECKING:
    from tempgraph.query.events import Filters

Lemma = Annotated[str | None, option("Only events with this lemma.")]
Participant = Annotated[str | None, option("Only events with a participant that has these words.")]
Role = Annotated[str | None, option("The participant's role: agent, patient or place.")]
EventClass = Annotated[str | None, option("Only events of this TimeML class.", "--class")]
Status = Annotated[
    list[str] | None, option("Statuses to show, or all. By default happened, reported and denied.")
]
During = Annotated[str | None, option("Only events that certainly touch this year, month or day.")]
Before = Annotated[str | None, option("Only events certainly over before this date.")]
After = Annotated[str | None, option("Only events that certainly start after this date.")]
InDocument = Annotated[str | None, option("Only events of the document with this id.")]
InLanguage = Annotated[str | None, option("Only events of documents in this language.")]


def chosen_filters(context: typer.Context) -> "Filters":
    from tempgraph.query.events import Filters

    return cast(Filters, {name: context.params[name] for name in Filters.__annotations__})


def tell_count(count: int, omission: str) -> None:
    tell(f"{count} event(s)" + (f"; {omission}: see --status all" if omission else ""))
