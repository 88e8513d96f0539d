"""The scorecard, the verdict by tier, and a card for each round."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import get_args

from rebut.case import stability
from rebut.case.beliefs import Belief, Channels, Tier
from rebut.case.confidence import side_weights
from rebut.case.graph import Graph
from rebut.case.sources import CaseSources
from rebut.case.stability import Stability
from rebut.clerk.briefing import SECTIONS, section_of
from rebut.formats.research.types import Frame, Research, Round, Sentence, Verdict
from rebut.record.blocks import Block, Claims, Heading, Items, Quotes, Table, Text
from rebut.remedies import Message, Remedy
from rebut.report.stability import stability_section
from rebut.sources.editions.differences import Editions
from rebut.text import counted

_QUOTED = 3  # For one belief.


def outcome(found: Research, whole: Graph, sources: CaseSources, topic: str, tried: Mapping[str, int]) -> Research:
    """Report how the research went, with the graph as it stands and, if there is a verdict, the memo."""
    frame, verdict, rounds = found.frame, found.verdict, found.rounds
    assert frame
    graph = whole.snapshot(topic, tried)
    course = {
        name: getattr(found, name) for name in ("frame", "rounds", "verdict", "ended_because", "ledger", "editions")
    }
    research = Research(**dict(graph), **course)
    research.weights = side_weights(graph.beliefs, whole.sides)
    research.contradictions = [conflict for conflict in graph.contradictions if conflict.status == "confirmed"]
    research.possible_contradictions = [conflict for conflict in graph.contradictions if conflict.status == "possible"]
    if verdict:
        research.stability = _stability(whole, topic, research)
        research.summary = _summary(frame, verdict, research)
        research.memo = [
            *(_sentence(sentence, said=research.summary) for sentence in verdict.answer),
            *_editions(research.editions),
            *_scorecard(frame, research),
            *_findings(frame, verdict, research),
        ]
        for round in rounds:
            research.memo += [Heading(text=f"Round {round.number}"), *card(round, frame)]
        research.memo += stability_section(research.stability, sources, frame.told(research.stability.favours or ""))
    return research


def card(round: Round, frame: Frame) -> list[Block]:
    sides = ", ".join(f"{frame.sides[side].name} {clarity.score:.2f}" for side, clarity in round.clarity.sides.items())
    lines = [f"{frame.sides[side].name} searched: {'; '.join(queries)}" for side, queries in round.queries.items()]
    lines.append(f"{counted(round.findings, 'new finding')} from {counted(len(round.sources), 'source')}")
    lines += [f"Conflict: {first} / {second}" for first, second in round.conflicts]
    lines += [f"Answered: {gap}" for gap in round.gaps_resolved] + [f"Opened: {gap}" for gap in round.gaps_opened]
    lines.append(f"Clarity {round.clarity.score:.2f} ({sides}); the next move is worth {round.next_value:.2f}")
    failed: list[Block] = [Claims(claims=round.failed_claims)] if round.failed_claims else []
    return [Text(text=round.reasoning), Items(items=lines), *failed]


def _stability(graph: Graph, topic: str, research: Research) -> Stability:
    def weigh(gone: Collection[str]) -> dict[str, float]:
        return side_weights(graph.without(gone).snapshot(topic).beliefs, graph.sides)

    return stability.by_sources(sorted({source for belief in research.beliefs for source in belief.sources}), weigh)


def _summary(frame: Frame, verdict: Verdict, research: Research) -> str:
    if verdict.answer and (frame.open or len(frame.sides) > 2 or verdict.leaning in ("mixed", "unknown")):
        return verdict.answer[0].text
    if frame.open and research.beliefs:
        return f"The firmest finding: {research.beliefs[0].text}"
    if verdict.leaning == "unknown":
        return f"Unknown: the sources hold no evidence for {'either' if len(frame.sides) == 2 else 'any'} side."
    firm = any(belief.tier == "established" for belief in research.beliefs)
    caveat = "" if firm else " Nothing is confirmed by enough independent sources to count as established."
    if verdict.leaning == "mixed":
        return f"The evidence is mixed.{caveat}"
    return f"The evidence leans to one side: {frame.sides[verdict.leaning].name}.{caveat}"


def _editions(found: Sequence[Editions]) -> Iterator[Block]:
    if found:
        yield Heading(text="Editions that differ")
    for editions in found:
        earlier, later = (
            f"{path} of {date}" if date else path
            for path, date in zip((editions.earlier, editions.later), editions.dates, strict=True)
        )
        if editions.replaced:
            yield Text(text=f"{later} replaces {earlier}, which therefore weighs nothing.")
        else:
            yield Text(text=f"{later} is later than {earlier}, and may correct it.")
        yield Table(
            columns=["Earlier", "Later"],
            rows=[[was.quote, now.quote] for was, now in editions.differences],
            evidence=[[[was], [now]] for was, now in editions.differences],
        )


def _scorecard(frame: Frame, research: Research) -> Iterator[Block]:
    tiers, gaps = Counter(belief.tier for belief in research.beliefs), Counter(gap.status for gap in research.gaps)
    by_tier = ", ".join(f"{tiers[tier]} {tier}" for tier in get_args(Tier))
    yield Heading(text="Scorecard")
    yield Items(
        items=[
            f"Beliefs: {len(research.beliefs)} ({by_tier})",
            f"Contradictions: {len(research.contradictions)}, and {len(research.possible_contradictions)} possible",
            f"Gaps: {gaps['open']} open, {gaps['resolved']} resolved",
            f"Sources with evidence: {len({source for belief in research.beliefs for source in belief.sources})}",
            f"Stopped after {counted(len(research.rounds), 'round')}. {research.ended_because}",
        ]
    )
    rows = {
        "Overall": research.clarity,
        **{frame.sides[side].name: clarity for side, clarity in research.clarity.sides.items()},
    }
    yield Table(
        columns=["", "Clarity", "Resolution", "Certainty", "Coherence", "Coverage"],
        rows=[
            [name, *(f"{getattr(clarity, channel):.2f}" for channel in Channels.model_fields)]
            for name, clarity in rows.items()
        ],
    )
    yield Text(text="Clarity is readiness to decide, from 0 to 1. It does not say that the answer is right.")
    yield Table(
        columns=["Side", "Weight"],
        rows=[[frame.sides[side].name, f"{weight:.2f}"] for side, weight in research.weights.items()],
    )
    yield Text(
        text="Weight adds up the confidence of the beliefs that favour a side. It does not say what is at stake."
    )


def _findings(frame: Frame, verdict: Verdict, research: Research) -> Iterator[Block]:
    unquoted = {belief.id: belief for belief in research.beliefs}
    for name, sentences in verdict.sections.items():
        yield Heading(text=SECTIONS[name])
        for sentence in sentences:
            cited = [unquoted.pop(belief_id) for belief_id in sentence.beliefs if belief_id in unquoted]
            is_only_the_belief = [sentence.text] == [belief.text for belief in cited]
            if not (is_only_the_belief and cited[0].evidence):
                yield _sentence(sentence)
            yield from (Quotes(label=_label(frame, belief), evidence=belief.evidence[:_QUOTED]) for belief in cited)
        if more := sum(section_of(belief) == name for belief in unquoted.values()):
            yield Text(text=Message(f"The graph has {more} more, ", Remedy.LIST_BELIEFS))
    if research.contradictions:
        yield Heading(text="Where the sources contradict each other")
        yield Items(
            items=[
                " / ".join(f"{text} [{belief}]" for text, belief in zip(conflict.texts, conflict.beliefs, strict=True))
                for conflict in research.contradictions
            ]
        )
    if verdict.unknown:
        yield from (Heading(text="Unknown"), Items(items=verdict.unknown))
    if answered := [f"{gap.text} [{', '.join(gap.resolved_by)}]" for gap in research.gaps if gap.resolved_by]:
        yield from (Heading(text="Gaps answered"), Items(items=answered))


def _sentence(sentence: Sentence, said: str = "") -> Text:
    """Write a sentence with its grounds, or only the grounds if the headline has already `said` it."""
    grounds = ", ".join(sentence.beliefs)
    return Text(text=f"That rests on {grounds}." if sentence.text == said else f"{sentence.text} [{grounds}]")


def _label(frame: Frame, belief: Belief) -> str:
    side = frame.sides[belief.side].name if belief.side else "Neither side"
    if belief.against:
        side = f"Against {frame.sides[belief.against].name}"
    return f"{belief.id}, {side}, confidence {belief.confidence:.2f}, {counted(belief.independent_sources, 'source')}"
