"""What a challenger needs from a decision: what it rests on, and what is left of it without some of that."""

import re
from collections.abc import Mapping, Sequence

from rebut.case.motion import parse_motion
from rebut.case.score import EvidenceScore
from rebut.clerk.arguing import verdict_by_score
from rebut.engine.format import Contestable, Position
from rebut.engine.spec import Spec, Struck
from rebut.formats.decide.memo import with_memo
from rebut.formats.decide.types import NO_CONDITION, ROLES, Decision
from rebut.record.blocks import Claim
from rebut.record.journal import Step


def contestable(decision: Decision) -> Contestable:
    claims = [Position(id=each.id, side=each.side, text=each.text) for each in decision.claims if each.stands]
    conditions = [(ROLES[each.side].capitalize(), each.side, each.would_change_mind) for each in decision.steelmen]
    return Contestable(
        verdict=decision.verdict or "",
        claims=claims,
        conditions=[
            Position(id=name, side=side, text=re.sub(r"(?i)^I would change my mind if ", "", text), is_condition=True)
            for name, side, text in [*conditions, *(("The judge", None, e.would_reverse) for e in decision.rulings[:1])]
            if text not in ("", NO_CONDITION)
        ],
    )


def strike(decision: Decision, spec: Spec, steps: Mapping[str, Step]) -> Decision:
    """The judge's rulings stay as they were. A verdict that came from the evidence score follows it."""
    claims, score = without(decision.claims, decision.evidence_score, spec.struck)
    left = Decision(**{name: getattr(decision, name) for name in Decision.model_fields})
    left.claims, left.evidence_score, left.narration = claims, score, ""
    if decision.decided_by == "evidence_score":
        left.verdict = verdict_by_score(score)
    return with_memo(left, parse_motion(spec.question))


def without(
    claims: Sequence[Claim], score: EvidenceScore | None, struck: Struck
) -> tuple[list[Claim], EvidenceScore | None]:
    """A source takes with it its copies, and every claim that cites it. A claim takes the sentences that it cites."""
    sources = score.with_copies(struck.sources) if score else set(struck.sources)
    sentences = [each.quote for claim in claims if claim.id in struck.claims for each in claim.evidence]
    marked = [
        claim.model_copy(update={"struck": True})
        if claim.id in struck.claims or any(each.source in sources for each in claim.evidence)
        else claim
        for claim in claims
    ]
    return marked, score and score.without(sources, sentences)
