"""Look each claim up, and have the clerk say which sentences confirm it and which deny it."""

from collections import Counter

from rebut.case.entries import Claimed
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning.reader import LABELS
from rebut.engine.debate import Debate
from rebut.formats.check.draft.protocol import audit
from rebut.formats.check.types import Checked, Checks
from rebut.options.check import CheckOptions, Given
from rebut.record.blocks import Block, Quotes, Text


async def check(debate: Debate, options: CheckOptions) -> Checks:
    if options.draft:
        return await audit(debate, options.draft)
    claims = options.claims or [Given(id=1, claim=debate.spec.question)]
    clerk, waiting = Clerk(debate), iter(enumerate(claims))
    done: dict[int, Checked] = {}

    async def work() -> None:
        for number, given in waiting:
            reading = await clerk.read(given.claim, str(number + 1))
            done[number] = Checked(**dict(given), **dict(reading), label=reading.label)
            debate.progress(f"{len(done)} of {len(claims)} claims checked")

    debate.phase("Checking")
    try:
        await debate.together(work() for _ in range(debate.spec.limits.concurrency))
    finally:
        outcome = _outcome([done[number] for number in sorted(done)])
        debate.so_far(outcome.model_copy(update={"summary": ""}))
    evidenced = [checked.as_claim(f"C{n}") for n, checked in enumerate(outcome.claims, 1) if checked.evidence]
    debate.case.enter(*(Claimed(claim=claim) for claim in evidenced))
    return outcome


def _outcome(claims: list[Checked]) -> Checks:
    memo: list[Block] = []
    for claim in claims:
        memo.append(Text(label=f"{claim.id}, {claim.label}", text=claim.claim))
        for bearing in ("supports", "refutes"):
            if quoted := [quote for quote in claim.evidence if quote.bearing == bearing]:
                memo.append(Quotes(label=bearing.capitalize(), evidence=list(quoted)))
        if claim.reason:
            memo.append(Text(label="Why", text=claim.reason))
        if claim.nearest:
            memo.append(Quotes(label="Nearest", evidence=claim.nearest))
    counts = Counter(claim.label for claim in claims)
    tally = ", ".join(f"{counts[label]} {label}" for label in LABELS.values())
    summary = claims[0].label.capitalize() if len(claims) == 1 else tally
    return Checks(claims=claims, memo=memo, summary=f"{summary}.")
