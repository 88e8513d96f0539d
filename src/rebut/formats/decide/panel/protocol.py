"""The order of play."""

from rebut.case.entries import Claimed
from rebut.clerk.framing import as_options
from rebut.clerk.rechecking import recheck
from rebut.engine.debate import Debate
from rebut.formats.decide.panel.chair import Chair
from rebut.formats.decide.panel.experts import check_brief, write_brief
from rebut.formats.decide.panel.types import UNDECIDED, Escalation
from rebut.formats.decide.panel.view import brief_blocks, is_split, panel_view
from rebut.formats.decide.person import enter_framing
from rebut.formats.decide.roles import Roles
from rebut.options.decide import PanelOptions
from rebut.record.results import Outcome

ESCALATION_ROLES = ("bull", "bear", "judge")


async def panel(debate: Debate, options: PanelOptions) -> Outcome:
    case, roles = debate.case, Roles(debate, options)
    clerk, folder = roles.clerk, roles.folder()
    chair = Chair(debate, options, folder)

    debate.phase("Choosing the panel")
    experts, question = await chair.convene()
    case.report("experts", experts)
    if question:
        enter_framing(debate, question, options)
    await recheck(debate, clerk)

    # No expert sees another's brief. One may fail; two stop the run.
    debate.phase("Briefs")
    drafted = (write_brief(debate, folder, question, expert) for expert in experts)
    written = await debate.quorum(drafted, need=len(experts) - 1, of="briefs")
    briefs = await debate.together(check_brief(debate, clerk, brief) for brief in written if brief)
    for brief in briefs:
        case.enter(*(Claimed(claim=claim) for claim in brief.claims))
        case.report("brief", brief.model_copy(update={"claims": []}))
        side = None if brief.stance == UNDECIDED else brief.stance
        debate.turn(brief.title, side, brief_blocks(brief, question), by=brief.expert)

    debate.phase("Synthesis")
    case.report("synthesis", await chair.synthesise(question, briefs))
    if question:
        await roles.judge()

    if options.escalate and question and is_split(briefs):
        debate.notice("The panel split, so the question went on to a full debate.")
        decided = await debate.delegate("decide", as_options(question) | {"reading": options.reading})
        case.report("escalation", Escalation.model_validate(decided.model_dump()))
        case.report("escalation_memo", decided.memo)
    return Outcome(summary=panel_view(case, debate.spec).summary)
