"""A role, a model and a private history."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel

from rebut.engine import replies, tool_calls
from rebut.engine.fitting import Ask, Conversation
from rebut.engine.recorder import Recorder
from rebut.engine.sending import CallSpec
from rebut.engine.templates import Prompt
from rebut.engine.tool_calls import Calls
from rebut.models.base import Completion, Request
from rebut.models.schemas import all_required
from rebut.sources.sentences import sentences as sentence_spans
from rebut.text import estimate_tokens

T = TypeVar("T", bound=BaseModel)

_OVERRUN = 1.15  # Token counts are estimates, so a speech is cut only when it is clearly too long.


class Seat:
    """A speaker, made by `Debate.seat`.

    Calls are numbered as they start, so each concurrent task needs its own seat.
    """

    def __init__(
        self,
        debate: Recorder,
        name: str,
        role: str,
        rules: Prompt,
        temperature: float,
        window: int,
        shared: Prompt | None,
    ) -> None:
        self.name = name
        self.role = role
        self._debate = debate
        self._card = debate.card(role)
        self._rules = rules
        self._temperature = temperature
        self._window = window
        self._shared = shared
        self._cacheable = True  # Whether no call so far has had a schema that the next is unlikely to repeat.
        self._history: list[tuple[Ask, str]] = []
        self._counts: Counter[str] = Counter()

    @property
    def small(self) -> bool:
        """Say whether the model needs one small job a call."""
        return self._card.small

    @property
    def usable_tokens(self) -> int:
        """Return how many prompt tokens the model can take, by `estimate_tokens`, with room left for a reply."""
        return self._card.usable_tokens

    def remembers(self, instructions: str) -> bool:
        """Say whether these instructions closed one of the messages in the seat's history."""
        return any(instructions in ask.closing for ask, _ in self._history)

    async def say(
        self,
        prompt: Prompt,
        *,
        tokens: int,
        opening_words: str = "",
        sentences: int | None = None,
        remember: bool = True,
    ) -> str:
        """Ask for prose of about `tokens` visible tokens at most. Raise `CallFailed` rather than return a bad reply."""
        request = Request([], tokens, opening_words=opening_words, sentences=sentences or tokens)
        ask = self._ask(prompt)
        whole: str = await self._call(ask, request, _read_speech, remember)
        return self._spoken(ask, whole, tokens, remember)

    async def say_or_call(self, prompt: Prompt, offer: Prompt, *, tokens: int, remember: bool = True) -> str | Calls:
        """Ask for prose as `say` does, or for the tool calls that `offer` invites."""

        def read(completion: Completion) -> Any:
            calls = tool_calls.read(completion)
            return calls.model_dump(mode="json") if calls else replies.read_prose(completion)

        ask = self._ask(prompt, offer.render())
        value = await self._call(ask, Request([], max(tokens, tool_calls.TOKENS), sentences=tokens), read, remember)
        return self._spoken(ask, value, tokens, remember) if isinstance(value, str) else self._called(ask, value)

    def _spoken(self, ask: Ask, whole: str, tokens: int, remember: bool) -> str:
        text = _within(whole, tokens) if estimate_tokens(whole) > tokens * _OVERRUN else whole
        if text != whole and not self.small:
            self._debate.notice(
                f"{self.name} ran over {tokens} tokens in {self._debate.phase_name}, and was cut there."
            )
        if remember:
            self._history.append((ask, text))
        return text

    async def ask(self, prompt: Prompt, kind: type[T], *, tokens: int, remember: bool = True) -> T:
        """Ask for a typed reply. Raise `CallFailed` rather than return a bad one."""
        schema, sent, shape = _schema(kind)
        return await self._typed(prompt, kind, schema, Request([], tokens, sent), shape, remember)

    async def ask_or_call(
        self, prompt: Prompt, offer: Prompt, kind: type[T], *, tokens: int, remember: bool = True
    ) -> T | Calls:
        """Ask for a typed reply as `ask` does, or for the tool calls that `offer` invites."""
        schema, sent, shape = _schema(kind)

        def read(completion: Completion) -> Any:
            reply = tool_calls.read(completion) or replies.read_typed(completion, kind, schema)
            return reply.model_dump(mode="json")

        ask = self._ask(prompt, f"{offer.render()} To answer: {shape}")
        request = Request([], max(tokens, tool_calls.TOKENS), tool_calls.allowed_in(sent), loose=True)
        value = await self._call(ask, request, read, remember)
        if "calls" in value:
            return self._called(ask, value)
        if remember:
            self._history.append((ask, json.dumps(replies.for_the_wire(value), ensure_ascii=False)))
        return kind.model_validate(value)

    def _called(self, ask: Ask, value: Any) -> Calls:
        self._history.append((ask, json.dumps(value, ensure_ascii=False)))
        return Calls.model_validate(value)

    async def ask_loosely(self, prompt: Prompt, kind: type[T], schema: dict[str, Any], *, tokens: int) -> T:
        """Ask for a reply that fits `schema`, but accept any that fits `kind`."""
        return await self._typed(
            prompt, kind, schema, Request([], tokens, schema, loose=True), _shape(schema), remember=True
        )

    async def _typed(
        self, prompt: Prompt, kind: type[T], schema: dict[str, Any], request: Request, shape: str, remember: bool
    ) -> T:
        def read(completion: Completion) -> Any:
            reply = replies.read_typed(completion, kind, schema)
            return reply.model_dump(mode="json", exclude_unset=request.loose)

        # An embedded model is held to the schema as it writes, so showing it would only slow the call down.
        ask = self._ask(prompt, "" if self._card.embedded else shape)
        value = await self._call(ask, request, read, remember)
        if remember:
            said = value if request.loose else replies.for_the_wire(value)
            self._history.append((ask, json.dumps(said, ensure_ascii=False)))
        return kind.model_validate(value)

    def _ask(self, prompt: Prompt, shape: str = "") -> Ask:
        roles = dict.fromkeys([self.role.partition("-")[0], self.role])  # "juror" also guides "juror-3".
        guidance = " ".join(filter(None, map(self._debate.spec.guidance.get, roles)))
        parts = [guidance and f"Guidance from the person who asked: {guidance}", shape]
        return Ask(prompt, "\n\n".join(filter(None, parts)))

    async def _call(self, ask: Ask, request: Request, read: Callable[[Completion], Any], remember: bool) -> Any:
        spec = self._debate.spec
        stem = f"{self.name}/{self._debate.phase_name}/{ask.prompt.name}"
        self._counts[stem] += 1
        seed = (spec.seed or 0) if self._card.embedded else spec.seed
        # Changing the response schema invalidates the provider's cache. A seat with a shared text sends no schema.
        self._cacheable &= bool(self._shared) or request.schema is None or request.loose
        call_spec = CallSpec(
            key=f"{stem}/{self._counts[stem]}",
            seat=self.name,
            role=self.role,
            card=self._card,
            window=self._window,
            conversation=Conversation(self._rules, tuple(self._history), ask, self._shared),
            request=replace(request, temperature=self._temperature, seed=seed),
            read=read,
            continues=self._cacheable and bool(self._history),
            continued=self._cacheable and remember,
        )
        return await self._debate.gateway.call(call_spec)


def _read_speech(completion: Completion) -> str:
    if tool_calls.read(completion):
        raise replies.Unusable("the reply called tools, where a speech was due")
    return replies.read_prose(completion)


@lru_cache(maxsize=256)
def _schema(kind: type[BaseModel]) -> tuple[dict[str, Any], dict[str, Any], str]:
    """Return a reply type's own schema, the schema that is sent, and the instruction that asks for it."""
    schema = kind.model_json_schema()
    sent = replies.for_the_wire(all_required(schema))
    return schema, sent, _shape(sent)


def _shape(schema: dict[str, Any]) -> str:
    """Write the instruction that asks for a schema, since not every server shows the schema to its model."""
    return f"Reply with one JSON object, and nothing else, that fits this schema:\n{replies.shown(schema)}"


def _within(text: str, tokens: int) -> str:
    """Cut text to as many whole sentences as fit in `tokens`, keeping at least one."""
    ends = [end for _, end in sentence_spans(text, (0, len(text)))]
    return text[: max((end for end in ends if estimate_tokens(text[:end]) <= tokens), default=ends[0])]
