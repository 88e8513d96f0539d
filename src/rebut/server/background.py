"""Runs in the background, on a thread of their own, so that they outlive a request and never hold one up."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.exceptions import HTTPException

from rebut.blocking import in_thread
from rebut.errors import RebutError
from rebut.record import reading
from rebut.record.events import Event, Listener, Started
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.server.feeds import Feeds

Job = Callable[[Listener], Awaitable[Result]]
_LONGEST_ENDING = 30  # Seconds.
_log = logging.getLogger("rebut.web")


class Background:
    def __init__(self, store: Store, feeds: Feeds, max_runs: int) -> None:
        self._store, self._feeds, self._max_runs = store, feeds, max_runs
        self._runs: dict[asyncio.Future[Result], str | None] = {}  # Each task's run, once that is stored.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="rebut-runs", daemon=True).start()

    async def let_end(self, run_id: str) -> None:
        """Wait for the task of a run that has just stopped. Until it ends, it holds the run's lock and a place here."""
        tasks = [task for task, playing in self._runs.items() if playing == run_id]
        if tasks and await in_thread(lambda: reading.status(self._store, run_id)) != "running":
            await asyncio.wait(tasks, timeout=_LONGEST_ENDING)

    async def start(self, job: Job, on_reading: Listener) -> str:
        """Start a job and return its run's id once that is stored.

        Until then its events go to `on_reading`, and bad input is raised here.
        """
        if len(self._runs) >= self._max_runs:
            busy = f"This server plays {self._max_runs} runs at once. Wait for one to end, or cancel it."
            raise HTTPException(429, busy)
        server_loop = asyncio.get_running_loop()
        started: asyncio.Future[str] = server_loop.create_future()

        def hear(event: Event) -> None:
            if isinstance(event, Started) and not started.done():
                self._runs[task] = event.id
                started.set_result(event.id)
            elif started.done():
                self._feeds.hear(started.result(), event)
            else:
                on_reading(event)

        def listener(event: Event) -> None:
            with suppress(RuntimeError):  # The server has closed.
                server_loop.call_soon_threadsafe(hear, event)

        async def play() -> Result:
            return await job(listener)

        task = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(play(), self._loop))
        self._runs[task] = None
        task.add_done_callback(self._ended)
        either: list[asyncio.Future[object]] = [started, task]  # type: ignore[list-item]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return started.result() if started.done() else task.result().id

    async def close(self) -> None:
        """Interrupt every run, which leaves it fit to resume."""

        async def interrupt() -> None:
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                for running in others:
                    running.cancel()
                await asyncio.wait(others, timeout=5)

        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(interrupt(), self._loop))
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _ended(self, task: asyncio.Future[Result]) -> None:
        error = None if task.cancelled() else task.exception()
        if run_id := self._runs.pop(task):
            self._feeds.end(run_id)
            if error and not isinstance(error, RebutError):
                _log.error("Run %s failed.", run_id, exc_info=error)
