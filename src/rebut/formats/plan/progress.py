"""The outcome as it grows, and the turns that show it."""

from collections.abc import Iterable, Sequence

from rebut.case.entries import Concluded
from rebut.clerk.checks.tracing import reworded
from rebut.engine.debate import Debate
from rebut.formats.plan import memo
from rebut.formats.plan.delivery import Delivery
from rebut.formats.plan.types import Proposal, Review, Round, Work
from rebut.options.plan import PlanOptions
from rebut.record import runs
from rebut.record.blocks import Block, Text
from rebut.tools.toolbox import ToolUse


class PlanProgress:
    def __init__(self, debate: Debate, options: PlanOptions) -> None:
        self._debate = debate
        self._work = Work(
            workspace=options.workspace, threshold=options.threshold, decision=debate.case.last(Concluded)
        )

    async def settled_earlier(self) -> Round | None:
        """Return the last round of a stored debate that the first release finished, and so cannot be replayed.

        Debating again could execute a plan that the user has never seen.
        """

        async def stored() -> list[Round]:
            journal = self._debate.gateway.journal
            work = Work.model_validate(runs.find(journal.store, journal.run_id).outcome)
            return work.rounds if work.summary or work.executed else []

        rounds = await self._debate.step("tool", "settled", "", list[Round], stored)
        for round in rounds:
            self._add(round)
        return rounds[-1] if rounds else None

    def update(self, **fields: object) -> None:
        self._work = self._work.model_copy(update=fields)
        self._debate.so_far(self._work.model_copy(update={"memo": list(memo.report(self._work))}))

    def read(self, role: str, use: ToolUse) -> None:
        self._debate.turn(f"{memo.title(role)}, reading", None, memo.call_blocks(use), by=role)
        self.update(read=[*self._work.read, use])

    def proposed(self, proposal: Proposal) -> None:
        answers = [Text(label=f"On {name}", text=answer) for name, answer in proposal.answers.items()]
        self._turn("planner", [*answers, memo.plan_table(proposal.plan)])

    def critiqued(self, last: Round) -> None:
        for critique in last.critiques:
            self._turn(critique.critic, memo.critique_blocks(critique))
            if critique.score_from_concerns:
                self._debate.notice(f"Round {last.number}, {critique.critic}: {memo.SCORE_RULE}")
        self._add(last)

    def executing(self, uses: Sequence[ToolUse]) -> None:
        for use in uses[len(self._work.steps) :]:
            self._debate.turn(f"Executor, call {use.number}", None, memo.call_blocks(use), by="executor")
        changes = [change for use in uses for change in use.changes]
        self.update(executed=True, steps=list(uses), files_changed=changes, says_done=[])

    def delivered(self, delivery: Delivery) -> None:
        says_done = ["executor"] if delivery.declared_done else []
        self.update(account=delivery.mark(delivery.account), says_done=says_done, untraced=delivery.untraced)

    def reviewed(self, reviews: Sequence[Review], delivery: Delivery) -> None:
        shown = [reworded(review, delivery.mark, ("finding", "text")) for review in reviews]
        for review in shown:
            self._turn(review.critic, memo.review_blocks(review))
        self.update(
            reviews=[*self._work.reviews, *shown],
            untraced=delivery.untraced,
            says_done=["executor", *(review.critic for review in reviews if review.accepted)],
            done=all(review.accepted for review in reviews),
        )

    def outcome(self) -> Work:
        work = self._work
        return work.model_copy(update={"summary": memo.summary(work), "memo": list(memo.report(work))})

    def _turn(self, role: str, blocks: Iterable[Block]) -> None:
        self._debate.turn(memo.title(role), None, list(blocks), by=role)

    def _add(self, last: Round) -> None:
        rounds = [*self._work.rounds, last]
        self.update(rounds=rounds, consensus=last.consensus, plan=last.plan, open_concerns=last.concerns)
