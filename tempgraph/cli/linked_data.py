"""The commands for RDF and SPARQL."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

import tempgraph
from tempgraph.cli.console import Database, option, tell
from tempgraph.errors import InputError

app = typer.Typer()

_TOLD_EVERY = 1000


@app.command()
def sparql(
    query: Annotated[str, typer.Argument(help="A query, an .rq file, or - for standard input.")],
    *,
    database: Database = "tempgraph.db",
    format: Annotated[
        str | None,
        option("table, json, xml, csv or tsv; for graphs turtle, ntriples, json or xml."),
    ] = None,
) -> None:
    """Run a SPARQL query on the union of the documents' graphs."""
    # The engine does not return to Python, where Ctrl-C would be noticed, until it has a row.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    formats = [format] if format else ["table", "turtle"]
    with tempgraph.connect(database, create=False) as kb:
        kb.write_sparql(_query_text(query), sys.stdout.buffer, formats, progress=_tell_progress)


def _query_text(argument: str) -> str:
    is_file = argument.lower().endswith((".rq", ".sparql")) and "{" not in argument
    if argument != "-" and not is_file:
        return argument
    import webencodings

    try:
        data = Path(argument).read_bytes() if is_file else sys.stdin.buffer.read()
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except OSError as error:
        raise InputError(f"cannot read {argument}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"the query is not UTF-8 ({error}); save it as that") from error


def _tell_progress(done: int, total: int) -> None:
    if total >= _TOLD_EVERY / 2 and done % _TOLD_EVERY == 0:
        tell(f"indexing for SPARQL: {done:,} of {total:,} documents")


@app.command()
def export(
    *,
    database: Database = "tempgraph.db",
    output: Annotated[
        Path | None, option("The file: .ttl, .trig, .nq, .nt or .jsonld.", "--output", "-o")
    ] = None,
    format: Annotated[str | None, option("turtle, trig, nquads, ntriples or jsonld.")] = None,
    document: Annotated[list[str] | None, option("Only the document with this id.")] = None,
) -> None:
    """Write the store as RDF, with a graph for each document."""
    with tempgraph.connect(database, create=False) as kb:
        kb.export(output or sys.stdout.buffer, format=format, documents=document or None)
    if output:
        tell(f"wrote {output}")


@app.command()
def ontology(
    *, shapes: Annotated[bool, typer.Option("--shapes", help="Print the SHACL shapes.")] = False
) -> None:
    """Print the OWL ontology as Turtle."""
    from tempgraph.store.rdf.vocabulary import ontology_text

    sys.stdout.buffer.write(ontology_text(shapes=shapes).encode())
