"""The options and the result of `compare`."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, Field

from rebut.case.answers import Verdict
from rebut.options.base import Options
from rebut.record.messages import MessageField
from rebut.record.results import Outcome, Result, Usage
from rebut.stats.intervals import Figure
from rebut.studies.holdings import Holdings
from rebut.studies.questions import Question

Way = Literal["direct", "vote", "solo", "panel", "decide"]
WAYS: tuple[Way, ...] = get_args(Way)


class CompareOptions(Options):
    questions: list[Question] = []
    holdings: Holdings = Holdings()
    formats: dict[str, dict[str, Any]] = {}  # The options of solo, panel and decide.


class Attempt(BaseModel):
    run: str
    verdict: Verdict | None = Field(description="Null if the run failed. That is not an abstention.")
    choice: str | None = None
    right: bool | None = Field(default=None, description="Null without a verdict or a known answer.")
    stop_reason: MessageField | None = None
    usage: Usage
    seconds: float


class Compared(Question):
    attempts: dict[Way, Attempt]


class Score(BaseModel):
    """One format's record. Each figure leaves out the runs that failed."""

    name: Way
    finished: int
    failed: int
    abstentions: int = Field(description="Verdicts of too_close or insufficient_evidence.")
    coverage: Figure = Field(description="The share of its verdicts that settle the question.")
    accuracy: Figure = Field(description="Over all questions with a right answer.")
    accuracy_when_answering: Figure = Field(description="Over those of them on which it took a side.")
    versus: dict[Way, Figure] = Field(description="Its accuracy less that of direct and of vote, question by question.")
    calls: float = Field(description="This and the rest are means for one question.")
    tokens: float
    cost_usd: float | None
    seconds: float


class Comparison(Outcome):
    formats: list[Score] = []
    questions: list[Compared] = []
    disagreements: list[str] = Field(default=[], description="Ids of the questions on which the verdicts differ.")


class CompareResult(Comparison, Result):
    """The result of `compare`."""
