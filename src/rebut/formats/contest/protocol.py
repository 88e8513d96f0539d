"""Test each stored claim and condition, and say whether the question should be reopened."""

from collections.abc import Iterator, Sequence

from rebut.case.entries import Framed
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.engine.format import Position
from rebut.formats.contest.types import Challenge, Condition, ContestOptions, Tested
from rebut.record.blocks import Block, Heading, Items, Quotes, Text


async def contest(debate: Debate, options: ContestOptions) -> Challenge:
    clerk = Clerk(debate)

    async def test(number: int, position: Position) -> Tested:
        reading = await clerk.read(position.text, str(number + 1), condition=position.is_condition)
        return Tested(**dict(position), label=reading.label, evidence=reading.evidence)

    debate.phase("Testing the new documents")
    tested = await debate.together(test(*each) for each in enumerate(options.positions))
    found = Challenge(
        claims=[each for each in tested if not each.is_condition],
        conditions=[Condition(**dict(e), met=e.label in ("supported", "disputed")) for e in tested if e.is_condition],
    )
    if (framed := debate.case.last(Framed)) and framed.question.two_sided:
        found.evidence_score = await clerk.survey(framed.question, [])

    found.reasons = list(_reasons(found, options.winner))
    found.reopen = bool(found.reasons)
    found.summary = "Reopen the question." if found.reopen else "The new documents give no reason to reopen it."
    found.memo = list(_memo(found))
    return found


def _reasons(found: Challenge, winner: str | None) -> Iterator[str]:
    """Only what tells against the winning side counts. If no side won, anything that would move it does."""
    for condition in found.conditions:
        if condition.met and (winner is None or condition.side in (winner, None)):
            yield f"{condition.id}'s condition is met: {condition.text}"
    for claim in found.claims:
        if claim.label in ("refuted", "disputed") and winner in (None, claim.side):
            yield f"{claim.id} is now {claim.label}: {claim.text}"
    if (score := found.evidence_score) and score.favours not in (None, winner):
        yield f'Taken alone, the new documents favour "{score.favours}", and the verdict did not.'


def _memo(found: Challenge) -> Iterator[Block]:
    if found.reasons:
        yield Items(items=found.reasons)
    if found.conditions:
        yield Heading(text="What would have changed their minds")
    for condition in found.conditions:
        yield from _finding(condition, "met" if condition.met else "not met")
    touched: Sequence[Tested] = [each for each in found.claims if each.label != "unknown"]
    yield Heading(text="The stored claims")
    for claim in touched:
        yield from _finding(claim, claim.label)
    yield Text(text=f"The new documents bear on {len(touched)} of the {len(found.claims)} claims that stood.")


def _finding(tested: Tested, state: str) -> Iterator[Block]:
    yield Text(label=f"{tested.id}, {state}", text=tested.text)
    if tested.evidence:
        yield Quotes(label="In the new documents", evidence=list(tested.evidence))
