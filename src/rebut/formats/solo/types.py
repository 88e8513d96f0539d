"""The options and the result of `solo`."""

from typing import Literal

from pydantic import Field

from rebut.clerk.arguing import Verdict
from rebut.engine.format import Options
from rebut.record.blocks import Claim, Side
from rebut.record.results import Outcome, Result


class SoloOptions(Options):
    claims: int = Field(default=4, ge=1, le=10, description="Claims on each side.")


class Soliloquy(Outcome):
    verdict: Verdict | None = None
    decided_by: Literal["model", "evidence_score"] | None = None
    answer: str = ""
    would_reverse: str = ""
    sides: dict[Side, str] = {}
    claims: list[Claim] = []


class SoloResult(Soliloquy, Result):
    """The result of `solo`."""
