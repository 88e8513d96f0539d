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
from rebut.remedies import Message
from rebut.text import digest

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Recorder:
    def __init__(
        self, spec: Spec, journal: Journal, pool: Pool, listener: Listener, stream: bool, redo_changed: bool
    ) -> None:
        self.spec = spec
        self.card: Callable[[str], ModelCard] = cache(spec.card)
        self.gateway = Gateway(journal, pool, self._emit, stream, redo_changed)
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

    def progress(self, text: str, seat: str = "") -> None:
        self._emit(Progress(text=text, seat=seat))

    async def step(self, role: str, name: str, inputs: object, kind: type[T], work: Callable[[], Awaitable[T]]) -> T:
        """Do and record work that needs no language model but must replay exactly, such as a search.

        The step's key is made from `name` and `inputs`.
        """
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

    @property
    def has_called_a_model(self) -> bool:
        return self._journal.balance().calls > 0

    def exclusively(self, name: str) -> asyncio.Lock:
        """Return a lock for costly work that several seats may want at once, and only the first should do."""
        return self._locks[name]

    async def together(self, work: Iterable[Awaitable[T]]) -> list[T]:
        """Run work concurrently and return its results in order.

        If one part fails the rest still finish first, since they are being paid for.
        """
        results = await asyncio.gather(*work, return_exceptions=True)
        _raise_worst([result for result in results if isinstance(result, BaseException)])
        return [result for result in results if not isinstance(result, BaseException)]

    async def quorum(self, work: Iterable[Awaitable[T]], *, need: int, of: str) -> list[T | None]:
        """Run work as `together` does, but give None for a failed call, so long as `need` succeed.

        Only then are the failures final. If the run stops here, resuming tries them again.
        """
        results = await asyncio.gather(*work, return_exceptions=True)
        errors = [result for result in results if isinstance(result, BaseException)]
        _raise_worst([error for error in errors if not isinstance(error, CallFailed)])
        failures = [error for error in errors if isinstance(error, CallFailed)]
        if (valid := len(results) - len(failures)) < need:
            cause = Message(" ", str(failures[0])) if failures else ""
            raise Incomplete(Message(f"No quorum: {valid} valid {of}, and {need} are needed.", cause))
        if new := [failure.step for failure in failures if failure.step.key not in self._journal.steps]:
            self._journal.add_steps(new)
        return [None if isinstance(result, BaseException) else result for result in results]

    def _emit(self, event: Event) -> None:
        if isinstance(event, Phase | Turn | Notice):
            self._journal.add_event(event)
        self._listener(event)


def _raise_worst(errors: list[BaseException]) -> None:
    """Raise the most serious error: a bug, or else a stop, or else a failed call that an outer quorum may go past."""
    for milder in (Stopped, Incomplete, CallFailed):  # Each is a subclass of the one before.
        for error in errors:
            if not isinstance(error, milder):
                raise error
    if errors:
        raise errors[0]
