"""What a challenger needs from a piece of research: what it rests on, and what is left without some of that."""

from collections.abc import Collection

from rebut.case.case import Case
from rebut.clerk.briefing import sections
from rebut.engine.format import Contestable, Position
from rebut.engine.spec import Spec
from rebut.formats.research.judge import plain_verdict
from rebut.formats.research.memo import outcome
from rebut.formats.research.types import Research, ResearchOptions, Round

_STRUCK = " (struck)"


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
    """The graph is added up again. The judge's words rested on the old one, so they are dropped."""
    assert research.frame
    graph = case.graph(ResearchOptions.model_validate(spec.options).trust)
    graph.keep_ids(research.beliefs)
    left = research.model_copy(update={"verdict": plain_verdict(graph.snapshot(research.frame.question))})
    gone = {each.text for each in research.beliefs} - {each.text for each in graph.observations.values()}
    left.rounds = [_marked(each, gone) for each in research.rounds]
    return outcome(left, graph)


def _marked(round: Round, gone: Collection[str]) -> Round:
    conflicts = [(a + _STRUCK * (a in gone), b + _STRUCK * (b in gone)) for a, b in round.conflicts]
    return round.model_copy(update={"conflicts": conflicts})
