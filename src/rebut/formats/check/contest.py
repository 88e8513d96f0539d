"""`contest --docs`: an earlier run's claims and its conditions for a change of mind, checked against new documents."""

from collections.abc import Iterator
from itertools import starmap

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, OptionId
from rebut.case.copies import copy_groups
from rebut.case.entries import Framed
from rebut.case.question import Question
from rebut.case.score import EvidenceScore, Finding, score_evidence
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning.reader import Label, Quotation
from rebut.engine.debate import Debate
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.options.base import Options
from rebut.record.blocks import Block, Heading, Items, Quotes, Text
from rebut.record.results import Outcome, Result

_SURVEYED = 48  # Passages.


class ContestOptions(Options):
    winner: str | None = None
    claims: list[Claim] = []
    conditions: list[Claim] = []


class Tested(BaseModel):
    id: str
    side: OptionId | None
    text: str
    label: Label
    evidence: list[Quotation]


class Condition(Tested):
    met: bool


class Challenge(Outcome):
    reopen: bool = False
    reasons: list[str] = []
    claims: list[Tested] = []
    conditions: list[Condition] = []
    evidence_score: EvidenceScore | None = Field(default=None, description="Of the new documents alone.")


class ContestResult(Challenge, Result):
    """The result of `contest` with new documents."""


async def contest(debate: Debate, options: ContestOptions) -> Challenge:
    clerk = Clerk(debate)

    async def test(number: int, claim: Claim) -> Tested:
        reading = await clerk.read(claim.text, str(number), condition=claim in options.conditions)
        return Tested(id=claim.id, side=claim.side, text=claim.text, label=reading.label, evidence=reading.evidence)

    debate.phase("Testing the new documents")
    tested = await debate.together(starmap(test, enumerate([*options.conditions, *options.claims], 1)))
    conditions = tested[: len(options.conditions)]
    found = Challenge(
        claims=tested[len(conditions) :],
        conditions=[Condition(**dict(one), met=one.label in ("supported", "disputed")) for one in conditions],
    )
    framed = debate.case.last(Framed)
    if framed and framed.question.two_sided:
        found.evidence_score = await _score(clerk, framed.question)
    found.reasons = list(_reasons(found, options.winner, framed.question if framed else None))
    found.reopen = bool(found.reasons)
    found.summary = "Reopen the question." if found.reopen else "The new documents give no reason to reopen it."
    found.memo = list(_memo(found))
    return found


async def _score(clerk: Clerk, question: Question) -> EvidenceScore:
    """Weigh what a neutral search of the new documents finds."""
    library = clerk.library
    assert library
    if question.kind == "fact":
        quotations = (await clerk.read(question.statement, "survey")).evidence
        findings = [
            Finding(side="for" if quotation.bearing == "supports" else "against", evidence=quotation)
            for quotation in quotations
        ]
    else:
        findings = await clerk.sort(question, await library.search(question.neutral_queries(), _SURVEYED), "survey")
    texts = {finding.evidence.source: library.documents[finding.evidence.source].text for finding in findings}
    return score_evidence(findings, copy_groups(texts))


def _reasons(found: Challenge, winner: str | None, question: Question | None) -> Iterator[str]:
    """Yield what tells against the winning side. If no side won, anything that would move it counts."""
    for condition in found.conditions:
        if condition.met and (winner is None or condition.side in (winner, None)):
            yield f"{condition.id}'s condition is met: {condition.text}"
    for claim in found.claims:
        if claim.label in ("refuted", "disputed") and winner in (None, claim.side):
            yield f"{claim.id} is now {claim.label}: {claim.text}"
    favoured = found.evidence_score.favours if found.evidence_score else None
    if question and favoured and favoured != winner:
        yield f'Taken alone, the new documents favour "{question.verdict_name(favoured)}", and the verdict did not.'


def _memo(found: Challenge) -> Iterator[Block]:
    if found.reasons:
        yield Items(items=found.reasons)
    if found.conditions:
        yield Heading(text="What would have changed their minds")
    for condition in found.conditions:
        yield from _finding(condition, "met" if condition.met else "not met")
    touched = [claim for claim in found.claims if claim.label != "unknown"]
    yield Heading(text="The stored claims")
    for claim in touched:
        yield from _finding(claim, claim.label)
    yield Text(text=f"The new documents bear on {len(touched)} of the {len(found.claims)} claims that stood.")


def _finding(tested: Tested, state: str) -> Iterator[Block]:
    yield Text(label=f"{tested.id}, {state}", text=tested.text)
    if tested.evidence:
        yield Quotes(label="In the new documents", evidence=list(tested.evidence))


def estimate(spec: Spec, options: ContestOptions, source_tokens: int) -> list[Expected]:
    calls = len(options.claims) + len(options.conditions) + 1 if spec.clerk == "model" else 0
    return [Expected("clerk", calls, 400 + min(source_tokens, 1_800), 80)]


FORMAT = Format(
    name="contest",
    offered=False,
    protocol=contest,
    options=ContestOptions,
    result=ContestResult,
    roles=lambda _: ("clerk",),
    estimate=estimate,
    encoders=("embedding", "reranker", "claims", "questions"),
)
