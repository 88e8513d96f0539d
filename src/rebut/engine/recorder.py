"""The part of a debate that writes its record. Whatever goes through here can be replayed."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from rebut.engine.calls import CallFailed, Gateway
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import CANCELLED, Incomplete, Stopped
from rebut.models.catalog import ModelCard
from rebut.record.blocks import Block
from rebut.record.events import Event, Listener, Notice, Phase, Progress, Turn
from rebut.record.journal import Journal, Step
from rebut.record.results import Outcome
from rebut.text import digest

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Recorder:
    def __init__(
        self, spec: Spec, journal: Journal, pool: Pool, listener: Listener, stream: bool, redo_changed: bool
    ) -> None:
        self.spec = spec
        self.card: Callable[[str], ModelCard] = cache(spec.card)
        self.line = Gateway(journal, pool, self._emit, stream, redo_changed)
        self.phase_name = "start"
        self.phase_title = ""
        self._journal = journal
        self._listener = listener
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def so_far(self, outcome: Outcome) -> None:
        """Store a partial outcome, which is what the user gets if the run stops."""
        self._journal.keep(outcome)

    def phase(self, title: str) -> None:
        self.phase_name, self.phase_title = re.sub(r"\W+", "-", title.lower()).strip("-"), title
        self._emit(Phase(title=title))

    def turn(self, speaker: str, side: str | None, blocks: Sequence[Block], *, by: str = "") -> None:
        if blocks:
            self._emit(Turn(phase=self.phase_title, speaker=speaker, side=side, blocks=list(blocks), by=by))

    def notice(self, text: str) -> None:
        self._emit(Notice(text=text))

    def progress(self, text: str) -> None:
        self._emit(Progress(text=text))

    async def step(self, role: str, name: str, inputs: object, kind: type[T], work: Callable[[], Awaitable[T]]) -> T:
        """Work that needs no language model but must replay exactly, such as a search. Its inputs name it."""
        inputs_digest = digest(inputs)
        key = f"{name}/{inputs_digest[:16]}"
        if key not in self._journal.steps:
            if self._journal.balance().cancelled:
                raise Stopped(CANCELLED)
            value = _adapter(kind).dump_python(await work(), mode="json")
            if key not in self._journal.steps:  # Another seat may have done the same work meanwhile.
                self._journal.add_steps([Step(key, role, inputs_digest, value)])
        result: T = _adapter(kind).validate_python(self._journal.steps[key].value)
        return result

    def record(self, role: str, fact: str) -> None:
        """Note that something happened, such as an approval, for when the run resumes."""
        self._journal.add_steps([Step(f"{role}/{fact}", role, "", None)])

    def recorded(self, role: str, fact: str) -> bool:
        return f"{role}/{fact}" in self._journal.steps

    def exclusively(self, name: str) -> asyncio.Lock:
        """For costly work that several seats may want at once, and only the first should do."""
        return self._locks[name]

    async def together(self, work: Iterable[Awaitable[T]]) -> list[T]:
        """Results in the order given. If one fails the rest still finish first, since they are being paid for."""
        results = await asyncio.gather(*work, return_exceptions=True)
        _raise_worst([each for each in results if isinstance(each, BaseException)])
        return [each for each in results if not isinstance(each, BaseException)]

    async def quorum(self, work: Iterable[Awaitable[T]], *, need: int, of: str) -> list[T | None]:
        """Like `together`, but a failed call gives None, so long as `need` succeed.

        Only then are the failures final. If the run stops here, resuming tries them again.
        """
        results = await asyncio.gather(*work, return_exceptions=True)
        _raise_worst([each for each in results if isinstance(each, BaseException) and not isinstance(each, CallFailed)])
        failures = [each for each in results if isinstance(each, CallFailed)]
        if (valid := len(results) - len(failures)) < need:
            cause = f" {failures[0]}" if failures else ""
            raise Incomplete(f"No quorum: {valid} valid {of}, and {need} are needed.{cause}")
        if new := [each.step for each in failures if each.step.key not in self._journal.steps]:
            self._journal.add_steps(new)
        return [None if isinstance(each, BaseException) else each for each in results]

    def _emit(self, event: Event) -> None:
        if isinstance(event, Phase | Turn | Notice):
            self._journal.add_event(event)
        self._listener(event)


def _raise_worst(errors: list[BaseException]) -> None:
    """A bug outranks a stop, and a stop outranks a missing turn, which an outer quorum or a study might go past."""
    if errors:
        raise min(errors, key=lambda error: [isinstance(error, kind) for kind in (Stopped, Incomplete, CallFailed)])
