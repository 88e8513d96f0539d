"""The requests that one server has at the same moment."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager


class Traffic:
    """llama.cpp's slots share one context by default, so requests that each fit can overflow it together."""

    def __init__(self) -> None:
        self.one_at_a_time = False
        self._present = 0
        self._arrivals = 0
        self._empty = asyncio.Event()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Callable[[], bool]]:
        """Count a request as present. Yield a function that says whether it has had company."""
        while self.one_at_a_time and self._present:
            await self._empty.wait()
        self._empty.clear()
        self._present += 1
        self._arrivals += 1
        joined_others, number = self._present > 1, self._arrivals
        try:
            yield lambda: joined_others or self._arrivals > number
        finally:
            self._present -= 1
            if not self._present:
                self._empty.set()
