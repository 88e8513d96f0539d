"""The evidence score: how the sources of the standing claims lean, computed by code alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from pydantic import BaseModel, Field

from rebut.case.claims import SIDES, Claim, Evidence, Side, opposite
from rebut.text import words

K = TypeVar("K")

MARGIN = 0.25  # A smaller lean favours neither side.


class Finding(BaseModel):
    """A sentence that helps one side."""

    side: Side
    evidence: Evidence
    strength: float = Field(default=1.0, description="For ordering findings. It has no part in the score.")


class SourceWeight(BaseModel):
    sources: list[str] = Field(description="One source, or several that are copies of each other.")
    findings_for: int
    findings_against: int
    weight_for: float
    weight_against: float


class EvidenceScore(BaseModel):
    weight_for: float
    weight_against: float
    lean: float = Field(description="From -1, all against, to 1, all for.")
    favours: Side | None
    sources: list[SourceWeight]
    findings: list[Finding]


def favoured(weights: Mapping[K, float]) -> K | None:
    """Return the side that clearly outweighs the next heaviest, if there is one."""
    first, second = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
    return first if _lean(weights[first], weights[second]) >= MARGIN else None


def _lean(weight_for: float, weight_against: float) -> float:
    return round((weight_for - weight_against) / ((weight_for + weight_against) or 1), 6)


def findings_in(claims: Iterable[Claim]) -> list[Finding]:
    """Return the sentences that the established claims cite. One that both sides cite helps neither."""
    cited = [
        Finding(side=side, evidence=evidence)
        for claim in claims
        for side in SIDES
        if claim.is_established and claim.side == side
        for evidence in claim.evidence
    ]
    helped = {(finding.side, finding.evidence.quote) for finding in cited}
    return [finding for finding in cited if (opposite(finding.side), finding.evidence.quote) not in helped]


def score_evidence(findings: Iterable[Finding], copies: Iterable[Sequence[str]]) -> EvidenceScore:
    """Give each independent source at most one vote, which it splits as its findings split.

    A source with n findings casts 1 - 2^-n of that vote, so that length adds little and repetition nothing.
    """
    group_of = {source: tuple(group) for group in copies for source in group}
    distinct: dict[tuple[str, ...], Finding] = {}
    for finding in sorted(findings, key=lambda finding: (finding.evidence.source, finding.evidence.start)):
        distinct.setdefault(tuple(words(finding.evidence.quote)), finding)
    tallies: defaultdict[tuple[str, ...], Counter[Side]] = defaultdict(Counter)
    for finding in distinct.values():
        source = finding.evidence.source
        tallies[group_of.get(source, (source,))][finding.side] += 1

    weights = [_weight(group, tally) for group, tally in tallies.items()]
    weight_for = sum(weight.weight_for for weight in weights)
    weight_against = sum(weight.weight_against for weight in weights)
    return EvidenceScore(
        weight_for=weight_for,
        weight_against=weight_against,
        lean=_lean(weight_for, weight_against),
        favours=favoured(dict(zip(SIDES, (weight_for, weight_against), strict=True))),
        sources=weights,
        findings=list(distinct.values()),
    )


def _weight(sources: Sequence[str], tally: Counter[Side]) -> SourceWeight:
    vote = (1 - 0.5 ** tally.total()) / tally.total()
    return SourceWeight(
        sources=list(sources),
        findings_for=tally["for"],
        findings_against=tally["against"],
        weight_for=vote * tally["for"],
        weight_against=vote * tally["against"],
    )
