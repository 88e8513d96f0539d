"""Stopping for a person: to correct the framing, or to join in after the openings."""

from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import BaseModel

from rebut.case.claims import Claim
from rebut.case.entries import Replacement
from rebut.case.question import Question
from rebut.options.reopen import Interjection

Moment = Literal["framing", "openings"]


class Pause(BaseModel):
    moment: Moment
    question: Question
    claims: list[Claim] = []
    proposed: list[Replacement] = []  # Replacements that wait for the person's word.


# None means that there is nobody to ask.
Consultant = Callable[[Pause], Interjection | Awaitable[Interjection | None] | None]
