"""The commands that show the reasoner's work."""

import typer

app = typer.Typer()
