"""The one place where `decide` picks the roles for small models or those for capable ones."""

from rebut.case.rulings import Judgement
from rebut.clerk.clerk import Clerk
from rebut.clerk.folder import Folder
from rebut.engine.debate import Debate
from rebut.formats.decide import judge, small_judge
from rebut.formats.decide.advocate import Advocate, role_of
from rebut.formats.decide.capable import CapableAdvocate
from rebut.formats.decide.small import QuotingAdvocate, RecallingAdvocate
from rebut.formats.decide.types import ADVOCATES, DecideOptions


class Roles:
    def __init__(self, debate: Debate, options: DecideOptions, *, judge_alone: bool = False) -> None:
        """With `judge_alone` no other model is called, so the judge's also checks the claims that it adds."""
        speaking = ["judge"] if judge_alone else [*ADVOCATES, "judge"]
        self._debate, self._options = debate, options
        self._capable = [role for role in speaking if not debate.card(role).small]
        self.clerk = Clerk(debate, "judge" if judge_alone else "clerk")

    def folder(self) -> Folder:
        """It is the same each time, unless a server has meanwhile shown its context to be smaller than assumed."""
        return Folder(self._debate, self.clerk.library, self._capable, self._options.reading)

    def advocates(self) -> list[Advocate]:
        """One for each option."""
        return [self._advocate(side) for side in self._debate.case.question.ids]

    def _advocate(self, side: str) -> Advocate:
        debate, claims = self._debate, self._options.claims
        if role_of(debate.case.question, side) in self._capable:
            return CapableAdvocate(debate, self.folder(), side, claims)
        if debate.sourced:
            return QuotingAdvocate(debate, self.clerk, side, claims)
        return RecallingAdvocate(debate, side, claims)

    async def dismiss(self) -> Judgement:
        """The verdict when nobody found anything. No capable judge is paid to say so."""
        if "judge" in self._capable:
            return Judgement(verdict="insufficient_evidence", decided_by="evidence_score")
        return await self.judge()

    async def judge(self) -> Judgement:
        if "judge" in self._capable:
            return await judge.judge(self._debate, self.clerk, self.folder())
        return await small_judge.judge(self._debate, self.clerk)
