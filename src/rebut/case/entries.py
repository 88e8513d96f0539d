"""What can be entered in a case. Entries are stored, so a new field needs a default."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from rebut.case.question import Question
from rebut.case.rulings import Judgement
from rebut.case.score import EvidenceScore
from rebut.record import ledger
from rebut.record.blocks import Claim, Evidence, OptionId


class Framed(BaseModel):
    """The question. A later framing takes the place of an earlier one."""

    type: Literal["framed"] = "framed"
    question: Question


class Claimed(BaseModel):
    """A claim with the clerk's mark. One with the id of an earlier claim amends it."""

    type: Literal["claimed"] = "claimed"
    claim: Claim


class Revised(BaseModel):
    type: Literal["revised"] = "revised"
    claim: str
    revision: Literal["defended", "withdrawn"]


class Steelman(BaseModel):
    side: OptionId
    strongest_opposing_point: str
    concession: str
    would_change_mind: str


class Conceded(BaseModel):
    type: Literal["conceded"] = "conceded"
    steelman: Steelman


class Surveyed(BaseModel):
    type: Literal["surveyed"] = "surveyed"
    score: EvidenceScore


class Researched(BaseModel):
    """A change to the belief graph."""

    type: Literal["researched"] = "researched"
    entry: ledger.Entry
    recalled: bool = Field(default=False, description="It was found before this run began.")


class Unknown(BaseModel):
    """Something that an earlier run left open."""

    type: Literal["unknown"] = "unknown"
    text: str


class Struck(BaseModel):
    """What a challenger took out of the evidence."""

    type: Literal["struck"] = "struck"
    named: list[str] = []  # As the reader knows them.
    sources: list[str] = []
    claims: list[str] = []


class Replaced(BaseModel):
    type: Literal["replaced"] = "replaced"
    old: str
    new: str


class Concluded(BaseModel):
    """An earlier run's decision. It is the brief for a plan, and no judge sees it."""

    type: Literal["concluded"] = "concluded"
    question: str
    verdict: str
    answer: str = ""
    conditions: list[str] = []
    risks: list[str] = []
    next_step: str = ""


class Objection(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    claim: str = Field(min_length=1, max_length=40, description="A claim's id.")
    reason: str = Field(min_length=1, max_length=2_000)


class News(BaseModel):
    """What a person added, during the debate or after its verdict."""

    type: Literal["news"] = "news"
    sources: list[str] = Field(default=[], description="New or changed documents, and the person's statements.")
    objections: list[Objection] = []
    questions: list[str] = []
    context: str = ""
    options: list[str] = []
    requirements: list[str] = []


class Answered(BaseModel):
    """A follow-up question. It has no part in any verdict."""

    type: Literal["answered"] = "answered"
    question: str
    answer: str
    evidence: list[Evidence] = []


Entry = Annotated[
    Framed
    | Claimed
    | Revised
    | Conceded
    | Surveyed
    | Researched
    | Unknown
    | Concluded
    | Struck
    | Replaced
    | News
    | Judgement
    | Answered,
    Field(discriminator="type"),
]
ENTRIES: TypeAdapter[list[Entry]] = TypeAdapter(list[Entry])
