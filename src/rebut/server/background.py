"""Runs in the background, on a thread of their own, so that they outlive a request and never hold one up."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.exceptions import HTTPException

from rebut.errors import RebutError
from rebut.record.events import Event, Listener, Started
from rebut.record.results import Result
from rebut.server.feeds import Feeds

Job = Callable[[Listener], Awaitable[Result]]
_log = logging.getLogger("rebut.web")


class Background:
    def __init__(self, feeds: Feeds, most: int) -> None:
        self._feeds, self._most = feeds, most
        self._runs: dict[asyncio.Future[Result], str | None] = {}
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="rebut-runs", daemon=True).start()

    async def start(self, job: Job, on_reading: Listener, after: str | None = None) -> str:
        """Start a job and return its run's id once that is stored.

        Until then its events go to `on_reading`, and bad input is raised here.
        `after` names a run that may just be ending.
        """
        if ending := [task for task, run_id in self._runs.items() if after and run_id == after]:
            await asyncio.wait(ending, timeout=1)
        if len(self._runs) >= self._most:
            raise HTTPException(429, f"This server plays {self._most} runs at once. Wait for one to end, or cancel it.")
        here = asyncio.get_running_loop()
        started: asyncio.Future[str] = here.create_future()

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
                here.call_soon_threadsafe(hear, event)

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
            self._feeds.hear(run_id, None)
            if error and not isinstance(error, RebutError):
                _log.error("Run %s failed.", run_id, exc_info=error)
