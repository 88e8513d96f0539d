"""The options and the result of `ask`."""

from pydantic import Field

from rebut.clerk.folder import READING, Reading
from rebut.engine.format import Options
from rebut.record.blocks import Claim, Evidence
from rebut.record.calculations import Calculation
from rebut.record.results import Outcome, Result


class AskOptions(Options):
    """What is known of the run that the question is about, besides its case."""

    topic: str = ""  # Its question.
    account: str = ""  # Its answer, as its reader saw it.
    trust: dict[str, float] = {}
    reading: Reading = READING


class Answer(Outcome):
    answer: str = ""
    answered: bool = Field(default=False, description="False if the case and its sources do not tell.")
    evidence: list[Evidence] = []
    claims: list[Claim] = Field(default=[], description="The checked claims that the answer rests on.")
    calculations: list[Calculation] = Field(default=[], description="Theirs, and any that was worked out again.")


class AskResult(Answer, Result):
    """The result of `ask`."""
