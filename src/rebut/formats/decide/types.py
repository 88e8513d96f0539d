"""The result of `decide`."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Claim
from rebut.case.entries import Steelman
from rebut.case.flips import Flip
from rebut.case.rulings import Answered, DecidedBy, Grounds, Ruling
from rebut.case.score import EvidenceScore
from rebut.case.stability import Stability
from rebut.engine.pauses import Moment
from rebut.record.results import Outcome, Result


class Change(BaseModel):
    kind: Literal["added", "verdict", "assessment", "claim"]
    text: str


class Decision(Outcome, Grounds, Answered):
    kind: Literal["fact", "choice"] | None = Field(default=None, description="Null until the question is framed.")
    offered: str = Field(default="", description="Another course that the sources put forward. It was not debated.")
    decided_by: DecidedBy | None = None
    out_of_date: bool = Field(default=False, description="Its evidence was changed or struck after the ruling.")
    changes: list[Change] = Field(default=[], description="What changed since the previous judgement.")
    pending: Moment | None = Field(default=None, description="The pause at which the run waits for a person.")
    claims: list[Claim] = []
    steelmen: list[Steelman] = []
    rulings: list[Ruling] = []
    flips: list[Flip] = Field(default=[], description="The inputs that are nearest to changing the answer.")
    evidence_score: EvidenceScore | None = None
    stability: Stability | None = None

    @property
    def chosen_id(self) -> str | None:
        """Return the id of the option that won, if one did."""
        return next((option.id for option in self.options if option.text == self.choice), None)


class Paused(Outcome):
    """All that a run stores while it waits for a person. The rest is a view of its case."""

    pending: Moment | None = None


class DecideResult(Decision, Result):
    """The result of `decide`."""
