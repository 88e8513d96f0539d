"""What concurrent calls share: model clients, the limits on calls in flight, and each endpoint's back-off."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from rebut.engine.spec import Limits
from rebut.errors import InputError
from rebut.models.base import Model, ModelError
from rebut.models.catalog import ModelCard
from rebut.models.embedded.chat import EmbeddedModel
from rebut.models.embedded.hub import fetch


class Pool:
    """A run has one. The runs of a study share one."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.models: dict[str, Model] = {}
        self.windows: dict[str, int] = {}  # Contexts that servers have shown to be smaller than we assumed.
        self._slots = asyncio.Semaphore(limits.concurrency)
        self._model_slots: dict[str, asyncio.Semaphore] = {}
        self._quiet_until: dict[str, float] = {}
        self._in_flight: set[asyncio.Future[None]] = set()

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
            card.key()
            from rebut.models.hosted import HostedModel  # Slow to import, and an embedded cast never needs it.

            try:
                self.models[card.name] = HostedModel(card, self.limits.timeout)
            except ModelError as error:
                raise InputError(f"Cannot use {card.name}: {error.reason}") from None
        self._model_slots[card.name] = asyncio.Semaphore(card.options.concurrency or self.limits.concurrency)

    @asynccontextmanager
    async def slot(self, card: ModelCard) -> AsyncIterator[None]:
        """A place among the calls in flight. None is held while backing off, so other endpoints carry on."""
        self.admit(card)
        async with self._model_slots[card.name]:
            while True:
                if (wait := self._quiet_for(card)) > 0:
                    await asyncio.sleep(wait)
                async with self._slots:
                    if self._quiet_for(card) <= 0:
                        yield
                        return

    def back_off(self, card: ModelCard, seconds: float) -> None:
        self._quiet_until[card.endpoint] = time.monotonic() + max(seconds, self._quiet_for(card))

    def _quiet_for(self, card: ModelCard) -> float:
        return self._quiet_until.get(card.endpoint, 0) - time.monotonic()

    @asynccontextmanager
    async def holding_reservation(self) -> AsyncIterator[None]:
        settled: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._in_flight.add(settled)
        try:
            yield
        finally:
            self._in_flight.remove(settled)
            settled.set_result(None)

    async def next_settlement(self) -> bool:
        """Wait until a call gives back the unused part of its reservation. False if none is in flight."""
        if not self._in_flight:
            return False
        await asyncio.wait(self._in_flight, return_when=asyncio.FIRST_COMPLETED)
        return True
