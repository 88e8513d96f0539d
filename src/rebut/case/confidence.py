"""Confidence, clarity and the value of a move. docs/research.md says what they mean to a reader."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean

from rebut.case.beliefs import Belief, Channels, Clarity, Contradiction, Gap, Move, Tier
from rebut.case.claims import SIDES
from rebut.case.ledger import EvidenceKind

KIND_WEIGHTS: dict[EvidenceKind, float] = {
    "record": 3.5,  # A primary record, firmly worded, establishes its own content alone.
    "measurement": 1.0,
    "report": 0.85,
    "forecast": 0.55,
    "opinion": 0.5,
    "anecdote": 0.4,
}
_DOUBT_LEFT = 0.61  # After one unit of evidence. So one ordinary source, however sure, stays under 0.40.
_CORE = 5  # Beliefs that a decision is taken to rest on.
_RETRY = 0.45  # The chance that a move that has been tried still turns something up.


def amount(weight: float) -> float:
    """Turn a weight of evidence into a share from 0 towards 1, to which each further unit adds less."""
    return float(1 - _DOUBT_LEFT**weight)


def tier(confidence: float) -> Tier:
    if confidence > 0.70:
        return "established"
    return "contested" if confidence >= 0.40 else "weak"


def side_weights(beliefs: Sequence[Belief], sides: Sequence[str]) -> dict[str, float]:
    """Add up each side's confidence. A belief that harms one option is shared equally among the others."""
    weights = {}
    for side in sides:
        own = math.fsum(belief.confidence for belief in beliefs if belief.side == side)
        from_rivals = math.fsum(belief.confidence for belief in beliefs if belief.against not in (None, side))
        weights[side] = round(own + from_rivals / (len(sides) - 1), 4)
    return weights


def clarity(
    beliefs: Sequence[Belief],
    contradictions: Sequence[Contradiction],
    gaps: Sequence[Gap],
    sides: Sequence[str] = SIDES,
) -> Clarity:
    support = {belief.id: belief.support for belief in beliefs}
    conflicts = {
        conflict.beliefs: _split(*map(support.__getitem__, conflict.beliefs))
        for conflict in contradictions
        if conflict.status == "confirmed"
    }
    by_side = {}
    for side in sides:
        own = [belief for belief in beliefs if side in (belief.side, belief.against)]
        ids = {belief.id for belief in own}
        severity = math.fsum(weight for pair, weight in conflicts.items() if ids.intersection(pair))
        by_side[side] = _channels(own, severity, [gap for gap in gaps if gap.side in (side, None)], 0)
    heaviest = sorted(side_weights(beliefs, sides).values())[-2:]
    overall = _channels(beliefs, math.fsum(conflicts.values()), gaps, _split(*heaviest))
    return Clarity(**overall.model_dump(), sides=by_side)


def _channels(beliefs: Sequence[Belief], conflict: float, gaps: Sequence[Gap], split: float) -> Channels:
    """Compute the channels of clarity. Conflict is summed, never averaged, so that other reading cannot dilute it."""
    decisive = math.fsum(belief.amount * abs(2 * belief.direction - 1) for belief in beliefs)
    total = math.fsum(belief.amount for belief in beliefs)
    resolution = (1 - split) * amount(decisive) * decisive / total if total else 0
    certainty = math.fsum(sorted((belief.amount for belief in beliefs), reverse=True)[:_CORE]) / _CORE
    coherence = (1 - split / 2) / (1 + conflict)
    coverage = fmean(gap.status == "resolved" for gap in gaps) if gaps else float(bool(beliefs))
    values = {"decision_resolution": resolution, "knowledge_certainty": certainty, "coherence": coherence}
    values |= {"coverage": coverage, "score": coherence * fmean([resolution, certainty, coverage])}
    return Channels(**{name: round(value, 4) for name, value in values.items()})


def _split(first: float, second: float) -> float:
    """Measure how evenly two weights are split: 0 if one has it all, and 1 if they are equal."""
    return 2 * min(first, second) / (first + second) if first + second else 0


def moves(
    beliefs: Sequence[Belief],
    contradictions: Sequence[Contradiction],
    gaps: Sequence[Gap],
    tried: Mapping[str, int],
    sides: Sequence[str] = SIDES,
) -> list[Move]:
    """Rank the next moves, best first. `tried` counts the earlier attempts at each subject."""
    support = {belief.id: belief.support for belief in beliefs}
    weights, ranked = side_weights(beliefs, sides), sorted(beliefs, key=lambda belief: -belief.confidence)
    offered = [Move(action="gather_evidence", subject=gap.text, value=1) for gap in gaps if gap.status == "open"]
    offered += [
        Move(
            action="clarify_contradiction",
            subject=" / ".join(conflict.texts),
            value=gain(*map(support.__getitem__, conflict.beliefs)),
        )
        for conflict in contradictions
        if conflict.status == "confirmed"
    ]
    strongest = {}
    for side in (*sides, None):
        if own := [belief for belief in ranked if belief.side == side and belief.confidence]:
            best, borne = own[0], math.fsum(belief.confidence for belief in own)
            value = gain(best.support, best.opposition) * best.confidence / borne
            offered.append(Move(action="test_belief", subject=best.text, value=value))
            strongest[side] = best.text
    contenders = sorted(sorted(sides, key=lambda side: -weights[side])[:2], key=sides.index)
    if all(side in strongest for side in contenders):
        heaviest = [weights[side] for side in contenders]
        offered.append(
            Move(
                action="compare_readings",
                subject=" / ".join(strongest[side] for side in contenders),
                value=gain(*heaviest) * _split(*heaviest),
            )
        )
    for move in offered:
        move.value = round(move.value * _RETRY ** tried.get(move.subject, 0), 4)
    return sorted(offered, key=lambda move: -move.value)


def gain(support: float, opposition: float) -> float:
    """Return what one more finding should tell about a Beta(1 + support, 1 + opposition), as a share of the first's."""
    return _information(1 + support, 1 + opposition) / _information(1, 1)


def _information(a: float, b: float) -> float:
    """Return the mutual information of a Beta(a, b) and its next draw."""
    n = a + b
    return math.fsum(x / n * (_digamma(x + 1) - _digamma(n + 1) - math.log(x / n)) for x in (a, b))


def _digamma(x: float) -> float:
    return _digamma(x + 1) - 1 / x if x < 8 else math.log(x) - 1 / (2 * x) - 1 / (12 * x**2) + 1 / (120 * x**4)
