"""An expert's brief. A capable model writes it whole; for a small one, code picks the points and takes the stance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field, create_model

from rebut.case.entries import Unknown
from rebut.case.question import Question
from rebut.case.score import favoured
from rebut.clerk.arguing import CalculatedPoint, bare_fact
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.figures import missing_figures
from rebut.clerk.folder import Folder
from rebut.clerk.library import Dossier
from rebut.clerk.notes import is_prose, plain
from rebut.clerk.statements import leans_on_context
from rebut.clerk.tracing import Known, marked
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, one_of
from rebut.engine.templates import Prompts
from rebut.formats.panel.types import UNDECIDED, Brief, Expert
from rebut.record.blocks import Claim, Evidence, Side
from rebut.sources.corpus import Passage
from rebut.text import counted, overlap

prompts = Prompts("rebut.formats.panel", "rebut.clerk")

PASSAGES = 24
_SMALL_PASSAGES = 6
_FEWEST, _MOST = 3, 5  # Points.


class GivenBrief(Reply):
    points: list[CalculatedPoint]
    position: str = Field(min_length=1, description="Your answer, in one or two sentences.")
    blind_spots: list[str] = Field(min_length=1)
    confidence_reason: str = Field(min_length=1)
    confidence: float = Field(ge=0, le=100)


@dataclass(frozen=True)
class Unchecked:
    brief: Brief
    drafts: list[Draft]
    dossier: Dossier


async def write_brief(
    debate: Debate, clerk: Clerk, folder: Folder, question: Question | None, expert: Expert
) -> Unchecked:
    write = _stepwise if debate.card(expert.id).small else _whole
    brief, points, dossier = await write(debate, clerk, folder, question, expert)
    if len(points) < _FEWEST:
        debate.notice(f"The {expert.title} made {counted(len(points), 'point')}, where {_FEWEST} were asked for.")
    letters = "VWXYZ" if question and not question.two_sided else "ABCDE"  # Several options are lettered from A.
    letter, side = letters[int(expert.id[-1]) - 1], None if brief.stance == UNDECIDED else brief.stance
    drafts = [
        Draft(
            Claim(id=f"{letter}{n}", side=side, author=expert.id, text=e.claim, reasoning=e.argument),
            e.cites,
            e.calculation,
        )
        for n, e in enumerate(points[:_MOST], 1)
    ]
    return Unchecked(brief, drafts, dossier)


async def check_brief(debate: Debate, clerk: Clerk, written: Unchecked) -> Brief:
    """Its prose is traced after its claims, since it may use what those calculated."""
    claims = await clerk.check(written.drafts, written.dossier, written.brief.expert)
    known = Known.to_reader_of(written.dossier, clerk.library, debate, claims)
    prose = ["position", "blind_spots", *["confidence_reason"] * (written.brief.confidence is not None)]
    claims = [marked(claim, known, ["reasoning"]) for claim in claims]
    return marked(written.brief, known, prose).model_copy(update={"claims": claims})


async def _whole(
    debate: Debate, clerk: Clerk, folder: Folder, question: Question | None, expert: Expert
) -> tuple[Brief, list[CalculatedPoint], Dossier]:
    dossier, passages, case = folder.dossier(), None, debate.case
    dossier.note(each for claim in case.claims for each in claim.evidence)
    if clerk.library and folder.needs_search:
        queries = _queries(debate, expert)
        opened = folder.open([] if folder.whole else expert.files, " ".join(queries))
        passages = dossier.add(opened) + dossier.add(await clerk.library.search(queries, PASSAGES))
    rules = prompts("expert_rules", spec=debate.spec, question=question)
    seat = debate.seat(expert.id, rules, temperature=0.5, shared=folder.shared)
    stance: Any = {"stance": (one_of([*question.ids, UNDECIDED]), ...)} if question else {}
    earlier = {"inherited": case.claims, "unknowns": case.all(Unknown), "blind": debate.blind}
    prompt = prompts("brief", **earlier, passages=passages, title=expert.title, question=question)
    reply = await seat.ask(prompt, create_model("Brief", __base__=GivenBrief, **stance), tokens=2_400, remember=False)
    fields: dict[str, object] = {"stance": None, "expert": expert.id, "title": expert.title, "claims": []}
    return Brief.model_validate(fields | reply.model_dump()), reply.points, dossier


async def _stepwise(
    debate: Debate, clerk: Clerk, folder: Folder, framed: Question | None, expert: Expert
) -> tuple[Brief, list[CalculatedPoint], Dossier]:
    """It takes a side only where there are two."""
    seat, question = debate.seat(expert.id, prompts("small_rules", spec=debate.spec)), debate.spec.question
    motion, dossier = framed if framed and framed.two_sided else None, Dossier()
    passages = await clerk.library.search(_queries(debate, expert), _SMALL_PASSAGES) if clerk.library else None
    sentences, sides = await _evidence(clerk, motion, expert, question, dossier.add(passages or []))
    points = [CalculatedPoint(cites=[each.id], claim=plain(each.quote), argument="") for each in sentences[:_FEWEST]]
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
        stance=(favoured(sides["for"], sides["against"]) or UNDECIDED) if motion else None,
        claims=[],
        blind_spots=[blind_spot] if blind_spot else [],
        confidence=None,
        confidence_reason=f"It read {sides['for']} sentences for, and {sides['against']} against." if motion else "",
    )
    return brief, points, dossier


def _queries(debate: Debate, expert: Expert) -> list[str]:
    return [*(expert.queries or [f"{expert.title}: {debate.spec.question}"]), debate.spec.question]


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
