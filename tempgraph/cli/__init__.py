"""The command line. Commands parse arguments, call the library and print."""

import gc
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli import linked_data, publishing, querying, reading, reasoning, serving
from tempgraph.cli.console import tell
from tempgraph.errors import TempgraphError

app = typer.Typer(
    help=tempgraph.__doc__,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


for group in (reading, querying, publishing, linked_data, serving, reasoning):
    app.add_typer(group.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tempgraph {tempgraph.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # At the default of 700, looking for garbage takes a quarter of a large timeline's time.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except (TempgraphError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(1)
