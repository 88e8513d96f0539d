"""Server-sent events. One reader of the store serves all the viewers of a run, whichever process plays it."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field
from sse_starlette import ServerSentEvent

from rebut.blocking import in_thread
from rebut.errors import StoreError
from rebut.record import reading, runs
from rebut.record.events import Event, Notice, Phase, Progress, Speaking, StoredEvent, Turn
from rebut.record.results import RunStatus
from rebut.record.store import Store
from rebut.record.transcripts import earlier_events

_POLL = 0.15  # Seconds.
_READINGS = 24  # The latest tool calls, which a viewer who comes late is told of.
_PROGRESS = ""  # The key of the run's progress, among those of its calls.


class End(BaseModel):
    """The last event of a stream."""

    type: Literal["end"] = "end"
    status: RunStatus | None = Field(description="Null if the run was deleted.")


Streamed = Phase | Turn | Notice | Progress | Speaking | End


@dataclass
class _Feed:
    stored: list[bytes] = field(default_factory=list)
    earlier: int | None = None  # How many of those are from the runs that it carries on.
    ending: bytes = b""
    viewers: set[asyncio.Event] = field(default_factory=set)
    stale: asyncio.Event = field(default_factory=asyncio.Event)
    reader: asyncio.Task[None] | None = None

    def wake(self) -> None:
        for viewer in self.viewers:
            viewer.set()


@dataclass
class _Unstored:
    """The events that are never stored, of a run that this process plays."""

    latest: dict[str, bytes] = field(default_factory=dict)  # The last frame of each call in flight, and of progress.
    readings: deque[bytes] = field(default_factory=lambda: deque(maxlen=_READINGS))
    retries: dict[str, int] = field(default_factory=dict)  # By call in flight.


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._feeds: dict[str, _Feed] = {}
        self._unstored: defaultdict[str, _Unstored] = defaultdict(_Unstored)

    def hear(self, run_id: str, event: Event) -> None:
        """Take an event from a run in this process."""
        feed, unstored = self._feeds.get(run_id, _Feed()), self._unstored[run_id]
        if isinstance(event, Speaking) and event.done:
            unstored.latest.pop(event.call, None)
            unstored.retries.pop(event.call, None)
        elif isinstance(event, Speaking):
            unstored.latest[event.call] = _frame(event)
            unstored.retries[event.call] = event.retries
        elif isinstance(event, Progress) and event.seat:
            unstored.readings.append(_frame(event))
        elif isinstance(event, Progress):
            unstored.latest[_PROGRESS] = _frame(event)
        else:
            feed.stale.set()
        feed.wake()

    def end(self, run_id: str) -> None:
        """Note that this process has stopped playing a run."""
        self._unstored.pop(run_id, None)
        if feed := self._feeds.get(run_id):
            feed.stale.set()
            feed.wake()

    def retries(self, run_id: str) -> int:
        """Count the failures of the call in flight whose server has failed it most often."""
        return max(self._unstored.get(run_id, _Unstored()).retries.values(), default=0)

    async def stream(self, run_id: str, position: int) -> AsyncIterator[bytes]:
        """Stream events from this position until the run is no longer running. A stored event's id is its position."""
        feed, woken = self._feeds.setdefault(run_id, _Feed()), asyncio.Event()
        sent_latest: dict[str, bytes] = {}
        sent_readings: list[bytes] = []
        feed.viewers.add(woken)
        feed.reader = feed.reader or asyncio.create_task(self._read(run_id, feed))
        try:
            while True:
                woken.clear()
                unstored, ending = self._unstored.get(run_id, _Unstored()), feed.ending
                latest, readings = dict(unstored.latest), list(unstored.readings)
                frames = [_done(call) for call in sent_latest.keys() - latest.keys() - {_PROGRESS}]
                frames += feed.stored[position:]
                frames += [frame for call, frame in latest.items() if sent_latest.get(call) != frame]
                frames += [frame for frame in readings if frame not in sent_readings]
                position, sent_latest, sent_readings = max(position, len(feed.stored)), latest, readings
                over = self._feeds.get(run_id) is not feed  # If its reader failed, the viewer reconnects.
                yield b"".join(frames) + ending
                if ending or over:
                    return
                await woken.wait()
        finally:
            feed.viewers.discard(woken)

    async def _read(self, run_id: str, feed: _Feed) -> None:
        def read() -> tuple[RunStatus | None, list[bytes]]:
            status = reading.status(self._store, run_id)  # First, so that no event comes after the end.
            events: list[StoredEvent] = []
            if feed.earlier is None and (run := runs.get(self._store, run_id)):
                events = earlier_events(self._store, run)
            own = max(0, len(feed.stored) - (feed.earlier or 0))
            earlier = len(events) if feed.earlier is None else feed.earlier
            events += reading.stored_events(self._store, run_id, own)
            feed.earlier = earlier
            return status, [_frame(event, str(position)) for position, event in enumerate(events, len(feed.stored))]

        try:
            while feed.viewers and not feed.ending:
                feed.stale.clear()
                with suppress(StoreError):
                    status, frames = await in_thread(read)
                    feed.stored += frames
                    feed.ending = b"" if status == "running" else _frame(End(status=status))
                    if frames:
                        feed.wake()
                with suppress(TimeoutError):
                    async with asyncio.timeout(0 if feed.ending else _POLL):
                        await feed.stale.wait()
        finally:
            del self._feeds[run_id]
            feed.wake()


def _frame(event: Streamed, position: str | None = None) -> bytes:
    return ServerSentEvent(event.model_dump_json(), id=position, sep="\n").encode()


def _done(call: str) -> bytes:
    return _frame(Speaking(call=call, seat=call.partition("/")[0], done=True))
