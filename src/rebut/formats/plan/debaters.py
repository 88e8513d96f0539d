"""The planner and the critics. Each keeps its own history."""

from typing import Annotated, Any

from pydantic import Field, create_model

from rebut.engine.replies import Reply, keyed
from rebut.formats.plan.setting import Setting
from rebut.formats.plan.types import Concern, Critique, PlanOptions, PlanStep, Proposal, Round

_MOST_STEPS = 40
_PER_CONCERN = 0.1
Said = Annotated[str, Field(min_length=1)]


class GivenStep(Reply):
    text: Said
    tool: str | None = Field(default=None, description="The tool that it needs, if any.")


class GivenConcern(Reply):
    text: Said
    blocking: bool = Field(default=False, description="True only if the plan must not be executed as it stands.")


class GivenCritique(Reply):
    concerns: list[GivenConcern | Said]
    suggestions: list[str] = []
    critique_score: float | None = Field(default=None, ge=0, le=1)


class Planner:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._seat = setting.seat("planner", "planner_rules", 0.3)

    async def propose(self, last: Round | None) -> Proposal:
        concerns = [each.id for each in last.concerns] if last else []
        fields: Any = {"answers": (keyed("Answers", concerns, Said), ...)} if concerns else {}
        fields["steps"] = (list[GivenStep], Field(min_length=1, max_length=_MOST_STEPS))
        prompt, kind = (
            self._setting.prompt("planner", "propose", last=last),
            create_model("Plan", __base__=Reply, **fields),
        )
        reply: Any = await self._seat.ask(prompt, kind, tokens=1_500 + 120 * len(concerns))
        steps = [PlanStep(number=n, text=each.text, tool=each.tool or None) for n, each in enumerate(reply.steps, 1)]
        return Proposal(plan=steps, answers=reply.answers.model_dump() if concerns else {})


class Critic:
    def __init__(self, setting: Setting, role: str, options: PlanOptions) -> None:
        self._setting, self._role = setting, role
        name = role.removeprefix("critic").removeprefix("-")
        self._seat = setting.seat(role, "critic_rules", 0, domain=options.critics.get(name, ""))
        self._prefix = f"C{options.critic_roles.index(role) + 1}_" if len(options.critic_roles) > 1 else "C"
        self._raised: list[Concern] = []

    async def review(self, proposal: Proposal) -> Critique:
        reply = await self._read(proposal)
        given = [GivenConcern(text=each) if isinstance(each, str) else each for each in reply.concerns]
        concerns = [
            Concern(id=f"{self._prefix}{n}", critic=self._role, **dict(each))
            for n, each in enumerate(given, len(self._raised) + 1)
        ]
        self._raised += concerns
        counted = max(0, round(1 - _PER_CONCERN * len(concerns), 6))
        return Critique(
            critic=self._role,
            concerns=concerns,
            suggestions=[each for each in reply.suggestions if each],
            score=counted if reply.critique_score is None else reply.critique_score,
            score_from_concerns=reply.critique_score is None,
        )

    async def _read(self, proposal: Proposal) -> GivenCritique:
        answered = [(each, proposal.answers[each.id]) for each in self._raised if each.id in proposal.answers]
        prompt = self._setting.prompt(self._role, "critique", plan=proposal.plan, answered=answered)
        return await self._seat.ask(prompt, GivenCritique, tokens=1_200)
