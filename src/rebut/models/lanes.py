"""Counting a request as in flight only while the server has it, and not while it is being written or read."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any


class Lane:
    """One request's claim on a place in flight."""

    def __init__(self, places: asyncio.Semaphore, quiet: Callable[[], Awaitable[None]]) -> None:
        self._places, self._quiet = places, quiet  # `quiet` waits out a back-off.
        self._held = False
        self.deadline: asyncio.Timeout | None = None  # It is put off for as long as the request waits here.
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


current: ContextVar[Lane | None] = ContextVar("lane", default=None)


async def _on_request(_: Any) -> None:
    if lane := current.get():
        await lane.enter()


async def _on_response(response: Any) -> None:
    """After an error the place is kept, so that no request slips out before the back-off begins."""
    if (lane := current.get()) and not lane.streamed and response.status_code == 200:
        await response.aread()
        lane.leave()


HTTP_HOOKS: Any = {"request": [_on_request], "response": [_on_response]}
