"""A long text that many calls begin with, such as a whole folder, and what a provider's cache holds of it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_LIFETIME = 270  # Seconds. The shortest-lived caches keep an entry for five minutes after its last use.


class Prefix:
    """One text on one model."""

    def __init__(self, text: str) -> None:
        self.most_tokens = len(text.encode())  # No tokeniser makes more tokens than there are bytes.
        self._warm_until = 0.0
        self._writing: asyncio.Event | None = None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for this request's turn.

        While the cache is cold, one request goes ahead and the rest wait, so that only one pays to fill it.
        """
        while self._writing:
            await self._writing.wait()
        if time.monotonic() < self._warm_until:
            yield
            return
        mine = self._writing = asyncio.Event()
        try:
            yield
        finally:
            if self._writing is mine:
                self._release()

    def was_read(self, sent_at: float) -> None:
        """Mark the cache as warm. Providers make an entry available once a reply has begun."""
        self._warm_until = max(self._warm_until, sent_at + _LIFETIME)
        self._release()

    def was_counted(self, tokens: int) -> None:
        """Lower the bound on the text's tokens to the count of a whole request that began with it."""
        self.most_tokens = min(self.most_tokens, tokens)

    def _release(self) -> None:
        if self._writing:
            self._writing.set()
            self._writing = None
