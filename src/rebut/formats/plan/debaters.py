"""The planner and the critics. Each keeps its own history."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, create_model

from rebut.engine.replies import Reply, keyed
from rebut.engine.templates import Prompt
from rebut.formats.plan.delivery import Delivery
from rebut.formats.plan.reading import MOST_AT_ONCE
from rebut.formats.plan.setting import Setting
from rebut.formats.plan.types import Concern, Critique, Fault, PlanStep, Proposal, Review, Round
from rebut.options.plan import PlanOptions
from rebut.tools.toolbox import ToolUse

_MOST_STEPS = 40
_READING_TURNS = 3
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


class Wanted(Reply):
    files: list[str]


class _Debater:
    """A seat that can ask to read files, and that is shown each reading once."""

    def __init__(self, setting: Setting, role: str, rules: str, temperature: float, **values: object) -> None:
        self._setting, self._role = setting, role
        self._seat = setting.seat(role, rules, temperature, **values)
        self._seen = 0

    def _prompt(self, name: str, **values: object) -> Prompt:
        new, self._seen = self._setting.reading.uses[self._seen :], len(self._setting.reading.uses)
        return self._setting.prompt(self._role, name, read=new, **values)

    async def _look_around(self, purpose: str, last: Round | None = None, besides: Sequence[ToolUse] = ()) -> bool:
        """Read what the model asks for, until it wants no more. Returns whether it was asked, and so shown `last`."""
        reading, asked = self._setting.reading, False
        for _ in range(_READING_TURNS):
            if not (unread := reading.unread(besides)):
                break
            prompt = self._prompt(
                "choose", last=None if asked else last, unread=unread, purpose=purpose, most=MOST_AT_ONCE
            )
            wanted, asked = await self._seat.ask(prompt, Wanted, tokens=600), True
            if not await reading.read(self._role, [name for name in wanted.files if name]):
                break
        return asked


class Planner(_Debater):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, "planner", "planner_rules", 0.3)

    async def propose(self, last: Round | None) -> Proposal:
        told = await self._look_around("revise the plan" if last else "plan", last)
        concerns = [concern.id for concern in last.concerns] if last else []
        fields: Any = {"answers": (keyed("Answers", concerns, Said), ...)} if concerns else {}
        fields["steps"] = (list[GivenStep], Field(min_length=1, max_length=_MOST_STEPS))
        prompt = self._prompt("propose", last=None if told else last, revising=bool(last), concerns=concerns)
        kind = create_model("Plan", __base__=Reply, **fields)
        reply: Any = await self._seat.ask(prompt, kind, tokens=1_500 + 120 * len(concerns))
        steps = [PlanStep(number=n, text=step.text, tool=step.tool or None) for n, step in enumerate(reply.steps, 1)]
        return Proposal(plan=steps, answers=reply.answers.model_dump() if concerns else {})


class Critic(_Debater):
    def __init__(self, setting: Setting, role: str, options: PlanOptions) -> None:
        name = role.removeprefix("critic").removeprefix("-")
        super().__init__(setting, role, "critic_rules", 0, domain=options.critics.get(name, ""))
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
        counted = max(0, round(1 - _PER_CONCERN * len(concerns), 6))
        return Critique(
            critic=self._role,
            concerns=concerns,
            suggestions=[suggestion for suggestion in reply.suggestions if suggestion],
            score=counted if reply.critique_score is None else reply.critique_score,
            score_from_concerns=reply.critique_score is None,
        )

    async def prepare(self, purpose: str, besides: Sequence[ToolUse] = ()) -> None:
        """Read any files that the others passed over. One critic does so for all."""
        await self._look_around(purpose, besides=besides)

    async def review(self, delivery: Delivery, number: int) -> Review:
        reply = await self._review(delivery, number)
        faults = [Fault(**dict(fault)) for fault in reply.faults]
        accepted = not any(fault.blocking for fault in faults)
        return Review(critic=self._role, number=number, finding=reply.finding, faults=faults, accepted=accepted)

    async def _critique(self, proposal: Proposal) -> GivenCritique:
        answered = [
            (concern, proposal.answers[concern.id]) for concern in self._raised if concern.id in proposal.answers
        ]
        prompt = self._prompt("critique", plan=proposal.plan, answered=answered)
        return await self._seat.ask(prompt, GivenCritique, tokens=1_200)

    async def _review(self, delivery: Delivery, number: int) -> GivenReview:
        new, self._reviewed = delivery.uses[self._reviewed :], len(delivery.uses)
        prompt = self._prompt("review", delivery=delivery, plan=delivery.plan, uses=new, number=number)
        return await self._seat.ask(prompt, GivenReview, tokens=1_200)
