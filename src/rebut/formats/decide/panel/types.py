"""The options and the result of `panel`."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from rebut.case.claims import Claim, OptionId
from rebut.case.rulings import Undecided
from rebut.engine.flags import Flag
from rebut.formats.decide.types import Decision, DecisionOptions, Seating
from rebut.record.results import Result

UNDECIDED = "undecided"
Stance = OptionId | Literal["undecided"]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class PanelOptions(DecisionOptions):
    size: int | None = Field(default=None, ge=3, le=5, description="Experts on the panel, from 3 to 5.")
    experts: Annotated[list[Title], Flag("--expert TITLE")] = Field(
        default=[], max_length=5, description="Experts that you name. The chair adds the rest."
    )
    escalate: bool = Field(default=False, description="Go on to a full debate if the panel splits.")

    @model_validator(mode="after")
    def _room_for_all(self) -> Self:
        if self.size and self.size < len(self.experts):
            raise ValueError("names more experts than the panel's size")
        return self

    @property
    def roles(self) -> list[str]:
        return [f"expert-{n + 1}" for n in range(self.size or max(3, len(self.experts)))]

    @property
    def seating(self) -> Seating:
        return Seating("chair", self.roles)


class Expert(BaseModel):
    id: str
    title: str
    queries: list[str] = []
    files: list[str] = []


class Brief(BaseModel):
    expert: str = Field(description="Its id.")
    title: str
    position: str
    stance: Stance | None = Field(description="An option's id. Null if the question calls for no verdict.")
    claims: list[Claim]
    blind_spots: list[str]
    confidence: float | None = Field(description="From 0 to 100.")
    confidence_reason: str


class Attributed(BaseModel):
    text: str
    experts: list[str]
    claims: list[str] = []


class Synthesis(BaseModel):
    agreement: list[Attributed] = []
    disagreement: list[Attributed] = []
    not_covered: list[str] = []
    recommendation: Attributed | None = None


class Escalation(BaseModel):
    id: str
    verdict: Literal["for", "against", "chosen"] | Undecided
    choice: str | None = None
    summary: str


class Panel(Decision, Synthesis):
    experts: list[Expert] = []
    briefs: list[Brief] = []
    absent: list[str] = Field(default=[], description="The id of an expert that gave no usable brief.")
    split: bool = False
    escalation: Escalation | None = None


class PanelResult(Panel, Result):
    """The result of `panel`."""
