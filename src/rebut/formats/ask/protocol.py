"""Answer from the case, which the answer adds nothing to."""

from collections.abc import Awaitable, Callable, Iterator, Sequence

from rebut.case.claims import Claim
from rebut.case.entries import Framed, Researched
from rebut.case.findings import beliefs_as_claims, graph_of, topic_of
from rebut.engine.debate import Debate
from rebut.formats.ask import answering
from rebut.formats.ask.types import Answer, AskOptions, Exchange
from rebut.record import runs
from rebut.record.blocks import Block, Quotes, Text

_MOST_BELIEFS = 120

Answering = Callable[[Debate, AskOptions, Sequence[Claim], Sequence[Exchange]], Awaitable[Answer]]


async def ask(debate: Debate, options: AskOptions, answer: Answering = answering.answer) -> Answer:
    debate.phase("Follow-up")
    found = await answer(debate, options, _claims(debate, options), _earlier(debate, options))
    quoted = (*found.evidence, *(evidence for claim in found.claims for evidence in claim.evidence))
    found.evidence = list({(evidence.source, evidence.start): evidence for evidence in quoted}.values())
    found.summary, found.memo = found.answer, list(_memo(found))
    return found


def _claims(debate: Debate, options: AskOptions) -> list[Claim]:
    """Return the claims as the run's reader knows them. Those of research are its beliefs."""
    if not debate.case.all(Researched):
        return debate.admissible.claims
    topic = topic_of(debate.case) if debate.case.last(Framed) else options.topic
    beliefs = graph_of(debate.case, options.trust).snapshot(topic).beliefs
    return beliefs_as_claims(beliefs)[:_MOST_BELIEFS]


def _earlier(debate: Debate, options: AskOptions) -> list[Exchange]:
    """Return the earlier follow-ups that still exist, less any that rests on what is no longer evidence."""
    stored = (runs.get(debate.store, run_id) for run_id in options.earlier)
    exchanges = [Exchange(question=run.question, **run.outcome) for run in stored if run and run.status == "complete"]
    return [
        exchange
        for exchange in exchanges
        if not any(map(debate.case.sources.why_stale, exchange.evidence))
        and not debate.admissible.traces.found_in(f"{exchange.question} {exchange.answer}")
    ]


def _memo(found: Answer) -> Iterator[Block]:
    yield from (Text(label="Working", text=calculation.working) for calculation in found.calculations)
    if found.evidence:
        yield Quotes(label="From the sources", evidence=found.evidence)
