"""What a challenger needs from a piece of research: the beliefs that its verdict rests on."""

from rebut.case.claims import Claim
from rebut.clerk.briefing import sections
from rebut.engine.format import Contestable
from rebut.formats.research.types import Research


def contestable(research: Research) -> Contestable:
    briefed = {belief.id for beliefs in sections(research).values() for belief in beliefs}
    return Contestable(
        verdict=research.verdict.leaning if research.verdict else "",
        claims=[
            Claim(id=belief.id, side=belief.side, text=belief.text, status="supported", evidence=belief.evidence)
            for belief in research.beliefs
            if belief.id in briefed
        ],
        findings={belief.id: belief.observations for belief in research.beliefs},
    )
