"""The planner and a critic as small models. Each call is one choice, and code words what follows from it."""

import re
from typing import Any

from pydantic import Field, create_model

from rebut.engine.replies import Reply, one_of
from rebut.formats.plan.debaters import Critic, GivenConcern, GivenCritique, Planner
from rebut.formats.plan.types import PlanStep, Proposal, Round

_MOST_READ, _MOST_PARTS = 8, 6
_BETWEEN_PARTS = re.compile(r"(?:[,;.]\s+(?:(?:and|then)\s+)*|\s+(?:and\s+)?then\s+)", re.IGNORECASE)


def parts_of(task: str) -> list[str]:
    """A task's clauses. One of a word or two belongs to a list, and stays with the clause before it."""
    parts: list[str] = []
    for clause in _BETWEEN_PARTS.split(task.rstrip(". ")):
        if parts and (len(clause.split()) < 3 or len(parts) == _MOST_PARTS):
            parts[-1] += f", {clause}"
        else:
            parts.append(clause)
    return [each[:1].upper() + each[1:] for each in parts]


class StepwisePlanner(Planner):
    """It picks a tool for each part of the task, and the files for a part that reads."""

    async def propose(self, last: Round | None) -> Proposal:
        concerns = last.concerns if last else []
        parts = parts_of(self._setting.debate.spec.question)
        planned = [each for part in parts for each in await self._steps(part, [each.text for each in concerns])]
        steps = [PlanStep(number=n, text=text, tool=tool) for n, (text, tool) in enumerate(dict.fromkeys(planned), 1)]
        changed = last is None or steps != last.plan
        answer = "Planned again with this in mind." if changed else "No better plan was found."
        return Proposal(plan=steps, answers={each.id: answer for each in concerns})

    async def _steps(self, part: str, concerns: list[str]) -> list[tuple[str, str | None]]:
        setting, tools = self._setting, [each.name for each in self._setting.tools]
        if not tools:
            return [(part, None)]
        kind: Any = create_model("Choice", __base__=Reply, tool=(one_of(tools), ...))
        chosen: Any = await self._ask("propose", kind, 40, part=part, concerns=concerns)
        if chosen.tool != "read_file" or not setting.files:
            return [(part, chosen.tool)]
        limit: Any = {"maxItems": min(_MOST_READ, len(setting.files))}
        listed: Any = list[one_of(setting.files)]  # type: ignore[misc]
        files: Any = create_model("Files", __base__=Reply, files=(listed, Field(min_length=1, json_schema_extra=limit)))
        chosen = await self._ask("pick_files", files, 300, part=part)
        return [(f"Read {name}", "read_file") for name in chosen.files]

    async def _ask(self, name: str, kind: Any, tokens: int, **values: object) -> Any:
        prompt = self._setting.prompt("planner", name, **values)
        return await self._seat.ask(prompt, kind, tokens=tokens, remember=False)


class StepwiseCritic(Critic):
    """It is asked whether each step's tool can do that step. It gives no score, since its numbers mean nothing."""

    async def _read(self, proposal: Proposal) -> GivenCritique:
        kind: Any = create_model("Fit", __base__=Reply, answer=(one_of(["yes", "no"]), ...))
        tools, concerns = {each.name: each for each in self._setting.tools}, []
        for step in {each.tool: each for each in proposal.plan if each.tool in tools}.values():
            prompt = self._setting.prompt(self._role, "critique", step=step, tool=tools[step.tool or ""])
            reply: Any = await self._seat.ask(prompt, kind, tokens=20, remember=False)
            if reply.answer == "no":
                concerns.append(GivenConcern(text=f"{step.tool} is the wrong tool for: {step.text}", blocking=True))
        return GivenCritique(concerns=[*concerns])
