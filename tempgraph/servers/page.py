"""The timeline page, live, and the routes that it calls to make corrections."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import HTMLResponse

from tempgraph.corrections.assertions import Kind
from tempgraph.knowledge_base import KnowledgeBase
from tempgraph.publish.document_view import view_page
from tempgraph.publish.live import live_data, live_page
from tempgraph.servers.dependencies import Served
from tempgraph.servers.queries import Filtered

router = APIRouter()
Chosen = Annotated[Filtered, Query()]


@router.get("/", response_class=HTMLResponse, include_in_schema=False)
async def page(service: Served, chosen: Chosen) -> str:
    return await service.run(live_page, chosen.filters())


@router.get("/api/timeline", include_in_schema=False)
async def timeline(service: Served, chosen: Chosen) -> Response:
    return Response(await service.run(live_data, chosen.filters()), media_type="application/json")


@router.get("/view", response_class=HTMLResponse, include_in_schema=False)
async def view(service: Served, document: str) -> str:
    return await service.run(_view, document)


def _view(kb: KnowledgeBase, name: str) -> str:
    return view_page(kb.document(name))


@router.get("/api/corrections")
def corrections(service: Served) -> Any:
    """Every correction, with its state."""
    return msgspec.to_builtins(service.kb.corrections())


@router.post("/api/corrections", status_code=201)
def correct(
    service: Served,
    kind: Annotated[Kind, Body()],
    events: Annotated[list[str], Body(min_length=1, description="References: report.txt#e3.")],
    value: Annotated[str, Body(description="The date, status or relation.")] = "",
    other: Annotated[str | None, Body(description="The other end of a link.")] = None,
) -> Any:
    """Make one correction to each of the events, or to none of them."""
    return msgspec.to_builtins(service.kb.correct(kind, events, value, other))


@router.delete("/api/corrections/{number}")
def undo(service: Served, number: int) -> Any:
    """Take back a correction."""
    return msgspec.to_builtins(service.kb.undo(number))
