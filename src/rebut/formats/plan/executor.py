"""Carrying a plan out, one tool call a turn."""

from collections.abc import Sequence
from typing import NamedTuple

from rebut.engine.templates import Prompt
from rebut.errors import Stopped
from rebut.formats.plan.progress import PlanProgress
from rebut.formats.plan.setting import Setting
from rebut.formats.plan.types import Fault, Round
from rebut.remedies import Message, Remedy
from rebut.tools.moves import ENDINGS, Move, Offer, move_schema
from rebut.tools.toolbox import ToolUse


class Cue(NamedTuple):
    """One turn: what the executor is told, what it may choose, and any step that code set for it."""

    prompt: Prompt
    offers: Sequence[Offer]
    step: int | None = None


class Executor:
    """Each method returns the move with which the model finished or gave up."""

    tokens = 4_000  # For one move.

    def __init__(self, setting: Setting, limit: int, progress: PlanProgress) -> None:
        self.uses: list[ToolUse] = []
        self._setting, self._limit, self._progress = setting, limit, progress
        self._faults: Sequence[Fault] = ()
        self._first = 0  # Where the present stretch of work begins among the uses.

    async def execute(self, agreed: Round) -> Move:
        values = {"plan": agreed.plan, "concerns": agreed.concerns, "read": list(self._setting.reading.uses)}
        self._plan, self._seat = agreed.plan, self._setting.seat("executor", "executor_rules", 0.2, **values)
        self._seen = len(self._setting.reading.uses)
        return await self._work()

    async def mend(self, faults: Sequence[Fault]) -> Move:
        self._faults, self._first = faults, len(self.uses)
        return await self._work()

    async def _work(self) -> Move:
        """Act one call at a time, since a call may need approval, and the next must wait to see what it did."""
        while True:
            self._progress.executing(self.uses)
            prompt, offers, step = self._cue(self.uses[self._first :])
            schema = move_schema(offers, small=self._seat.small)
            move = await self._seat.ask_loosely(prompt, Move, schema, tokens=self.tokens)
            if move.tool.lower() in ENDINGS:
                return move.model_copy(update={"tool": move.tool.lower()})
            if len(self.uses) >= self._limit:
                raise Stopped(Message(f"The task is not done after {self._limit} tool calls. ", Remedy.MORE_STEPS))
            move = move.model_copy(update={"step": step or move.step})
            self.uses.append(await self._setting.toolbox.use(len(self.uses) + 1, move))

    def _cue(self, recent: Sequence[ToolUse]) -> Cue:
        setting = self._setting
        if self._faults and not recent:
            prompt = setting.prompt("executor", "mend", faults=self._faults, read=setting.reading.uses[self._seen :])
        else:
            prompt = setting.prompt("executor", "move", last=recent[-1:])
        return Cue(prompt, [*setting.tools, *ENDINGS.values()])
