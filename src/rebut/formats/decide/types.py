"""The options and the result of `decide`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from rebut.case.claims import Claim
from rebut.case.entries import Steelman
from rebut.case.rulings import Answered, DecidedBy, Grounds, Ruling
from rebut.case.score import EvidenceScore
from rebut.case.stability import Stability
from rebut.clerk.framing import ChoiceOptions
from rebut.engine.pauses import Moment
from rebut.record.results import Outcome, Result

ADVOCATES = ("bull", "bear")


class Seating(NamedTuple):
    """Which roles argue and which one rules, when a decision is reached or carried on."""

    judge: str
    advocates: Sequence[str]  # Their models take the options in turn.
    claims: int = 4  # In an opening.


class DecisionOptions(ChoiceOptions):
    """What `decide`, `solo` and `panel` have in common, so that one judge and one reopening serve all three."""

    @property
    @abstractmethod
    def seating(self) -> Seating: ...


class DecideOptions(DecisionOptions):
    rounds: int = Field(default=1, ge=0, le=10, description="Rounds of cross-examination.")
    claims: int = Field(default=4, ge=1, le=10, description="Claims in each opening.")
    confirm: bool = Field(default=False, description="Pause after the framing, so that it can be corrected.")
    join: bool = Field(default=False, description="Pause after the openings, for your questions and objections.")

    @property
    def seating(self) -> Seating:
        return Seating("judge", ADVOCATES, self.claims)


class Change(BaseModel):
    kind: Literal["added", "verdict", "assessment", "claim"]
    text: str


class Decision(Outcome, Grounds, Answered):
    kind: Literal["fact", "choice"] | None = Field(default=None, description="Null until the question is framed.")
    decided_by: DecidedBy | None = None
    out_of_date: bool = Field(default=False, description="Its evidence was changed or struck after the ruling.")
    changes: list[Change] = Field(default=[], description="What changed since the previous judgement.")
    pending: Moment | None = Field(default=None, description="The pause at which the run waits for a person.")
    claims: list[Claim] = []
    steelmen: list[Steelman] = []
    rulings: list[Ruling] = []
    evidence_score: EvidenceScore | None = None
    stability: Stability | None = None


class Paused(Outcome):
    """All that a run stores while it waits for a person. The rest is a view of its case."""

    pending: Moment | None = None


class DecideResult(Decision, Result):
    """The result of `decide`."""
