"""Everything that defines a run. It is stored with the run, and resuming reads it back."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from rebut.models.catalog import ModelCard, ModelOptions
from rebut.models.embedded.encoders import Encoders
from rebut.models.served import Served
from rebut.options.base import LOOKUPS
from rebut.record.results import Skipped
from rebut.record.runs import Caps
from rebut.sources.web.services import Name


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    budget: float = Field(5.0, ge=0)  # USD.
    max_calls: int = Field(300, ge=0, le=10**9)
    concurrency: int = Field(16, ge=1)
    timeout: float = Field(180, gt=0)  # Seconds for one request, from start to last byte.
    attempts: int = Field(3, ge=1, le=10)  # For an unusable reply. A busy endpoint gets twice as many.
    backoff: float = Field(0.5, ge=0)  # Seconds of the first wait. Each later wait doubles.

    @property
    def caps(self) -> Caps:
        return Caps(self.budget, self.max_calls)


class SeatTest(BaseModel):
    """How a model did in the test for the seats of clerk and judge."""

    clerk: bool
    clerk_detail: str
    judge: bool
    judge_detail: str


class Spec(BaseModel):
    question: str
    context: str = ""
    language: str | None = None
    seed: int | None = None
    cast: dict[str, str]  # Role to model name.
    models: dict[str, ModelOptions] = {}
    served: dict[str, Served] = {}  # By model, for those on a server of the user's own.
    seat_tests: dict[str, SeatTest] = {}  # By model, for those that must earn their seats.
    guidance: dict[str, str] = {}  # Role to the user's extra instructions.
    options: dict[str, Any] = {}  # The format's own.
    limits: Limits = Limits()
    retrieval: Literal["keyword", "semantic"] = "keyword"
    clerk: Literal["model", "nli"] = "model"
    lookups: int = LOOKUPS  # Turns of tool calls that a seat may take before it answers.
    web: Name | None = None
    web_url: str | None = None
    encoders: Encoders = Encoders()
    skipped: list[Skipped] = []
    withheld: list[str] = []  # Sources that this run alone may not read, as copies of the draft that it audits.
    keyless: bool = False  # No capable model is cast, so the embedded encoders sort the evidence and code rules.
    temporal: str | None = None  # The address of the cluster that plays it.

    def card(self, role: str) -> ModelCard:
        name = self.cast[role]
        return ModelCard(name, self.models.get(name), self.served.get(name))

    def failed_as(self, seat: Literal["clerk", "judge"], role: str) -> bool:
        """Say whether the model of a role took the test for this seat, and failed."""
        test = self.seat_tests.get(self.cast.get(role, ""))
        return bool(test and not getattr(test, seat) and self.card(role).must_earn_seats)

    def speaking_roles(self) -> list[str]:
        """List the roles that call a language model."""
        return [role for role in self.cast if not (role == "clerk" and self.clerk == "nli")]
