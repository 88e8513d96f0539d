"""Reading a file of questions, and drawing a sample of them."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path

from rebut.case.claims import SIDES
from rebut.case.motion import parse_motion
from rebut.case.question import choice_among, distinct
from rebut.case.rulings import answered
from rebut.errors import InputError
from rebut.options.base import ChoiceOptions
from rebut.readers.content import Unreadable
from rebut.runner.config import validated
from rebut.runner.inputs import checked_context, checked_question
from rebut.sources.records import listed_in, read_column
from rebut.studies.comparison.types import Question, Verdict
from rebut.text import one_line, shorten, storable, words

MAX_QUESTIONS = 10_000
_TEXT = ("question", "claim", "motion")
_ANSWER = ("answer", "label", "right_answer", "correct_answer", "verdict", "right_option", "correct_option")
_OPTIONS = ("options", "choices", "alternatives")
_REQUIRE = ("require", "requirement", "requirements")
_DOCUMENTS = ("docs", "documents", "doc", "document", "files", "folder")
_ONE_OPTION = re.compile(r"(?:option|choice)_?([1-9a-i])|([a-i])")
_SPELLINGS: dict[Verdict, tuple[str, ...]] = {
    "for": ("for", "yes", "y", "true", "1", "supported", "supports", "support"),
    "against": ("against", "no", "n", "false", "0", "refuted", "refutes", "contradict", "contradicted"),
    "too_close": ("too close", "disputed"),
    "insufficient_evidence": ("insufficient evidence", "unknown", "not enough info", "nei"),
    "none_fits": ("none", "none fits", "none of them", "none of these"),
}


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
            raise InputError(f"Cannot read the questions in {path}: {reason.rstrip('.')}.") from None
    return list(questions.values())


def checked(questions: Sequence[Question]) -> list[Question]:
    """Check questions that came from no file, by the same rules as those that did."""
    if len({question.id for question in questions}) < len(questions):
        raise InputError("Two questions have the same id.")
    found = []
    for number, question in enumerate(questions, 1):
        try:
            found.append(_settled(question, [question.choice or question.answer or ""], {}, f"question {number}"))
        except (Unreadable, InputError) as error:
            raise InputError(f"Question {number}: {str(error).rstrip('.')}.") from None
    return found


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
    lettered = dict(zip("abcdef", options, strict=False))
    return _settled(question, cells(_ANSWER), columns or lettered, place)


def _settled(given: Question, answers: Sequence[str], labelled: Mapping[str, str], place: str) -> Question:
    """Check a question and resolve its right answer. `labelled` maps letters or numbers to options."""
    text, options = checked_question(given.text, "question"), distinct([*map(storable, given.options)])
    require = validated(ChoiceOptions, {"options": options, "require": [*map(storable, given.require)]}).require
    answers, by_wording = [answer for answer in answers if answer], False
    if given.options:
        choice_among(text, options)
    elif answers:  # Every format must then be given the very options that the answer refers to.
        with suppress(InputError):
            options, by_wording = list(parse_motion(text).choice or ()), True
    found = {_label(answer, text, options, labelled, place, by_wording=by_wording) for answer in answers}
    if len(found) > 1:
        raise Unreadable(f"{place} gives two different answers")
    label = found.pop() if found else None
    right = answered(choice_among(text, options), label) if options else {"verdict": label, "choice": None}
    fields = {"id": one_line(storable(given.id)), "text": text, "options": options, "require": require, "place": place}
    fields |= {"context": checked_context(given.context), "documents": [*map(storable, given.documents)]}
    return Question.model_validate(fields | {"answer": right["verdict"], "choice": right["choice"]})


def _label(
    answer: str, text: str, options: Sequence[str], labelled: Mapping[str, str], place: str, *, by_wording: bool
) -> str:
    """Read an answer as an option's id or a verdict. A number must head a column, since some files count from 0."""
    said, framed = " ".join(words(answer)), choice_among(text, options).options if options else []
    spellings = (_exact, words) if said else (_exact,)
    for wanted in (answer, labelled.get(re.sub(r"^(?:option|choice) ", "", said), "")):
        for spelt in spellings:
            if wanted and len(named := [option.id for option in framed if spelt(option.text) == spelt(wanted)]) == 1:
                return named[0]
    verdict = next((candidate for candidate, ways in _SPELLINGS.items() if said in ways), None)
    if verdict in SIDES and not (by_wording or (said == verdict and len(options) == 2)):
        verdict = None
    if verdict == "none_fits" and len(options) <= 2:
        verdict = None
    if verdict and not answer.lstrip().startswith("-"):
        return verdict
    expected = "is not yes, no or unknown; if it is an option, add a column of options"
    if options:
        expected = f"is none of the options ({shorten('; '.join(options), 120)}); give one's text or letter"
    elif not by_wording:
        expected = "needs a column of options, since the question is an open one"
    raise Unreadable(f"the answer '{shorten(answer, 40)}' on {place} {expected}")


def _exact(text: str) -> str:
    return one_line(text).casefold().rstrip(".")
