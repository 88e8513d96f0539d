"""The options and the result of `solo`."""

from typing import Literal

from pydantic import Field

from rebut.clerk.framing import ChoiceOptions
from rebut.clerk.verdicts import Answered
from rebut.record.blocks import Claim, OptionId
from rebut.record.results import Outcome, Result


class SoloOptions(ChoiceOptions):
    claims: int = Field(default=4, ge=1, le=10, description="Claims for each option.")


class Soliloquy(Outcome, Answered):
    decided_by: Literal["model", "table", "evidence_score"] | None = None
    answer: str = ""
    would_reverse: str = ""
    sides: dict[OptionId, str] = {}
    claims: list[Claim] = []


class SoloResult(Soliloquy, Result):
    """The result of `solo`."""
