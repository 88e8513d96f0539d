"""Counting a request as in flight only while the server has it, and not while it is being written or read."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any


class RequestSlot:
    """One request's slot under the limit on concurrent requests."""

    def __init__(self, places: asyncio.Semaphore, quiet: Callable[[], Awaitable[None]]) -> None:
        self._places, self._quiet = places, quiet  # `quiet` waits out a back-off.
        self._held = False
        self.deadline: asyncio.Timeout | None = None  # The deadline is put off while the request waits for its slot.
        self.streamed = False

    async def enter(self) -> None:
        if self._held:
            return
        clock, due = asyncio.get_running_loop().time, self.deadline and self.deadline.when()
        if self.deadline and due:
            due -= clock()
            self.deadline.reschedule(None)
        await self._places.acquire()
        self._held = True
        await self._quiet()
        if self.deadline and due:
            self.deadline.reschedule(clock() + due)

    def leave(self) -> None:
        if self._held:
            self._held = False
            self._places.release()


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
