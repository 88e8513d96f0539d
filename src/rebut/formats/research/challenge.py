"""What a challenger needs from a piece of research: what it rests on, and what is left without some of that."""

from rebut.case.case import Case
from rebut.clerk.briefing import sections
from rebut.engine.format import Contestable, Position
from rebut.engine.spec import Spec
from rebut.formats.research.judge import plain_verdict
from rebut.formats.research.memo import outcome
from rebut.formats.research.types import Research, ResearchOptions


def contestable(research: Research) -> Contestable:
    briefed = {belief.id for beliefs in sections(research).values() for belief in beliefs}
    return Contestable(
        verdict=research.verdict.leaning if research.verdict else "",
        claims=[
            Position(id=each.id, side=each.side, text=each.text) for each in research.beliefs if each.id in briefed
        ],
        sources=[source for belief in research.beliefs for source in belief.sources],
        keys={belief.id: belief.observations for belief in research.beliefs},
    )


def strike(research: Research, spec: Spec, case: Case) -> Research:
    """The graph is added up again. Its beliefs get new numbers, so the judge's words, which cite them, are dropped."""
    assert research.frame
    graph = case.graph(ResearchOptions.model_validate(spec.options).trust)
    verdict = plain_verdict(graph.snapshot(research.frame.question))
    return outcome(research.frame, graph, research.ledger, research.rounds, verdict, research.ended_because)
