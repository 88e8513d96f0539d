"""A person's part in the debate: correcting the framing, joining in after the openings, and bringing news."""

from collections.abc import Callable, Sequence

from rebut.blocking import called
from rebut.case.entries import Framed, News, Objection
from rebut.case.question import Question, choice_among, yes_or_no
from rebut.clerk.framing import framing_blocks
from rebut.engine.debate import Debate
from rebut.engine.pauses import Interjection, Pause
from rebut.errors import Stopped
from rebut.formats.decide.floor import PERSON, Floor
from rebut.formats.decide.view import progress
from rebut.record.blocks import Items
from rebut.remedies import Remedy

_WAITING = {
    "framing": f"The run waits for you to check its framing. {Remedy.ANSWER_PAUSE}",
    "openings": f"The run waits for your questions and objections. {Remedy.JOIN}",
}


async def settle_framing(debate: Debate, question: Question, *, wait: bool) -> None:
    _enter_framing(debate, question, "Framer", by="framer")
    pause = Pause(moment="framing", question=question)
    answer = await _pause(debate, pause, lambda answer: _corrected(question, answer), wait=wait)
    if (corrected := _corrected(question, answer)) != question:
        _enter_framing(debate, corrected, "Your correction", by=PERSON)
    debate.so_far(progress(debate.case))


def widen_framing(debate: Debate, question: Question, news: News) -> None:
    required, goals = ([each.text for each in criteria] for criteria in (question.requirements, question.goals))
    widened = question.with_options(news.options).with_criteria([*required, *news.requirements], goals)
    if widened != debate.case.question:
        _enter_framing(debate, widened, "Framer", by="framer")


async def join(debate: Debate, floor: Floor) -> News | None:
    case = debate.case
    pause = Pause(moment="openings", question=case.question, claims=case.claims)
    answer = await _pause(debate, pause, lambda answer: _named(debate, answer.objections), wait=True)
    debate.so_far(progress(case))
    if not (answer.questions or answer.objections):
        return None
    case.enter(news := News(questions=answer.questions, objections=_named(debate, answer.objections)))
    await enter_news(debate, floor, news)
    return news


async def enter_news(debate: Debate, floor: Floor, news: News) -> None:
    debate.turn("Your questions", None, [Items(items=news.questions)] if news.questions else [], by=PERSON)
    await floor.hear_objections(news.objections)
    debate.so_far(progress(debate.case))


async def _pause(debate: Debate, pause: Pause, review: Callable[[Interjection], object], *, wait: bool) -> Interjection:
    """The answer is stored, even an empty one, so that a resumed run never asks again. `review` may refuse it."""

    async def ask() -> Interjection:
        if wait:
            debate.so_far(progress(debate.case, pending=pause.moment))
        consult = debate.supervisor.consult
        answer: Interjection | None = await called(consult, pause) if consult else None
        if answer is None and wait:
            raise Stopped(_WAITING[pause.moment])
        review(answer or Interjection())
        return answer or Interjection()

    return await debate.step(PERSON, pause.moment, None, Interjection, ask)


def _enter_framing(debate: Debate, question: Question, speaker: str, *, by: str) -> None:
    debate.case.enter(Framed(question=question))
    debate.turn(speaker, None, framing_blocks(question), by=by)


def _corrected(question: Question, answer: Interjection) -> Question:
    if answer.options is None and answer.require is None and answer.goals is None:
        return question
    required = [each.text for each in question.requirements] if answer.require is None else answer.require
    goals = [each.text for each in question.goals] if answer.goals is None else answer.goals
    if answer.options not in (None, [each.text for each in question.options]):
        question = choice_among(question.text, answer.options or [])
    elif question.kind == "fact" and (required or goals):
        question = yes_or_no(question.text, question.statement, "choice", [each.text for each in question.options])
    return question.with_criteria(required, goals)


def _named(debate: Debate, objections: Sequence[Objection]) -> list[Objection]:
    return [each.model_copy(update={"claim": debate.case.claim_called(each.claim).id}) for each in objections]
