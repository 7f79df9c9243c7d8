"""Who may reach the server: the Host header, the origin and the token."""

import base64
import ipaddress
import secrets
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tempgraph.errors import InputError

_SHORTEST_TOKEN = 16
_EVERY_RESPONSE = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Access:
    """The rules for a server that listens on `host`."""

    def __init__(
        self, host: str = "127.0.0.1", *, token: str | None = None, names: Iterable[str] = ()
    ) -> None:
        self.host, self._token = host, token
        self._is_public = not _is_loopback(host)
        self._names = {name.lower() for name in (host, *names)}
        remedy = f"set TEMPGRAPH_TOKEN to a secret of {_SHORTEST_TOKEN} or more characters"
        if token is not None and len(token) < _SHORTEST_TOKEN:
            raise InputError(f"the token is too short; {remedy}")
        if self._is_public:
            if token is None:
                raise InputError(
                    f"other machines can reach {host!r}, so it needs a token; {remedy}"
                )
            self._names.add(socket.gethostname().lower())

    def refusal(self, method: str, headers: Headers) -> Response | None:
        """The answer to a request that may not go on."""
        host = headers.get("host", "")
        if not self._is_ours(host):
            return _refuse(400, f"this server is not {host!r}; name it with --allow-host")
        if _is_from_elsewhere(method, headers):
            return _refuse(403, "requests from other sites' pages are refused")
        if self._token is not None and not secrets.compare_digest(
            _credential(headers.get("authorization", "")), self._token.encode()
        ):
            response = _refuse(401, "send the token as `Authorization: Bearer` or as a password")
            response.headers["WWW-Authenticate"] = 'Basic realm="tempgraph", charset="UTF-8"'
            return response
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
        except ValueError:
            return False
        name = parts.hostname
        if name is None or parts.netloc != host or "@" in host:
            return False
        # Only a name can be pointed at us by someone else's DNS; an address cannot.
        return name in self._names or _is_loopback(name) or (self._is_public and _is_address(name))


class Guard:
    """Middleware that applies `Access` to every route."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_EVERY_RESPONSE)
            await send(message)

        refusal = None
        if scope["type"] != "lifespan":
            refusal = self._access.refusal(scope.get("method", ""), Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send_protected)


def _refuse(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ipaddress.ip_address(name).is_loopback)


def _is_from_elsewhere(method: str, headers: Headers) -> bool:
    """Whether a browser sent this for a page of another origin. Following a link is allowed."""
    origin = headers.get("origin")
    if origin is not None and origin.lower().partition("://")[2] != headers["host"].lower():
        return True
    is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    return not is_link and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")


def _credential(authorization: str) -> bytes:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return value.strip().encode("latin-1")
    try:
        return base64.b64decode(value).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
