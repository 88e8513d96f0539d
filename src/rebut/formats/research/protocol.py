"""The research loop."""

from collections.abc import Awaitable, Callable

from rebut.case.beliefs import Snapshot
from rebut.case.entries import Framed
from rebut.case.findings import graph_of, topic_of
from rebut.case.question import Question
from rebut.clerk.checks.tracing import reworded
from rebut.clerk.framing import typed_by_user
from rebut.engine.debate import Debate
from rebut.formats.research.director import Director
from rebut.formats.research.extractor import Extractors
from rebut.formats.research.judge import judge
from rebut.formats.research.memo import card
from rebut.formats.research.notebook import Notebook
from rebut.formats.research.scouts import Scouts
from rebut.formats.research.types import Frame, Plan, Research, Round, Verdict
from rebut.formats.research.view import research_view, standing_editions
from rebut.options.research import ResearchOptions
from rebut.record.results import Outcome
from rebut.sources.editions.differences import conflicting_editions

WORTHWHILE = 0.1

Planner = Callable[[Snapshot], Awaitable[Plan]]
Judge = Callable[[Debate, Research, Snapshot], Awaitable[Verdict]]


async def research(debate: Debate, options: ResearchOptions) -> Outcome:
    debate.phase("Framing")
    director = Director(debate)
    question, frame, plan = await director.frame(options.options)
    enter_frame(debate, question, frame, options)
    await search(debate, options, Extractors(debate, frame, options), plan, director.plan, by="director")
    return await conclude(debate, options)


def enter_frame(debate: Debate, question: Question, frame: Frame, options: ResearchOptions) -> None:
    case = debate.case
    typed = typed_by_user(case, question.phrases) if options.options else []
    case.enter(Framed(question=question, vouched=typed))
    case.report("frame", frame)
    for editions in conflicting_editions(debate.corpus) if debate.corpus else []:
        case.report("editions", editions)


async def search(
    debate: Debate, options: ResearchOptions, scouts: Scouts, plan: Plan, next_plan: Planner, *, by: str
) -> None:
    """Play rounds, from the first plan on, until there is a reason to stop. `by` is the role that plans them."""
    case = debate.case
    [frame] = case.reported("frame", Frame)
    notebook = await Notebook.open(debate, frame, options, scouts)
    ending = "The limit on rounds was reached."
    for number in range(1, options.rounds + 1):
        debate.phase(f"Round {number}")
        if number > 1:
            plan = reworded(await next_plan(notebook.snapshot()), notebook.marked, ("reasoning",))
        found = await scouts.gather(plan.queries, sweep=number == 1)
        round = await notebook.enter(number, plan, found)
        case.report("round", round)
        debate.turn(by.capitalize(), None, card(round, frame), by=by)
        if reason := reason_to_stop(notebook.snapshot(), round):
            ending = reason
            break
    case.report("ending", ending)


async def conclude(debate: Debate, options: ResearchOptions, judge: Judge = judge) -> Outcome:
    """Enter a verdict on the graph as it stands. Rejudging is this alone."""
    case = debate.case
    earlier = len(case.reported("verdict", Verdict))
    debate.phase(f"Verdict {earlier + 1}" if earlier else "Verdict")
    [frame] = case.reported("frame", Frame)
    graph = graph_of(case, options.trust).snapshot(topic_of(case))
    case.report("verdict", await judge(debate, Research(frame=frame, editions=standing_editions(case)), graph))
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
