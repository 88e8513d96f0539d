"""What every request passes first: its Host, Origin, token and size. Every reply gets the security headers."""

import hmac
import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rebut.server.hosting import Hosting

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_ENVELOPE = 1_000_000  # Bytes of a request that are not its documents.


class Guard:
    def __init__(self, app: ASGIApp, hosting: Hosting) -> None:
        self._app, self._hosting = app, hosting
        self._max_bytes = hosting.max_upload_bytes * 4 // 3 + _ENVELOPE  # In base64.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received, is_api = 0, scope["path"].startswith("/api")

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_bytes:
                raise HTTPException(413, self._hosting.too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": "no-store" if is_api else "no-cache"})
            await send(message)

        if refusal := self._refusal(Headers(scope=scope), is_api):
            status, reason = refusal
            challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            return await JSONResponse({"error": reason}, status, challenge)(scope, receive, send_with_headers)
        return await self._app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, headers: Headers, is_api: bool) -> tuple[int, str] | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._answers_to(_host_name(f"//{host}")):
            return 403, "This server does not answer to that host name. Its operator can add it with --allow-host."
        if origin and origin.partition("://")[2] != host and _host_name(origin) not in self._hosting.hosts:
            return 403, "Requests from other sites are refused."
        if is_api:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer":
                return 401, "This server needs its access token, which `rebut token` prints, as a Bearer token."
            if not hmac.compare_digest(given.strip().encode(), self._hosting.token.encode()):
                return 401, "That token is wrong."
        if (length := headers.get("content-length", "")).isdecimal() and int(length) > self._max_bytes:
            return 413, self._hosting.too_large
        return None

    def _answers_to(self, name: str) -> bool:
        """Say whether a host name is this server's.

        Any other may be a stranger's, pointed at this machine, but a bare address cannot be.
        """
        with suppress(ValueError):
            ipaddress.ip_address(name)
            return True
        return name in ("localhost", *self._hosting.hosts)


def _host_name(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""
