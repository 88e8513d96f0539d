"""The part of the clerk's work that takes understanding. A language model does it, or the embedded encoders do."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, Evidence
from rebut.case.ledger import Relation
from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.engine.replies import Reply
from rebut.models.embedded.encoders import Pair
from rebut.sources.corpus import Passage

Label = Literal["supported", "refuted", "disputed", "unknown"]
LABELS: dict[tuple[bool, bool], Label] = {
    (True, False): "supported",
    (False, True): "refuted",
    (True, True): "disputed",
    (False, False): "unknown",
}


class Check(Reply):
    reason: str = Field(description="One sentence.")
    status: Literal["supported", "contradicted", "unsupported"]


class Quotation(Evidence):
    bearing: Literal["supports", "refutes"]


class Verification(BaseModel):
    """What the sources say of one statement."""

    evidence: list[Quotation] = []
    reason: str = Field(default="", description="Why the label is unknown.")
    nearest: list[Evidence] = Field(default=[], description="If it is unknown, what came nearest to settling it.")

    @property
    def label(self) -> Label:
        bearings = {quotation.bearing for quotation in self.evidence}
        return LABELS["supports" in bearings, "refutes" in bearings]


class Answers(NamedTuple):
    answered: dict[str, list[str]]  # From a question's id to those of the statements that answer it.
    raised: list[str]  # New questions.


class MeaningReader(Protocol):
    settles_doubts: bool  # Whether `check` reads the doubts that code has about a claim's figures.

    async def check(self, claims: Sequence[Claim]) -> list[Check]:
        """Say whether each claim's evidence says what the claim says."""

    async def sort(self, motion: Question, passages: Sequence[Passage]) -> list[Finding]:
        """Find the sentences that help one side or the other."""

    async def read(self, statement: str, passages: Sequence[Passage], *, condition: bool) -> Verification:
        """Find the sentences that support a statement, and those that refute it. The nearest passage comes first."""

    async def relate(self, pairs: Sequence[Pair]) -> list[Relation | None]:
        """Say, for each pair of statements, whether they say the same thing or cannot both be true."""

    async def answer(self, questions: Mapping[str, str], statements: Mapping[str, str], goal: str) -> Answers:
        """Find which statements answer which questions. Being on the same topic is not enough."""
