"""The HTTP application, and running it."""

import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

import tempgraph
from tempgraph.errors import InputError, NotFoundError, TempgraphError
from tempgraph.servers import api, page, sparql_protocol
from tempgraph.servers.guard import Access, Guard
from tempgraph.servers.queries import describe_faults
from tempgraph.servers.service import Service

_LARGEST_REQUEST = 4 << 20
_STATUSES = {InputError: 400, NotFoundError: 404}


def create_app(service: Service, access: Access | None = None) -> FastAPI:
    """Every route, behind one guard."""
    app = FastAPI(
        title="tempgraph",
        summary=tempgraph.__doc__,
        version=tempgraph.__version__,
        # These pages would run a script from another site with access to the store.
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    for routes in (api, sparql_protocol, page):
        app.include_router(routes.router, responses=api.ERRORS)
    app.openapi().setdefault("components", {}).setdefault("schemas", {}).update(api.SCHEMAS)
    for kind in (TempgraphError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=_LARGEST_REQUEST)
    app.add_middleware(Guard, access=access or Access())
    return app


async def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": describe_faults(error.errors())}, 400)
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 500)
    return JSONResponse({"error": str(error)}, status)


def serve(service: Service, access: Access, port: int, announce: Callable[[str], None]) -> None:
    """Answer requests until interrupted. `announce` gets the URL once it can be reached."""
    is_six = ":" in access.host
    try:
        listener = socket.create_server(
            (access.host, port), family=socket.AF_INET6 if is_six else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise InputError(
            f"cannot listen on {access.host} port {port}: {error}; give another --host or --port"
        ) from error
    # asyncio does not set this on a socket made here, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(service, access),
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    host = f"[{access.host}]" if is_six else access.host
    with listener:
        announce(f"http://{host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
