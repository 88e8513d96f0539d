"""Plan, critique, revise; and with consensus or a person's approval, execute."""

from rebut.engine.approval import Approval
from rebut.engine.debate import Debate
from rebut.formats.plan.debaters import Critic, Planner
from rebut.formats.plan.executor import execute
from rebut.formats.plan.memo import Progress
from rebut.formats.plan.setting import equipped
from rebut.formats.plan.stepwise import StepwiseCritic, StepwisePlanner
from rebut.formats.plan.types import PlanOptions, Round, Work


async def plan(debate: Debate, options: PlanOptions) -> Work:
    progress = Progress(debate, options)
    async with equipped(debate, options) as (toolbox, setting):
        planner = (StepwisePlanner if debate.card("planner").small else Planner)(setting)
        critics = [
            (StepwiseCritic if debate.card(role).small else Critic)(setting, role, options)
            for role in options.critic_roles
        ]

        last: Round | None = None
        for number in range(1, options.rounds + 1):
            debate.phase(f"Round {number}")
            proposal = await planner.propose(last)
            progress.proposed(proposal)
            critiques = await debate.together(critic.review(proposal) for critic in critics)
            score = min(critique.score for critique in critiques)
            blocked = any(concern.blocking for critique in critiques for concern in critique.concerns)
            agreed = score >= options.threshold and not blocked
            last = Round(**dict(proposal), number=number, critiques=critiques, score=score, consensus=agreed)
            progress.critiqued(last)
            if agreed:
                break

        assert last is not None
        if options.execute != "never" and (last.consensus or await _approved_anyway(debate, options)):
            debate.phase("Execution")
            await execute(setting, toolbox, last, options.max_steps, progress)
    return progress.outcome()


async def _approved_anyway(debate: Debate, options: PlanOptions) -> bool:
    """A yes is kept for when the run resumes. A no is not, so that the user may think again."""
    if options.execute == "always" or debate.recorded("approval", "plan"):
        return True
    question = "The planner and the critics reached no consensus. Execute the last plan anyway?"
    if approved := await debate.supervisor.ask(Approval(id="plan", kind="plan", question=question)):
        debate.record("approval", "plan")
    return bool(approved)
