"""The query operation of the SPARQL 1.1 Protocol."""

import re
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.datastructures import QueryParams

from tempgraph.errors import InputError
from tempgraph.query.sparql.checks import NO_UPDATES, Dataset
from tempgraph.servers.dependencies import Served

router = APIRouter()

_FORM, _QUERY = "application/x-www-form-urlencoded", "application/sparql-query"
_GENERAL_TYPES = {"application/json": "json", "application/xml": "xml"}
_TEXT = {"schema": {"type": "string"}}


@router.get(
    "/sparql",
    operation_id="get_sparql",
    openapi_extra={"parameters": [{"name": "query", "in": "query", "required": True, **_TEXT}]},
)
@router.post(
    "/sparql",
    operation_id="post_sparql",
    openapi_extra={"requestBody": {"required": True, "content": {_QUERY: _TEXT}}},
)
async def sparql(service: Served, request: Request) -> Response:
    """Run one SPARQL query. `Accept` picks the format; by default JSON, or Turtle for a graph."""
    try:
        given = await _parameters(request)
    except UnicodeError as error:
        raise InputError(f"the request is not UTF-8: {error}") from error
    if "update" in given:
        raise InputError(NO_UPDATES)
    if len(queries := given.getlist("query")) != 1:
        raise InputError(f"send one `query`, not {len(queries)}")
    dataset = Dataset(given.getlist("default-graph-uri"), given.getlist("named-graph-uri"))
    formats = [*_accepted(request.headers.get("accept", "")), "turtle", "json"]
    content, kind = await service.sparql(queries[0], formats, dataset if any(dataset) else None)
    return Response(content, media_type=kind)


async def _parameters(request: Request) -> QueryParams:
    pairs = parse_qsl(request.scope["query_string"].decode(), errors="strict")
    if request.method == "POST":
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        body = (await request.body()).decode()
        if kind == _FORM:
            pairs += parse_qsl(body, errors="strict")
        elif kind in (_QUERY, "application/sparql-update"):
            pairs.append((kind.rpartition("-")[2], body))
        else:
            raise HTTPException(415, f"cannot read {kind!r}; send {_QUERY} or {_FORM}")
    return QueryParams(pairs)


def _accepted(header: str) -> list[str]:
    """The media types, the most wanted first."""
    weights = {}
    for item in header.lower().replace(" ", "").split(","):
        kind, weight = item.partition(";")[0], re.search(r";q=([01](?:\.[0-9]*)?)", item)
        weights[_GENERAL_TYPES.get(kind, kind)] = float(weight[1]) if weight else 1.0
    return sorted(filter(weights.get, weights), key=lambda kind: -weights[kind])
