"""The commands that draw and correct timelines."""

from pathlib import Path
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, tell
from tempgraph.cli.filters import (
    After,
    Before,
    During,
    EventClass,
    InDocument,
    InLanguage,
    Lemma,
    Participant,
    Role,
    Status,
    chosen_filters,
    tell_count,
)

app = typer.Typer()


@app.command()
def timeline(
    context: typer.Context,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .html file to write.")],
    database: Database = "tempgraph.db",
    title: Annotated[str, typer.Option(help="The page's heading.")] = "Timeline",
    lemma: Lemma = None,
    participant: Participant = None,
    role: Role = None,
    event_class: EventClass = None,
    status: Status = None,
    during: During = None,
    before: Before = None,
    after: After = None,
    document: InDocument = None,
    language: InLanguage = None,
) -> None:
    """Write stored events as a chronology in one HTML file."""
    with tempgraph.connect(database, create=False) as kb:
        chronology = kb.timeline(title=title, **chosen_filters(context))
    chronology.save(output)
    tell_count(len(chronology.events), chronology.events.omission())
    tell(f"wrote {output}")
