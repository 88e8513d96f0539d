"""The result of `panel`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from rebut.case.claims import Claim, OptionId
from rebut.case.rulings import Undecided
from rebut.formats.decide.types import Decision
from rebut.record.results import Result

UNDECIDED = "undecided"
Stance = OptionId | Literal["undecided"]


class Expert(BaseModel):
    model_config = ConfigDict(extra="allow")  # Some stored panels also have each expert's queries and files.

    id: str
    title: str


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
