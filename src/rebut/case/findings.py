"""Research's findings are claims. The belief graph is a view of those that stand."""

from collections.abc import Iterable, Mapping

from rebut.case import ledger
from rebut.case.beliefs import Belief
from rebut.case.case import Case
from rebut.case.claims import SIDES, Claim
from rebut.case.entries import Found, Framed, Numbered, Researched
from rebut.case.graph import Graph
from rebut.case.ledger import Observed


def as_entry(entry: ledger.Entry) -> Found | Researched:
    """Turn a change to the graph that a run made from its own sources into an entry of its case."""
    change = entry.change
    if not isinstance(change, Observed):
        return Researched(entry=entry)
    claim = Claim(
        id=change.id,
        side=change.side,
        option=change.against,
        text=change.text,
        status="supported",
        evidence=change.evidence,
        author=entry.agent,
    )
    return Found(claim=claim, kind=change.kind, confidence=change.confidence, topic=change.topic, cause=entry.cause)


def ledger_of(case: Case) -> list[ledger.Entry]:
    """Return the changes that this inquiry made to the graph, in order."""
    own = (entry for commit in case.commits if commit.inquiry == case.inquiry for entry in commit.entries)
    return [
        _as_change(entry)
        for entry in own
        if isinstance(entry, Found) or (isinstance(entry, Researched) and not entry.recalled)
    ]


def topic_of(case: Case) -> str:
    """Name what this inquiry's findings bear on. Typed options are part of it, since "A" means nothing without them."""
    question = case.question
    vouched = case.all(Framed)[-1].vouched
    return " | ".join([question.text, *(option.text for option in question.options if option.text in vouched)])


def graph_of(case: Case, trust: Mapping[str, float]) -> Graph:
    """Add up the research of every inquiry, without the findings that are stale."""
    changes = [*map(_as_change, case.everywhere(Researched)), *map(_as_change, case.everywhere(Found))]
    framed = case.last(Framed)
    graph = Graph(trust, framed.question.ids if framed else SIDES)
    graph.apply(entry for entry in changes if stands(entry.change, case))
    for entry in case.all(Numbered):
        graph.numbers |= entry.numbers
    return graph


def beliefs_as_claims(beliefs: Iterable[Belief]) -> list[Claim]:
    """Return the beliefs that rest on a quotation and are not outweighed, under the ids that readers know."""
    return [
        Claim(id=belief.id, side=belief.side, text=belief.text, status="supported", evidence=belief.evidence)
        for belief in beliefs
        if belief.evidence and belief.support >= belief.opposition
    ]


def _as_change(entry: Found | Researched) -> ledger.Entry:
    if isinstance(entry, Researched):
        return entry.entry
    claim = entry.claim
    observed = Observed(
        text=claim.text,
        source=claim.evidence[0].source,
        kind=entry.kind,
        confidence=entry.confidence,
        evidence=claim.evidence,
        side=claim.side,
        against=claim.option,
        topic=entry.topic,
    )
    return ledger.Entry(change=observed, agent=claim.author, cause=entry.cause)


def stands(change: ledger.Change, case: Case) -> bool:
    """Tell whether a change to the graph still counts in a case. A recalled finding may have no quotation."""
    if not isinstance(change, Observed):
        return True
    claim = Claim(id=change.id, side=None, text=change.text, evidence=change.evidence)
    return not (claim.id in case.struck_ids or change.source in case.sources.struck or case.mark(claim).stale)
