"""The verdict: from two blind rulings in opposite orders, or, if the model is small, from the evidence score."""

from typing import Any

from pydantic import Field, create_model

from rebut.case.question import Question
from rebut.clerk.arguing import verdict_by_score
from rebut.clerk.figures import missing_figures
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed, one_of
from rebut.formats.decide.advocate import prompts
from rebut.formats.decide.case import Case
from rebut.formats.decide.types import Decision, Marks, Reason, Ruling
from rebut.record.blocks import SIDES, Block, Items, Side, Text, opposite

WEIGHTS = {"evidence": 0.5, "rebuttal": 0.3, "honesty": 0.2}


class Assessment(Reply):
    evidence: float = Field(ge=0, le=10)
    rebuttal: float = Field(ge=0, le=10)
    honesty: float = Field(ge=0, le=10)
    hedged: bool

    def marks(self) -> Marks:
        total = 0 if self.hedged else sum(getattr(self, name) * weight for name, weight in WEIGHTS.items())
        return Marks(**self.model_dump(), total=round(total, 2))


class DecidingReason(Reply):
    claims: list[str] = Field(description="Ids of the claims that it rests on.")
    reason: str = Field(min_length=1)


async def judge(debate: Debate, motion: Question, case: Case) -> Decision:
    if debate.card("judge").small:
        return await _by_evidence_score(debate, motion, case)
    rulings = await debate.together(_rule(debate, motion, case, first) for first in SIDES)
    for ruling in rulings:
        blocks: list[Block] = [
            Text(label=f"Rules {ruling.verdict.replace('_', ' ')}", text=ruling.answer),
            Items(items=[reason.text for reason in ruling.reasons]),
        ]
        debate.turn(f"Judge, reading {motion.name(ruling.first)} first", None, blocks, by="judge")
    verdict = rulings[0].verdict if rulings[0].verdict == rulings[1].verdict else "too_close"
    if verdict in SIDES and not any(claim.stands for claim in case.claims if claim.side == verdict):
        debate.notice("The judge ruled for a side that has no standing claim. Treat the verdict with suspicion.")
    return case.decision(verdict=verdict, decided_by="judge", rulings=rulings)


async def _rule(debate: Debate, motion: Question, case: Case, first: Side) -> Ruling:
    order, sourced = [first, opposite(first)], case.score is not None
    verdicts = (*order, "too_close", *(["insufficient_evidence"] if sourced else []))
    kind: Any = create_model(
        "Ruling",
        __base__=Reply,
        marks=(keyed("Marks", list(order), Assessment), ...),
        reasons=(list[DecidingReason], Field(min_length=1)),
        verdict=(one_of(verdicts), ...),
        answer=(str, Field(min_length=1)),
        best_opposing_claim=(str | None, Field(description="A claim id.")),
        would_reverse=(str, ...),
    )
    shared = {"spec": debate.spec, "motion": motion, "sourced": sourced}
    seat = debate.seat(f"judge-{first}-first", prompts("judge_rules", **shared), role="judge")
    steelmen = {each.side: each for each in case.steelmen}
    prompt = prompts("ruling", **shared, order=order, claims=case.claims, steelmen=steelmen, blind=debate.blind)
    reply: Any = await seat.ask(prompt, kind, tokens=1_200)
    known = {claim.id for claim in case.claims}
    best = (reply.best_opposing_claim or "").upper()
    return Ruling(
        first=first,
        verdict=reply.verdict,
        answer=case.flag(reply.answer),
        reasons=[_reason(each, case, known) for each in reply.reasons],
        best_opposing_claim=best if best in known else None,
        would_reverse=case.flag(reply.would_reverse),
        marks={side: getattr(reply.marks, side).marks() for side in SIDES},
    )


def _reason(given: DecidingReason, case: Case, known: set[str]) -> Reason:
    ids = list(dict.fromkeys(each.upper() for each in given.claims))
    invented = [each for each in ids if each not in known]
    warning = f" [cites {', '.join(invented)}, which nobody claimed]" if invented else ""
    return Reason(text=case.flag(given.reason) + warning, claims=[each for each in ids if each in known])


async def _by_evidence_score(debate: Debate, motion: Question, case: Case) -> Decision:
    verdict = verdict_by_score(case.score)
    standing = {
        side: [c.text for c in case.claims if c.side == side and c.status == "supported" and c.stands] for side in SIDES
    }
    narration = ""
    if verdict != "insufficient_evidence" and any(standing.values()):
        lead: Side = "against" if verdict == "against" else "for"
        points = {
            "leading": standing[lead][:2],
            "trailing": standing[opposite(lead)][: 2 if verdict == "too_close" else 1],
        }
        seat = debate.seat("judge", prompts("small_rules", spec=debate.spec, motion=motion))
        prompt = prompts("small_narrate", **points, close=verdict == "too_close")
        [said] = await debate.quorum(
            [seat.say(prompt, tokens=110, opening_words="On balance,", sentences=2)], need=0, of="narrations"
        )
        # Nobody checks the narration as the claims were checked, so it may bring in no figure of its own.
        if said and not missing_figures(said, " ".join([motion.text, *points["leading"], *points["trailing"]])):
            narration = case.flag(said)
            debate.turn("Narrator", None, [Text(text=narration)], by="judge")
    return case.decision(verdict=verdict, decided_by="evidence_score", narration=narration)
