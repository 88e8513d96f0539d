"""Deciding from a table of options against criteria, where no capable judge is at hand. Code alone does it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from rebut.case.claims import SIDES, Evidence
from rebut.case.question import Question
from rebut.case.rulings import Unweighed
from rebut.case.score import Finding, score_evidence

# The criteria of a question for which nobody named any goals.
BENEFITS, RISKS = "Benefits", "Risks"

GRAVE = 1.0  # A harm of this weight is as heavy as the largest benefit.
NOTABLE = 0.05  # Anything lighter is not worth a reader's time.
_DECAY = 0.4  # Each further effect of one kind counts this much of the one before, so many small ones stay small.
_MARGIN = 0.35  # On the tuning tasks, the leader by any less was wrong as often as right.
_RELATIVE_MARGIN = 0.2  # The same for a proposal, as a share of all the weight for and against it.
_MUCH = 1.1  # It takes several large benefits to reach this.


class Effect(BaseModel):
    """What one note in the sources means for one option."""

    option: str
    criterion: str | None = Field(description="Null if it bears on none of the goals that were named.")
    weight: float = Field(description="Above 0 if it speaks for the option, and below 0 if against it.")
    evidence: list[Evidence]
    withdrawn_by: list[Evidence] = Field(default=[], description="A note that corrects this one.")

    @property
    def counts(self) -> bool:
        return not self.withdrawn_by and abs(self.weight) >= NOTABLE


class Appraisal(BaseModel):
    effects: list[Effect] = []
    unknown: list[str] = Field(default=[], description="Why the sources leave the question open.")
    unweighed: list[Unweighed] = []


def seeks_a_cause(unweighed: Iterable[Unweighed]) -> bool:
    return any(item.kind == "cause" for item in unweighed)


def total(effects: Iterable[Effect]) -> float:
    kinds: dict[tuple[str | None, bool], list[float]] = defaultdict(list)
    for effect in heaviest_first(effects):
        kinds[effect.criterion, effect.weight > 0].append(effect.weight)
    return sum(weight * _DECAY**n for weights in kinds.values() for n, weight in enumerate(weights))


def heaviest_first(effects: Iterable[Effect]) -> list[Effect]:
    counted = [effect for effect in effects if effect.counts]
    return sorted(counted, key=lambda effect: (-abs(effect.weight), effect.evidence[0].id))


def meets(effects: Iterable[Effect], option: str, requirement: str) -> bool | None:
    """Tell whether an option meets a requirement. None if no note says, or if the notes disagree."""
    said = {effect.weight > 0 for effect in effects if (effect.option, effect.criterion) == (option, requirement)}
    return said.pop() if len(said) == 1 else None


def failures(question: Question, effects: Sequence[Effect]) -> list[Effect]:
    required = {requirement.id for requirement in question.requirements}
    return [
        effect
        for effect in heaviest_first(effects)
        if effect.criterion in required and meets(effects, effect.option, effect.criterion) is False
    ]


def scores(question: Question, effects: Sequence[Effect]) -> dict[str, float]:
    """Score each option that fails no requirement. Rejecting a proposal changes nothing, and scores 0."""
    required = {requirement.id for requirement in question.requirements}
    failed = {effect.option for effect in failures(question, effects)}
    return {
        option: total(effect for effect in effects if effect.option == option and effect.criterion not in required)
        for option in question.ids
        if option not in failed
    }


def is_trade_off(question: Question, effects: Sequence[Effect]) -> bool:
    """Tell whether much speaks both for a proposal and against it. Harms weigh more, so a sum would always say no."""
    required = {requirement.id for requirement in question.requirements}
    weights = _both_ways([effect for effect in effects if effect.criterion not in required])
    return question.yes_or_no and question.kind == "choice" and min(weights) >= _MUCH


def _both_ways(effects: Sequence[Effect]) -> tuple[float, float]:
    benefit = total(effect for effect in effects if effect.weight > 0)
    harm = total(effect for effect in effects if effect.weight < 0)
    return benefit, -harm


def verdict_by_sources(copies: Sequence[Sequence[str]], effects: Sequence[Effect]) -> str:
    """Choose between two sides by the evidence score, for effects that all weigh the same."""
    findings = [
        Finding(side=side, evidence=evidence)
        for effect in effects
        for side in SIDES
        if (effect.option == side) == (effect.weight > 0)
        for evidence in effect.evidence
    ]
    return score_evidence(findings, copies).favours or ("too_close" if findings else "insufficient_evidence")


def verdict(question: Question, effects: Sequence[Effect]) -> str:
    """Return the id of the option with a reliable lead, or too_close, none_fits or insufficient_evidence."""
    if not (counted := heaviest_first(effects)):
        return "insufficient_evidence"
    if question.kind == "fact":
        sides = {"for" if effect.weight > 0 else "against" for effect in counted}
        return sides.pop() if len(sides) == 1 else "too_close"
    ranked = sorted(scores(question, effects).items(), key=lambda option_and_score: -option_and_score[1])
    if not ranked:
        return "too_close" if question.two_sided else "none_fits"
    if len(ranked) > 1 and is_trade_off(question, counted):
        return "too_close"
    margin = max(_MARGIN, _RELATIVE_MARGIN * sum(_both_ways(counted))) if question.yes_or_no else _MARGIN
    return "too_close" if len(ranked) > 1 and ranked[0][1] - ranked[1][1] < margin else ranked[0][0]
