"""Everything that defines a run. It is stored with the run, and resuming reads it back."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from rebut.models.catalog import ModelCard, ModelOptions
from rebut.models.embedded.encoders import Encoders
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


class Spec(BaseModel):
    question: str
    context: str = ""
    language: str | None = None
    seed: int | None = None
    cast: dict[str, str]  # Role to model name.
    models: dict[str, ModelOptions] = {}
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
    keyless: bool = False  # No capable model is cast, so the embedded encoders sort the evidence and code rules.
    temporal: str | None = None  # The address of the cluster that plays it.

    def card(self, role: str) -> ModelCard:
        return ModelCard(self.cast[role], self.models.get(self.cast[role]))

    def speaking_roles(self) -> list[str]:
        """List the roles that call a language model."""
        return [role for role in self.cast if not (role == "clerk" and self.clerk == "nli")]
