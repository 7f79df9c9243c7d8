"""The commands that draw and correct timelines."""

from pathlib import Path
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, tell, write_json
from tempgraph.cli.filters import with_filters
from tempgraph.query.filters import Filters
from tempgraph.query.wording import one_line

app = typer.Typer()
correct = typer.Typer(help="Correct what a store says, or undo a correction.", no_args_is_help=True)
app.add_typer(correct, name="correct")

Reference = Annotated[str, typer.Argument(help="An event, as `events` lists it: report.txt#e3.")]


@app.command()
@with_filters
def timeline(
    *,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="The file to write: .html, .json, .csv, .ics, .svg, .mmd, .md or .graphml.",
        ),
    ],
    database: Database = "tempgraph.db",
    title: Annotated[str, typer.Option(help="The heading.")] = "Timeline",
    filters: Filters,
) -> None:
    """Write stored events as a chronology. The suffix picks the format."""
    from tempgraph.publish.timeline import format_of

    format_of(output)
    with tempgraph.connect(database, create=False) as kb:
        chronology = kb.timeline(title=title, **filters)
    chronology.save(output)
    tell(f"{chronology.summary()}\nwrote {output}")


@app.command()
def view(
    document: Annotated[str, typer.Argument(help="A stored document's id.")],
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    database: Database = "tempgraph.db",
) -> None:
    """Write a document with its events, times and cues marked, and their links drawn."""
    from tempgraph.publish.document_view import save_view

    with tempgraph.connect(database, create=False) as kb:
        save_view(kb.document(document), output)
    tell(f"wrote {output}")


@correct.command("date")
def set_date(
    event: Reference,
    date: Annotated[str, typer.Argument(help='Such as 2021-03, or "2021-03-08 to 2021-05".')],
    database: Database = "tempgraph.db",
) -> None:
    """Set an event's date."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.set_date(event, date))


@correct.command("status")
def set_status(
    event: Reference,
    status: Annotated[str, typer.Argument(help="Such as happened, denied or did_not_happen.")],
    database: Database = "tempgraph.db",
) -> None:
    """Set an event's status."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.set_status(event, status))


@correct.command("link")
def add_link(
    source: Reference,
    relation: Annotated[str, typer.Argument(help="Such as before, after, includes or causes.")],
    target: Reference,
    database: Database = "tempgraph.db",
) -> None:
    """Say how two events of one document are related."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.add_link(source, relation, target))


@correct.command("reject")
def reject_link(source: Reference, target: Reference, database: Database = "tempgraph.db") -> None:
    """Reject the link that was read between two events, or an event and a time."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.reject_link(source, target))


@correct.command()
def hide(event: Reference, database: Database = "tempgraph.db") -> None:
    """Take an event out of every listing, answer and export."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.hide(event))


@correct.command()
def undo(
    number: Annotated[int | None, typer.Argument(help="By default, the last one made.")] = None,
    database: Database = "tempgraph.db",
) -> None:
    """Take back a correction."""
    with tempgraph.connect(database, create=False) as kb:
        _show(f"undid {kb.undo(number)}")


@correct.command("list")
def list_corrections(
    database: Database = "tempgraph.db",
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """List the corrections, and say which are not in force."""
    with tempgraph.connect(database, create=False) as kb:
        corrections = kb.corrections()
    if as_json:
        write_json(corrections)
    for correction in () if as_json else corrections:
        _show(correction)
        print(f"    {one_line(correction.quote)}")
    tell(f"{len(corrections)} correction(s)")


def _show(correction: object) -> None:
    print(one_line(str(correction)))
