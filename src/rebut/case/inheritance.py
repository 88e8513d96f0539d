"""What an inquiry takes over from the others in its case: their standing claims, open questions and decision."""

from collections.abc import Sequence
from itertools import takewhile

from rebut.case.beliefs import Snapshot
from rebut.case.case import Case
from rebut.case.claims import Claim, next_id
from rebut.case.entries import Concluded, Entry, Found, Inherited, Researched, Unknown
from rebut.case.findings import graph_of, topic_of
from rebut.case.rulings import Judgement

MOST_CLAIMS = 60  # That one run inherits.
_MOST_RISKS = 3


def inheritable(case: Case) -> list[tuple[str, Claim]]:
    """Return the established claims that other inquiries have added since this one last ran, each with its inquiry.

    The newest inquiry comes first, and within one the claims that its answer rests on.
    """
    since = takewhile(lambda commit: commit.inquiry != case.inquiry, reversed(case.commits[:-1]))
    known = {claim.text for claim in case.claims}
    found = []
    for inquiry in dict.fromkeys(commit.inquiry for commit in since):
        for claim in _best_first(case.about(inquiry)):
            if claim.text not in known:
                known.add(claim.text)
                found.append((inquiry, claim))
    return found


def inherit(case: Case, claims: Sequence[tuple[str, Claim]]) -> list[Entry]:
    """Refer to the first `MOST_CLAIMS` of these under ids that begin with P."""
    numbered = enumerate(claims[:MOST_CLAIMS], int(next_id("P", case.claims)[1:]))
    return [Inherited(id=f"P{number}", inquiry=inquiry, claim=claim.id) for number, (inquiry, claim) in numbered]


def unknowns_left(case: Case) -> list[str]:
    """Return what an inquiry left open."""
    if judgement := case.last(Judgement):
        return judgement.grounds.missing
    if case.all(Researched):
        return [gap.text for gap in _graph(case).gaps if gap.status == "open"]
    return [entry.text for entry in case.all(Unknown)]


def conclusion(case: Case) -> Concluded | None:
    """Turn an inquiry's decision into a brief. Its risks are the best standing claims of the sides that lost."""
    judgement = case.last(Judgement)
    if judgement is None:
        return case.last(Concluded)
    verdict, grounds = judgement.verdict, judgement.grounds
    best = {ruling.best_opposing_claim for ruling in judgement.rulings}
    opposing = [
        claim
        for claim in case.claims
        if claim.stands
        and (claim.is_drawback_of(verdict) or (claim.side not in (None, verdict) and claim.option in (None, verdict)))
    ]
    opposing.sort(key=lambda claim: claim.id not in best)
    risks = [claim.text for claim in opposing[:_MOST_RISKS]]
    if grounds.would_reverse:
        risks.append(grounds.would_reverse)
    return Concluded(
        question=case.question.text,
        verdict=case.question.verdict_name(verdict),
        answer=grounds.answer,
        conditions=grounds.conditions,
        risks=risks,
        next_step=grounds.next_step,
    )


def _best_first(case: Case) -> list[Claim]:
    established = {claim.id: claim for claim in case.claims if claim.is_established}
    if case.all(Found):
        held = [belief for belief in _graph(case).beliefs if belief.support >= belief.opposition]
        return [established[finding] for belief in held for finding in belief.observations if finding in established]
    judgement = case.last(Judgement)
    cited = set(judgement.grounds.cited() if judgement else [])
    return sorted(established.values(), key=lambda claim: claim.id not in cited)


def _graph(case: Case) -> Snapshot:
    return graph_of(case, {}).snapshot(topic_of(case))
