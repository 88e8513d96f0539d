"""The order of play."""

from contextlib import suppress

from rebut.case.motion import parse_motion
from rebut.case.question import Question
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.errors import InputError
from rebut.formats.panel import chair
from rebut.formats.panel.experts import check_brief, write_brief
from rebut.formats.panel.memo import brief_blocks, with_memo
from rebut.formats.panel.types import Escalation, Panel, PanelOptions

ESCALATION_ROLES = ("bull", "bear", "judge")


async def panel(debate: Debate, options: PanelOptions) -> Panel:
    clerk = Clerk(debate)
    debate.phase("Choosing the panel")
    experts, motion = await chair.convene(debate, options, _motion(debate.spec.question))

    # No expert sees another's brief. One may fail; two stop the run.
    debate.phase("Briefs")
    drafted = (write_brief(debate, clerk, motion, expert) for expert in experts)
    written = await debate.quorum(drafted, need=len(experts) - 1, of="briefs")
    briefs = await debate.together(check_brief(clerk, each) for each in written if each)
    for brief in briefs:
        debate.turn(
            brief.title, None if brief.stance == "undecided" else brief.stance, brief_blocks(brief), by=brief.expert
        )
    found = Panel(
        experts=experts,
        briefs=briefs,
        absent=[expert.id for expert, brief in zip(experts, written, strict=True) if brief is None],
        claims=[claim for brief in briefs for claim in brief.claims],
        split={"for", "against"} <= {brief.stance for brief in briefs},
    )
    debate.so_far(found)

    debate.phase("Synthesis")
    found = with_memo(found.model_copy(update=dict(await chair.synthesise(debate, motion, briefs))), motion)

    if options.escalate and found.split:
        debate.so_far(found)
        debate.notice("The panel split, so the question went on to a full debate.")
        decided = await debate.delegate("decide")
        found.escalation = Escalation.model_validate(decided.model_dump())
        found = with_memo(found, motion, decided.memo)
    return found


def _motion(question: str) -> Question | None:
    """None for a question that does not have two sides."""
    with suppress(InputError):
        return parse_motion(question)
    return None
