"""The command line. Commands parse arguments, call the library and print."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from enum import StrEnum
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import msgspec
import typer

import tempgraph
from tempgraph.errors import InputError, TempgraphError

if TYPE_CHECKING:
    from tempgraph.query.events import Filters

app = typer.Typer(
    help=tempgraph.__doc__,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class Format(StrEnum):
    JSON = "json"
    TIMEML = "timeml"


def _option(text: str, *names: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(*names, help=text, show_default=False)
    return option


Paths = Annotated[
    list[Path], typer.Argument(help="Text, JSON Lines or TimeML files, folders, or -.")
]
Database = Annotated[str, typer.Option("--db", help="The store: a path or an SQLAlchemy URL.")]
Date = Annotated[str | None, _option("The date of documents that do not state their own.")]
Language = Annotated[str | None, _option("en or pt. Detected if not given.")]
Locale = Annotated[str | None, _option("Such as en-GB or en-US: how to read 04/03/2022.")]
Model = Annotated[Path | None, _option("A model folder to use in place of the shipped one.")]
Jobs = Annotated[int | None, _option("How many cores to use. By default up to four.")]
Lemma = Annotated[str | None, _option("Only events with this lemma.")]
Participant = Annotated[str | None, _option("Only events with a participant that has these words.")]
Role = Annotated[str | None, _option("The participant's role: agent, patient or place.")]
EventClass = Annotated[str | None, _option("Only events of this TimeML class.", "--class")]
Status = Annotated[
    list[str] | None, _option("Statuses to show, or all. By default happened, reported and denied.")
]
During = Annotated[str | None, _option("Only events that certainly touch this year, month or day.")]
Before = Annotated[str | None, _option("Only events certainly over before this date.")]
After = Annotated[str | None, _option("Only events that certainly start after this date.")]
InDocument = Annotated[str | None, _option("Only events of the document with this id.")]
InLanguage = Annotated[str | None, _option("Only events of documents in this language.")]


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
            _tell(f"error: {outcome}")
            failed = True
            continue
        document, notes = outcome[1], outcome[1].warnings
        if output_format is Format.JSON:
            _write_json([document])
        else:
            from tempgraph.formats.timeml_out import write_timeml

            xml, losses = write_timeml(document)
            sys.stdout.buffer.write(xml.encode())
            notes = [*notes, f"TimeML cannot hold {losses}; JSON holds everything"]
        for note in notes:
            warnings.setdefault(note, []).append(document.id)
    _warn(warnings)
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
    _warn(report.warnings)
    for failure in report.failures:
        _tell(f"error: {failure}")
    _tell(str(report))
    raise typer.Exit(int(bool(report.failures)))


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
            counts = kb.frequencies(**_filters(context)).most_common()
            if as_json:
                _write_json({"lemma": lemma, "count": count} for lemma, count in counts)
            else:
                print(frequency_table(counts))
            return
        found = kb.events(**_filters(context))
    if as_json:
        _write_json(found)
    elif found:
        print(event_table(found, os.get_terminal_size().columns if sys.stdout.isatty() else None))
    _tell_count(len(found), found.omission())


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
        chronology = kb.timeline(title=title, **_filters(context))
    chronology.save(output)
    _tell_count(len(chronology.events), chronology.events.omission())
    _tell(f"wrote {output}")


def _filters(context: typer.Context) -> "Filters":
    from tempgraph.query.events import Filters

    return cast(Filters, {name: context.params[name] for name in Filters.__annotations__})


def _write_json(items: Iterable[object]) -> None:
    for item in items:
        line = msgspec.json.encode(item)
        # Some readers split lines at these characters too.
        for raw, escaped in _LINE_BREAKS:
            line = line.replace(raw, escaped)
        sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


_LINE_BREAKS = [(mark.encode(), f"\\u{ord(mark):04x}".encode()) for mark in "\x85\u2028\u2029"]


def _tell(message: str) -> None:
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", message), file=sys.stderr)


def _tell_count(count: int, omission: str) -> None:
    _tell(f"{count} event(s)" + (f"; {omission}: see --status all" if omission else ""))


def _warn(warnings: Mapping[str, list[str]]) -> None:
    for message, names in warnings.items():
        others = f" and {len(names) - 1} more" if len(names) > 1 else ""
        _tell(f"warning: {names[0]}{others}: {message}")


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except TempgraphError as error:
        _tell(f"error: {error}")
        sys.exit(1)
