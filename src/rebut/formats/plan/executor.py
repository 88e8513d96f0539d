"""Carrying a plan out.

The executor makes one call a turn, and not several as in the tool loop: a call may need approval, and the next must
wait to see what it did.
"""

from collections.abc import Sequence

from rebut.errors import Stopped
from rebut.formats.plan.progress import PlanProgress
from rebut.formats.plan.setting import Setting
from rebut.formats.plan.types import Fault, Round
from rebut.remedies import Message, Remedy
from rebut.tools.moves import ENDINGS, Move, move_schema
from rebut.tools.toolbox import ToolUse


class Executor:
    rules = "executor_rules"

    def __init__(self, setting: Setting, agreed: Round, limit: int, progress: PlanProgress) -> None:
        self.uses: list[ToolUse] = []
        self._setting, self._plan, self._limit, self._progress = setting, agreed.plan, limit, progress
        self._read = list(setting.reading.uses)  # By the planner and the critics, before it began.
        self._seat = setting.seat(
            "executor", self.rules, 0.2, plan=agreed.plan, concerns=agreed.concerns, read=self._read
        )

    async def work(self, faults: Sequence[Fault] = ()) -> Move:
        """Carry out the plan, or mend these faults. Return the move with which the model finished or gave up."""
        earlier = list(self.uses)
        while True:
            self._progress.executing(self.uses)
            move = await self._choose(faults, earlier, self.uses[len(earlier) :])
            if move.tool.lower() in ENDINGS:
                return move.model_copy(update={"tool": move.tool.lower()})
            if len(self.uses) >= self._limit:
                raise Stopped(Message(f"The task is not done after {self._limit} tool calls. ", Remedy.MORE_STEPS))
            self.uses.append(await self._setting.toolbox.use(len(self.uses) + 1, move))

    async def _choose(self, faults: Sequence[Fault], earlier: Sequence[ToolUse], recent: Sequence[ToolUse]) -> Move:
        """Ask for the next move. The calls from before the review are `earlier`, and those since are `recent`."""
        setting = self._setting
        if faults and not recent:
            prompt = setting.prompt("mend", faults=faults, read=setting.reading.uses[len(self._read) :])
        else:
            prompt = setting.prompt("move", last=recent[-1:])
        schema = move_schema([*setting.tools, *ENDINGS.values()])
        return await self._seat.ask_loosely(prompt, Move, schema, tokens=4_000)
