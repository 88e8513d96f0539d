"""The verdict. Code decides which section each belief belongs in; the judge only words them, citing as it goes."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, create_model

from rebut.case.beliefs import Belief, Snapshot
from rebut.case.claims import Claim
from rebut.case.confidence import side_weights
from rebut.case.score import favoured
from rebut.clerk.briefing import sections
from rebut.clerk.checks.citations import user_words
from rebut.clerk.checks.tracing import Known
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.formats.research.director import prompts
from rebut.formats.research.types import Research, Sentence, Verdict

BRIEFED = 60  # Beliefs in one section.


class Cited(Reply):
    beliefs: list[str] = Field(description="Ids of the beliefs that it rests on.")
    sentence: str = Field(min_length=1)


def plain_verdict(graph: Snapshot) -> Verdict:
    """Build the verdict by code alone, with each belief speaking for itself."""
    weights = side_weights(graph.beliefs, list(graph.clarity.sides))
    return Verdict(
        leaning=favoured(weights) or ("mixed" if any(weights.values()) else "unknown"),
        sections={
            name: [Sentence(text=belief.text, beliefs=[belief.id]) for belief in beliefs]
            for name, beliefs in sections(graph).items()
        },
        unknown=[gap.text for gap in graph.gaps if gap.status == "open"],
    )


async def judge(debate: Debate, research: Research, graph: Snapshot) -> Verdict:
    filled, verdict = sections(graph, BRIEFED), plain_verdict(graph)
    # With nothing to cite, a judge could only answer from memory.
    if not filled or debate.spec.failed_as("judge", "judge"):
        return verdict
    briefed = [belief for beliefs in filled.values() for belief in beliefs]
    if unread := len(graph.beliefs) - len(briefed):
        debate.notice(f"The judge read the best {len(briefed)} beliefs, and not the other {unread}.")
    fields: Any = dict.fromkeys([*filled, "answer"], (list[Cited], ...))
    seat = debate.seat("judge", prompts("judge_rules", spec=debate.spec, frame=research.frame))
    briefing = {"snapshot": graph.model_copy(update={"moves": []}), "sections": filled}
    prompt = prompts("verdict", **briefing, editions=research.editions, frame=research.frame)
    reply: Any = await seat.ask(prompt, create_model("Verdict", __base__=Reply, **fields), tokens=1_800)
    verdict.answer = _checked(debate, reply.answer, briefed)
    for name, beliefs in filled.items():
        written = _checked(debate, getattr(reply, name), beliefs)
        cited = {belief_id for sentence in written for belief_id in sentence.beliefs}
        verdict.sections[name] = written + [plain for plain in verdict.sections[name] if plain.beliefs[0] not in cited]
    return verdict


def _checked(debate: Debate, sentences: Sequence[Cited], allowed: Sequence[Belief]) -> list[Sentence]:
    """Keep the sentences that cite only `allowed` beliefs, and take each figure from those or from the user."""
    known, kept = {belief.id: belief for belief in allowed}, []
    for sentence in sentences:
        ids = list(dict.fromkeys(name.upper().strip("[]") for name in sentence.beliefs))
        cited = [known[name] for name in ids if name in known]
        claims = [
            Claim(id=belief.id, side=belief.side, text=belief.text, status="supported", evidence=belief.evidence)
            for belief in cited
        ]
        given = Known(user_words(debate), claims)
        if ids and known.keys() >= set(ids) and not given.untraced_figures(sentence.sentence):
            kept.append(Sentence(text=given.mark(sentence.sentence), beliefs=ids))
        else:
            debate.notice(
                f"Left out of the verdict, since the beliefs that it cites do not bear it out: {sentence.sentence}"
            )
    return kept
