"""The options and the result of contesting a run with new documents."""

from pydantic import Field

from rebut.case.score import EvidenceScore
from rebut.clerk.reader import Label, Quotation
from rebut.engine.format import Options, Position
from rebut.record.results import Outcome, Result


class ContestOptions(Options):
    winner: str | None = None
    positions: list[Position] = []


class Tested(Position):
    label: Label
    evidence: list[Quotation]


class Condition(Tested):
    met: bool


class Challenge(Outcome):
    reopen: bool = False
    reasons: list[str] = []
    claims: list[Tested] = []
    conditions: list[Condition] = []
    evidence_score: EvidenceScore | None = Field(default=None, description="Of the new documents alone.")


class ContestResult(Challenge, Result):
    """The result of `contest` with new documents."""
