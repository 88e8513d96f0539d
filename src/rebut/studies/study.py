"""What tournaments and comparisons share: numbered units of work, played as parts on one budget, here or elsewhere."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

from rebut.engine.debate import Debate
from rebut.engine.format import Format
from rebut.engine.spec import Spec
from rebut.errors import CANCELLED, Incomplete, RebutError, Stopped, StoreError
from rebut.record import runs
from rebut.record.results import Outcome
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.playing import Stage


@dataclass(frozen=True)
class Kind:
    format: Format[Any, Any]
    lead: Callable[["Study", Debate], Awaitable[Outcome]]  # The protocol of the whole.
    work: Callable[["Study", int], Awaitable[None]]  # One unit. It leaves all that it finds in the store.
    vet_recasting: Callable[[Store, str, Spec, Mapping[str, str]], None] = lambda store, study, spec, recast: None


@dataclass(frozen=True)
class Crew:
    """Other processes that do a study's units. `work` raises what a unit raises here."""

    work: Callable[[int], Awaitable[None]]
    width: int


def unbound(*_: Any) -> NoReturn:
    raise TypeError("a study's protocol comes from `Study.bound`")


@dataclass(frozen=True)
class Study:
    kind: Kind
    id: str
    assembly: Assembly
    stage: Stage
    crew: Crew | None = None

    @cached_property
    def options(self) -> Any:
        return self.assembly.options

    @property
    def bound(self) -> Assembly:
        """The assembly, with a protocol that knows where its parts are stored."""
        format = replace(self.kind.format, protocol=lambda debate, _: self.kind.lead(self, debate))
        return replace(self.assembly, format=format)

    async def part(self, run_id: str, assembly: Assembly) -> None:
        """Play one run. If it lacks a turn or a quorum, the store says so and the study goes on."""
        with suppress(Incomplete):
            await self.stage.unwatched().play_part(self.id, run_id, assembly)

    async def work(self, number: int) -> None:
        if runs.is_cancelled(self.stage.store, self.id):
            raise Stopped(CANCELLED)
        await self.kind.work(self, number)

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
