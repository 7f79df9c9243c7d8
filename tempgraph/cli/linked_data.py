"""The commands for RDF and SPARQL."""

import typer

app = typer.Typer()
