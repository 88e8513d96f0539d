"""Server-sent events. One reader of the store serves all the viewers of a run, whichever process plays it."""

import asyncio
import json
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from rebut.blocking import in_thread
from rebut.errors import StoreError
from rebut.record import reading
from rebut.record.events import Event, Progress, Speaking
from rebut.record.store import Store

_POLL = 0.15  # Seconds.
_KEEP_ALIVE = 15


@dataclass
class _Feed:
    stored: list[str] = field(default_factory=list)
    ending: str = ""
    viewers: set[asyncio.Event] = field(default_factory=set)
    stale: asyncio.Event = field(default_factory=asyncio.Event)
    reader: asyncio.Task[None] | None = None

    def wake(self) -> None:
        for viewer in self.viewers:
            viewer.set()


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._feeds: dict[str, _Feed] = {}
        # What is never stored, of the runs that this process plays: the last frame of each call, and of progress.
        self._passing: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self.closed = False

    def hear(self, run_id: str, event: Event | None) -> None:
        """Take an event from a run in this process, or None when it has ended."""
        feed = self._feeds.get(run_id, _Feed())
        if event is None:
            self._passing.pop(run_id, None)
        if isinstance(event, Speaking) and event.done:
            self._passing[run_id].pop(event.call, None)
        elif isinstance(event, Speaking | Progress):
            self._passing[run_id][getattr(event, "call", "")] = _frame(event.model_dump_json())
        else:
            feed.stale.set()
        feed.wake()

    async def stream(self, run_id: str, position: int) -> AsyncIterator[str]:
        """Stored events from this position, each with its position as its id, until the run is no longer running."""
        feed, woken, shown = self._feeds.setdefault(run_id, _Feed()), asyncio.Event(), dict[str, str]()
        feed.viewers.add(woken)
        feed.reader = feed.reader or asyncio.create_task(self._read(run_id, feed))
        try:
            while True:
                woken.clear()
                passing, ending = dict(self._passing.get(run_id, {})), feed.ending
                frames = [_done(call) for call in shown.keys() - passing.keys() if call] + feed.stored[position:]
                frames += [frame for call, frame in passing.items() if shown.get(call) != frame]
                position, shown = max(position, len(feed.stored)), passing
                yield "".join(frames) + ending or ":\n\n"
                if ending:
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(_KEEP_ALIVE):
                        await woken.wait()
        finally:
            feed.viewers.discard(woken)

    async def _read(self, run_id: str, feed: _Feed) -> None:
        def read() -> tuple[str | None, list[str]]:
            status, start = (
                reading.status(self._store, run_id),
                len(feed.stored),
            )  # Status first, or it could miss some.
            events = reading.stored_events(self._store, run_id, start)
            return status, [f"id: {n}\n{_frame(each.model_dump_json())}" for n, each in enumerate(events, start)]

        try:
            while feed.viewers and not (feed.ending or self.closed):
                feed.stale.clear()
                with suppress(StoreError):
                    status, frames = await in_thread(read)
                    feed.stored += frames
                    feed.ending = "" if status == "running" else _frame(json.dumps({"type": "end", "status": status}))
                    if frames:
                        feed.wake()
                with suppress(TimeoutError):
                    async with asyncio.timeout(0 if feed.ending else _POLL):
                        await feed.stale.wait()
        finally:
            del self._feeds[run_id]
            feed.ending = feed.ending or ":\n\n"  # The stream ends with no word on the run, so its viewers reconnect.
            feed.wake()


def _frame(data: str) -> str:
    return f"data: {data}\n\n"


def _done(call: str) -> str:
    return _frame(Speaking(call=call, seat=call.partition("/")[0], done=True).model_dump_json())
