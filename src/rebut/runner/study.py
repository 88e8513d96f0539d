"""A study: numbered units of work, whose runs are played as its parts on one budget, here or on a cluster."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from rebut.blocking import in_thread
from rebut.engine.debate import Debate
from rebut.engine.format import Job
from rebut.engine.spec import Spec
from rebut.errors import CANCELLED, Incomplete, RebutError, Stopped, StoreError
from rebut.record import runs
from rebut.record.results import Outcome
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config
from rebut.runner.settings import Settings
from rebut.text import digest

_SHORTEST_PAUSE = 1.0  # Seconds.


@dataclass(frozen=True, kw_only=True)
class Study(Job[Any, Any]):
    # From the path of its file to a run. That has the id of an earlier run of the file, if it carries one on.
    assemble: Callable[[Job[Any, Any], str, Mapping[str, Any], Settings, Config, Store], Assembly]
    protocol: Callable[[Debate, "Units"], Awaitable[Outcome]]
    unit: Callable[["Units", int], Awaitable[None]]  # It leaves all that it finds in the store.
    size: Callable[[Any], int]  # How many units there are, given its options.
    review_recasting: Callable[[Store, str, Spec, Mapping[str, str]], None] = lambda store, run_id, spec, recast: None


@dataclass(frozen=True)
class Crew:
    """Other processes that do a study's units. `work` raises what a unit raises here."""

    work: Callable[[int], Awaitable[None]]
    width: int


def part_id(whole: str, *name: object) -> str:
    return digest(whole, *name)[:12]


@dataclass(frozen=True)
class Units:
    """What a study's protocol is handed."""

    run: Assembly
    store: Store
    play_part: Callable[[str, Assembly], Awaitable[None]]
    crew: Crew | None

    async def part(self, run_id: str, part: Assembly) -> None:
        """Play one run. If it lacks a turn or a quorum, the store says so and the study goes on."""
        with suppress(Incomplete):
            await self.play_part(run_id, part)

    async def work(self, number: int) -> None:
        if runs.is_cancelled(self.store, self.run.id):
            raise Stopped(CANCELLED)
        assert isinstance(self.run.job, Study)
        await self.run.job.unit(self, number)

    @asynccontextmanager
    async def publishing(
        self, debate: Debate, done: Callable[[], int], interim: Callable[[], Outcome]
    ) -> AsyncIterator[None]:
        """Store the `interim` outcome whenever more units are `done`, in at most a tenth of the time."""

        async def publish() -> None:
            shown, pause = 0, _SHORTEST_PAUSE
            while True:
                await asyncio.sleep(pause)
                if done() != shown:
                    shown, began = done(), time.monotonic()
                    outcome = await in_thread(interim)
                    with suppress(StoreError):  # The units will meet the same fault, and stop the study.
                        debate.so_far(outcome.model_copy(update={"summary": ""}))
                    pause = max(_SHORTEST_PAUSE, 9 * (time.monotonic() - began))

        publisher = asyncio.create_task(publish())
        try:
            yield
        finally:
            publisher.cancel()

    async def each(self, debate: Debate, numbers: Sequence[int], after: Callable[[int], None], width: int) -> None:
        """Do these units, `width` at a time. Once one stops the study, no more begin, and the rest finish."""
        halts: list[RebutError] = []

        async def take(waiting: Iterator[int]) -> None:
            while not halts and (number := next(waiting, None)) is not None:
                try:
                    await (self.crew.work if self.crew else self.work)(number)
                    after(number)
                except RebutError as error:
                    halts.append(error)

        waiting = iter(numbers)
        await debate.together(take(waiting) for _ in range(self.crew.width if self.crew else width))
        if halts:
            raise halts[0] if isinstance(halts[0], StoreError) else Stopped(str(halts[0]))
