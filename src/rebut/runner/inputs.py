"""Checking the question and the context that a user gives."""

from rebut.errors import InputError
from rebut.options.base import MAX_CONTEXT
from rebut.readers.masking import masked
from rebut.remedies import Message, Remedy
from rebut.text import one_line, printable, storable

MAX_QUESTION = 2_000  # Characters.


def checked_question(question: str, noun: str = "motion") -> str:
    question = one_line(masked(storable(question)))
    if not any(character.isalnum() for character in question):
        raise InputError(f"The {noun} is empty. Write it in words.")
    if len(question) > MAX_QUESTION:
        raise InputError(Message(f"The {noun} is over {MAX_QUESTION:,} characters. ", Remedy.SHORTEN_QUESTION))
    return question


def joined_context(earlier: str, later: str) -> str:
    later = checked_context(later)
    if not (earlier and later) or later in earlier:
        return earlier or later
    return checked_context(f"{earlier}\n\nAdded later, and overriding what is above: {later}")


def checked_context(context: str) -> str:
    if len(context) > MAX_CONTEXT:
        raise InputError(Message(f"The context is over {MAX_CONTEXT:,} characters. ", Remedy.SHORTEN_CONTEXT))
    return masked(printable(storable(context))).strip()
