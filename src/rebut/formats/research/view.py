"""The result of `research`, as a view of the case."""

from collections import Counter
from collections.abc import Collection

from rebut.case.case import Case
from rebut.case.entries import Found, Reported
from rebut.case.findings import graph_of, ledger_of, topic_of
from rebut.engine.spec import Spec
from rebut.formats.research.judge import plain_verdict
from rebut.formats.research.memo import outcome
from rebut.formats.research.types import Frame, Research, Round, Verdict
from rebut.options.research import ResearchOptions
from rebut.record.blocks import Text
from rebut.sources.editions.differences import Editions

_STRUCK = " (struck)"


def research_view(case: Case, spec: Spec) -> Research:
    if not (frames := case.reported("frame", Frame)):
        return Research()
    frame, graph = frames[-1], graph_of(case, ResearchOptions.model_validate(spec.options).trust)
    rounds = case.reported("round", Round)
    gone = {entry.claim.text for entry in case.all(Found)} - {finding.text for finding in graph.observations.values()}
    found = Research(
        frame=frame,
        rounds=[_marked(round, gone) for round in rounds],
        editions=standing_editions(case),
        ended_because="".join(case.reported("ending", str)),
        ledger=ledger_of(case),
    )

    changed: list[str] = []
    if verdicts := [entry for entry in case.all(Reported) if entry.name == "verdict"]:
        found.verdict, changed = Verdict.model_validate(verdicts[-1].value), case.changed_since(verdicts[-1])
    topic = topic_of(case)
    snapshot = graph.snapshot(topic)
    earlier = found.verdict
    if earlier and (changed or not _cited(earlier) <= {belief.id for belief in snapshot.beliefs}):
        found.verdict = plain_verdict(snapshot)  # The judge's words rested on another graph.

    tried = Counter(subject for round in rounds for subject in set(round.pursuing))
    research = outcome(found, graph, case.sources, topic, tried)
    if changed and earlier and research.verdict:
        names = ", ".join(map(case.sources.path_of, changed))
        research.memo.insert(0, Text(label=f"Without {names}", text=_turn(frame, earlier, research.verdict)))
    return research


def standing_editions(case: Case) -> list[Editions]:
    """List the pairs of editions whose figures differ, less any with a struck source."""
    return [
        pair
        for pair in case.reported("editions", Editions)
        if not any(case.sources.is_struck(quoted) for difference in pair.differences for quoted in difference)
    ]


def _cited(verdict: Verdict) -> set[str]:
    sentences = [*verdict.answer, *(sentence for section in verdict.sections.values() for sentence in section)]
    return {belief for sentence in sentences for belief in sentence.beliefs}


def _turn(frame: Frame, before: Verdict, after: Verdict) -> str:
    if before.leaning == after.leaning:
        return f'The leaning of the evidence is still "{frame.told(after.leaning)}".'
    return f'The leaning of the evidence turns from "{frame.told(before.leaning)}" to "{frame.told(after.leaning)}".'


def _marked(round: Round, gone: Collection[str]) -> Round:
    conflicts = [tuple(text + _STRUCK if text in gone else text for text in pair) for pair in round.conflicts]
    return round.model_copy(update={"conflicts": conflicts})
