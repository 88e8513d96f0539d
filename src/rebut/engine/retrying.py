"""The one loop that sends a request, to a model or a search service, until it succeeds or is given up."""

import random
import time
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import AbstractAsyncContextManager
from typing import Any

from rebut.engine.budget import reserve
from rebut.engine.pool import Pool
from rebut.network import RequestFailed
from rebut.record.journal import Ending, Journal, Reservation, Step
from rebut.remedies import Message

_LONGEST_BACKOFF = 30  # Seconds.
_LONGEST_RETRY_AFTER = 120
_ADAPTATIONS = 6  # Attempts, when each is changed to suit what the server refused.


class Attempts(ABC):
    """Each attempt is reserved on the budget before it is sent, and recorded whatever comes of it."""

    def __init__(self, journal: Journal, pool: Pool, endpoint: str) -> None:
        self.journal, self.pool, self.endpoint = journal, pool, endpoint
        self.failures: Counter[str] = Counter()  # By kind.
        self.patience = pool.limits.timeout * 3 + _LONGEST_RETRY_AFTER  # Seconds. Time in a queue is not counted.

    @abstractmethod
    def slot(self) -> AbstractAsyncContextManager[object]:
        """Hold a slot among the requests in flight."""

    @abstractmethod
    def prepare(self) -> tuple[dict[str, Any], float | None]:
        """Return the next request's row in the record, and the most that it can cost."""

    @abstractmethod
    async def send(self, ending: Ending) -> Step:
        """Fill in what came back, and return the finished step. Raises `RequestFailed`."""

    @property
    def outages(self) -> int:
        """Count the attempts that the server failed."""
        return self.failures["busy"] + self.failures["lost"]

    def announce(self) -> None:  # noqa: B027
        """Tell any listener how the request stands. It is called after a failed attempt, before the wait."""

    async def run(self) -> Step:
        """Make attempts until one succeeds, or raise the last `RequestFailed`."""
        while True:
            async with self.slot():
                reservation = await reserve(self.journal, self.pool, *self.prepare())
                async with self.pool.holding_reservation():
                    if step := await self._attempt(reservation):
                        return step

    async def _attempt(self, reservation: Reservation) -> Step | None:
        """Send one request and settle its reservation. Return None if it failed and is worth sending again."""
        ending, began = Ending(cost_usd=reservation.usd, charge_usd=reservation.usd), time.monotonic()
        try:
            step = await self.send(ending)
        except RequestFailed as failure:
            self.patience -= time.monotonic() - began
            again = self._recover(failure)
            ending.state, ending.error = "retried" if again else "failed", failure.reason
            if failure.kind != "unusable" and not failure.maybe_billed and reservation.usd:
                ending.cost_usd = ending.charge_usd = 0.0
            self.journal.settle(reservation, ending)
            if not again:
                raise
            self.announce()
            return None
        self.journal.settle(reservation, ending, step)
        return step

    def _recover(self, failure: RequestFailed) -> bool:
        """Back off if the failure calls for it, and say whether another attempt is worth making."""
        limits, asked = self.pool.limits, failure.retry_after or 0
        if asked > _LONGEST_RETRY_AFTER:
            note = f" (the server asks for a wait of {asked:,.0f} s; resume after that)"
            failure.reason = Message(failure.reason, note)
            return False
        if failure.kind in ("busy", "lost"):
            doubled = limits.backoff * 2**self.outages
            wait = max(min(doubled * random.uniform(1, 1.25), _LONGEST_BACKOFF), asked)
            self.pool.back_off(self.endpoint, wait)
            self.patience -= wait
        allowed = {"busy": 2 * limits.attempts, "lost": limits.attempts, "unusable": limits.attempts}
        allowed |= dict.fromkeys(("adapted", "too_long"), _ADAPTATIONS)
        self.failures[failure.kind] += 1
        return self.failures[failure.kind] < allowed.get(failure.kind, 0) and self.patience > 0
