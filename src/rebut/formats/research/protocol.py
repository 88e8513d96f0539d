"""The research loop."""

from functools import partial

from rebut.case.beliefs import Snapshot
from rebut.case.entries import Framed
from rebut.case.findings import graph_of
from rebut.case.question import yes_or_no
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.checks.tracing import reworded
from rebut.engine.debate import Debate
from rebut.formats.research.memo import card
from rebut.formats.research.notebook import Notebook
from rebut.formats.research.roles import pick_roles
from rebut.formats.research.types import Frame, Research, Round, Verdict
from rebut.formats.research.view import research_view
from rebut.options.research import ResearchOptions
from rebut.record.results import Outcome
from rebut.sources.editions.differences import Editions, conflicting_editions

WORTHWHILE = 0.1


async def research(debate: Debate, options: ResearchOptions) -> Outcome:
    case, roles = debate.case, pick_roles(debate)

    debate.phase("Framing")
    director = roles.director(debate)
    frame, plan = await director.frame()
    asked = partial(flag_misquotations, texts=[debate.spec.question, debate.spec.context])
    frame = reworded(frame, asked, ("goal", "gaps", "name", "angle"))
    case.enter(Framed(question=yes_or_no(frame.question, frame.question, "choice")))
    case.report("frame", frame)
    for editions in conflicting_editions(debate.corpus) if debate.corpus else []:
        case.report("editions", editions)
    scouts = roles.scouts(debate, frame, options)
    notebook = await Notebook.open(debate, frame, options, scouts)

    ending = "The limit on rounds was reached."
    for number in range(1, options.rounds + 1):
        debate.phase(f"Round {number}")
        if number > 1:
            plan = reworded(await director.plan(notebook.snapshot()), notebook.marked, ("reasoning",))
        findings = await scouts.gather(plan.queries, sweep=number == 1)
        round = await notebook.enter(number, plan, findings)
        case.report("round", round)
        debate.turn("Director", None, card(round, frame), by="director")
        if reason := reason_to_stop(notebook.snapshot(), round):
            ending = reason
            break
    case.report("ending", ending)

    debate.phase("Verdict")
    return await _judge(debate, options)


async def rejudge(debate: Debate, options: ResearchOptions) -> Outcome:
    debate.phase(f"Verdict {len(debate.case.reported('verdict', Verdict)) + 1}")
    return await _judge(debate, options)


async def _judge(debate: Debate, options: ResearchOptions) -> Outcome:
    case = debate.case
    [frame] = case.reported("frame", Frame)
    editions = [
        pair
        for pair in case.reported("editions", Editions)
        if not any(case.sources.is_struck(quoted) for difference in pair.differences for quoted in difference)
    ]
    graph = graph_of(case, options.trust).snapshot(frame.question)
    case.report("verdict", await pick_roles(debate).judge(debate, Research(frame=frame, editions=editions), graph))
    return Outcome(summary=research_view(case, debate.spec).summary)


def reason_to_stop(graph: Snapshot, last: Round) -> str | None:
    standing = sum(conflict.status == "confirmed" for conflict in graph.contradictions)
    if not graph.moves:
        return "No move remains."
    if graph.moves[0].value < WORTHWHILE:
        return f"The best move is worth less than {WORTHWHILE}."
    if standing >= 2 and all(gap.status == "resolved" for gap in graph.gaps):
        return f"No gap is open, and {standing} contradictions stand: the sources disagree."
    if not last.findings and not last.gaps_resolved:
        return "The last round added nothing."
    return None
