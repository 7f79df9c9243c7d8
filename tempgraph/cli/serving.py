"""The commands that serve a store."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from tempgraph.cli.console import Database, option, tell
from tempgraph.errors import TempgraphError

app = typer.Typer()

Timeout = Annotated[float, typer.Option(help="Seconds after which a query is stopped.")]
MaxRows = Annotated[int, typer.Option(help="The most rows that one answer may have.")]


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise TempgraphError(f"{error}; install it with: pip install 'tempgraph[serve]'") from error


@app.command()
def serve(
    *,
    database: Database = "tempgraph.db",
    port: Annotated[int, typer.Option(help="The port; 0 takes any free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="TEMPGRAPH_TOKEN", help="The secret that clients must send."),
    ] = None,
    allow_host: Annotated[list[str] | None, option("Another name of this server.")] = None,
    timeout: Timeout = 30,
    max_rows: MaxRows = 10_000,
) -> None:
    """Serve the timeline page, the queries as JSON, and a SPARQL endpoint."""
    with _needing_the_extra():
        from tempgraph.servers.app import serve
        from tempgraph.servers.guard import Access
        from tempgraph.servers.service import Service

    access = Access(host, token=token, names=allow_host or ())
    service = Service(database, timeout=timeout, max_rows=max_rows)
    with service.kb:
        serve(service, access, port, lambda url: tell(f"serving at {url}"))


@app.command()
def mcp(
    *, database: Database = "tempgraph.db", timeout: Timeout = 30, max_rows: MaxRows = 10_000
) -> None:
    """Offer the queries to an agent, by the Model Context Protocol on standard input and output."""
    with _needing_the_extra():
        from tempgraph.servers.agents import serve_agents
        from tempgraph.servers.service import Service

    service = Service(database, timeout=timeout, max_rows=max_rows)
    with service.kb:
        serve_agents(service)
