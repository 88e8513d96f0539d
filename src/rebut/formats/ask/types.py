"""The options and the result of `ask`."""

from pydantic import BaseModel, Field

from rebut.case.calculations import Calculation
from rebut.case.claims import Claim, Evidence
from rebut.options.base import READING, Options, ReadingLimit
from rebut.record.results import Outcome, Result


class AskOptions(Options):
    """What is known of the run that the question is about, besides its case."""

    topic: str = ""  # Its question.
    account: str = ""  # Its answer, as its reader saw it.
    earlier: list[str] = []  # The ids of earlier follow-ups.
    trust: dict[str, float] = {}
    reading: ReadingLimit = READING


class Exchange(BaseModel):
    """An earlier question, with its answer."""

    question: str
    answer: str
    evidence: list[Evidence]


class Answer(Outcome):
    answer: str = ""
    answered: bool = Field(default=False, description="False if the case and its sources do not tell.")
    evidence: list[Evidence] = []
    claims: list[Claim] = Field(default=[], description="The checked claims that the answer rests on.")
    calculations: list[Calculation] = Field(default=[], description="Theirs, and any that was worked out again.")


class AskResult(Answer, Result):
    """The result of `ask`."""
