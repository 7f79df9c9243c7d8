"""The commands that read documents, and that list and remove them."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, option, tell, warn, write_json
from tempgraph.errors import InputError

if TYPE_CHECKING:
    from tempgraph.knowledge_base.ingestion import IngestReport

app = typer.Typer()


class Format(StrEnum):
    JSON = "json"
    TIMEML = "timeml"


Paths = Annotated[list[Path], typer.Argument(help="Files, folders, or - for standard input.")]
Date = Annotated[str | None, option("The date of documents that do not state their own.")]
Language = Annotated[str | None, option("en or pt. Detected if not given.")]
Locale = Annotated[str | None, option("Such as en-GB or en-US: how to read 04/03/2022.")]
Model = Annotated[Path | None, option("A model folder to use in place of the shipped one.")]
Parser = Annotated[str | None, option("stanza, to take the trees from Stanza.")]
InputFormat = Annotated[str | None, option("Such as jsonl or html, whatever the suffix says.")]
Encoding = Annotated[str | None, option("Such as windows-1252, for files that are not UTF-8.")]
TextColumn = Annotated[str | None, option("The CSV column or JSON key of the text, if not 'text'.")]
DateColumn = Annotated[str | None, option("That of the date, if not 'date'.")]
IdColumn = Annotated[str | None, option("That of the id, if not 'id'.")]
TitleColumn = Annotated[str | None, option("That of the title, if not 'title'.")]
Jobs = Annotated[int | None, option("How many cores to use. By default all.")]
Scheduler = Annotated[str | None, option("The address of a Dask scheduler to run on.")]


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
    parser: Parser = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    date_column: DateColumn = None,
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Print what each document says happened, storing nothing."""
    from tempgraph.batch import Job, read_all
    from tempgraph.formats.inputs import Failure, Inputs

    columns = {"text": text_column, "date": date_column, "id": id_column, "title": title_column}
    inputs = Inputs(paths, input_format, encoding, columns)
    job = Job(date, language, locale, model, parser, closure=closure)
    warnings: dict[str, list[str]] = {}
    failed = False
    with closing(read_all(job, inputs, jobs, scheduler)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, Failure):
                tell(f"error: {outcome}")
                failed = True
            else:
                document = outcome[1].document
                for note in (*document.warnings, *_print(document, output_format)):
                    warnings.setdefault(note, []).append(document.id)
    warn(warnings)
    raise typer.Exit(int(failed))


def _print(document: tempgraph.Document, output_format: Format) -> list[str]:
    """Print the document, and give what is to be said of the printing."""
    if output_format is Format.JSON:
        write_json([document])
        return []
    from tempgraph.formats.timeml_out import write_timeml

    xml, losses = write_timeml(document)
    sys.stdout.buffer.write(xml.encode())
    return [f"TimeML cannot hold {losses}; JSON holds everything"]


@app.command()
def ingest(
    paths: Paths,
    *,
    database: Database = "tempgraph.db",
    date: Date = None,
    language: Language = None,
    locale: Locale = None,
    model: Model = None,
    parser: Parser = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    date_column: DateColumn = None,
    id_column: IdColumn = None,
    title_column: TitleColumn = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Read documents into a store, skipping what it has and replacing what changed."""
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise InputError(f"{path}: no such file or folder")
    start = time.monotonic()
    with tempgraph.connect(database) as kb, _progress_bar() as progress:
        report = kb.ingest(
            paths,
            date=date,
            language=language,
            locale=locale,
            model=model,
            parser=parser,
            input_format=input_format,
            encoding=encoding,
            text_column=text_column,
            date_column=date_column,
            id_column=id_column,
            title_column=title_column,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            strict=False,
        )
    warn(report.warnings)
    for failure in report.failures:
        tell(f"error: {failure}")
    tell(f"{report} in {time.monotonic() - start:.1f} s")
    raise typer.Exit(int(bool(report.failures)))


@contextmanager
def _progress_bar() -> Iterator[Callable[["IngestReport"], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("reading", total=None)
        yield lambda report: bar.update(
            task,
            description=str(report).partition(";")[0],
            completed=report.read_bytes,
            total=report.total_bytes or None,
        )


@app.command()
def documents(
    *,
    database: Database = "tempgraph.db",
    as_json: Annotated[bool, typer.Option("--json", help="One object a line.")] = False,
) -> None:
    """List the stored documents: date, language, number of events, id and title."""
    with tempgraph.connect(database, create=False) as kb:
        catalogue = kb.catalogue()
    if as_json:
        write_json(catalogue)
        return
    width = min(max((len(entry.id) for entry in catalogue), default=0), 60)
    for entry in catalogue:
        line = f"{entry.date or 'undated':10}  {entry.language}  {entry.events:5}  "
        line += f"{entry.id:{width}}  {entry.title or ''}"
        print("".join(mark if mark.isprintable() else " " for mark in line).rstrip())
    tell(f"{len(catalogue)} document{'s' * (len(catalogue) != 1)}")


@app.command()
def remove(
    ids: Annotated[list[str], typer.Argument(help="Ids, as `tempgraph documents` lists them.")],
    *,
    database: Database = "tempgraph.db",
) -> None:
    """Remove documents from a store: all of them, or none if one is not there."""
    with tempgraph.connect(database, create=False) as kb:
        kb.remove(ids)
    tell(f"{len(set(ids))} removed")
