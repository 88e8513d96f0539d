"""Running a protocol against its journal. Starting, resuming, rejudging and a study's parts all end here."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from rebut.engine.debate import Debate
from rebut.engine.pool import Pool
from rebut.errors import RebutError, StoreError
from rebut.record import events, runs
from rebut.record.journal import Journal
from rebut.record.results import Outcome, Result
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.registry import find_format
from rebut.runner.results import read_result
from rebut.runner.settings import RunSettings
from rebut.sources.shown import note_shown
from rebut.text import digest


def listener_of(settings: RunSettings) -> events.Listener:
    return settings.get("on_event") or events.ignore


def part_id(whole: str, *name: object) -> str:
    return digest(whole, *name)[:12]


@dataclass(frozen=True)
class Stage:
    """Where runs are played, and who is watching."""

    store: Store
    pool: Pool
    listener: events.Listener = events.ignore
    stream: bool = False

    @classmethod
    def of(cls, store: Store, pool: Pool, settings: RunSettings) -> "Stage":
        return cls(store, pool, listener_of(settings), bool(settings.get("stream")))

    async def execute(self, run_id: str, assembly: Assembly, *, redo_changed: bool = False) -> Result:
        """Play a run and read back its result, finished or not. An interruption or a bug is raised instead."""
        try:
            self.listener(events.Started(id=run_id, question=assembly.spec.question))
            await self.play(run_id, assembly, redo_changed=redo_changed)
        except RebutError as error:  # On a full disk the store may not know that the run stopped.
            stopped = {"status": "stopped", "stop_reason": str(error)}
            return read_result(self.store, run_id, assembly.format.result).model_copy(update=stopped)
        return read_result(self.store, run_id, assembly.format.result)

    async def play_part(self, study: str, run_id: str, assembly: Assembly) -> None:
        """Finish a run that draws on the budget of another, unless it is finished already."""
        stored = runs.get(self.store, run_id)
        if not (stored and stored.status == "complete"):
            runs.open_part(self.store, run_id, assembly.format.name, assembly.spec.model_dump(mode="json"), study)
            await self.play(run_id, assembly, study=study)

    async def play(
        self, run_id: str, assembly: Assembly, *, study: str | None = None, redo_changed: bool = False
    ) -> None:
        """Run the protocol from its first line, and store how it ended."""

        async def delegate(name: str) -> Result:
            part = part_id(run_id, name)
            await self.play_part(study or run_id, part, assembly.handed_to(find_format(name)))
            return read_result(self.store, part)

        journal = Journal(self.store, run_id, study or run_id)
        debate = Debate(
            assembly.spec,
            assembly.corpus,
            journal,
            self.pool,
            listener=self.listener,
            supervisor=assembly.supervisor,
            delegate=delegate,
            stream=self.stream,
            redo_changed=redo_changed,
        )
        try:
            for warning in assembly.warnings():
                debate.notice(warning)
            outcome: Outcome = await assembly.format.protocol(debate, assembly.options)
            self._note_shown(run_id, assembly, study)
            journal.keep(outcome, complete=True)
        except BaseException as error:
            taken_over = assembly.spec.temporal and isinstance(error, StoreError | asyncio.CancelledError)
            with suppress(StoreError):  # If even this fails, the run reads as stopped once its lock is free.
                if not taken_over:
                    self._note_shown(run_id, assembly, study)
                    journal.stop(_reason(error))
            raise

    def _note_shown(self, run_id: str, assembly: Assembly, study: str | None) -> None:
        if assembly.corpus:
            note_shown(self.store, assembly.corpus, run_id, study, encoders_read=assembly.spec.clerk == "nli")

    def unwatched(self) -> "Stage":
        return replace(self, listener=events.ignore)


def _reason(error: BaseException) -> str:
    if isinstance(error, RebutError):
        return str(error)
    return f"An unexpected {type(error).__name__}." if isinstance(error, Exception) else "Interrupted."
