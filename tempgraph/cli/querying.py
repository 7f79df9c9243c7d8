"""The commands that list events and answer questions."""

import os
import sys
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, option, write_json
from tempgraph.cli.filters import tell_count, with_filters
from tempgraph.query.filters import Filters

app = typer.Typer()
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a line.")]


@app.command()
@with_filters
def events(
    *,
    filters: Filters,
    database: Database = "tempgraph.db",
    frequency: Annotated[bool, typer.Option("--frequency", help="Count the events.")] = False,
    by: Annotated[
        str | None, option("Count by lemma, status, class, document, language, year, month or day.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=0, help="List only the first so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """List stored events in order of date."""
    from tempgraph.query.table import event_table, frequency_table

    with tempgraph.connect(database, create=False) as kb:
        found = kb.events(**filters)
        if frequency or by:
            by = by or "lemma"
            counts = found.counts(by).most_common(limit)
            if as_json:
                write_json({by: value, "count": count} for value, count in counts)
            else:
                print(frequency_table(counts, by))
            return
        listed = found if limit is None else found[:limit]
        if as_json:
            write_json(listed)
        elif listed:
            width = os.get_terminal_size().columns if sys.stdout.isatty() else None
            print(event_table(listed, width))
        tell_count(len(found), found.omission())
