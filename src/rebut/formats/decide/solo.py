"""One model makes the case for every option, and then rules on those cases."""

from rebut.case.entries import Claimed
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.tracing import Known, marked
from rebut.clerk.framing import expected_framing, frame, review_options
from rebut.clerk.rechecking import recheck
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.debate import Debate
from rebut.engine.format import Expected, Format
from rebut.engine.replies import keyed
from rebut.engine.spec import Spec
from rebut.formats.decide.challenge import contestable
from rebut.formats.decide.estimate import expected_ruling
from rebut.formats.decide.person import enter_framing
from rebut.formats.decide.points import POINT_TOKENS, ArguedPoint, as_draft, prompts
from rebut.formats.decide.protocol import CONTINUATIONS
from rebut.formats.decide.repairs import check_with_repairs
from rebut.formats.decide.roles import Roles
from rebut.formats.decide.types import Decision
from rebut.formats.decide.view import decision, verdict_line
from rebut.options.base import CHOICE_OPTIONS
from rebut.options.decide import SoloOptions
from rebut.record.blocks import Claims
from rebut.record.results import Outcome, Result
from rebut.tools.investigator import Investigator, expected_lookups, searching

_SHARE = 1.5  # Of the allowance of tool turns, since one seat reads for every option.


class SoloResult(Decision, Result):
    """The result of `solo`."""


async def solo(debate: Debate, options: SoloOptions) -> Outcome:
    case, roles = debate.case, Roles(debate, options)

    debate.phase("Framing")
    enter_framing(debate, await frame(debate, "solo", options, roles.folder()), options)
    await recheck(debate, roles.clerk)

    question, folder = case.question, roles.folder()
    debate.phase("Both cases" if question.two_sided else "The cases")
    rules = prompts("solo_rules", spec=debate.spec, question=question)
    reader = Investigator(debate, folder, debate.seat("solo", rules, temperature=0.3, shared=folder.shared))
    claims = await check_with_repairs(debate, roles.clerk, reader, await _argue(debate, reader, options.claims), "solo")
    known = Known.to_reader_of(reader.dossier, roles.clerk.library, debate, claims)
    claims = [marked(claim, known, ["reasoning"]) for claim in claims]
    case.enter(*(Claimed(claim=claim) for claim in claims))
    for side in question.ids:
        own = [claim for claim in claims if claim.side == side]
        debate.turn(question.name(side), side, [Claims(claims=own)] if own else [], by="solo")

    await roles.judge()
    return verdict_line(case, debate.spec)


async def _argue(debate: Debate, reader: Investigator, count: int) -> list[Draft]:
    question, inherited = debate.case.question, debate.admissible.claims
    reader.may_cite(inherited)
    earlier = {"inherited": inherited, "unknowns": debate.admissible.unknowns, "blind": debate.blind}
    kind = keyed("Cases", [f"case_{side}" for side in question.ids], list[ArguedPoint])
    prompt = prompts("solo_cases", **earlier, count=count)
    tokens = POINT_TOKENS * count * len(question.ids)
    reply = await reader.ask(prompt, kind, tokens=tokens, share=_SHARE, start=[searching(question.text)])
    return [
        as_draft(point, question, id=f"{option.letter}{number}", side=option.id, author="solo")
        for option in question.options
        for number, point in enumerate(getattr(reply, f"case_{option.id}")[:count], 1)
    ]


def review(spec: Spec, options: SoloOptions) -> list[str]:
    review_options(spec, options)
    return []


def estimate(spec: Spec, options: SoloOptions, source_tokens: int) -> list[Expected]:
    sides = max(2, len(options.options))
    shared, whole = shared_tokens(spec, ["solo"], options.reading, source_tokens)
    expected = [
        expected_framing("solo", shared),
        *expected_lookups(spec, Expected("solo", 1, 1_700, 360 * sides, shared), whole, _SHARE),
    ]
    if source_tokens and spec.clerk == "model":
        expected.append(Expected("clerk", 1, 1_100 * sides, 175 * sides))
    return expected + expected_ruling(spec, options, source_tokens, sides * options.claims)


FORMAT = Format(
    name="solo",
    about="One model argues every side and rules.",
    noun="motion",
    protocol=solo,
    options=SoloOptions,
    result=SoloResult,
    roles=lambda _: ("solo", "clerk"),
    estimate=estimate,
    searches=lambda _: 1,
    review=review,
    judge="solo",
    view=decision,
    contestable=contestable,
    continuations=CONTINUATIONS,
    open_options=CHOICE_OPTIONS,
)
