"""What one case hands to a new one: its standing claims, what it left open, and any decision."""

from collections.abc import Iterator, Mapping

from rebut.case.case import Case
from rebut.case.entries import Claimed, Concluded, Entry, Framed, Researched, Unknown
from rebut.case.rulings import Judgement
from rebut.record.blocks import Claim

MOST_CLAIMS = 60
_RISKS = 3


def standing_claims(case: Case, topic: str, trust: Mapping[str, float]) -> list[Claim]:
    """All that the case holds to be checked, whichever format found it. Those that a ruling rests on come first."""
    judgement = case.last(Judgement)
    cited = judgement.grounds.cited() if judgement else []
    claims = [each for each in case.ruled_claims if each.stands and each.status == "supported"]
    beliefs = [each for each in case.graph(trust).snapshot(topic).beliefs if each.support >= each.opposition]
    return [
        *sorted(claims, key=lambda each: each.id not in cited),
        *(
            Claim(id=each.id, side=each.side, text=each.text, status="supported", evidence=each.evidence)
            for each in beliefs
            if each.evidence
        ),
    ]


def handed_over(case: Case, topic: str, trust: Mapping[str, float], author: str) -> Iterator[Entry]:
    """The claims lose their side and argument, since the new case may ask another question. Their ids begin with P."""
    distinct = {each.text: each for each in standing_claims(case, topic, trust)}
    for number, claim in enumerate(list(distinct.values())[:MOST_CLAIMS], 1):
        kept = claim.model_dump(include={"text", "status", "evidence", "calculation", "note"})
        yield Claimed(claim=Claim(id=f"P{number}", side=None, author=author, **kept))
    yield from (Unknown(text=text) for text in dict.fromkeys(_unknowns(case, topic, trust)))
    yield from (each.model_copy(update={"recalled": True}) for each in case.all(Researched))
    if concluded := conclusion(case):
        yield concluded


def conclusion(case: Case) -> Concluded | None:
    """A decision as a brief. Its risks are the best standing claims of the advocates that lost."""
    if not ((judgement := case.last(Judgement)) and case.last(Framed)):
        return None
    grounds, best = judgement.grounds, {each.best_opposing_claim for each in judgement.rulings}
    opposing = [
        claim
        for claim in case.claims
        if claim.stands and claim.side not in (None, judgement.verdict) and claim.option in (None, judgement.verdict)
    ]
    risks = [each.text for each in sorted(opposing, key=lambda each: each.id not in best)[:_RISKS]]
    return Concluded(
        question=case.question.text,
        verdict=case.question.verdict_name(judgement.verdict),
        answer=grounds.answer,
        conditions=grounds.conditions,
        risks=[*risks, *filter(None, [grounds.would_reverse])],
        next_step=grounds.next_step,
    )


def _unknowns(case: Case, topic: str, trust: Mapping[str, float]) -> Iterator[str]:
    if judgement := case.last(Judgement):
        yield from judgement.grounds.missing
    elif case.all(Researched):
        yield from (gap.text for gap in case.graph(trust).snapshot(topic).gaps if gap.status == "open")
    else:
        yield from (each.text for each in case.all(Unknown))
