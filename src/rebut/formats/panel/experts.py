"""An expert's brief. A capable model writes it whole; for a small one, code picks the points and takes the stance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field, create_model

from rebut.case.question import Question
from rebut.case.score import favoured
from rebut.clerk.arguing import Point, bare_fact
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.figures import missing_figures
from rebut.clerk.library import Dossier
from rebut.clerk.quotes import flag_misquotations
from rebut.clerk.stance import is_prose, plain
from rebut.clerk.statements import leans_on_context
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.templates import Prompts
from rebut.formats.panel.types import Brief, Expert, Stance
from rebut.record.blocks import Claim, Evidence, Side
from rebut.sources.corpus import Passage
from rebut.text import counted, overlap

prompts = Prompts("rebut.formats.panel")

PASSAGES = 24
_SMALL_PASSAGES = 6
_FEWEST, _MOST = 3, 5  # Points.


class GivenBrief(Reply):
    points: list[Point]
    position: str = Field(min_length=1, description="Your answer, in one or two sentences.")
    blind_spots: list[str] = Field(min_length=1)
    confidence_reason: str = Field(min_length=1)
    confidence: float = Field(ge=0, le=100)


@dataclass(frozen=True)
class Unchecked:
    brief: Brief
    drafts: list[Draft]
    dossier: Dossier


async def write_brief(debate: Debate, clerk: Clerk, motion: Question | None, expert: Expert) -> Unchecked:
    small, dossier = debate.card(expert.id).small, Dossier()
    queries = [*(expert.queries or [f"{expert.title}: {debate.spec.question}"]), debate.spec.question]
    passages = await clerk.library.search(queries, _SMALL_PASSAGES if small else PASSAGES) if clerk.library else None
    dossier.add(passages or [])
    write = _stepwise if small else _whole
    brief, points = await write(debate, clerk, motion, expert, passages)
    seen = [*dossier.texts(), debate.spec.question, debate.spec.context]
    brief.position, brief.confidence_reason, *brief.blind_spots = (
        flag_misquotations(text, seen) for text in (brief.position, brief.confidence_reason, *brief.blind_spots)
    )
    if len(points) < _FEWEST:
        debate.notice(f"The {expert.title} made {counted(len(points), 'point')}, where {_FEWEST} were asked for.")
    letter, side = "ABCDE"[int(expert.id[-1]) - 1], None if brief.stance == "undecided" else brief.stance
    drafts = [
        Draft(
            Claim(id=f"{letter}{n}", side=side, text=e.claim, reasoning=flag_misquotations(e.argument, seen)), e.cites
        )
        for n, e in enumerate(points[:_MOST], 1)
    ]
    return Unchecked(brief, drafts, dossier)


async def check_brief(clerk: Clerk, written: Unchecked) -> Brief:
    claims = await clerk.check(written.drafts, written.dossier, written.brief.expert)
    return written.brief.model_copy(update={"claims": claims})


async def _whole(
    debate: Debate, clerk: Clerk, motion: Question | None, expert: Expert, passages: Sequence[Passage] | None
) -> tuple[Brief, list[Point]]:
    seat = debate.seat(expert.id, prompts("expert_rules", spec=debate.spec, motion=motion), temperature=0.5)
    kind: Any = create_model("Brief", __base__=GivenBrief, stance=(Stance, ...)) if motion else GivenBrief
    reply = await seat.ask(prompts("brief", passages=passages, title=expert.title, motion=motion), kind, tokens=1_800)
    fields: dict[str, object] = {"stance": None, "expert": expert.id, "title": expert.title, "claims": []}
    return Brief.model_validate(fields | reply.model_dump()), reply.points


async def _stepwise(
    debate: Debate, clerk: Clerk, motion: Question | None, expert: Expert, passages: Sequence[Passage] | None
) -> tuple[Brief, list[Point]]:
    seat, question = debate.seat(expert.id, prompts("small_rules", spec=debate.spec)), debate.spec.question
    sentences, sides = await _evidence(clerk, motion, expert, question, passages or [])
    points = [Point(cites=[each.id], claim=plain(each.quote), argument="") for each in sentences[:_FEWEST]]
    values = {"spec": debate.spec, "title": expert.title, "facts": [each.claim for each in points]}
    position, blind_spot = "The sources that I read do not settle this.", ""
    if points or passages is None:
        position, blind_spot = await debate.together(
            [
                bare_fact(seat, prompts("small_position", **values), "In my view,"),
                bare_fact(seat, prompts("small_blind_spot", **values), "It is not known"),
            ]
        )
        if points and missing_figures(position, " ".join([question, *(each.claim for each in points)])):
            position = points[0].claim  # Nobody checks a position, so it may bring in no figure of its own.
    brief = Brief(
        expert=expert.id,
        title=expert.title,
        position=position,
        stance=(favoured(sides["for"], sides["against"]) or "undecided") if motion else None,
        claims=[],
        blind_spots=[blind_spot] if blind_spot else [],
        confidence=None,
        confidence_reason=f"It read {sides['for']} sentences for, and {sides['against']} against." if motion else "",
    )
    return brief, points


async def _evidence(
    clerk: Clerk, motion: Question | None, expert: Expert, question: str, passages: Sequence[Passage]
) -> tuple[list[Evidence], Counter[Side]]:
    """The best sentences first, and how many help each side."""
    if motion is None:
        prose = [each for passage in passages for each in passage.sentences if is_prose(each.quote)]
        return sorted(prose, key=lambda e: (leans_on_context(e.quote), -overlap(e.quote, question))), Counter()
    findings = await clerk.sort(motion, passages, expert.id)
    sides = Counter(each.side for each in findings)
    return [each.evidence for each in sorted(findings, key=lambda each: (-sides[each.side], -each.strength))], sides
