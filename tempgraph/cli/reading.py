"""The commands that read documents."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, option, tell, warn, write_json
from tempgraph.errors import InputError

app = typer.Typer()


class Format(StrEnum):
    JSON = "json"
    TIMEML = "timeml"


Paths = Annotated[
    list[Path], typer.Argument(help="Text, JSON Lines or TimeML files, folders, or -.")
]
Date = Annotated[str | None, option("The date of documents that do not state their own.")]
Language = Annotated[str | None, option("en or pt. Detected if not given.")]
Locale = Annotated[str | None, option("Such as en-GB or en-US: how to read 04/03/2022.")]
Model = Annotated[Path | None, option("A model folder to use in place of the shipped one.")]
Jobs = Annotated[int | None, option("How many cores to use. By default up to four.")]


@app.command()
def analyze(
    paths: Paths,
    *,
    date: Date = None,
    language: Language = None,
    locale: Locale = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="JSON loses nothing.")
    ] = Format.JSON,
    closure: Annotated[bool, typer.Option("--closure", help="Add the entailed TLINKs.")] = False,
    model: Model = None,
    jobs: Jobs = None,
) -> None:
    """Print what each document says happened, storing nothing."""
    from tempgraph.batch import read_all
    from tempgraph.formats.inputs import Failure, read_records
    from tempgraph.pipeline import Pipeline

    pipeline = Pipeline(date=date, language=language, locale=locale, model=model, closure=closure)
    warnings: dict[str, list[str]] = {}
    failed = False
    for outcome in read_all(pipeline, read_records(paths), jobs):
        if isinstance(outcome, Failure):
            tell(f"error: {outcome}")
            failed = True
            continue
        document, notes = outcome[1], outcome[1].warnings
        if output_format is Format.JSON:
            write_json([document])
        else:
            from tempgraph.formats.timeml_out import write_timeml

            xml, losses = write_timeml(document)
            sys.stdout.buffer.write(xml.encode())
            notes = [*notes, f"TimeML cannot hold {losses}; JSON holds everything"]
        for note in notes:
            warnings.setdefault(note, []).append(document.id)
    warn(warnings)
    raise typer.Exit(int(failed))


@app.command()
def ingest(
    paths: Paths,
    *,
    database: Database = "tempgraph.db",
    date: Date = None,
    language: Language = None,
    locale: Locale = None,
    model: Model = None,
    jobs: Jobs = None,
) -> None:
    """Read documents into a store."""
    from rich.console import Console

    for path in paths:
        if str(path) != "-" and not path.exists():
            raise InputError(f"{path}: no such file or folder")
    with tempgraph.connect(database) as kb, Console(stderr=True).status("reading") as line:
        report = kb.ingest(
            paths,
            date=date,
            language=language,
            locale=locale,
            model=model,
            jobs=jobs,
            progress=lambda report: line.update(str(report)),
            strict=False,
        )
    warn(report.warnings)
    for failure in report.failures:
        tell(f"error: {failure}")
    tell(str(report))
    raise typer.Exit(int(bool(report.failures)))
