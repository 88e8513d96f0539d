"""The options and the result of `decide`."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.entries import Steelman
from rebut.case.question import Criterion, Option
from rebut.case.rulings import DecidedBy, Grounds, Ruling
from rebut.case.score import EvidenceScore
from rebut.clerk.framing import ChoiceOptions
from rebut.engine.pauses import Moment
from rebut.record.blocks import Claim, OptionId
from rebut.record.results import Outcome, Result, Stability

NO_CONDITION = "It has no standing claim."
ADVOCATES = ("bull", "bear")  # Their models take the options in turn.


class DecideOptions(ChoiceOptions):
    rounds: int = Field(default=1, ge=0, le=10, description="Rounds of cross-examination.")
    claims: int = Field(default=4, ge=1, le=10, description="Claims in each opening.")
    confirm: bool = Field(default=False, description="Pause after the framing, so that it can be corrected.")
    join: bool = Field(default=False, description="Pause after the openings, for your questions and objections.")


class Change(BaseModel):
    kind: Literal["added", "verdict", "assessment", "claim"]
    text: str


class Decision(Outcome, Grounds):
    kind: Literal["fact", "choice"] | None = Field(default=None, description="Null until the question is framed.")
    options: list[Option] = []
    criteria: list[Criterion] = []
    verdict: Literal["for", "against", "chosen", "none_fits", "too_close", "insufficient_evidence"] | None = None
    choice: str | None = Field(default=None, description="The text of the option that won.")
    decided_by: DecidedBy | None = None
    out_of_date: bool = Field(default=False, description="Something was struck after the ruling.")
    changes: list[Change] = Field(default=[], description="What a reopening added, and what came of it.")
    pending: Moment | None = Field(default=None, description="The pause at which the run waits for a person.")
    sides: dict[OptionId, str] = {}
    claims: list[Claim] = []
    steelmen: list[Steelman] = []
    rulings: list[Ruling] = []
    evidence_score: EvidenceScore | None = None
    stability: Stability | None = None
    narration: str = Field(default="", description="A small model's account of a verdict that it had no part in.")


class DecideResult(Decision, Result):
    """The result of `decide`."""
