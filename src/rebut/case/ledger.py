"""The changes that a belief graph is the sum of, as agents share them in a namespace."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from rebut.case.claims import Evidence, OptionId
from rebut.text import digest, words

EvidenceKind = Literal["record", "measurement", "report", "forecast", "opinion", "anecdote"]


Relation = Literal["same", "contradicts", "possible"]


class Bearing(NamedTuple):
    """The side that a statement helps or, among more than two options, the one that it harms."""

    side: str | None = None
    against: str | None = None


def _name(prefix: str, *parts: object) -> str:
    return prefix + digest(*parts)[:10]


class Observed(BaseModel):
    """One source's statement. `side` and `against` are its bearing on the question named by `topic`."""

    model_config = ConfigDict(allow_inf_nan=False)

    type: Literal["observed"] = "observed"
    text: str = Field(min_length=1, max_length=2_000)
    source: str = Field(min_length=1)
    kind: EvidenceKind = "report"
    confidence: float = Field(default=0.9, ge=0, le=1)
    evidence: list[Evidence] = []
    side: OptionId | None = None
    against: OptionId | None = Field(default=None, description="Among more than two options, the one that it harms.")
    topic: str = ""

    @property
    def id(self) -> str:
        return _name("B", self.text, self.source)


class Linked(BaseModel):
    type: Literal["linked"] = "linked"
    between: tuple[str, str]  # Ids of observations, sorted.
    relation: Relation


class GapOpened(BaseModel):
    type: Literal["gap_opened"] = "gap_opened"
    text: str = Field(min_length=1, max_length=2_000)
    side: OptionId | None = None
    topic: str = ""

    @property
    def id(self) -> str:
        return _name("G", words(self.text), self.topic)


class GapResolved(BaseModel):
    type: Literal["gap_resolved"] = "gap_resolved"
    gap: str
    by: list[str]  # Ids of observations.


class GoalSet(BaseModel):
    type: Literal["goal_set"] = "goal_set"
    text: str = Field(min_length=1, max_length=2_000)
    topic: str = ""


Change = Annotated[Observed | Linked | GapOpened | GapResolved | GoalSet, Field(discriminator="type")]


class Entry(BaseModel):
    change: Change
    agent: str
    cause: str

    @property
    def digest(self) -> str:
        """Identify the change, so that it is entered once whoever makes it."""
        return digest(self.change.model_dump(mode="json"))[:32]
