"""The research loop."""

from rebut.case.beliefs import Snapshot
from rebut.engine.debate import Debate
from rebut.formats.research.director import director_for
from rebut.formats.research.judge import write_verdict
from rebut.formats.research.memo import card, outcome
from rebut.formats.research.notebook import Notebook
from rebut.formats.research.scouts import Scouts
from rebut.formats.research.types import Research, ResearchOptions, Round

WORTHWHILE = 0.1


async def research(debate: Debate, options: ResearchOptions) -> Research:
    debate.phase("Framing")
    director = director_for(debate)
    frame, plan = await director.frame()
    scouts = Scouts(debate, frame, options.pages)
    notebook = await Notebook.open(debate, frame, options, scouts)

    rounds: list[Round] = []
    ending = "The limit on rounds was reached."
    for number in range(1, options.rounds + 1):
        debate.phase(f"Round {number}")
        if rounds:
            plan = await director.plan(notebook.snapshot())
        haul = await scouts.gather(plan.queries)
        rounds.append(await notebook.enter(number, plan, haul))
        debate.turn("Director", None, card(rounds[-1], frame), by="director")
        debate.so_far(outcome(frame, notebook.graph, notebook.changes, rounds, tried=notebook.tried))
        if reason := reason_to_stop(notebook.snapshot(), rounds[-1]):
            ending = reason
            break

    debate.phase("Verdict")
    graph = debate.case.graph(options.trust)
    verdict = await write_verdict(debate, frame, graph.snapshot(frame.question))
    return outcome(frame, graph, notebook.changes, rounds, verdict, ending, notebook.tried)


async def rejudge(debate: Debate, options: ResearchOptions) -> Research:
    earlier, graph = Research.model_validate(debate.inheritance.outcome), debate.case.graph(options.trust)
    assert earlier.frame
    debate.phase("Another verdict")
    verdict = await write_verdict(debate, earlier.frame, graph.snapshot(earlier.frame.question))
    return outcome(earlier.frame, graph, earlier.ledger, earlier.rounds, verdict, earlier.ended_because)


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
