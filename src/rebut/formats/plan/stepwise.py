"""The roles as small models. Each call is one choice, and code words what follows from it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field, create_model

from rebut.engine.replies import Reply, one_of
from rebut.engine.tool_calls import Call
from rebut.formats.plan.debaters import Critic, GivenConcern, GivenCritique, GivenFault, GivenReview, Planner
from rebut.formats.plan.delivery import Delivery, unmet
from rebut.formats.plan.executor import Executor
from rebut.formats.plan.types import Fault, PlanStep, Proposal, Round
from rebut.tools.moves import ENDINGS, Move, Offer, exact_move_schema
from rebut.tools.toolbox import ToolUse

_MOST_READ, _MOST_PARTS = 8, 6
_EXCERPT = 600  # Characters of a file that a critic is shown.
_TRIES = 2  # At one step, before the executor is moved on.
_READ = "Read "
_REPEATABLE = ("calculate", "write_file")
_BETWEEN_PARTS = re.compile(r"(?:[,;.]\s+(?:(?:and|then)\s+)*|\s+(?:and\s+)?then\s+)", re.IGNORECASE)


def parts_of(task: str) -> list[str]:
    """Split a task into clauses. One of a word or two belongs to a list, and stays with the clause before it."""
    parts: list[str] = []
    for clause in _BETWEEN_PARTS.split(task.rstrip(". ")):
        if parts and (len(clause.split()) < 3 or len(parts) == _MOST_PARTS):
            parts[-1] += f", {clause}"
        else:
            parts.append(clause)
    return [part[:1].upper() + part[1:] for part in parts]


class StepwisePlanner(Planner):
    """It picks a tool for each part of the task, and the files for a part that reads."""

    rules = "small_planner_rules"

    async def propose(self, last: Round | None) -> Proposal:
        concerns = last.concerns if last else []
        parts = parts_of(self._setting.debate.spec.question)
        planned = [step for part in parts for step in await self._steps(part, [concern.text for concern in concerns])]
        steps = [PlanStep(number=n, text=text, tool=tool) for n, (text, tool) in enumerate(dict.fromkeys(planned), 1)]
        changed = last is None or steps != last.plan
        answer = "Planned again with this in mind." if changed else "No better plan was found."
        return Proposal(plan=steps, answers={concern.id: answer for concern in concerns})

    async def _steps(self, part: str, concerns: list[str]) -> list[tuple[str, str | None]]:
        setting, tools = self._setting, [offer.name for offer in self._setting.tools]
        if not tools:
            return [(part, None)]
        kind: Any = create_model("Choice", __base__=Reply, tool=(one_of(tools), ...))
        chosen: Any = await self._ask("small_propose", kind, 40, part=part, concerns=concerns)
        if chosen.tool != "read_file" or not setting.files:
            return [(part, chosen.tool)]
        limit: Any = {"maxItems": min(_MOST_READ, len(setting.files))}
        listed: Any = list[one_of(setting.files)]  # type: ignore[misc]
        files: Any = create_model("Files", __base__=Reply, files=(listed, Field(min_length=1, json_schema_extra=limit)))
        chosen = await self._ask("small_pick_files", files, 300, part=part)
        read = {use.path for use in setting.reading.uses}
        unread = [name for name in dict.fromkeys(chosen.files) if name not in read]
        calls = [Call(tool="read_file", arguments={"path": name}) for name in unread]
        await setting.reading.make_calls("planner", calls)
        setting.reading.share()
        return [(f"{_READ}{name}", "read_file") for name in chosen.files]

    async def _ask(self, name: str, kind: Any, tokens: int, **values: object) -> Any:
        return await self._seat.ask(self._setting.prompt(name, **values), kind, tokens=tokens, remember=False)


class StepwiseCritic(Critic):
    """It answers yes or no, about one tool or one file. It gives no score, since its numbers mean nothing."""

    rules = "small_critic_rules"

    async def _critique(self, proposal: Proposal) -> GivenCritique:
        tools, concerns = {offer.name: offer for offer in self._setting.tools}, []
        for step in {step.tool: step for step in proposal.plan if step.tool in tools}.values():
            if not await self._says_yes("small_critique", step=step, tool=tools[step.tool or ""]):
                concerns.append(GivenConcern(text=f"{step.tool} is the wrong tool for: {step.text}", blocking=True))
        planned = {step.text for step in proposal.plan}
        reads = [use for use in self._setting.reading.uses if f"{_READ}{use.path}" in planned]
        concerns += [GivenConcern(text=use.output) for use in reads if not use.ok]
        if idle := [use.path for use in reads if use.ok and not await self._is_needed(use)]:
            concerns.append(GivenConcern(text=f"The task may not need {', '.join(idle)}."))
        return GivenCritique(concerns=[*concerns])

    async def _review(self, delivery: Delivery, number: int) -> GivenReview:
        faults = [f"No call worked for this step: {step.text}" for step in unmet(delivery.plan, delivery.uses)]
        for path, items in delivery.untraced.items():
            faults.append(f"{path} gives {', '.join(items)}, which the files that were read do not bear out.")
        faults += [
            f"The figures of {use.path} are left out." for use in delivery.unused() if await self._is_needed(use)
        ]
        if not faults:
            faults = [f"{path} does not give what the task asks for." for path in await self._unfit_files(delivery)]
        finding = "Code checked the steps and the figures. The critic is a small model, and only answered yes or no."
        return GivenReview(finding=finding, faults=[GivenFault(text=fault, blocking=True) for fault in faults])

    async def _unfit_files(self, delivery: Delivery) -> list[str]:
        sources = [use.output for use in delivery.uses if use.ok and not use.changes][-_MOST_READ:]
        shown = [source[: 2 * _EXCERPT // len(sources)] for source in sources]
        return [
            path
            for path, text in delivery.files.items()
            if not await self._says_yes("small_review", path=path, text=text[: 2 * _EXCERPT], read=shown)
        ]

    async def _is_needed(self, use: ToolUse) -> bool:
        return await self._says_yes("small_needed", path=use.path, text=use.output[:_EXCERPT])

    async def _says_yes(self, name: str, **values: object) -> bool:
        reply = await self._seat.ask(self._setting.prompt(name, **values), _Fit, tokens=20, remember=False)
        return reply.answer == "yes"


class _Fit(Reply):
    answer: Literal["yes", "no"]


class StepwiseExecutor(Executor):
    """It is led through the plan a step at a time. To mend, it does again the steps that failed or are harmless.

    After the last step it can only finish or give up, so that it cannot repeat itself until the limit on calls.
    """

    rules = "small_executor_rules"

    async def _choose(self, faults: Sequence[Fault], earlier: Sequence[ToolUse], recent: Sequence[ToolUse]) -> Move:
        setting, failed = self._setting, unmet(self._plan, earlier)
        due = [step for step in self._plan if not faults or step in failed or step.tool in _REPEATABLE]
        step = next((step for step in due if _is_open(step, recent)), None)
        read = {use.path for use in self.uses if use.tool == "read_file" and (use.ok or use in recent)}
        unread = [name for name in setting.files if name not in read]
        offers = [_among(offer, unread) for offer in setting.tools] if step else [*ENDINGS.values()]
        prompt = setting.prompt("small_move", last=recent[-1:], step=step, faults=() if recent else faults)
        move = await self._seat.ask_loosely(prompt, Move, exact_move_schema(offers), tokens=500)
        return move.model_copy(update={"step": step.number}) if step else move


def _is_open(step: PlanStep, uses: Sequence[ToolUse]) -> bool:
    tries = [use for use in uses if use.step == step.number]
    return len(tries) < _TRIES and not any(use.ok or use.refused for use in tries)


def _among(offer: Offer, unread: list[str]) -> Offer:
    """Restrict `read_file` to the unread files, so that each is offered only once. Other tools are unchanged."""
    if offer.name != "read_file" or not unread:
        return offer
    return replace(offer, schema=offer.schema | {"properties": {"path": {"enum": unread}}})
