"""The keyless protocol of `decide`, `solo` and `panel`: frame by the wording, appraise the sources, and add up."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from rebut.case.case import Case
from rebut.case.claims import CLERK, Claim, Evidence, next_id
from rebut.case.entries import Claimed, Framed, News
from rebut.case.motion import parse_motion
from rebut.case.question import Question, choice_among
from rebut.case.rulings import DecidedBy, Judgement, Weight
from rebut.clerk.clerk import Clerk
from rebut.clerk.meaning import stance
from rebut.clerk.meaning.notes import quoted
from rebut.clerk.rechecking import recheck
from rebut.engine.debate import Debate
from rebut.errors import InputError
from rebut.formats.decide import person
from rebut.formats.decide.panel.types import Attributed, Synthesis
from rebut.formats.decide.view import verdict_line
from rebut.keyless.appraisal import appraise
from rebut.keyless.follow_up import answering_sentences
from rebut.keyless.ruling import rule
from rebut.keyless.table import BENEFITS, NOTABLE, RISKS, Effect, seeks_a_cause
from rebut.options.decide import DecideOptions, DecisionOptions, PanelOptions
from rebut.record.blocks import Claims
from rebut.record.results import Outcome
from rebut.remedies import Message, Remedy
from rebut.text import shorten


async def decide(debate: Debate, options: DecisionOptions) -> Outcome:
    debate.phase("Framing")
    wait = isinstance(options, DecideOptions) and options.confirm
    await person.settle_framing(debate, await _frame(debate, options), options, wait=wait)
    return await _weigh(debate, options)


async def panel(debate: Debate, options: PanelOptions) -> Outcome:
    """Decide the question or, if it names no options, quote the sentences that answer it."""
    if options.options or has_options(debate.spec.question):
        return await decide(debate, options)
    debate.phase("Evidence")
    sentences = await answering_sentences(debate, debate.spec.question, debate.spec.question)
    claims = [_enter(debate.case, [sentence], side=None) for sentence in sentences]
    said = " ".join(claim.text for claim in claims) or "The sources do not tell."
    recommendation = Attributed(text=said, experts=[], claims=[claim.id for claim in claims])
    debate.case.report("synthesis", Synthesis(recommendation=recommendation))
    debate.turn("From the sources", None, [Claims(claims=claims)] if claims else [], by=CLERK)
    return Outcome(summary=shorten(said, 300))


async def reopen(debate: Debate, options: DecisionOptions) -> Outcome:
    news = debate.case.last(News)
    assert news
    debate.phase(f"Reopening {max(1, len(debate.case.all(Judgement)))}")
    if not debate.case.last(Framed):
        options = options.model_copy(update={"options": news.options})
        person.enter_framing(debate, await _frame(debate, options), options)
    person.widen_framing(debate, debate.case.question, news)
    return await _weigh(debate, options)


async def rejudge(debate: Debate, options: DecisionOptions) -> Outcome:
    if not debate.case.last(Framed):
        person.enter_framing(debate, await _frame(debate, options), options)
    return await _weigh(debate, options)


def has_options(text: str) -> bool:
    """Tell whether a question's two sides can be read from its wording."""
    try:
        parse_motion(text)
    except InputError:
        return False
    return True


async def _frame(debate: Debate, options: DecisionOptions) -> Question:
    text = debate.spec.question
    question = choice_among(text, options.options) if options.options else parse_motion(text)
    if question.kind == "fact" and not (options.require or options.goals) and await _is_factual(debate, question):
        return question
    choice = question.model_copy(update={"kind": "choice"})
    return choice.with_criteria(options.require, options.goals or [BENEFITS, RISKS])


async def _is_factual(debate: Debate, question: Question) -> bool:
    """Tell whether a question that reads like a matter of fact is one."""
    if not (debate.sourced and debate.spec.clerk == "nli"):
        return True
    work = partial(stance.is_factual, debate.spec.encoders, question)
    return await debate.step("clerk", "factual", question.statement, bool, work)


async def _weigh(debate: Debate, options: DecisionOptions) -> Outcome:
    case, clerk = debate.case, Clerk(debate)
    earlier = len(case.all(Judgement))
    debate.phase(f"Evidence {earlier + 1}" if earlier else "Evidence")
    await recheck(debate, clerk)
    known = {claim.id for claim in case.claims}
    appraisal = await appraise(debate, clerk)
    notable = [effect for effect in appraisal.effects if abs(effect.weight) >= NOTABLE]
    notable.sort(key=lambda effect: (-abs(effect.weight), effect.evidence[0].id))
    enter = _clue if seeks_a_cause(appraisal.unweighed) else _weight
    weights = [enter(case, effect, clerk) for effect in notable]
    _show(debate, [claim for claim in case.claims if claim.id not in known], options.seating.claims)

    copies = clerk.copies_among(case.claims)
    judgement = rule(case, weights, appraisal.unweighed, copies, _method(debate), appraisal.unknown)
    case.enter(judgement)
    if judgement.grounds.next_step:
        debate.notice(Message(Remedy.GET_RULING))
    return verdict_line(case, debate.spec)


def _method(debate: Debate) -> DecidedBy:
    """Leave a plain choice between two sides to the count of sources, if the clerk gives its notes no weights."""
    question = debate.case.question
    is_plain = question.two_sided and question.kind == "choice" and not question.requirements
    return "evidence_score" if not debate.sourced or (is_plain and debate.spec.clerk == "model") else "table"


def _weight(case: Case, effect: Effect, clerk: Clerk) -> Weight:
    """Enter the claim that an effect rests on, and any that corrects it."""
    rivals = [option for option in case.question.ids if option != effect.option]
    rival = rivals[0] if len(rivals) == 1 else None  # Among more options, a drawback is no one rival's point.
    side, other = (effect.option, rival) if effect.weight > 0 else (rival, effect.option)
    about = {"option": effect.option, "criterion": effect.criterion}
    claim = _enter(case, effect.evidence, side, clerk, **about)
    correction = _enter(case, effect.withdrawn_by, other, clerk, attacks=claim.id) if effect.withdrawn_by else None
    return Weight(claim=claim.id, weight=effect.weight, corrected_by=correction and correction.id, **about)


def _clue(case: Case, effect: Effect, clerk: Clerk) -> Weight:
    """Enter a note about a suspect, as a claim that takes no side."""
    claim = _enter(case, effect.evidence, None, clerk)
    return Weight(claim=claim.id, weight=effect.weight, option=effect.option, criterion=effect.criterion)


def _enter(case: Case, evidence: list[Evidence], side: str | None, clerk: Clerk | None = None, **fields: Any) -> Claim:
    """Return the claim that quotes these sentences word for word, entering it if the case does not have it."""
    text = quoted(evidence)
    for claim in case.claims:
        if claim.text == text and (claim.stands or claim.struck) and _sources(claim.evidence) == _sources(evidence):
            return claim
    letter = case.question.option(side).letter if side else "N"
    claim = Claim(id=next_id(letter, case.claims), side=side, text=text, evidence=evidence, author=CLERK, **fields)
    claim.status, claim.note = "supported", "It is word for word."
    claim.caveat = clerk.withdrawn.caveat(claim) if clerk else ""
    case.enter(Claimed(claim=claim))
    return claim


def _show(debate: Debate, claims: Sequence[Claim], most: int) -> None:
    """Publish the weightiest of each side's new claims, and the corrections that took a claim out of the count."""
    question = debate.case.question
    for side in question.ids:
        own = [claim for claim in claims if claim.side == side and not claim.attacks][:most]
        debate.turn(question.case_title(side), side, [Claims(claims=own)] if own else [], by=CLERK)
        drawbacks = [claim for claim in claims if claim.is_drawback_of(side) and not claim.attacks][:most]
        title = f"The case against {question.name(side)}"
        debate.turn(title, None, [Claims(claims=drawbacks)] if drawbacks else [], by=CLERK)
    clues = [claim for claim in claims if not (claim.side or claim.option or claim.attacks)]
    debate.turn("From the sources", None, [Claims(claims=clues)] if clues else [], by=CLERK)
    corrections = [claim for claim in claims if claim.attacks]
    debate.turn("Rebuttals that counted", None, [Claims(claims=corrections)] if corrections else [], by=CLERK)


def _sources(evidence: Iterable[Evidence]) -> set[str]:
    return {sentence.source for sentence in evidence}
