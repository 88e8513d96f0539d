"""Read, plan, critique, revise. With consensus or a person's approval: execute, review, and mend once."""

from collections.abc import Sequence
from typing import TypeVar

from rebut.engine.approval import Approval, NeedsApproval
from rebut.engine.debate import Debate
from rebut.formats.plan.case_files import keep_written
from rebut.formats.plan.debaters import Critic, Planner
from rebut.formats.plan.delivery import Delivery
from rebut.formats.plan.executor import Executor
from rebut.formats.plan.progress import PlanProgress
from rebut.formats.plan.setting import Setting, equipped
from rebut.formats.plan.stepwise import StepwiseCritic, StepwiseExecutor, StepwisePlanner
from rebut.formats.plan.types import Round, Work
from rebut.options.plan import PlanOptions

T = TypeVar("T")

_REVIEWS = 2  # One of the work, and one of its mending.


async def plan(debate: Debate, options: PlanOptions) -> Work:
    progress = PlanProgress(debate, options)
    async with equipped(debate, options, progress.read) as setting:
        planner = _cast(debate, "planner", Planner, StepwisePlanner)(setting)
        critics = [_cast(debate, role, Critic, StepwiseCritic)(setting, role, options) for role in options.critic_roles]
        try:
            last = await progress.settled_earlier() or await _debate(setting, options, planner, critics, progress)
            if options.execute != "never" and (last.consensus or await _approved_anyway(debate, options)):
                executor = _cast(debate, "executor", Executor, StepwiseExecutor)(
                    setting, last, options.max_steps, progress
                )
                await _deliver(setting, last, executor, critics, progress)
        except NeedsApproval as stop:
            progress.update(pending=stop.approval)
            raise
    return progress.outcome()


def _cast(debate: Debate, role: str, usual: type[T], stepwise: type[T]) -> type[T]:
    """Choose the class that plays a role. A small model really plans and acts, but only one choice at a time."""
    return stepwise if debate.card(role).small else usual


async def _debate(
    setting: Setting, options: PlanOptions, planner: Planner, critics: Sequence[Critic], progress: PlanProgress
) -> Round:
    debate = setting.debate
    last: Round | None = None
    for number in range(1, options.rounds + 1):
        debate.phase(f"Round {number}")
        proposal = await planner.propose(last)
        setting.reading.share()
        progress.proposed(shown := setting.marked(proposal))
        critiques = await debate.together(critic.critique(proposal) for critic in critics)
        setting.reading.share()
        score = min(critique.score for critique in critiques)
        blocked = any(concern.blocking for critique in critiques for concern in critique.concerns)
        agreed = score >= options.threshold and not blocked
        last = Round(**dict(proposal), number=number, critiques=critiques, score=score, consensus=agreed)
        progress.critiqued(setting.marked(last, shown.plan))
        if agreed:
            break
    assert last is not None
    return last


async def _deliver(
    setting: Setting, agreed: Round, executor: Executor, critics: Sequence[Critic], progress: PlanProgress
) -> None:
    """Execute the plan, have it reviewed, and mend it once. It is done only if the executor and all critics agree."""
    debate = setting.debate
    debate.phase("Execution")
    ending = await executor.work()
    for number in range(1, _REVIEWS + 1):
        delivery = Delivery(setting, agreed.plan, executor.uses, ending)
        progress.delivered(delivery)
        keep_written(debate, delivery.files)
        if not delivery.declared_done:
            return
        debate.phase("Review" if number == 1 else "Second review")
        reviews = await debate.together(critic.review(delivery, number) for critic in critics)
        setting.reading.share()
        progress.reviewed(reviews, delivery)
        faults = [fault for review in reviews for fault in review.faults if fault.blocking]
        # Mending must not become a way round a refusal.
        if not faults or number == _REVIEWS or any(use.refused for use in executor.uses):
            return
        debate.phase("Mending")
        ending = await executor.work(faults)


async def _approved_anyway(debate: Debate, options: PlanOptions) -> bool:
    """Ask whether to execute a plan without consensus. Only a yes is stored, so that the user may think again."""
    if options.execute == "always" or debate.recorded("approval", "plan"):
        return True
    question = "The planner and the critics reached no consensus. Execute the last plan anyway?"
    if approved := await debate.supervisor.ask(Approval(id="plan", kind="plan", question=question)):
        debate.record("approval", "plan")
    return bool(approved)
