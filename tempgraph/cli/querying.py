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
Question = Annotated[str, typer.Argument(help="The question, in quotes.")]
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
    grouped: Annotated[
        bool, typer.Option("--grouped", help="List real events, not each mention.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List stored events in order of date."""
    from tempgraph.query.table import event_table, frequency_table, group_table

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
        width = os.get_terminal_size().columns if sys.stdout.isatty() else None
        groups = found.grouped()[:limit] if grouped else []
        listed = found if limit is None else found[:limit]
        if as_json:
            write_json(groups if grouped else listed)
        elif listed:
            print(group_table(groups, width) if grouped else event_table(listed, width))
        tell_count(len(found), found.omission())


@app.command()
def relation(
    first: Annotated[str, typer.Argument(help="An event's ref, as `events` prints it.")],
    second: Annotated[str, typer.Argument(help="The other event's ref.")],
    database: Database = "tempgraph.db",
    as_json: AsJson = False,
) -> None:
    """Say how two stored events stand in time, and why."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.relation(first, second), as_json)


@app.command()
@with_filters
def ask(
    question: Question,
    *,
    filters: Filters,
    database: Database = "tempgraph.db",
    as_json: AsJson = False,
) -> None:
    """Answer a question in English or Portuguese."""
    with tempgraph.connect(database, create=False) as kb:
        _show(kb.ask(question, **filters), as_json)


@app.command()
@with_filters
def context(
    question: Question,
    *,
    filters: Filters,
    database: Database = "tempgraph.db",
    max_words: Annotated[int, typer.Option(help="The most words to print.")] = 300,
) -> None:
    """Print dated and cited evidence on a question, for a language model's prompt."""
    with tempgraph.connect(database, create=False) as kb:
        print(kb.context(question, max_words=max_words, **filters))


def _show(result: object, as_json: bool) -> None:
    if as_json:
        write_json([result])
    else:
        print(result)
