"""The commands that serve a store."""

import typer

app = typer.Typer()
