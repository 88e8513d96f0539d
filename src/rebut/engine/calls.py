"""One call, from replay or first request to a usable value or a recorded failure."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from rebut.engine import fitting, replies
from rebut.engine.pool import Pool
from rebut.errors import CANCELLED, Incomplete, Stopped
from rebut.models.base import SHORTEST_CACHED, Completion, ModelError, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.record.events import Listener, Notice, Speaking
from rebut.record.journal import SEARCH, Ending, Journal, Reservation, Step
from rebut.record.results import Failure
from rebut.text import digest, estimate_tokens

LONGEST_BACKOFF = 30  # Seconds.
LONGEST_RETRY_AFTER = 120
_ADAPTATIONS = 6
_OTHER_WORKERS = 0.2  # Seconds between looks at what they have given back to the budget.
_PREVIEW_INTERVAL = 0.05


class CallFailed(Incomplete):
    """Every attempt failed. The run stops, unless the protocol can do without this call."""

    def __init__(self, failure: Failure, request_digest: str) -> None:
        super().__init__(f"No usable reply from {failure.role} ({failure.model}): {failure.reason.rstrip('.')}.")
        self.step = Step(failure.call, failure.role, request_digest, failure.model_dump(), failed=True)


class Diverged(Stopped):
    """A stored call answered another request than the one that the protocol makes now."""


@dataclass(frozen=True)
class Job:
    """What a seat wants from its model."""

    key: str
    seat: str
    role: str
    card: ModelCard
    window: int
    conversation: fitting.Conversation
    request: Request  # Without its messages. `max_tokens` is the visible length.
    read: Callable[[Completion], Any]  # Gives a JSON value, or raises `Unusable`.
    continued: bool = False  # Whether the seat's next call is likely to begin with this whole conversation.
    continues: bool = False  # Whether the seat's last call was taken to be continued.


@dataclass(frozen=True)
class Line:
    """A run's connection to its models and its record."""

    journal: Journal
    pool: Pool
    emit: Listener
    stream: bool
    redo_changed: bool  # Whether a stored call that no longer matches is made again, rather than reported.
    first_holders: dict[str, str] = field(default_factory=dict)  # The call under which each shared text is stored.

    async def call(self, job: Job) -> Any:
        # The model is no part of the digest, so recasting a role keeps its finished calls.
        messages = [vars(message) for message in job.conversation.messages()]
        name = digest(messages, job.request.schema, job.request.opening_words)
        if step := self.journal.steps.get(job.key):
            if step.digest == name and step.failed:
                raise CallFailed(Failure.model_validate(step.value), name)
            if step.digest == name:
                return step.value
            if not self.redo_changed:
                raise Diverged(
                    f"The stored call {job.key} no longer matches its request, as can happen after an upgrade. "
                    "Resume with --fork for a linked run that reuses the calls that still match."
                )
            self.journal.forget(job.key)
        try:
            return await _Attempts(self, job, name).run()
        finally:
            self.emit(Speaking(call=job.key, seat=job.seat, done=True))

    async def reserve(self, row: dict[str, Any], bound: float | None) -> Reservation:
        """Wait until the budget has room for a request's upper bound, or stop the run."""
        while (reservation := self.journal.reserve(row, bound)) is None:
            balance = self.journal.balance()
            if balance.cancelled:
                raise Stopped(CANCELLED)
            if row["role"] != SEARCH and balance.calls >= balance.max_calls:
                raise Stopped(f"The cap of {balance.max_calls:,} calls is reached. Resume with a higher --max-calls.")
            if await self.pool.next_settlement():
                continue
            if self.pool.shared and self.journal.awaits_settlement(self.pool.limits.timeout):
                await asyncio.sleep(_OTHER_WORKERS)
            elif reservation := self.journal.reserve(row, bound):  # One of them may have settled just now.
                break
            else:
                raise Stopped(
                    f"The budget of ${balance.max_usd:g} is reached: ${balance.spent_usd:.4f} is spent, and the next "
                    f"call could cost ${bound or 0:.4f}. Resume with a higher --budget."
                )
        return reservation


class _Attempts:
    def __init__(self, line: Line, job: Job, request_digest: str) -> None:
        self._line, self._job, self._digest = line, job, request_digest
        self._limits = line.pool.limits
        self._room = job.request.max_tokens + job.card.reasoning_tokens
        self._complaint = ""
        self._setbacks: Counter[str] = Counter()
        self._deadline: float | None = None
        shared = job.conversation.shared
        self._prefix = line.pool.prefix(job.card, shared)
        self._cached = job.card.caches and estimate_tokens(shared) >= SHORTEST_CACHED

    async def run(self) -> Any:
        job, pool = self._job, self._line.pool
        while True:
            async with self._prefix.turn() if self._cached else nullcontext(), pool.slot(job.card):
                request = self._request()
                reservation = await self._reserve(request)
                async with pool.holding_reservation():
                    if step := await self._attempt(request, reservation):
                        return step.value

    async def _attempt(self, request: Request, reservation: Reservation) -> Step | None:
        """The finished step, or None to go round again."""
        job, journal = self._job, self._line.journal
        self._deadline = self._deadline or time.monotonic() + self._patience()
        self._line.emit(Speaking(call=job.key, seat=job.seat))
        sent_at = time.monotonic()
        try:
            completion = await self._line.pool.models[job.card.name].complete(request, self._previewer(sent_at))
        except ModelError as error:
            billed = reservation.usd if error.kind == "lost" or reservation.usd is None else 0.0
            again = self._recover(error, request)
            ending = Ending(error=error.reason, cost_usd=billed)
            denied = error.kind == "denied"
        else:
            if 0 in request.cache_points:
                self._prefix.was_read(sent_at)
            if (completion.input_tokens or 0) > self._prefix.bytes // 8:
                self._prefix.was_counted(completion.input_tokens or 0)
            ending = _ending(completion, request, reservation)
            try:
                step = Step(job.key, job.role, self._digest, job.read(completion))
            except replies.Unusable as unusable:
                ending.error, again, denied = str(unusable), self._ask_again(unusable), False
            else:
                journal.settle(reservation, ending, step)
                return step
        ending.state = "retried" if again else "failed"
        journal.settle(reservation, ending)
        if denied:  # Not a `CallFailed`: no protocol may carry on past something that only the user can mend.
            raise Stopped(f"{job.role} ({job.card.name}): {ending.error}, or resume with --role {job.role}=MODEL.")
        if not again:
            failure = Failure(call=job.key, seat=job.seat, role=job.role, model=job.card.name, reason=ending.error)
            raise CallFailed(failure, self._digest)
        return None

    def _request(self) -> Request:
        job = self._job
        window = min(job.window, self._line.pool.windows.get(job.card.name, job.window))
        retries = self._setbacks["unusable"]
        # In a small context, room for reasoning must not crowd out the evidence.
        room = min(self._room, max(job.request.max_tokens, window * (3 + retries) // 10), window * 2 // 3)
        fitted = fitting.fit(job.conversation.adding(self._complaint), window - room)
        if fitted is None:
            raise Stopped(
                f"The instructions for {job.role} do not fit the {window:,}-token context of {job.card.name}. "
                f"Set a larger context_window for it, or resume with --role {job.role}=MODEL."
            )
        messages, left_out = fitted
        if left_out:
            self._line.emit(Notice(text=f"To fit a {window:,}-token context, {job.key} went without {left_out}."))
        seed = None if job.request.seed is None else int(digest(job.request.seed, job.key, retries)[:7], 16)
        temperature = max(job.request.temperature, 0.4 if retries else 0)
        # After two unusable replies, an enforced schema is worth more than the cache that it voids.
        points = self._cache_points(len(messages), whole=not left_out) if retries < 2 else ()
        return replace(
            job.request, messages=messages, max_tokens=room, seed=seed, temperature=temperature, cache_points=points
        )

    def _cache_points(self, count: int, *, whole: bool) -> tuple[int, ...]:
        """Writing to a cache costs extra, so only a prefix that another request will read is marked."""
        job = self._job
        shared = (0,) if self._cached else ()
        if not whole or not job.card.caches:
            return shared
        return shared + (count - 3,) * job.continues + (count - 1,) * (job.continued and not self._complaint)

    async def _reserve(self, request: Request) -> Reservation:
        job = self._job
        sent = vars(request) | {"messages": [vars(message) for message in request.messages]}
        # No tokeniser makes more tokens than there are bytes, and writing to a cache is the dearest way to send one.
        shared = job.conversation.shared
        if shared:
            sent["messages"][0] = {"role": "system", "content": ""}
        most = len(json.dumps(sent, ensure_ascii=False).encode()) + self._prefix.most_tokens
        costs = [job.card.cost(most, request.max_tokens, cache_writes=writes) for writes in (0, most)]
        bound = max((cost for cost in costs if cost is not None), default=None)
        row = {"call": job.key, "seat": job.seat, "role": job.role, "model": job.card.name, "request": sent}
        if not shared:
            return await self._line.reserve(row, bound)
        holders = self._line.first_holders
        sent["messages"][0]["content"] = f"[The same text as in {holders[shared]}.]" if shared in holders else shared
        reservation = await self._line.reserve(row, bound)
        holders.setdefault(shared, job.key)
        return reservation

    def _ask_again(self, unusable: replies.Unusable) -> bool:
        if unusable.needs_room:
            self._room *= 2
        elif self._job.request.schema:
            self._complaint = f"An earlier attempt was discarded: {unusable}. Send exactly one JSON object."
        return self._may_retry("unusable", self._limits.attempts)

    def _recover(self, error: ModelError, request: Request) -> bool:
        """Do what the error calls for, and say whether another attempt is worth making."""
        pool, card = self._line.pool, self._job.card
        if error.kind == "too_long":
            pool.windows[card.name] = (fitting.size(request.messages) + request.max_tokens) * 2 // 3
        if error.kind in ("adapted", "too_long"):
            return self._may_retry("adapted", _ADAPTATIONS)
        if error.kind not in ("busy", "lost"):
            return False
        if error.retry_after and error.retry_after > LONGEST_RETRY_AFTER:
            error.reason += f" (the server asks for a wait of {error.retry_after:,.0f} s; resume after that)"
            return False
        doubled = self._limits.backoff * 2 ** (self._setbacks["busy"] + self._setbacks["lost"])
        pool.back_off(
            card.endpoint, max(error.retry_after or 0, min(doubled * random.uniform(1, 1.25), LONGEST_BACKOFF))
        )
        return self._may_retry(error.kind, self._limits.attempts * (2 if error.kind == "busy" else 1))

    def _may_retry(self, setback: str, attempts: int) -> bool:
        self._setbacks[setback] += 1
        return self._setbacks[setback] < attempts and time.monotonic() < (self._deadline or 0)

    def _patience(self) -> float:
        return float("inf") if self._job.card.embedded else self._limits.timeout * 3 + LONGEST_RETRY_AFTER

    def _previewer(self, sent_at: float) -> OnText | None:
        job, shown = self._job, 0.0

        def show(text: str) -> None:
            nonlocal shown
            if self._cached:
                self._prefix.was_read(sent_at)
            if time.monotonic() - shown >= _PREVIEW_INTERVAL:
                shown = time.monotonic()
                visible = replies.preview(text, typed=job.request.schema is not None)
                self._line.emit(Speaking(call=job.key, seat=job.seat, text=visible))

        return show if self._line.stream else None


def _ending(completion: Completion, request: Request, reservation: Reservation) -> Ending:
    """If the server reports no usage, tokens are estimated and the cost stays at its upper bound."""
    return Ending(
        reply=completion.text,
        reasoning=completion.reasoning,
        input_tokens=completion.input_tokens or sum(estimate_tokens(each.content) for each in request.messages),
        output_tokens=completion.output_tokens or estimate_tokens(completion.text + completion.reasoning),
        cost_usd=reservation.usd if completion.cost_usd is None else completion.cost_usd,
    )
