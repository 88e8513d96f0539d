"""Answer from the case, and enter the answer, so that the next question can build on it."""

from collections.abc import Iterator

from rebut.case.entries import Answered
from rebut.case.handover import MOST_CLAIMS, standing_claims
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.formats.ask import capable, small
from rebut.formats.ask.types import Answer, AskOptions
from rebut.record.blocks import Block, Quotes, Text


async def ask(debate: Debate, options: AskOptions) -> Answer:
    case = debate.case
    standing = standing_claims(case, options.topic, options.trust)[: 2 * MOST_CLAIMS]
    claims = list({claim.id: claim for claim in (*case.ruled_claims, *standing)}.values())
    answer = small.answer if debate.card("judge").small else capable.answer

    debate.phase("Follow-up")
    found = await answer(debate, Clerk(debate), options, claims)
    quoted = (*found.evidence, *(each for claim in found.claims for each in claim.evidence))
    found.evidence = list({(each.source, each.start): each for each in quoted}.values())
    case.enter(Answered(question=debate.spec.question, answer=found.answer, evidence=found.evidence))
    found.summary, found.memo = found.answer, list(_memo(found))
    return found


def _memo(found: Answer) -> Iterator[Block]:
    yield from (Text(label="Working", text=each.working) for each in found.calculations)
    if found.evidence:
        yield Quotes(label="From the sources", evidence=found.evidence)
