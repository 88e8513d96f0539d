"""An expert's sealed brief, and the clerk's check of it."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field, create_model

from rebut.case.claims import Claim
from rebut.case.question import Question
from rebut.clerk.arguing import CalculatedPoint
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.tracing import Known, marked
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, one_of
from rebut.engine.templates import Prompts
from rebut.formats.decide.panel.types import UNDECIDED, Brief, Expert
from rebut.formats.decide.repairs import check_with_repairs
from rebut.text import counted
from rebut.tools.investigator import Investigator, searching

prompts = Prompts("rebut.formats.decide.panel", "rebut.clerk")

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
    reader: Investigator


async def write_brief(debate: Debate, folder: SharedPrefix, question: Question | None, expert: Expert) -> Unchecked:
    brief, points, reader = await _ask(debate, folder, question, expert)
    if len(points) < _FEWEST:
        debate.notice(f"The {expert.title} made {counted(len(points), 'point')}, where {_FEWEST} were asked for.")
    letters = "VWXYZ" if question and not question.two_sided else "ABCDE"  # Several options are lettered from A.
    letter, side = letters[int(expert.id[-1]) - 1], None if brief.stance == UNDECIDED else brief.stance
    drafts = [
        Draft(
            Claim(id=f"{letter}{n}", side=side, author=expert.id, text=point.claim, reasoning=point.argument),
            point.cites,
            point.calculation,
        )
        for n, point in enumerate(points[:_MOST], 1)
    ]
    return Unchecked(brief, drafts, reader)


async def check_brief(debate: Debate, clerk: Clerk, written: Unchecked) -> Brief:
    """Check a brief's claims, and then its prose, which may use figures that the claims calculated."""
    claims = await check_with_repairs(debate, clerk, written.reader, written.drafts, written.brief.expert)
    known = Known.to_reader_of(written.reader.dossier, clerk.library, debate, claims)
    prose = ["position", "blind_spots", "confidence_reason"]
    claims = [marked(claim, known, ["reasoning"]) for claim in claims]
    return marked(written.brief, known, prose).model_copy(update={"claims": claims})


async def _ask(
    debate: Debate, folder: SharedPrefix, question: Question | None, expert: Expert
) -> tuple[Brief, list[CalculatedPoint], Investigator]:
    rules = prompts("expert_rules", spec=debate.spec, question=question)
    reader = Investigator(debate, folder, debate.seat(expert.id, rules, temperature=0.5, shared=folder.shared))
    earlier_work = debate.admissible
    reader.may_cite(earlier_work.claims)
    stance: Any = {"stance": (one_of([*question.ids, UNDECIDED]), ...)} if question else {}
    earlier = {"inherited": earlier_work.claims, "unknowns": earlier_work.unknowns, "blind": debate.blind}
    prompt = prompts("brief", **earlier, title=expert.title, question=question)
    kind = create_model("Brief", __base__=GivenBrief, **stance)
    start = [searching(f"{expert.title}: {debate.spec.question}")]
    reply = await reader.ask(prompt, kind, tokens=2_400, start=start, remember=False)
    fields: dict[str, object] = {"stance": None, "expert": expert.id, "title": expert.title, "claims": []}
    return Brief.model_validate(fields | reply.model_dump()), reply.points, reader
