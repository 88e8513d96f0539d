"""The order of play, and the memo."""

from collections.abc import Iterator

from rebut.case.motion import parse_motion
from rebut.case.question import Question
from rebut.clerk.arguing import headline
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.formats.solo.roles import StepwiseSoloist, WholeBriefSoloist
from rebut.formats.solo.types import Soliloquy, SoloOptions
from rebut.record.blocks import SIDES, Block, Claims, Heading, Text

_METHODS = {
    "model": "One model made both cases and ruled, once. No opponent tested its claims, and no order was swapped.",
    "evidence_score": "A small model is too weak to judge, so code weighed the sentences that a neutral search found.",
}


async def solo(debate: Debate, options: SoloOptions) -> Soliloquy:
    motion, clerk = parse_motion(debate.spec.question), Clerk(debate)
    soloist = (StepwiseSoloist if debate.card("solo").small else WholeBriefSoloist)(debate, motion, clerk)

    debate.phase("Both cases")
    claims = await clerk.check(await soloist.argue(options.claims), soloist.dossier, "solo")
    for side in SIDES:
        own = [claim for claim in claims if claim.side == side]
        debate.turn(motion.name(side), side, [Claims(claims=own)] if own else [], by="solo")
    debate.so_far(Soliloquy(claims=claims))

    debate.phase("Ruling")
    ruled = await soloist.rule(claims)
    ruled.claims, ruled.sides = claims, {side: motion.name(side) for side in SIDES}
    ruled.summary, ruled.memo = headline(ruled.verdict, motion, sourced=debate.sourced), list(_memo(ruled, motion))
    return ruled


def _memo(ruled: Soliloquy, motion: Question) -> Iterator[Block]:
    if ruled.answer:
        yield Text(text=ruled.answer)
    groups = {motion.case_title(side): [e for e in ruled.claims if e.side == side and e.stands] for side in SIDES}
    for title, claims in (groups | {"Claims that failed": [each for each in ruled.claims if each.failed]}).items():
        yield from (Heading(text=title), Claims(claims=claims)) if claims else ()
    if ruled.would_reverse:
        yield from (Heading(text="What would reverse the verdict"), Text(text=ruled.would_reverse))
    yield from (Heading(text="How it was decided"), Text(text=_METHODS[ruled.decided_by or "model"]))
