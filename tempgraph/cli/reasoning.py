"""The commands that show the reasoner's work."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from tempgraph.cli.console import tell
from tempgraph.cli.reading import Date, Language, Model, Parser, Paths
from tempgraph.errors import InputError

if TYPE_CHECKING:
    from tempgraph.formats.records import Record

app = typer.Typer()


@app.command()
def check(paths: Paths) -> None:
    """Name minimal sets of conflicting links in TimeML files."""
    from tempgraph.reason.conflicts import conflicts

    def report(record: "Record") -> bool:
        if record.annotated is None:
            raise InputError("not TimeML; only annotated files can be checked")
        found = list(conflicts(record.annotated))
        print(f"{record.id}: {f'{len(found)} conflict(s)' if found else 'consistent'}")
        for steps in found:
            print("  these cannot all hold:")
            for step in steps:
                print(f"    {step.source} {step.relation} {step.target}: {step.text}")
        return not found

    _each(paths, report)


@app.command()
def tree(
    paths: Paths,
    *,
    date: Date = None,
    language: Language = None,
    model: Model = None,
    parser: Parser = None,
) -> None:
    """Print each text's trees with their temporal indices, and the rules' links."""
    from tempgraph.pipeline import Pipeline

    pipeline = Pipeline(date=date, language=language, model=model, parser=parser)

    def report(record: "Record") -> bool:
        print(f"# {record.id}\n{pipeline.draw(record)}")
        return True

    _each(paths, report)


def _each(paths: Iterable[Path], report: Callable[["Record"], bool]) -> None:
    from tempgraph.formats.inputs import Failure, Inputs

    is_well = True
    for record in Inputs(paths):
        try:
            if isinstance(record, Failure):
                raise InputError(record.cause)
            is_well &= report(record)
        except InputError as error:
            tell(f"error: {record.id}: {error}")
            is_well = False
    raise typer.Exit(int(not is_well))
