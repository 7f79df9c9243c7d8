"""The query API as JSON: each query at /api/NAME, by GET or by POST."""

from typing import Annotated, Any, get_type_hints

import fastapi
import msgspec

from tempgraph.servers.dependencies import Served
from tempgraph.servers.queries import QUERIES, Query, answer_json


class Error(msgspec.Struct):
    error: str


router = fastapi.APIRouter(prefix="/api")

(_ERROR, *_ANSWERS), SCHEMAS = msgspec.json.schema_components(
    [Error, *(get_type_hints(kind.answer)["return"] for kind in QUERIES.values())],
    ref_template="#/components/schemas/{name}",
)


def _documented(description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


ERRORS: dict[int | str, dict[str, Any]] = {"default": _documented("What went wrong.", _ERROR)}


def _offer(name: str, kind: type[Query], schema: dict[str, Any], method: str, place: Any) -> None:
    async def route(service: Served, query: Query) -> fastapi.Response:
        content = await service.run(answer_json, query, service.max_rows)
        return fastapi.Response(content, media_type="application/json")

    route.__annotations__["query"] = Annotated[kind, place]
    router.add_api_route(
        f"/{name}",
        route,
        methods=[method],
        operation_id=f"{method.lower()}_{name}",
        summary=kind.__doc__,
        responses={200: _documented("The answer.", schema)},
    )


for (_name, _kind), _schema in zip(QUERIES.items(), _ANSWERS, strict=True):
    _offer(_name, _kind, _schema, "GET", fastapi.Query())
    _offer(_name, _kind, _schema, "POST", fastapi.Body())
