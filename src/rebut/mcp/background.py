"""Runs that outlast the tool call that began them, since common clients give up on a call after 60 seconds."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from mcp.server.mcpserver import Context

from rebut import api
from rebut.record.events import Event, Phase, Progress, Started, Turn
from rebut.record.results import Result

_POLL = 1  # Seconds between looks at a run that another process plays.


class Run:
    """A run in the background. Until its documents are read and it is stored, it goes by a provisional id."""

    def __init__(self, ticket: str, job: Callable[..., Coroutine[Any, Any, Result]]) -> None:
        self.ticket = self.id = ticket
        self._news: list[str] = []
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(job(on_event=self._hear))
        self.task.add_done_callback(lambda _: self._changed.set())

    def _hear(self, event: Event) -> None:
        match event:
            case Started():
                self.id = event.id
                self._news.append(f"Run {event.id}")
            case Phase(title=text) | Turn(speaker=text) | Progress(text=text):
                self._news.append(text)
        self._changed.set()

    async def follow(self, ctx: Context) -> Result:
        """Report each phase and turn as progress. Cancelling this leaves the run alone."""
        told = 0
        while told < len(self._news) or not self.task.done():
            if told < len(self._news):
                await ctx.report_progress(told + 1, message=self._news[told])
                told += 1
            else:
                self._changed.clear()
                await self._changed.wait()
        return self.task.result()


class BackgroundRuns:
    def __init__(self, store: str | None, patience: float) -> None:
        self._store, self._patience = store, patience
        self._runs: list[Run] = []
        self._numbers = itertools.count(1)

    def ids(self) -> set[str]:
        return {run.id for run in self._runs}

    def is_ticket(self, name: str) -> bool:
        return any(run.ticket == name for run in self._runs)

    async def start(self, ctx: Context, job: Callable[..., Coroutine[Any, Any, Result]]) -> Result | str:
        """Start a job and return its result, or the run's id if that is not ready in time."""
        self._runs.append(run := Run(f"starting-{next(self._numbers)}", job))
        return await self.wait(ctx, run.ticket)

    async def wait(self, ctx: Context, run_id: str) -> Result | str:
        """Wait for the run with this whole id, or this provisional one."""
        run = next((run for run in self._runs if run.ticket == run_id), None)
        if run is None:
            run = next((run for run in self._runs if run.id == run_id and not run.task.done()), None)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._patience):
                return await (run.follow(ctx) if run else self._poll(run_id))
        return run.id if run else run_id

    async def _poll(self, run_id: str) -> Result:
        while (result := await api.show_async(run_id, store=self._store)).status == "running":
            await asyncio.sleep(_POLL)
        return result
