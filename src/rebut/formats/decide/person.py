"""A person's part in the debate: correcting the framing, joining in after the openings, and bringing news."""

from collections.abc import Callable

from rebut.blocking import called
from rebut.case.claims import PERSON
from rebut.case.entries import Framed, News
from rebut.case.question import Question, choice_among, yes_or_no
from rebut.clerk.framing import confirmed, framing_blocks, typed_by_user, with_new_limits
from rebut.engine.debate import Debate
from rebut.engine.pauses import Pause
from rebut.errors import Stopped
from rebut.formats.decide.floor import Floor
from rebut.formats.decide.types import Paused
from rebut.options.base import ChoiceOptions
from rebut.options.reopen import Interjection
from rebut.record.blocks import Items
from rebut.remedies import Message, Remedy
from rebut.sources.editions.replacements import settle

_WAITING = {
    "framing": Message("The run waits for you to check its framing. ", Remedy.ANSWER_PAUSE),
    "openings": Message("The run waits for your questions and objections. ", Remedy.JOIN),
}


def enter_framing(debate: Debate, question: Question, options: ChoiceOptions) -> None:
    """Enter the framer's question. Of its options and criteria, only those that the user typed vouch for a figure."""
    typed = typed_by_user(debate.case, [*options.options, *options.require, *options.goals])
    _enter(debate, Framed(question=question, vouched=typed), "Framer", by="framer")


async def settle_framing(debate: Debate, question: Question, options: ChoiceOptions, *, wait: bool) -> None:
    """Enter the framer's question, and let the user correct it and answer for any proposed replacement."""
    enter_framing(debate, question, options)
    case = debate.case

    def review(answer: Interjection) -> None:
        _corrected(question, answer)
        settle(debate.corpus, case.sources, answer.replaces)

    pause = Pause(moment="framing", question=question, proposed=list(case.sources.proposed.values()))
    if (answer := await _pause(debate, pause, review, wait=wait)) is None:
        return
    corrected = _corrected(question, answer)
    if not debate.spec.keyless:
        corrected = await with_new_limits(debate, "judge", corrected, question)
    settled = confirmed(corrected)
    framed = Framed(question=settled, vouched=settled.phrases)
    if corrected == question:
        case.enter(framed)
    else:
        _enter(debate, framed, "Your correction", by=PERSON)
    if answer.replaces and debate.corpus:
        case.enter(*settle(debate.corpus, case.sources, answer.replaces))
        debate.corpus.observe(case.sources.replaced.values())


def widen_framing(debate: Debate, question: Question, news: News) -> None:
    """Enter the question with the options, requirements and goals that the news brings."""
    required = [*(criterion.text for criterion in question.requirements), *news.requirements]
    goals = news.goals or [criterion.text for criterion in question.goals]
    widened = question.with_options(news.options).with_criteria(required, goals)
    if widened.criteria:
        widened.kind = "choice"
    earlier = debate.case.last(Framed)
    if earlier and widened != earlier.question:
        vouched = [*earlier.vouched, *news.options, *news.requirements, *news.goals]
        _enter(debate, Framed(question=widened, vouched=vouched), "Framer", by="framer")


async def add_limits(debate: Debate, role: str, earlier: Question) -> None:
    """Enter the limits of the requirements that the question has gained."""
    framed = debate.case.last(Framed)
    assert framed
    if (question := await with_new_limits(debate, role, framed.question, earlier)) != framed.question:
        debate.case.enter(framed.model_copy(update={"question": question}))


async def join(debate: Debate, floor: Floor) -> News | None:
    case = debate.case
    pause = Pause(moment="openings", question=case.question, claims=case.claims)
    answer = await _pause(debate, pause, lambda answer: list(map(case.objection, answer.objections)), wait=True)
    if not (answer and (answer.questions or answer.objections)):
        return None
    case.enter(news := News(questions=answer.questions, objections=list(map(case.objection, answer.objections))))
    await enter_news(debate, floor, news)
    return news


async def enter_news(debate: Debate, floor: Floor, news: News) -> None:
    debate.turn("Your questions", None, [Items(items=news.questions)] if news.questions else [], by=PERSON)
    await floor.hear_objections(news.objections)


async def _pause(
    debate: Debate, pause: Pause, review: Callable[[Interjection], object], *, wait: bool
) -> Interjection | None:
    """Ask the person, if there is one. `review` may refuse the answer. It is stored, and never asked for again."""

    async def ask() -> Interjection | None:
        if wait:
            debate.so_far(Paused(pending=pause.moment))
        consult = debate.supervisor.consult
        answer: Interjection | None = await called(consult, pause) if consult else None
        if answer is None and wait:
            raise Stopped(_WAITING[pause.moment])
        review(answer or Interjection())
        if wait:
            debate.so_far(Paused())
        return answer

    return await debate.step(PERSON, pause.moment, None, Interjection | None, ask)  # type: ignore[arg-type]


def _enter(debate: Debate, framed: Framed, speaker: str, *, by: str) -> None:
    debate.case.enter(framed)
    debate.turn(speaker, None, framing_blocks(framed.question), by=by)


def _corrected(question: Question, answer: Interjection) -> Question:
    if answer.options is None and answer.require is None and answer.goals is None:
        return question
    required = [requirement.text for requirement in question.requirements] if answer.require is None else answer.require
    goals = [goal.text for goal in question.goals] if answer.goals is None else answer.goals
    if answer.options not in (None, [option.text for option in question.options]):
        question = choice_among(question.text, answer.options or []).model_copy(update={"criteria": question.criteria})
    elif question.kind == "fact" and (required or goals):
        question = yes_or_no(question.text, question.statement, "choice", [option.text for option in question.options])
    return question.with_criteria(required, goals)
