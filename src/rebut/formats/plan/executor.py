"""Carrying a plan out. A capable model is left to it; a small one is led through it a step at a time."""

from collections.abc import Sequence
from dataclasses import replace

from rebut.engine.approval import NeedsApproval
from rebut.errors import Stopped
from rebut.formats.plan.memo import Progress
from rebut.formats.plan.setting import Setting
from rebut.formats.plan.types import PlanStep, Round
from rebut.tools.loop import Cue, use_tools
from rebut.tools.moves import ENDINGS, FINISH, Offer
from rebut.tools.toolbox import Toolbox, ToolUse

_TRIES = 2  # At one step, before a small model is moved on.


async def execute(setting: Setting, toolbox: Toolbox, agreed: Round, limit: int, progress: Progress) -> None:
    seat = setting.seat("executor", "executor_rules", 0.2, plan=agreed.plan, concerns=agreed.concerns)

    def cue(uses: Sequence[ToolUse]) -> Cue:
        progress.executing(uses)
        if seat.small:
            return _next_step(setting, agreed.plan, uses)
        return Cue(setting.prompt("executor", "move", last=uses[-1:]), [*setting.tools, *ENDINGS.values()])

    try:
        ending = await use_tools(seat, toolbox, cue, limit=limit, tokens=500 if seat.small else 4_000)
    except NeedsApproval as stop:
        progress.update(pending=stop.approval)
        raise
    if ending is None:
        raise Stopped(f"The task is not done after {limit} tool calls. Resume with a higher --max-steps.")
    progress.update(done=ending.tool == FINISH, account=ending.summary)


def _next_step(setting: Setting, plan: Sequence[PlanStep], uses: Sequence[ToolUse]) -> Cue:
    """The first step that has neither worked nor had its tries. A file is offered for reading only once."""

    def is_open(step: PlanStep) -> bool:
        tries = [use for use in uses if use.step == step.number]
        return len(tries) < _TRIES and not any(use.ok for use in tries)

    read = {use.arguments.get("path") for use in uses if use.tool == "read_file"}
    offers = [_among(each, [name for name in setting.files if name not in read]) for each in setting.tools]
    step = next(filter(is_open, plan), None)
    prompt = setting.prompt("executor", "move", last=uses[-1:], step=step)
    return Cue(prompt, offers if step else [*ENDINGS.values(), *offers], step.number if step else None)


def _among(offer: Offer, unread: list[str]) -> Offer:
    if offer.name != "read_file" or not unread:
        return offer
    return replace(offer, schema=offer.schema | {"properties": {"path": {"enum": unread}}})
