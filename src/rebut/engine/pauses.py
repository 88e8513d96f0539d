"""Stopping for a person: to correct the framing, or to join in after the openings."""

from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from rebut.case.entries import Objection
from rebut.case.question import Question
from rebut.record.blocks import Claim

Moment = Literal["framing", "openings"]


class Pause(BaseModel):
    moment: Moment
    question: Question
    claims: list[Claim] = []


class Interjection(BaseModel):
    """A person's answer to a pause. An empty one lets the run go on as it is."""

    model_config = ConfigDict(extra="forbid")

    options: list[str] | None = Field(default=None, description="In place of the framing's, as are the next two.")
    require: list[str] | None = None
    goals: list[str] | None = None
    questions: list[str] = Field(default=[], description="For the advocates, after the openings.")
    objections: list[Objection] = []


# None means that there is nobody to ask.
Consultant = Callable[[Pause], Interjection | Awaitable[Interjection | None] | None]
