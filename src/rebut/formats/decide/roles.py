"""The clerk, the analyst, the advocates and the judge of one run of `decide`, `solo` or `panel`."""

from rebut.case.rulings import Grounds, Judgement
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.formats.decide.advocate import Advocate
from rebut.formats.decide.analyst import measure
from rebut.formats.decide.judge import judge
from rebut.options.decide import DecisionOptions

_NO_RULING = (
    "The judge's model failed a short test of judging, so it was not asked to rule. The appendix has the case for "
    "each option, with its evidence. A stronger model can rule on that without a new debate."
)


class Roles:
    def __init__(self, debate: Debate, options: DecisionOptions, *, judge_alone: bool = False) -> None:
        """With `judge_alone` no other model is called, so the judge's also checks the claims that it adds."""
        self._debate, self._reading, self.seating = debate, options.reading, options.seating
        self._readers = [self.seating.judge] if judge_alone else [*self.seating.advocates, self.seating.judge]
        self.clerk = Clerk(debate, self.seating.judge if judge_alone else "clerk")

    def folder(self) -> SharedPrefix:
        """Return the shared text. It changes only if a server has shown its context to be smaller than assumed."""
        return SharedPrefix(self._debate, self.clerk.library, self._readers, self._reading)

    def advocates(self) -> list[Advocate]:
        """Seat one for each option."""
        folder = self.folder()
        return [Advocate(self._debate, folder, self.seating, side) for side in self._debate.case.question.ids]

    async def measure(self) -> None:
        """Have the analyst, whom the judge's model plays, work out each requirement that is a number."""
        await measure(self._debate, self.clerk, self.folder(), self.seating.judge)

    async def judge(self) -> None:
        if self._debate.spec.failed_as("judge", self.seating.judge):
            grounds = Grounds(answer=_NO_RULING)
            self._debate.case.enter(Judgement(verdict="insufficient_evidence", decided_by="nobody", grounds=grounds))
            return
        earlier = len(self._debate.case.all(Judgement))
        self._debate.phase(f"Judgement {earlier + 1}" if earlier else "Judgement")
        await judge(self._debate, self.clerk, self.folder(), self.seating.judge)
