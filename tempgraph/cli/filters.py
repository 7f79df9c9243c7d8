"""The options that choose events."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from tempgraph.cli.console import option, tell
from tempgraph.query.filters import filter_options

_FLAGS = {"event_class": "--class"}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command every filter as an option. It receives those given as `filters`."""
    options = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                kind | None, option(text, _FLAGS.get(name, f"--{name.replace('_', '-')}"))
            ],
        )
        for name, kind, text in filter_options()
    ]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {each.name: arguments.pop(each.name) for each in options}
        command(**arguments, filters={k: v for k, v in given.items() if v not in (None, [])})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "filters"]
    run.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in (*own, *options)}
    return run


def tell_count(count: int, omission: str) -> None:
    tell(f"{count} event(s)" + (f"; {omission}: see --status all" if omission else ""))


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


def chosen_filters(context: typer.Context) -> Any:
    return {o.name: context.params.get(o.name) for o in filter_options()}
