"""Reading a file of questions, and drawing a sample of them."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from rebut.case.motion import parse_motion
from rebut.case.question import Question as Motion
from rebut.clerk.verdicts import Verdict
from rebut.errors import InputError
from rebut.record.blocks import SIDES
from rebut.runner.assembly import checked_question
from rebut.sources.readers.plain import Unreadable
from rebut.sources.records import read_column
from rebut.studies.comparison.types import Question
from rebut.text import shorten, storable, words

MAX_QUESTIONS = 10_000
_TEXT = ("question", "claim", "motion")
_ANSWER = ("answer", "label", "right_answer", "correct_answer", "verdict")
_SPELLINGS: dict[Verdict, tuple[str, ...]] = {
    "for": ("for", "yes", "y", "true", "1", "supported", "supports", "support"),
    "against": ("against", "no", "n", "false", "0", "refuted", "refutes", "contradict", "contradicted"),
    "too_close": ("too close", "disputed"),
    "insufficient_evidence": ("insufficient evidence", "unknown", "not enough info", "nei"),
}


def read_questions(path: Path) -> list[Question]:
    try:
        return list(_questions(path))
    except Unreadable as error:
        raise InputError(f"Cannot read the questions in {path}: {error}.") from error


def checked(questions: Sequence[Question]) -> list[Question]:
    """Questions that came from no file, held to the same rules."""
    if len({each.id for each in questions}) < len(questions):
        raise InputError("Two questions have the same id.")
    found = []
    for number, each in enumerate(questions, 1):
        try:
            text = parse_motion(checked_question(each.text, "question")).text
        except InputError as error:
            raise InputError(f"Question {number}: {error}") from None
        found.append(Question(id=storable(each.id), text=text, answer=each.answer))
    return found


def _questions(path: Path) -> Iterator[Question]:
    rows, ids = read_column(path, *_TEXT), set()
    if len(rows) > MAX_QUESTIONS:
        raise Unreadable(f"it has more than {MAX_QUESTIONS:,}")
    for number, (place, row) in enumerate(rows, 1):
        try:
            motion = parse_motion(checked_question(next(row[each] for each in _TEXT if each in row), "question"))
        except InputError as error:
            raise Unreadable(f"on {place}: {str(error).rstrip('.')}") from None
        if (name := row.get("id") or str(number)) in ids:
            raise Unreadable(f"the id {name} on {place} is used twice")
        ids.add(name)
        answers = {_verdict(row[each], motion, place) for each in _ANSWER if row.get(each, "").strip()}
        if len(answers) > 1:
            raise Unreadable(f"{place} gives two different answers")
        yield Question(id=name, text=motion.text, answer=answers.pop() if answers else None)


def _verdict(answer: str, motion: Motion, place: str) -> Verdict:
    """An answer to "A or B?" may also name its side."""
    named = [side for side in SIDES if words(motion.name(side)) == words(answer)]
    spelt = [verdict for verdict, spellings in _SPELLINGS.items() if " ".join(words(answer)) in spellings]
    if not (named or spelt) or answer.lstrip().startswith("-"):
        raise Unreadable(f"the answer '{shorten(answer, 40)}' on {place} is not yes, no or unknown")
    return (named or spelt)[0]


def draw(questions: Sequence[Question], size: int, seed: int) -> list[Question]:
    """As many of each right answer as can be, in the file's order."""
    if not 1 <= size <= len(questions):
        raise InputError(f"The sample must be from 1 to {len(questions):,}, the number of questions.")
    by_answer: defaultdict[str, list[str]] = defaultdict(list)
    for question in random.Random(seed).sample(questions, len(questions)):
        by_answer[question.answer or ""].append(question.id)
    in_turn = chain.from_iterable(zip_longest(*(ids for _, ids in sorted(by_answer.items()))))
    chosen = set([each for each in in_turn if each is not None][:size])
    return [question for question in questions if question.id in chosen]
