"""Doing a request once, however often a caller who lost the reply sends it again."""

import asyncio
import hashlib
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REMEMBERED = 1_000  # Requests.


@dataclass
class _Reply:
    messages: list[Message] = field(default_factory=list)  # Empty until the request has succeeded.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Once:
    """Give a POST the earlier reply to one with the same `Idempotency-Key` header, path and body, if that succeeded."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._replies: dict[tuple[str, str, bytes], _Reply] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive) if scope.get("method") == "POST" else None
        if request is None or not (key := request.headers.get("idempotency-key")):
            await self._app(scope, receive, send)
            return
        try:
            body = await request.body()
        except ClientDisconnect:  # As when a page is left during an upload.
            return
        except HTTPException as error:  # It is too large.
            await JSONResponse({"error": error.detail}, error.status_code)(scope, receive, send)
            return

        reply = self._replies.setdefault((key, scope["path"], hashlib.sha256(body).digest()), _Reply())
        if len(self._replies) > _REMEMBERED:
            del self._replies[next(iter(self._replies))]
        async with reply.lock:  # A repeat may arrive while the first is still being read.
            messages = reply.messages or await self._answer(scope, body)
            if messages[0]["status"] < 300:
                reply.messages = messages
        for message in messages:
            await send(dict(message))

    async def _answer(self, scope: Scope, body: bytes) -> list[Message]:
        messages: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        async def keep(message: Message) -> None:
            messages.append(message)

        await self._app(scope, receive, keep)
        return messages
