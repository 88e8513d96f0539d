"""The order of play."""

from rebut.case.entries import Claimed, Framed
from rebut.clerk.clerk import Clerk
from rebut.clerk.folder import Folder
from rebut.clerk.framing import as_options, framing_blocks
from rebut.clerk.verdicts import answered
from rebut.engine.debate import Debate
from rebut.formats.panel.chair import Chair, SmallChair
from rebut.formats.panel.experts import check_brief, write_brief
from rebut.formats.panel.memo import brief_blocks, with_memo
from rebut.formats.panel.types import UNDECIDED, Escalation, Panel, PanelOptions

ESCALATION_ROLES = ("bull", "bear", "judge")


async def panel(debate: Debate, options: PanelOptions) -> Panel:
    case, clerk = debate.case, Clerk(debate)
    capable = [role for role in ("chair", *options.roles) if not debate.card(role).small]
    folder = Folder(debate, clerk.library, capable, options.reading)
    chair = (Chair if "chair" in capable else SmallChair)(debate, options, folder)

    debate.phase("Choosing the panel")
    experts, question = await chair.convene()
    if question:
        case.enter(Framed(question=question))
        debate.turn("The question", None, framing_blocks(question))

    # No expert sees another's brief. One may fail; two stop the run.
    debate.phase("Briefs")
    drafted = (write_brief(debate, clerk, folder, question, expert) for expert in experts)
    written = await debate.quorum(drafted, need=len(experts) - 1, of="briefs")
    briefs = await debate.together(check_brief(debate, clerk, each) for each in written if each)
    for brief in briefs:
        case.enter(*(Claimed(claim=claim) for claim in brief.claims))
        side = None if brief.stance == UNDECIDED else brief.stance
        debate.turn(brief.title, side, brief_blocks(brief, question), by=brief.expert)
    found = Panel(
        **answered(question, None),
        experts=experts,
        briefs=briefs,
        absent=[expert.id for expert, brief in zip(experts, written, strict=True) if brief is None],
        claims=case.claims,
        split=len({brief.stance for brief in briefs} - {UNDECIDED, None}) > 1,
    )
    debate.so_far(found)

    debate.phase("Synthesis")
    synthesis, label = await chair.synthesise(question, briefs)
    found = found.model_copy(update=dict(synthesis) | answered(question, label))

    if options.escalate and question and found.split:
        debate.so_far(with_memo(found, question, label))
        debate.notice("The panel split, so the question went on to a full debate.")
        decided = await debate.delegate("decide", as_options(question) | {"reading": options.reading})
        found.escalation = Escalation.model_validate(decided.model_dump())
        return with_memo(found, question, label, decided.memo)
    return with_memo(found, question, label)
