"""Reading a file of questions or motions, for a comparison or a tournament, and drawing a sample of them."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from rebut.case.answers import Verdict, read_answer
from rebut.case.motion import parse_motion
from rebut.case.question import choice_among, distinct
from rebut.case.rulings import answered
from rebut.errors import InputError
from rebut.options.base import ChoiceOptions
from rebut.readers.content import Unreadable
from rebut.runner.config import validated
from rebut.runner.inputs import checked_context, checked_question
from rebut.sources.records import listed_in, read_column
from rebut.text import listed, one_line, storable

MAX_QUESTIONS = 10_000
_TEXT = ("question", "claim", "motion")
_ANSWER = ("answer", "label", "right_answer", "correct_answer", "verdict", "right_option", "correct_option", "expected")
_OPTIONS = ("options", "choices", "alternatives")
_REQUIRE = ("require", "requirement", "requirements")
_DOCUMENTS = ("docs", "documents", "doc", "document", "files", "folder")
_ONE_OPTION = re.compile(r"(?:option|choice)_?([1-9a-i])|([a-i])")
_KNOWN = {"id", "context", *_TEXT, *_ANSWER, *_OPTIONS, *_REQUIRE, *_DOCUMENTS}


class Question(BaseModel):
    id: str
    text: str
    answer: Verdict | None = Field(default=None, description="The right verdict, if it is known.")
    choice: str | None = Field(default=None, description="The text of the right option, if one is.")
    options: list[str] = []
    require: list[str] = []
    context: str = Field(default="", description="It follows the study's own.")
    documents: list[str] = Field(default=[], description="Files or folders that only this question reads.")
    place: SkipJsonSchema[str] = Field(default="", exclude=True)  # In its file, for messages.
    unread_columns: SkipJsonSchema[list[str]] = Field(default=[], exclude=True)


def read_questions(path: Path) -> list[Question]:
    """Read a file of questions. Their documents are only named, and none is opened."""
    try:
        rows = read_column(path, *_TEXT, most=MAX_QUESTIONS, keep_lines=True)
    except Unreadable as error:
        raise InputError(f"Cannot read the questions in {path}: {error}.") from error
    questions: dict[str, Question] = {}
    for number, (place, row) in enumerate(rows, 1):
        try:
            question = _question(row, row.get("id") or str(number), place)
            if questions.setdefault(question.id, question) is not question:
                raise Unreadable(f"the id {question.id} on {place} is used twice")
        except (Unreadable, InputError) as error:
            reason = f"on {place}: {error}" if place not in str(error) else str(error)
            reason = reason[0].lower() + reason[1:]
            raise InputError(f"Cannot read the questions in {path}: {reason.rstrip('.')}.") from None
    return list(questions.values())


def checked(questions: Sequence[Question]) -> list[Question]:
    """Check questions that came from no file, by the same rules as those that did."""
    if len({question.id for question in questions}) < len(questions):
        raise InputError("Two questions have the same id.")
    found = []
    for number, question in enumerate(questions, 1):
        try:
            found.append(settled(question, [question.choice or question.answer or ""], f"question {number}"))
        except (Unreadable, InputError) as error:
            raise InputError(f"Question {number}: {str(error).rstrip('.')}.") from None
    return found


def unread_answers(questions: Sequence[Question]) -> list[str]:
    """Warn if no answer was found, though the file has columns that might hold them."""
    unread = sorted({column for question in questions for column in question.unread_columns})
    if not unread or any(question.answer for question in questions):
        return []
    return [f"No right answers were found. If they are under {listed(unread)}, call that column `answer`."]


def draw(questions: Sequence[Question], size: int, seed: int) -> list[Question]:
    """Draw a sample with the right answers as evenly spread as can be, in the file's order."""
    if not 1 <= size <= len(questions):
        raise InputError(f"The sample must be from 1 to {len(questions):,}, the number of questions.")
    by_answer: defaultdict[str, list[str]] = defaultdict(list)
    for question in random.Random(seed).sample(questions, len(questions)):
        by_answer[question.answer or ""].append(question.id)
    in_turn = chain.from_iterable(zip_longest(*(ids for _, ids in sorted(by_answer.items()))))
    chosen = set([question_id for question_id in in_turn if question_id is not None][:size])
    return [question for question in questions if question.id in chosen]


def _question(row: Mapping[str, str], name: str, place: str) -> Question:
    def cells(columns: Sequence[str]) -> list[str]:
        return [row[column] for column in columns if row.get(column, "").strip()]

    options = [option for cell in cells(_OPTIONS) for option in listed_in(cell, commas=True)]
    columns = {match[1] or match[2]: row[key] for key in row if (match := _ONE_OPTION.fullmatch(key)) and row[key]}
    if options and columns:
        raise Unreadable(f"{place} gives options both as a list and in columns")
    question = Question(
        id=name,
        text=next(row[column] for column in _TEXT if column in row),
        options=options or [text for _, text in sorted(columns.items())],
        require=[requirement for cell in cells(_REQUIRE) for requirement in listed_in(cell)],
        context="\n".join(cells(["context"])),
        documents=[document for cell in cells(_DOCUMENTS) for document in listed_in(cell)],
    )
    question = settled(question, cells(_ANSWER), place, columns)
    question.unread_columns = [key for key in row if row[key] and not (key in _KNOWN or _ONE_OPTION.fullmatch(key))]
    return question


def settled(given: Question, answers: Sequence[str], place: str, labelled: Mapping[str, str] | None = None) -> Question:
    """Check a question and resolve its right answer. `labelled` maps letters or numbers to options."""
    text, options = checked_question(given.text, "question"), distinct([*map(storable, given.options)])
    require = validated(ChoiceOptions, {"options": options, "require": [*map(storable, given.require)]}).require
    answers, by_wording = [answer for answer in answers if answer], False
    if given.options:
        choice_among(text, options)
    elif answers:  # Every format must then be given the very options that the answer refers to.
        with suppress(InputError):
            options, by_wording = list(parse_motion(text).choice or ()), True
    framed = choice_among(text, options).options if options else []
    found = {read_answer(answer, framed, labelled or {}, by_wording=by_wording, place=place) for answer in answers}
    if len(found) > 1:
        raise Unreadable(f"{place} gives two different answers")
    label = found.pop() if found else None
    right = answered(choice_among(text, options), label) if options else {"verdict": label, "choice": None}
    fields = {"id": one_line(storable(given.id)), "text": text, "options": options, "require": require, "place": place}
    fields |= {"context": checked_context(given.context), "documents": [*map(storable, given.documents)]}
    return Question.model_validate(fields | {"answer": right["verdict"], "choice": right["choice"]})
