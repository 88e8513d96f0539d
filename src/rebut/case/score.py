"""The evidence score: how the sources lean, computed by code alone."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from pydantic import BaseModel, Field

from rebut.case.copies import copy_groups
from rebut.record.blocks import Evidence, Side
from rebut.text import words

MARGIN = 0.25  # A smaller lean favours neither side.


class Finding(BaseModel):
    """A sentence that helps one side."""

    side: Side
    evidence: Evidence
    strength: float = Field(1.0, description="For ordering findings. It has no part in the score.")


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
    repeats: list[Finding] = Field(default=[], description="Sentences that another finding already has.")
    groups: list[list[str]] = Field(default=[], description="Each source that has either, with its copies.")

    def with_copies(self, sources: Collection[str]) -> set[str]:
        return {*sources, *(each for group in self.groups if not set(group).isdisjoint(sources) for each in group)}

    def without(self, sources: Collection[str], sentences: Collection[str] = ()) -> "EvidenceScore":
        gone, said = self.with_copies(sources), {tuple(words(each)) for each in sentences}
        kept = [
            each
            for each in (*self.findings, *self.repeats)
            if each.evidence.source not in gone and not (said and tuple(words(each.evidence.quote)) in said)
        ]
        return _score(kept, [group for group in self.groups if group[0] not in gone])


def favoured(weight_for: float, weight_against: float) -> Side | None:
    lean = _lean(weight_for, weight_against)
    return None if abs(lean) < MARGIN else "for" if lean > 0 else "against"


def _lean(weight_for: float, weight_against: float) -> float:
    return round((weight_for - weight_against) / ((weight_for + weight_against) or 1), 6)


def score_evidence(findings: Sequence[Finding], texts: Mapping[str, str]) -> EvidenceScore:
    """Each independent source has at most one vote, which it splits as its findings split.

    A source with n findings casts 1 - 2^-n of that vote, so that length adds little and repetition nothing.
    `texts` holds the whole text of each source that has a finding.
    """
    return _score(findings, copy_groups({each.evidence.source: texts[each.evidence.source] for each in findings}))


def _score(findings: Sequence[Finding], groups: list[list[str]]) -> EvidenceScore:
    repeats = []
    distinct: dict[tuple[str, ...], Finding] = {}
    for finding in sorted(findings, key=lambda each: (each.evidence.source, each.evidence.start)):
        if distinct.setdefault(tuple(words(finding.evidence.quote)), finding) is not finding:
            repeats.append(finding)
    weights = []
    for group in groups:
        sides = Counter(each.side for each in distinct.values() if each.evidence.source in group)
        if count := sides.total():
            vote = (1 - 0.5**count) / count
            weights.append(
                SourceWeight(
                    sources=group,
                    findings_for=sides["for"],
                    findings_against=sides["against"],
                    weight_for=vote * sides["for"],
                    weight_against=vote * sides["against"],
                )
            )
    weight_for, weight_against = sum(each.weight_for for each in weights), sum(each.weight_against for each in weights)
    return EvidenceScore(
        weight_for=weight_for,
        weight_against=weight_against,
        lean=_lean(weight_for, weight_against),
        favours=favoured(weight_for, weight_against),
        sources=weights,
        findings=list(distinct.values()),
        repeats=repeats,
        groups=groups,
    )
