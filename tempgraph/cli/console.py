"""What every command shares: the store option, and printing."""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Annotated

import msgspec
import typer


def option(text: str, *names: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(*names, help=text, show_default=False)
    return option


Database = Annotated[str, typer.Option("--db", help="The store: a path or an SQLAlchemy URL.")]


def write_json(items: Iterable[object]) -> None:
    for item in items:
        line = msgspec.json.encode(item)
        # Some readers split lines at these characters too.
        for raw, escaped in _LINE_BREAKS:
            line = line.replace(raw, escaped)
        sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


_LINE_BREAKS = [(mark.encode(), f"\\u{ord(mark):04x}".encode()) for mark in "\x85\u2028\u2029"]


def tell(message: str) -> None:
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", message), file=sys.stderr)


def warn(warnings: Mapping[str, list[str]]) -> None:
    for message, names in warnings.items():
        others = f" and {len(names) - 1} more" if len(names) > 1 else ""
        tell(f"warning: {names[0]}{others}: {message}")
