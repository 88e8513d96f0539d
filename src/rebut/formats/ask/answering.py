"""The model gathers what the answer needs, code checks and computes it, and only then does the model answer."""

from collections.abc import Sequence

from pydantic import Field

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import what_if
from rebut.case.claims import Claim
from rebut.clerk.arguing import CalculatedPoint
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.quotes import NOT_FOUND
from rebut.clerk.checks.tracing import FIGURE_NOT_FOUND, Known, ask_traced
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.templates import Prompts
from rebut.formats.ask.types import Answer, AskOptions, Exchange
from rebut.tools.investigator import Investigator, searching

prompts = Prompts("rebut.formats.ask", "rebut.clerk")

SHARE = 1.5  # Of the allowance of tool turns, since no other seat reads.
_POINTS = 5


class Supposed(Reply):
    input: str
    value: float


class Supposition(Reply):
    claim: str = Field(description="The id of a claim that has a working.")
    values: list[Supposed] = Field(min_length=1)


class Gathered(Reply):
    facts: list[CalculatedPoint]
    what_if: list[Supposition]


class Response(Reply):
    claims: list[str] = Field(description="Ids of the claims that the answer rests on.")
    the_sources_tell: bool
    response: str = Field(min_length=1)


async def answer(debate: Debate, options: AskOptions, claims: Sequence[Claim], earlier: Sequence[Exchange]) -> Answer:
    clerk = Clerk(debate)
    spec, folder = debate.spec, SharedPrefix(debate, clerk.library, ["judge"], options.reading)
    lines = (line for line in options.account.splitlines() if not debate.admissible.traces.found_in(line))
    options = options.model_copy(update={"account": "\n".join(lines)})
    rules = prompts("rules", spec=spec, run=options, claims=claims, earlier=earlier, blind=debate.blind)
    seat = debate.seat("judge", rules, shared=folder.shared)
    reader = Investigator(debate, folder, seat)
    dossier = reader.dossier
    reader.may_cite(claims)

    gather = prompts("gather", spec=spec, count=_POINTS)
    gathered = await reader.ask(gather, Gathered, tokens=2_000, share=SHARE, start=[searching(spec.question)])
    drafts = [
        Draft(Claim(id=f"Q{n}", side=None, author="judge", text=fact.claim), fact.cites, fact.calculation)
        for n, fact in enumerate(gathered.facts[:_POINTS], 1)
    ]
    found = await clerk.check(drafts, dossier, "answer")
    asked = Known([spec.question, *(exchange.question for exchange in earlier)])
    supposed = [
        _supposed(f"W{n}", supposition, claims, asked) for n, supposition in enumerate(gathered.what_if[:_POINTS], 1)
    ]

    standing = {claim.id: claim for claim in (*claims, *found, *supposed) if claim.stands}
    words = [options.topic, *(exchange.question for exchange in earlier), *_unflagged(options.account)]
    known = Known.to_reader_of(dossier, clerk.library, debate, standing.values(), texts=words)
    prompt = prompts("respond", claims=[*found, *supposed], blind=debate.blind)
    reply = await ask_traced(seat, prompt, Response, known, prose=["response"], tokens=700, remember=False)
    cited = dict.fromkeys([*(claim_id.upper() for claim_id in reply.claims), *(claim.id for claim in supposed)])
    used = [standing[claim_id] for claim_id in cited if claim_id in standing]
    return Answer(
        answer=reply.response,
        answered=reply.the_sources_tell,
        claims=used,
        calculations=[claim.calculation for claim in used if claim.calculation],
    )


def _supposed(claim_id: str, supposition: Supposition, claims: Sequence[Claim], asked: Known) -> Claim:
    """Work an earlier calculation out again with new values, which must be ones that the person gave."""
    basis = next((claim for claim in claims if claim.id == supposition.claim.upper()), None)
    supposed = Claim(id=claim_id, side=None, author="clerk", text=f"{supposition.claim}, with the supposed values.")
    try:
        if not (basis and basis.calculation):
            raise NoValue("That claim has no working.")
        values = {changed.input: changed.value for changed in supposition.values}
        if unasked := [value for value in values.values() if value and not _is_given(value, asked)]:
            raise NoValue(f"The question does not give {unasked[0]:g}. Use a fact with a calculation instead.")
        calculation = what_if(basis.calculation, values)
    except NoValue as error:
        return supposed.model_copy(update={"status": "unsupported", "note": str(error)})
    return supposed.model_copy(update={"status": "supported", "calculation": calculation, "evidence": basis.evidence})


def _is_given(value: float, asked: Known) -> bool:
    return not asked.untraced_figures(f"{abs(value):.12g}")


def _unflagged(account: str) -> list[str]:
    """List the lines of an answer in which the clerk marked nothing, since only those can vouch for a figure."""
    return [line for line in account.splitlines() if FIGURE_NOT_FOUND not in line and NOT_FOUND not in line]
