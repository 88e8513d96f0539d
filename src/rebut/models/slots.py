"""Counting a request as in flight only while the server has it, and not while it is being written or read."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any


class RequestSlot:
    """One request's slot under the limit on concurrent requests."""

    def __init__(self, at_server: asyncio.Semaphore, quiet: Callable[[], Awaitable[None]]) -> None:
        self._at_server, self._quiet = at_server, quiet  # `quiet` waits out a back-off.
        self._held = False
        self.deadline: asyncio.Timeout | None = None  # The deadline is put off while the request waits for its slot.
        self.streamed = False

    async def enter(self) -> None:
        if self._held:
            return
        clock = asyncio.get_running_loop().time
        arrived, due = clock(), self.deadline.when() if self.deadline else None
        if self.deadline:
            self.deadline.reschedule(None)
        await self._at_server.acquire()
        self._held = True
        await self._quiet()
        if self.deadline and due:
            self.deadline.reschedule(due + clock() - arrived)

    def leave(self) -> None:
        if self._held:
            self._held = False
            self._at_server.release()


current: ContextVar[RequestSlot | None] = ContextVar("request_slot", default=None)


async def _on_request(_: Any) -> None:
    if slot := current.get():
        await slot.enter()


async def _on_response(response: Any) -> None:
    """Free the slot once a reply has arrived. After an error keep it, so that no request precedes the back-off."""
    if (slot := current.get()) and not slot.streamed and response.status_code == 200:
        await response.aread()
        slot.leave()


def http_hooks() -> dict[str, list[Any]]:
    return {"request": [_on_request], "response": [_on_response]}
