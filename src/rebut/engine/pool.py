"""What concurrent calls share: model clients, the limits on calls in flight, and each endpoint's back-off."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Self

from rebut.engine.prefixes import Prefix
from rebut.engine.spec import Limits
from rebut.engine.traffic import Traffic
from rebut.models import slots
from rebut.models.base import Model, ModelError
from rebut.models.catalog import ModelCard
from rebut.models.embedded.chat import EmbeddedModel
from rebut.models.embedded.hub import fetch

_QUICK = 2  # Seconds. Beside a slower reply, the time that it takes to write a request does not matter.


@dataclass
class LearnedLimits:
    """What a model's replies have shown about it, so that later calls need not find it out again."""

    window: int | None = None  # If the server takes less than was assumed.
    overflow: str = ""  # The server's message when it refused a prompt as too long, in brackets.
    reasoning_tokens: int = 0  # The room for reasoning that the model needed after running out.
    overrun: float = 1.0  # The most that a call has cost, as a multiple of its bound.

    def overflowed(self, tokens: int, error: ModelError) -> None:
        stated = error.window if error.window and error.window < tokens else tokens * 2 // 3
        self.window, self.overflow = min(stated, self.window or stated), f" ({error.reason.rstrip('.')})"


class Pool:
    """The model clients and request limits of one run, or of all the runs of a study."""

    def __init__(self, limits: Limits, keys: Mapping[str, str] | None = None, *, shared: bool = False) -> None:
        self.limits = limits
        self.shared = shared  # Whether other processes draw on the same budget.
        self._keys = keys or {}
        self.models: dict[str, Model] = {}
        self.learned_limits: defaultdict[str, LearnedLimits] = defaultdict(LearnedLimits)
        self.traffic: defaultdict[str, Traffic] = defaultdict(Traffic)  # By endpoint.
        self._at_server = asyncio.Semaphore(limits.concurrency)
        # While replies are quick, a few more requests are made ready, so that one is sent the moment another ends.
        self._under_way = asyncio.Semaphore(limits.concurrency)
        self._spare = limits.concurrency // 2  # How many more may yet be under way.
        self._gates: dict[str, asyncio.Semaphore] = {}
        self._quiet_until: dict[str, float] = {}
        self._prefixes: dict[tuple[str, str], Prefix] = {}
        self._settlements: set[asyncio.Future[None]] = set()  # One for each reservation that is held.

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for model in self.models.values():
            await model.close()

    def admit(self, card: ModelCard) -> None:
        """Get a model ready, so that a missing key or unknown name shows before anything is spent. May download."""
        if card.name in self.models:
            return
        if card.embedded:
            self.models[card.name] = EmbeddedModel(fetch(card.model_id))
        else:
            key = card.key(self._keys)
            from rebut.models.hosted import HostedModel  # Slow to import, and an embedded cast never needs it.

            self.models[card.name] = HostedModel(card, key, self.limits.timeout)

    @asynccontextmanager
    async def slot(self, card: ModelCard) -> AsyncIterator[None]:
        """Hold a slot among the calls in flight. None is held while backing off, so other endpoints carry on."""
        self.admit(card)
        queue, width = card.queue
        async with self.gate(queue, width or self.limits.concurrency * 3 // 2):
            while True:
                await self.quiet(card.endpoint)
                async with self._under_way:
                    if self._quiet_for(card.endpoint) <= 0:
                        async with self._request_slot(card):
                            yield
                        return

    @asynccontextmanager
    async def _request_slot(self, card: ModelCard) -> AsyncIterator[None]:
        slot, began = slots.RequestSlot(self._at_server, partial(self.quiet, card.endpoint)), time.monotonic()
        token = slots.current.set(slot)
        try:
            # Other providers' requests enter as their HTTP client sends them.
            if card.embedded or card.provider == "bedrock":
                await slot.enter()
            yield
        finally:
            slot.leave()
            slots.current.reset(token)
        while self._spare and self._under_way.locked() and time.monotonic() - began < _QUICK:
            self._spare -= 1
            self._under_way.release()

    def prefix(self, card: ModelCard, text: str) -> Prefix:
        if (card.name, text) not in self._prefixes:
            self._prefixes[card.name, text] = Prefix(text)
        return self._prefixes[card.name, text]

    def gate(self, name: str, width: int) -> asyncio.Semaphore:
        """Return the semaphore that limits the requests in flight to one model or service."""
        return self._gates.setdefault(name, asyncio.Semaphore(width))

    async def quiet(self, endpoint: str) -> None:
        while (wait := self._quiet_for(endpoint)) > 0:
            await asyncio.sleep(wait)

    def back_off(self, endpoint: str, seconds: float) -> None:
        self._quiet_until[endpoint] = time.monotonic() + max(seconds, self._quiet_for(endpoint))

    def _quiet_for(self, endpoint: str) -> float:
        return self._quiet_until.get(endpoint, 0) - time.monotonic()

    @asynccontextmanager
    async def holding_reservation(self) -> AsyncIterator[None]:
        settled: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._settlements.add(settled)
        try:
            yield
        finally:
            self._settlements.remove(settled)
            settled.set_result(None)

    async def next_settlement(self) -> bool:
        """Wait until a call gives back the unused part of its reservation. False if none is in flight."""
        if not self._settlements:
            return False
        await asyncio.wait(self._settlements, return_when=asyncio.FIRST_COMPLETED)
        return True
