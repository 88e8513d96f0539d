"""The one loop in which a seat looks things up: it calls tools, reads the results, and goes on until it answers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt, Prompts
from rebut.engine.tool_calls import Call, Calls

T = TypeVar("T")
R = TypeVar("R", bound=BaseModel)
prompts = Prompts("rebut.tools")

MOST_CALLS = 8  # In a turn.


class ToolResult(BaseModel):
    call: str  # In words.
    ok: bool
    text: str


@dataclass
class ToolLoop:
    """`explanation` tells the model of its tools, and is sent once. `make_calls` gives a result for each call."""

    seat: Seat
    explanation: Prompt
    make_calls: Callable[[Sequence[Call]], Awaitable[list[ToolResult]]]
    most_calls: int = MOST_CALLS

    async def ask(self, prompt: Prompt, kind: type[R], *, turns: int, tokens: int, remember: bool = True) -> R:
        """Ask for a typed reply, after at most `turns` turns of tool calls."""
        return await self._run(
            prompt,
            turns,
            lambda prompt, offer: self.seat.ask_or_call(prompt, offer, kind, tokens=tokens, remember=remember),
            lambda prompt: self.seat.ask(prompt, kind, tokens=tokens, remember=remember),
        )

    async def say(self, prompt: Prompt, *, turns: int, tokens: int, remember: bool = True) -> str:
        """Ask for prose, after at most `turns` turns of tool calls."""
        return await self._run(
            prompt,
            turns,
            lambda prompt, offer: self.seat.say_or_call(prompt, offer, tokens=tokens, remember=remember),
            lambda prompt: self.seat.say(prompt, tokens=tokens, remember=remember),
        )

    async def _run(
        self,
        prompt: Prompt,
        turns: int,
        answer_or_call: Callable[[Prompt, Prompt], Awaitable[T | Calls]],
        answer: Callable[[Prompt], Awaitable[T]],
    ) -> T:
        while turns:
            tools = "" if self.seat.remembers(self.explanation.render()) else self.explanation.render()
            reply = await answer_or_call(prompt, prompts("offer", tools=tools, turns=turns))
            if not isinstance(reply, Calls):
                return reply
            turns = turns - 1 if reply.calls else 0
            results = await self.make_calls(reply.calls[: self.most_calls])
            dropped = len(reply.calls) > self.most_calls
            prompt = prompts("results", results=results, dropped=dropped, turns=turns, unasked=False)
        return await answer(prompt)
