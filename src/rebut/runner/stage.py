"""Playing a protocol against its journal, for a run, a study or a study's part."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rebut.engine.debate import Debate
from rebut.engine.pool import Pool
from rebut.errors import RebutError, StoreError
from rebut.record import events, runs
from rebut.record.journal import Journal
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.registry import find_format
from rebut.runner.results import read_result
from rebut.runner.study import Crew, Study, Units, part_id
from rebut.sources.shown import note_shown


@dataclass(frozen=True)
class Stage:
    """Where runs are played, and who is watching."""

    store: Store
    pool: Pool
    listener: events.Listener = events.ignore
    stream: bool = False
    redo_changed: bool = False  # Whether a stored call that no longer matches is made again, rather than reported.
    crew: Crew | None = None

    async def play(self, run: Assembly, *, whole: str | None = None) -> None:
        """Run the protocol from its first line, and store how it ended. A part draws on the budget of its `whole`."""

        async def delegate(name: str, options: dict[str, Any]) -> Result:
            part = part_id(run.id, name)
            await self.play_part(whole or run.id, part, run.handed_to(find_format(name), options=options))
            return read_result(self.store, part)

        if run.corpus:
            run.corpus.index.keep_for_run()
        journal = Journal(self.store, run.id, whole or run.id)
        debate = Debate(
            run.spec,
            run.corpus,
            journal,
            self.pool,
            listener=self.listener,
            supervisor=run.supervisor,
            delegate=delegate,
            stream=self.stream,
            redo_changed=self.redo_changed,
        )
        try:
            for warning in run.warnings:
                debate.notice(warning)
            outcome = await run.job.protocol_for(run.spec)(
                debate, self.units(run) if isinstance(run.job, Study) else run.options
            )
            self._note_shown(run, whole)
            journal.keep(outcome, complete=True)
        except BaseException as error:
            taken_over = run.spec.temporal and isinstance(error, StoreError | asyncio.CancelledError)
            with suppress(StoreError):  # If even this fails, the run reads as stopped once its lock is free.
                if not taken_over:
                    self._note_shown(run, whole)
                    journal.stop(_reason(error))
            raise

    async def play_part(self, whole: str, run_id: str, part: Assembly) -> None:
        """Finish a run that draws on the budget of another, unless it is finished already."""
        stored = runs.get(self.store, run_id)
        if not (stored and stored.status == "complete"):
            runs.open_part(
                self.store,
                run_id,
                part.job.name,
                part.spec.model_dump(mode="json"),
                whole,
                {e.name for e in part.files},
            )
            await self.play(replace(part, id=run_id), whole=whole)

    def units(self, study: Assembly) -> Units:
        unwatched = replace(self, listener=events.ignore)
        return Units(study, self.store, partial(unwatched.play_part, study.id), self.crew)

    def _note_shown(self, run: Assembly, whole: str | None) -> None:
        if run.corpus:
            note_shown(self.store, run.corpus, run.id, whole, encoders_read=run.spec.clerk == "nli")


def _reason(error: BaseException) -> str:
    if isinstance(error, RebutError):
        return str(error)
    return f"An unexpected {type(error).__name__}." if isinstance(error, Exception) else "Interrupted."
