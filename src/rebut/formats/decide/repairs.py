"""A speaker whose claims fail is told why at once, and may make each of them again before anyone else speaks."""

from collections.abc import Sequence
from typing import Any

from pydantic import create_model

from rebut.case.claims import Claim
from rebut.case.entries import Framed
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.formats.decide.points import POINT_TOKENS, ArguedPoint, as_draft, prompts
from rebut.tools.investigator import Investigator

_KEPT = {"id", "side", "author", "attacks", "defends"}


async def check_with_repairs(
    debate: Debate, clerk: Clerk, speaker: Investigator, drafts: Sequence[Draft], clerk_name: str
) -> list[Claim]:
    """Check drafts. A claim that is repaired comes back as an amendment, with the failed one as its original."""
    claims = await clerk.check(drafts, speaker.dossier, clerk_name)
    failed = [(claim, draft) for claim, draft in zip(claims, drafts, strict=True) if claim.failed and not claim.struck]
    if not failed:
        return claims
    by_claim = keyed("ByClaim", [claim.id for claim, _ in failed], ArguedPoint | None)
    kind: Any = create_model("Repairs", __base__=Reply, repairs=(by_claim, ...))
    asked = speaker.ask(prompts("repair", failed=failed), kind, tokens=2 * POINT_TOKENS * len(failed), share=0)
    reply: Any = (await debate.quorum([asked], need=0, of="repairs"))[0]
    question = framed.question if (framed := debate.case.last(Framed)) else None
    again = [
        as_draft(point, question, **claim.model_dump(include=_KEPT), revision="amended", original=claim)
        for claim, _ in failed
        if reply and (point := getattr(reply.repairs, claim.id))
    ]
    repaired = {claim.id: claim for claim in await clerk.check(again, speaker.dossier, clerk_name)}
    return [repaired.get(claim.id, claim) for claim in claims]
