"""A speaker whose claims fail is told why at once, and may make each of them again before anyone else speaks."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import create_model

from rebut.case.claims import Claim, Evidence
from rebut.case.entries import Framed
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.formats.decide.points import POINT_TOKENS, ArguedPoint, as_draft, prompts
from rebut.sources.keywords import search_terms
from rebut.text import shorten, words
from rebut.tools.investigator import Investigator

_KEPT = {"id", "side", "author", "attacks", "defends"}
_MOST_SUGGESTED = 2
_LONGEST_SUGGESTION = 400  # Characters.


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
    shown = speaker.dossier.sentences.values()
    suggestions = {claim.id: _closer_sentences(claim, shown) for claim, _ in failed}
    prompt = prompts("repair", failed=failed, suggestions=suggestions)
    asked = speaker.ask(prompt, kind, tokens=2 * POINT_TOKENS * len(failed), share=0)
    reply: Any = (await debate.quorum([asked], need=0, of="repairs"))[0]
    question = framed.question if (framed := debate.case.last(Framed)) else None
    again = [
        as_draft(point, question, **claim.model_dump(include=_KEPT), revision="amended", original=claim)
        for claim, _ in failed
        if reply and (point := getattr(reply.repairs, claim.id))
    ]
    repaired = {claim.id: claim for claim in await clerk.check(again, speaker.dossier, clerk_name)}
    return [repaired.get(claim.id, claim) for claim in claims]


def _closer_sentences(claim: Claim, shown: Iterable[Evidence]) -> dict[str, str]:
    """Find the sentences that have more of a claim's words than those that it cites. Small models miscount ids."""
    if claim.calculation:
        return {}
    terms = set(search_terms(claim.text))

    def shared(text: str) -> int:
        return len(terms.intersection(words(text)))

    to_beat = max(1, shared(" ".join(sentence.quote for sentence in claim.evidence)))
    closer = [sentence for sentence in shown if shared(sentence.quote) > to_beat]
    closer.sort(key=lambda sentence: -shared(sentence.quote))
    return {sentence.id: shorten(sentence.quote, _LONGEST_SUGGESTION) for sentence in closer[:_MOST_SUGGESTED]}
