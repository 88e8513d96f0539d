"""Playing a protocol against its journal, for a run, a study or a study's part."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rebut import keyless
from rebut.blocking import in_thread
from rebut.case.case import Case
from rebut.case.entries import Replaced
from rebut.engine.debate import Debate
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import RebutError, Stopped, StoreError
from rebut.record import events, reading, runs
from rebut.record.history import State, note_shown
from rebut.record.journal import SEARCH, Journal
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.registry import find_format
from rebut.runner.results import read_result
from rebut.runner.seats.examination import examine
from rebut.runner.study import Crew, Study, Units, part_id
from rebut.sources.shown import shown_text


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
            part = run.handed_to(find_format(name), options=options)
            part.case = debate.case.about(part_id(run.id, name, "inquiry"))
            length = len(debate.case.own_entries)
            part.state = State(part_id(run.id, name), run.state.case_id, link="from", base=run.id, base_length=length)
            await self._play_part(whole or run.id, part)
            return read_result(self.store, part.id)

        if run.corpus:
            run.corpus.index.keep_for_run()
        journal = Journal(self.store, run.id, whole or run.id)

        def debate_on(spec: Spec) -> Debate:
            return Debate(
                spec,
                run.case,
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
            await self._earn_seats(run, debate_on)
            debate = debate_on(run.spec)
            for warning in run.warnings:
                debate.notice(warning)
            outcome = await run.protocol(debate, self.units(run) if isinstance(run.job, Study) else run.options)
            self._note_shown(run, whole)
            journal.complete(outcome, debate.case)
        except BaseException as error:
            taken_over = run.spec.temporal and isinstance(error, StoreError | asyncio.CancelledError)
            with suppress(StoreError):  # If even this fails, the run reads as stopped once its lock is free.
                if not taken_over:
                    self._note_shown(run, whole)
                    journal.stop(_reason(error))
            raise

    async def _earn_seats(self, run: Assembly, debate_on: Callable[[Spec], Debate]) -> None:
        """Test the clerk's and the judge's models if they need it, as the run's first calls, and store who sits."""
        if run.seating.untested():
            async with self.pool.gate("seat tests", 1):  # The parts of a study wait for the first one's results.
                run.settle_seats()
                while roles := run.seating.untested():
                    model = run.spec.cast[roles[0]]
                    test = debate_on(run.spec.model_copy(update={"guidance": {}}))
                    test.progress(f"Testing {model} for the seats of clerk and judge")
                    run.spec.seat_tests = run.spec.seat_tests | {model: await examine(test, roles[0])}
                    test.notice(f"{model} took the seat test first. Later runs use the result, without those calls.")
                    run.settle_seats()
            runs.take_up(self.store, run.id, run.spec.model_dump(mode="json"), None)
            if not run.seating.judge_alone:
                await in_thread(lambda: run.get_ready(self.pool))
        # A format of the user's own cannot go without its judge, and a rejudging has nothing else to do.
        if run.seating.no_ruling and (run.seating.judge_alone or not keyless.offers(run.job)):
            raise Stopped(run.seating.no_ruling)

    async def play_part(self, study: str, run_id: str, part: Assembly) -> None:
        """Finish one of a study's runs. It is a case of its own, with the files that the study gives it."""
        case = Case()
        case.enter(*(file.as_entry() for file in part.files))
        case.enter(*(Replaced(**dict(pair)) for pair in part.corpus.replaced) if part.corpus else [])
        await self._play_part(study, replace(part, case=case, state=State(run_id, case_id=part_id(run_id, "case"))))

    async def _play_part(self, whole: str, part: Assembly) -> None:
        """Finish a run that draws on the budget of another, unless it is finished already."""
        stored = runs.get(self.store, part.id)
        if stored is None:
            runs.create(self.store, part.as_new_run(study=whole))
        elif stored.status == "complete":
            return
        else:
            runs.take_up(self.store, part.id, part.spec.model_dump(mode="json"), None)
        await self.play(part, whole=whole)

    def units(self, study: Assembly) -> Units:
        unwatched = replace(self, listener=events.ignore)
        return Units(study, self.store, partial(unwatched.play_part, study.id), self.crew)

    def _note_shown(self, run: Assembly, whole: str | None) -> None:
        if run.corpus:
            sent = [call.request for call in reading.stored_calls(self.store, run.id) if call.role != SEARCH]
            messages = (message["content"] for request in sent for message in request["messages"])
            shown = shown_text(run.corpus, messages, encoders_read=run.spec.clerk == "nli")
            for run_id in {run.id, whole or run.id}:
                note_shown(self.store, run_id, shown)


def _reason(error: BaseException) -> str:
    if isinstance(error, RebutError):
        return str(error)
    return f"An unexpected {type(error).__name__}." if isinstance(error, Exception) else "Interrupted."
