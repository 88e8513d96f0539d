"""The planner and the critics. Each keeps its own history."""

from functools import partial
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import Field, create_model

from rebut.engine.replies import Reply, keyed
from rebut.formats.plan.delivery import Delivery
from rebut.formats.plan.reading import MOST_AT_ONCE
from rebut.formats.plan.setting import Setting, prompts
from rebut.formats.plan.types import Concern, Critique, Fault, PlanStep, Proposal, Review, Round
from rebut.options.plan import PlanOptions
from rebut.tools.loop import ToolLoop

T = TypeVar("T", bound=Reply)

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


class GivenFault(Reply):
    text: Said
    blocking: bool


class GivenReview(Reply):
    finding: Said
    faults: list[GivenFault]


class _Debater:
    """A seat that can read with the tools, and that is shown once what each of the others has read."""

    rules: ClassVar[str]  # The name of a template.

    def __init__(self, setting: Setting, role: str, temperature: float, **values: object) -> None:
        self._setting, self._role = setting, role
        self._seat = setting.seat(role, self.rules, temperature, **values)
        explanation = prompts("reading_tools", names=setting.reading.tools, most=MOST_AT_ONCE)
        self._loop = ToolLoop(self._seat, explanation, partial(setting.reading.make_calls, role), MOST_AT_ONCE)

    async def _answer(self, name: str, kind: type[T], *, tokens: int, **values: object) -> T:
        setting = self._setting
        prompt = setting.prompt(name, read=setting.reading.news_for(self._role), **values)
        turns = setting.debate.spec.lookups if setting.reading.is_open_to(self._role) else 0
        return await self._loop.ask(prompt, kind, turns=turns, tokens=tokens)


class Planner(_Debater):
    rules = "planner_rules"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, "planner", 0.3)

    async def propose(self, last: Round | None) -> Proposal:
        concerns = [concern.id for concern in last.concerns] if last else []
        fields: Any = {"answers": (keyed("Answers", concerns, Said), ...)} if concerns else {}
        fields["steps"] = (list[GivenStep], Field(min_length=1, max_length=_MOST_STEPS))
        kind = create_model("Plan", __base__=Reply, **fields)
        tokens = 1_500 + 120 * len(concerns)
        reply: Any = await self._answer(
            "propose", kind, tokens=tokens, last=last, revising=bool(last), concerns=concerns
        )
        steps = [PlanStep(number=n, text=step.text, tool=step.tool or None) for n, step in enumerate(reply.steps, 1)]
        return Proposal(plan=steps, answers=reply.answers.model_dump() if concerns else {})


class Critic(_Debater):
    rules = "critic_rules"

    def __init__(self, setting: Setting, role: str, options: PlanOptions) -> None:
        name = role.removeprefix("critic").removeprefix("-")
        super().__init__(setting, role, 0, domain=options.critics.get(name, ""))
        self._prefix = f"C{options.critic_roles.index(role) + 1}_" if len(options.critic_roles) > 1 else "C"
        self._raised: list[Concern] = []
        self._reviewed = 0  # How many of the executor's calls it has seen.

    async def critique(self, proposal: Proposal) -> Critique:
        reply = await self._critique(proposal)
        given = [GivenConcern(text=concern) if isinstance(concern, str) else concern for concern in reply.concerns]
        concerns = [
            Concern(id=f"{self._prefix}{n}", critic=self._role, **dict(concern))
            for n, concern in enumerate(given, len(self._raised) + 1)
        ]
        self._raised += concerns
        by_concerns = max(0, round(1 - _PER_CONCERN * len(concerns), 6))
        return Critique(
            critic=self._role,
            concerns=concerns,
            suggestions=[suggestion for suggestion in reply.suggestions if suggestion],
            score=by_concerns if reply.critique_score is None else reply.critique_score,
            score_from_concerns=reply.critique_score is None,
        )

    async def review(self, delivery: Delivery, number: int) -> Review:
        reply = await self._review(delivery, number)
        faults = [Fault(**dict(fault)) for fault in reply.faults]
        accepted = not any(fault.blocking for fault in faults)
        return Review(critic=self._role, number=number, finding=reply.finding, faults=faults, accepted=accepted)

    async def _critique(self, proposal: Proposal) -> GivenCritique:
        answered = [
            (concern, proposal.answers[concern.id]) for concern in self._raised if concern.id in proposal.answers
        ]
        return await self._answer("critique", GivenCritique, tokens=1_200, plan=proposal.plan, answered=answered)

    async def _review(self, delivery: Delivery, number: int) -> GivenReview:
        new, self._reviewed = delivery.uses[self._reviewed :], len(delivery.uses)
        values = {"delivery": delivery, "plan": delivery.plan, "uses": new, "number": number}
        return await self._answer("review", GivenReview, tokens=1_200, **values)
