"""The research loop."""

from functools import partial

from rebut.case.beliefs import Snapshot
from rebut.case.entries import Framed
from rebut.case.question import yes_or_no
from rebut.clerk.quotes import flag_misquotations
from rebut.clerk.tracing import reworded
from rebut.engine.debate import Debate
from rebut.formats.research.memo import card, outcome
from rebut.formats.research.notebook import Notebook
from rebut.formats.research.roles import pick_roles
from rebut.formats.research.types import Research, ResearchOptions, Round
from rebut.sources.editions.differences import conflicting_editions

WORTHWHILE = 0.1


async def research(debate: Debate, options: ResearchOptions) -> Research:
    debate.phase("Framing")
    roles = pick_roles(debate)
    director = roles.director(debate)
    frame, plan = await director.frame()
    asked = partial(flag_misquotations, texts=[debate.spec.question, debate.spec.context])
    frame = reworded(frame, asked, ("goal", "gaps", "name", "angle"))
    debate.case.enter(Framed(question=yes_or_no(frame.question, frame.question, "choice")))
    scouts = roles.scouts(debate, frame, options)
    notebook = await Notebook.open(debate, frame, options, scouts)

    rounds: list[Round] = []
    found = Research(frame=frame, editions=conflicting_editions(debate.corpus) if debate.corpus else [])
    ending = "The limit on rounds was reached."
    for number in range(1, options.rounds + 1):
        debate.phase(f"Round {number}")
        if rounds:
            plan = reworded(await director.plan(notebook.snapshot()), notebook.marked, ("reasoning",))
        haul = await scouts.gather(plan.queries, sweep=not rounds)
        rounds.append(await notebook.enter(number, plan, haul))
        debate.turn("Director", None, card(rounds[-1], frame), by="director")
        found.rounds, found.ledger = rounds, notebook.changes
        debate.so_far(outcome(found, notebook.graph.without(debate.case.weightless), notebook.tried))
        if reason := reason_to_stop(notebook.snapshot(), rounds[-1]):
            ending = reason
            break

    debate.phase("Verdict")
    graph = notebook.graph.without(debate.case.weightless)
    found.verdict, found.ended_because = await roles.judge(debate, found, graph.snapshot(frame.question)), ending
    return outcome(found, graph, notebook.tried)


async def rejudge(debate: Debate, options: ResearchOptions) -> Research:
    earlier, graph = Research.model_validate(debate.inheritance.outcome), debate.case.graph(options.trust)
    assert earlier.frame
    graph.keep_ids(earlier.beliefs)
    debate.phase("Another verdict")
    earlier.verdict = await pick_roles(debate).judge(debate, earlier, graph.snapshot(earlier.frame.question))
    return outcome(earlier, graph)


def reason_to_stop(graph: Snapshot, last: Round) -> str | None:
    standing = sum(each.status == "confirmed" for each in graph.contradictions)
    if not graph.moves:
        return "No move remains."
    if graph.moves[0].value < WORTHWHILE:
        return f"The best move is worth less than {WORTHWHILE}."
    if standing >= 2 and all(gap.status == "resolved" for gap in graph.gaps):
        return f"No gap is open, and {standing} contradictions stand: the sources disagree."
    if not last.findings and not last.gaps_resolved:
        return "The last round added nothing."
    return None
