"""The result of `research`."""

from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.beliefs import Clarity, Contradiction, Snapshot
from rebut.case.claims import Claim, OptionId
from rebut.case.ledger import Entry
from rebut.case.stability import Stability
from rebut.record.results import Outcome, Result
from rebut.sources.editions.differences import Editions


class Camp(BaseModel):
    name: str
    angle: str


class Frame(BaseModel):
    question: str
    goal: str
    sides: dict[OptionId, Camp]
    gaps: list[str]
    open: bool = Field(default=False, description="Whether it asks for an answer other than one of the sides.")

    def told(self, leaning: str) -> str:
        """Word a leaning for a reader, to whom an option's letter means nothing."""
        return self.sides[leaning].name if leaning in self.sides and len(self.sides) > 2 else leaning


class Plan(BaseModel):
    reasoning: str
    queries: dict[OptionId, list[str]]
    pursuing: list[str] = Field(description="The subjects of the moves that the queries serve.")


class Round(Plan):
    number: int
    sources: list[str]
    findings: int = Field(description="Statements that were new to the graph.")
    failed_claims: list[Claim] = Field(description="Extracted claims that the clerk failed. They weigh nothing.")
    conflicts: list[tuple[str, str]]
    gaps_resolved: list[str]
    gaps_opened: list[str]
    clarity: Clarity
    next_value: float = Field(description="The expected gain of the best move afterwards.")


class Sentence(BaseModel):
    text: str
    beliefs: list[str]


class Verdict(BaseModel):
    leaning: OptionId | Literal["mixed", "unknown"]
    answer: list[Sentence] = []
    sections: dict[str, list[Sentence]] = {}
    unknown: list[str] = Field(default=[], description="The open gaps.")


class Research(Outcome, Snapshot):
    contradictions: list[Contradiction] = Field(default=[], description="Confirmed ones only.")
    possible_contradictions: list[Contradiction] = []
    editions: list[Editions] = Field(default=[], description="Editions of one document whose figures differ.")
    frame: Frame | None = None
    weights: dict[OptionId, float] = Field(default={}, description="The summed confidence that favours each side.")
    rounds: list[Round] = []
    ended_because: str = ""
    verdict: Verdict | None = None
    stability: Stability | None = None
    ledger: list[Entry] = []


class ResearchResult(Research, Result):
    """The result of `research`."""
