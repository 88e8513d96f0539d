"""The attempts at one call to a model: each is fitted to the context, and changed after what went wrong before."""

import json
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from rebut.engine import fitting, replies
from rebut.engine.pool import Pool
from rebut.engine.retrying import Attempts
from rebut.errors import Stopped
from rebut.models.base import Completion, ModelError, OnText, Request
from rebut.models.catalog import ModelCard
from rebut.network import RequestFailed
from rebut.record.events import Listener, Notice, Speaking
from rebut.record.journal import Ending, Journal, Step
from rebut.remedies import Message, Remedy
from rebut.text import digest, estimate_tokens

_PREVIEW_INTERVAL = 0.05
_LONG_HISTORY = 8_000  # Tokens, as a seat has after a turn or two of reading.


@dataclass(frozen=True)
class CallSpec:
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
    continues: bool = False  # Whether the seat's previous call had `continued` set.


class ModelAttempts(Attempts):
    def __init__(
        self,
        journal: Journal,
        pool: Pool,
        call_spec: CallSpec,
        request_digest: str,
        emit: Listener,
        holders: dict[str, str],
        *,
        stream: bool,
    ) -> None:
        super().__init__(journal, pool, call_spec.card.endpoint)
        self._call_spec, self._digest = call_spec, request_digest
        self._emit, self._holders, self._stream = emit, holders, stream
        self._learned = pool.learned_limits[call_spec.card.name]
        self._prefix = pool.prefix(call_spec.card, call_spec.conversation.shared)
        shared_tokens = estimate_tokens(call_spec.conversation.shared)
        self._cached = call_spec.card.caches and shared_tokens >= call_spec.card.shortest_cached
        self._traffic = pool.traffic[call_spec.card.endpoint]
        self._had_company: Callable[[], bool] = lambda: False
        self._request = call_spec.request  # The most recent attempt's request.
        self._room = call_spec.request.max_tokens + call_spec.card.reasoning_tokens
        self._ran_out = False  # Whether an attempt reached its cap on tokens.
        self._complaint = ""  # What the next attempt is told about the last.
        self._bound: float | None = None  # The most that the request can cost.
        if call_spec.card.embedded or call_spec.card.self_hosted:  # A slow machine needs its retries all the same.
            self.patience = math.inf

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with (
            self._prefix.turn() if self._cached else nullcontext(),
            self.pool.slot(self._call_spec.card),
            self._traffic.turn() as self._had_company,
        ):
            yield

    def prepare(self) -> tuple[dict[str, Any], float | None]:
        call_spec, shared = self._call_spec, self._call_spec.conversation.shared
        self._request = request = self._next_request()
        own_messages = request.messages[1:] if shared else request.messages
        own = [vars(message) for message in own_messages]
        sent = vars(request) | {"messages": own}
        # No tokeniser makes more tokens than there are bytes.
        most = len(json.dumps(sent, ensure_ascii=False).encode()) + self._prefix.most_tokens
        self._bound = call_spec.card.most_cost(most, request.max_tokens)
        if shared:  # The record keeps a shared text once, under the first call that sent it.
            holder = self._holders.setdefault(shared, call_spec.key)
            text = request.messages[0].content
            content = f"[The same text as in {holder}.]" if holder != call_spec.key and text == shared else text
            own.insert(0, {"role": "system", "content": content})
        row = {
            "call": call_spec.key,
            "seat": call_spec.seat,
            "role": call_spec.role,
            "model": call_spec.card.name,
            "request": sent,
        }
        return row, self._bound and self._bound * self._learned.overrun

    async def send(self, ending: Ending) -> Step:
        call_spec, request, sent_at = self._call_spec, self._request, time.monotonic()
        self.announce()
        try:
            completion = await self.pool.models[call_spec.card.name].complete(request, self._previewer(sent_at))
        except ModelError as error:
            self._request = error.instead or request
            if error.kind == "too_long":
                self._overflowed(error)
            raise
        self._account(completion, ending, sent_at)
        try:
            value = call_spec.read(completion)
        except replies.Unusable as unusable:
            raise self._ask_again(unusable, completion) from None
        if self._ran_out:
            self._learned.reasoning_tokens = max(
                self._learned.reasoning_tokens, request.max_tokens - call_spec.request.max_tokens
            )
        return Step(call_spec.key, call_spec.role, self._digest, value)

    def announce(self) -> None:
        self._emit(Speaking(call=self._call_spec.key, seat=self._call_spec.seat, retries=self.outages))

    def _overflowed(self, error: ModelError) -> None:
        """Lower the context, unless the server names no limit and other requests may have filled it."""
        card = self._call_spec.card
        if card.self_hosted and not error.window and self._had_company():
            self._traffic.one_at_a_time = True
            text = f"The server of {card.name} has no room for several requests at once, so it gets one at a time."
            self._emit(Notice(text=text))
        else:
            self._learned.overflowed(fitting.size(self._request.messages) + self._request.max_tokens, error)

    def _next_request(self) -> Request:
        call_spec, retries = self._call_spec, self.failures["unusable"]
        window = min(call_spec.window, self._learned.window or call_spec.window)
        room, least_room = self._reply_room(window)
        fitted = fitting.fit(call_spec.conversation.adding(self._complaint), window, room, least_room)
        if fitted is None:
            remedy = Remedy.TRUE_CONTEXT(tokens=window) if self._learned.overflow else Remedy.WIDEN_CONTEXT
            raise Stopped(
                Message(
                    f"The instructions for {call_spec.role} do not fit the {window:,}-token context of "
                    f"{call_spec.card.name}{self._learned.overflow}. ",
                    remedy,
                    ", or ",
                    Remedy.RECAST(role=call_spec.role),
                    ".",
                )
            )
        if fitted.left_out:
            text = f"To fit a {window:,}-token context, {call_spec.key} went without {fitted.left_out}."
            self._emit(Notice(text=text))
        seed = call_spec.request.seed
        if seed is not None:  # Each call, and each retry of it, samples differently.
            seed = int(digest(seed, call_spec.key, retries)[:7], 16)
        return replace(
            self._request,
            messages=fitted.messages,
            max_tokens=fitted.room,
            seed=seed,
            temperature=max(call_spec.request.temperature, 0.4 if retries else 0),
            # After two unusable replies, enforce the schema even though that invalidates the provider's cache.
            cache_points=self._cache_points(fitted) if retries < 2 else (),
        )

    def _reply_room(self, window: int) -> tuple[int, int]:
        """Return the tokens that are wanted for the reply and its reasoning, and the fewest that will do.

        So that it cannot crowd out the evidence, a reply gets 30% of the context, and 10% more after each unusable one.
        A model that has been seen to need more for its reasoning gets up to two thirds.
        """
        share = window * (3 + self.failures["unusable"]) // 10
        visible = min(self._call_spec.request.max_tokens, share)
        room = max(min(self._room, share), visible + self._learned.reasoning_tokens)
        room = min(room, window * 2 // 3)
        return room, min(visible, room)

    def _cache_points(self, fitted: fitting.Fitted) -> tuple[int, ...]:
        """Choose the messages that end a cached prefix.

        Writing to a cache costs extra, so only a prefix that another request will read is marked.
        """
        call_spec, count = self._call_spec, len(fitted.messages)
        points = [0] if self._cached else []
        if call_spec.card.caches and not fitted.left_out:
            is_long = call_spec.continues and fitting.size(fitted.messages[:-1]) >= _LONG_HISTORY
            if is_long and call_spec.conversation.shared:  # Then no schema is sent, which would void that history.
                points = [0]
            if call_spec.continues:
                points.append(count - 3)  # The previous call's last message.
            if call_spec.continued and not self._complaint:
                points.append(count - 1)
        return tuple(points)

    def _account(self, completion: Completion, ending: Ending, sent_at: float) -> None:
        """Record a reply and its usage. Implausible usage is estimated, and the budget keeps the whole reservation."""
        ending.reply, ending.reasoning = completion.text, completion.reasoning
        sent = (message.content for message in self._request.messages)
        ending.input_tokens = completion.input_tokens or sum(map(estimate_tokens, sent))
        ending.output_tokens = completion.output_tokens or estimate_tokens(completion.text + completion.reasoning)
        ending.cost_usd = completion.cost_usd
        if ending.cost_usd is None:
            ending.cost_usd = self._call_spec.card.cost(ending.input_tokens, ending.output_tokens)
        if completion.charge_usd is not None:
            ending.charge_usd = completion.charge_usd
        if self._bound and completion.charge_usd:
            self._learned.overrun = max(self._learned.overrun, completion.charge_usd / self._bound)
        if completion.input_tokens:
            self._prefix.was_counted(completion.input_tokens)
        if 0 in self._request.cache_points:
            self._prefix.was_read(sent_at)
        for text in completion.notices:
            self._emit(Notice(text=text))

    def _ask_again(self, unusable: replies.Unusable, completion: Completion) -> RequestFailed:
        reason, hosted = str(unusable), not self._call_spec.card.embedded
        if unusable.needs_room:
            self._room = max(self._room, self._request.max_tokens) * 2
        elif self._call_spec.request.schema:
            self._complaint = f"An earlier attempt was discarded: {unusable}. Send exactly one JSON object."
        if hosted and completion.finish == "length":
            self._ran_out = True
            reason = Message(reason, f", at {self._request.max_tokens:,} tokens. ", Remedy.LESS_THINKING)
        return RequestFailed("unusable", reason)

    def _previewer(self, sent_at: float) -> OnText | None:
        call_spec, shown_at = self._call_spec, 0.0

        def show(text: str) -> None:
            nonlocal shown_at
            if 0 in self._request.cache_points:
                self._prefix.was_read(sent_at)
            if text and time.monotonic() - shown_at >= _PREVIEW_INTERVAL:
                shown_at = time.monotonic()
                visible = replies.preview(text, typed=call_spec.request.schema is not None)
                self._emit(Speaking(call=call_spec.key, seat=call_spec.seat, text=visible))

        return show if self._stream else None
