"""The order of play."""

from rebut.case.motion import parse_motion
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.formats.decide.advocate import Advocate, WholeBriefAdvocate
from rebut.formats.decide.case import Case
from rebut.formats.decide.judge import judge
from rebut.formats.decide.memo import with_memo
from rebut.formats.decide.stepwise import StepwiseAdvocate
from rebut.formats.decide.types import ROLES, DecideOptions, Decision
from rebut.record.blocks import SIDES


async def decide(debate: Debate, options: DecideOptions) -> Decision:
    motion = parse_motion(debate.spec.question)
    clerk = Clerk(debate)
    advocates: list[Advocate] = [
        (StepwiseAdvocate if debate.card(ROLES[side]).small else WholeBriefAdvocate)(
            debate, motion, clerk, side, options
        )
        for side in SIDES
    ]
    case = Case(debate, motion, clerk, advocates)

    debate.phase("Research")
    queries = await debate.together(advocate.research([]) for advocate in advocates)

    # Neither side sees the other's opening until both are written and the clerk has checked them.
    debate.phase("Openings")
    await debate.together([case.survey(queries), case.hear(advocate.open() for advocate in advocates)])
    if case.has_nothing_relevant():
        return with_memo(case.decision(verdict="insufficient_evidence", decided_by="evidence_score"), motion)

    for number in range(1, options.rounds + 1):
        debate.phase(f"Cross-examination {number}")
        new_claims = await case.hear(advocate.cross_examine(case.claims) for advocate in advocates)
        if not new_claims:
            debate.notice(f"Cross-examination ended in round {number}, which brought no new claim.")
            break

    debate.phase("Steelman and revision")
    await case.hear_revisions(advocate.revise(case.claims) for advocate in advocates)

    debate.phase("Judgement")
    case.strike(debate.spec.struck)  # Nothing, unless the run was contested.
    return with_memo(await judge(debate, motion, case), motion)
