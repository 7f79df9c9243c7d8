"""The commands that list events and answer questions."""

import os
import sys
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, write_json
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
def events(
    context: typer.Context,
    *,
    database: Database = "tempgraph.db",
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
    frequency: Annotated[
        bool, typer.Option("--frequency", help="Count the events by lemma.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """List stored events in order of date."""
    from tempgraph.query.table import event_table, frequency_table

    with tempgraph.connect(database, create=False) as kb:
        if frequency:
            counts = kb.frequencies(**chosen_filters(context)).most_common()
            if as_json:
                write_json({"lemma": lemma, "count": count} for lemma, count in counts)
            else:
                print(frequency_table(counts))
            return
        found = kb.events(**chosen_filters(context))
    if as_json:
        write_json(found)
    elif found:
        print(event_table(found, os.get_terminal_size().columns if sys.stdout.isatty() else None))
    tell_count(len(found), found.omission())
