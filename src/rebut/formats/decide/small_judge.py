"""The verdict where the judge's model is small. It cannot weigh a case, so code does."""

from rebut.case.case import Case
from rebut.case.rulings import Grounds, Judgement, Reason
from rebut.clerk.arguing import verdict_by_score
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate


async def judge(debate: Debate, clerk: Clerk) -> Judgement:
    return by_score(debate.case)


def by_score(case: Case) -> Judgement:
    """The reasons are the winner's best claims, or each side's best if neither wins."""
    verdict = verdict_by_score(case.score)
    supported = [claim for claim in case.claims if claim.stands and claim.status == "supported"]
    best = [
        claim
        for side in case.question.ids
        for claim in [each for each in supported if each.side == side][
            : 3 if side == verdict else verdict == "too_close"
        ]
    ]
    reasons = [Reason(text=claim.text, claims=[claim.id]) for claim in best]
    return Judgement(verdict=verdict, decided_by="evidence_score", grounds=Grounds(reasons=reasons))
