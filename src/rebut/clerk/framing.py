"""Framing a question, once: what is asked, the options, and the requirements and goals that they are judged by."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from rebut.case.calculations import Comparison
from rebut.case.case import Case
from rebut.case.entries import Framed
from rebut.case.question import MOST_OPTIONS, Limit, Question, choice_among, distinct, yes_or_no
from rebut.clerk.checks.citations import look_up, user_words
from rebut.clerk.checks.scales import limit_as_given
from rebut.clerk.checks.tracing import FIGURE_NOT_FOUND, Known
from rebut.clerk.numbers.sources import figures_in
from rebut.clerk.search.shared_prefix import SharedPrefix, prompts
from rebut.clerk.search.source_search import Dossier, SourceSearch
from rebut.engine.debate import Debate
from rebut.engine.format import Expected
from rebut.engine.replies import Reply
from rebut.engine.spec import Spec
from rebut.options.base import MOST_CRITERIA, ChoiceOptions
from rebut.record.blocks import Block, Items, Text
from rebut.text import one_line, overlap, shorten

_GLANCE = 24  # Passages that the framer sees of a folder that does not fit.
_SAME_REQUIREMENT = 0.6  # The share of words in common at which a limit's text is taken for a requirement's.


class GivenLimit(Reply):
    requirement: str = Field(description="Its text, word for word.")
    comparison: Comparison
    value: float
    unit: str


class Limits(Reply):
    limits: list[GivenLimit]


class Criteria(Reply):
    requirements: list[str]
    goals: list[str]
    limits: list[GivenLimit] = []


class Course(Reply):
    cites: list[str]
    option: str


class Framing(Reply):
    form: Literal["fact", "proposal", "choice"]
    statement: str
    options: list[str]
    requirements: list[str]
    goals: list[str]
    limits: list[GivenLimit] = []
    other_course: Course | None = None

    @model_validator(mode="after")
    def _has_a_choice(self) -> Self:
        if self.form == "choice" and not 2 <= len(distinct(self.options)) <= MOST_OPTIONS:
            raise ValueError(f"a choice has from 2 to {MOST_OPTIONS} different options")
        return self


def review_options(spec: Spec, options: ChoiceOptions) -> None:
    """Refuse too few or too many options before anything is spent."""
    if options.options:
        choice_among(spec.question, options.options)


def expected_framing(role: str, shared_tokens: int) -> Expected:
    return Expected(role, 1, 750, 150, shared_tokens)


async def frame(debate: Debate, role: str, options: ChoiceOptions, folder: SharedPrefix) -> Question:
    text = debate.spec.question
    seat = debate.seat("framer", prompts("framer_rules", spec=debate.spec), role=role, shared=folder.shared)
    passages = None if options.options or folder.whole else await folder.glance(text, _GLANCE)
    prompt = prompts("frame", given=options, passages=passages, most=MOST_OPTIONS, sourced=folder.shared is not None)
    reply = await seat.ask(prompt, Criteria if options.options else Framing, tokens=1_000, remember=False)
    if not isinstance(reply, Framing):
        question = choice_among(text, options.options)
    elif reply.form == "choice":
        question = choice_among(text, reply.options)
    else:
        kind: Literal["fact", "choice"] = "fact" if reply.form == "fact" and not options.require else "choice"
        question = yes_or_no(text, reply.statement or text, kind, reply.options)
    assert isinstance(reply, Framing | Criteria)
    if question.kind == "fact":
        return question
    shown = folder.dossier()
    shown.add(passages or [])
    traced = _traced(reply, debate, shown, [*options.options, *options.require, *options.goals])
    required = [*options.require, *traced.requirements[:MOST_CRITERIA]]
    question = question.with_criteria(required, options.goals or traced.goals[:MOST_CRITERIA])
    if isinstance(reply, Framing) and reply.other_course:
        question.offered = _offered(reply.other_course, question, shown, debate)
    return _with_limits(question, reply.limits, [*options.require, *user_words(debate)])


async def criteria_in_context(debate: Debate, role: str, question: Question, folder: SharedPrefix) -> Question:
    """Read a question's criteria again after the user changed the context. Its options stay the same."""
    if question.kind == "fact":
        return question
    seat = debate.seat("framer", prompts("framer_rules", spec=debate.spec), role=role, shared=folder.shared)
    reply = await seat.ask(prompts("reframe", question=question), Criteria, tokens=900, remember=False)
    traced = _traced(reply, debate, folder.dossier(), [criterion.text for criterion in question.criteria])
    question = question.with_criteria(traced.requirements[: 2 * MOST_CRITERIA], traced.goals[:MOST_CRITERIA])
    return _with_limits(question, reply.limits, user_words(debate))


async def with_new_limits(debate: Debate, role: str, question: Question, earlier: Question) -> Question:
    """Have the framer give the limits of any requirements with figures that the user has added or reworded."""
    known = {criterion.text.replace(FIGURE_NOT_FOUND, "") for criterion in earlier.requirements}
    new = [criterion.text for criterion in question.requirements if criterion.text not in known and not criterion.limit]
    if not (debate.sourced and any(map(figures_in, new))):
        return question
    seat = debate.seat("framer-limits", prompts("framer_rules", spec=debate.spec), role=role)
    reply = await seat.ask(prompts("new_limits", requirements=new), Limits, tokens=500, remember=False)
    return _with_limits(question, reply.limits, new)


def _with_limits(question: Question, limits: Sequence[GivenLimit], typed: Sequence[str]) -> Question:
    """Give each requirement its limit, provided that the user typed that figure."""
    question, known = question.model_copy(deep=True), [figure for text in typed for figure in figures_in(text)]
    if not question.requirements:
        return question
    for given in limits:
        shares = [overlap(given.requirement, criterion.text) for criterion in question.requirements]
        value = limit_as_given(given.value, given.unit, known)
        if value is not None and max(shares) >= _SAME_REQUIREMENT:
            criterion = question.requirements[shares.index(max(shares))]
            criterion.limit = Limit(comparison=given.comparison, value=value, unit=one_line(given.unit))
    return question


def _offered(course: Course, question: Question, shown: Dossier, debate: Debate) -> str:
    """Return the framer's other course, if it cites the sources, is new, and there is room for it."""
    evidence, unknown = look_up(course.cites, shown)
    texts = [option.text for option in question.options]
    is_new = len(distinct([*texts, course.option])) > len(texts)
    if unknown or not (evidence and is_new and len(texts) < MOST_OPTIONS):
        return ""
    known = Known([*(sentence.quote for sentence in evidence), *user_words(debate)])
    return "" if known.untraced(course.option) else shorten(one_line(course.option), 160)


def typed_by_user(case: Case, texts: Sequence[str]) -> list[str]:
    """Leave out the options and criteria that a model wrote in an earlier framing, which cannot vouch for a figure."""
    earlier = case.everywhere(Framed)
    carried_over = {text for framed in earlier for text in framed.question.phrases}
    carried_over -= {text for framed in earlier for text in framed.vouched}
    return [text for text in texts if text not in carried_over]


def _traced(reply: Criteria | Framing, debate: Debate, shown: Dossier, given: Sequence[str]) -> Criteria:
    """Mark each figure in the framer's criteria that it did not take from the user, a source or a `given` phrase."""
    texts = [text for text in given if FIGURE_NOT_FOUND not in text]
    known = Known([*texts, *user_words(debate)])
    if any(map(known.untraced_figures, [*reply.requirements, *reply.goals])):  # Only then are the sources parsed.
        known = Known.to_reader_of(shown, SourceSearch(debate) if debate.sourced else None, debate, texts=texts)
    return Criteria(requirements=list(map(known.mark, reply.requirements)), goals=list(map(known.mark, reply.goals)))


def confirmed(question: Question) -> Question:
    """Return the question without the marks on its framer's figures, since the user now vouches for them."""
    criteria = [
        criterion.model_copy(update={"text": criterion.text.replace(FIGURE_NOT_FOUND, "")})
        for criterion in question.criteria
    ]
    return question.model_copy(update={"criteria": criteria})


def as_options(question: Question) -> dict[str, list[str]]:
    """Return the options with which another format takes the question as it was framed here."""
    return {
        "options": list(question.choice or ()),
        "require": [requirement.text for requirement in question.requirements[:MOST_CRITERIA]],
        "goals": [goal.text for goal in question.goals[:MOST_CRITERIA]],
    }


def framing_blocks(question: Question) -> list[Block]:
    if question.kind == "fact":
        return [Text(label="A matter of fact", text=question.statement)]
    options = [f"Option: {option.text}" for option in question.options]
    criteria = [f"{criterion.kind.capitalize()}: {criterion.text}" for criterion in question.criteria]
    offered = [Text(label="The sources also put forward", text=question.offered)] if question.offered else []
    return [Items(items=[*options, *criteria]), *offered]
