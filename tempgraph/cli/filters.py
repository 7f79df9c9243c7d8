"""The options that choose events."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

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
