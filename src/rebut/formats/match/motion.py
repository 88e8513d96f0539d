"""A match's two sides, and which of them is right."""

from collections.abc import Sequence

from rebut.case.answers import read_answer
from rebut.case.claims import SIDES, Side
from rebut.case.motion import parse_motion
from rebut.case.question import Question, choice_among
from rebut.errors import InputError


def frame(text: str, options: Sequence[str]) -> Question:
    """Frame a motion, from its two options if they are named and else from its wording."""
    motion = choice_among(text, options) if options else parse_motion(text)
    if not motion.two_sided:
        raise InputError(f"A debate has two sides, and this has {len(motion.options)} options. Keep two.")
    return motion


def right_side(text: str, options: Sequence[str], answer: str | None) -> Side | None:
    if not answer:
        return None
    motion = frame(text, options)
    label = read_answer(answer, motion.options if motion.choice else [], {}, by_wording=not options)
    if label not in SIDES:
        raise InputError(f"The answer '{answer}' is neither side's. Name the side that is right, or give no answer.")
    return label
