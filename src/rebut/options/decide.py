"""The options of `decide`, `solo` and `panel`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from rebut.options.base import ChoiceOptions
from rebut.options.flags import Flag

ADVOCATES = ("bull", "bear")


class Seating(NamedTuple):
    """Which roles argue and which one rules, when a decision is reached or carried on."""

    judge: str
    advocates: Sequence[str]  # Their models take the options in turn.
    claims: int = 4  # In an opening.


class DecisionOptions(ChoiceOptions):
    """What `decide`, `solo` and `panel` have in common, so that one judge and one reopening serve all three."""

    @property
    @abstractmethod
    def seating(self) -> Seating: ...


class DecideOptions(DecisionOptions):
    rounds: int = Field(default=1, ge=0, le=10, description="Rounds of cross-examination.")
    claims: int = Field(default=4, ge=1, le=10, description="Claims in each opening.")
    confirm: bool = Field(default=False, description="Pause after the framing, so that it can be corrected.")
    join: bool = Field(default=False, description="Pause after the openings, for your questions and objections.")

    @property
    def seating(self) -> Seating:
        return Seating("judge", ADVOCATES, self.claims)


class SoloOptions(DecisionOptions):
    claims: int = Field(default=4, ge=1, le=10, description="Claims for each option.")

    @property
    def seating(self) -> Seating:
        return Seating("solo", ["solo"], self.claims)


Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class PanelOptions(DecisionOptions):
    size: int | None = Field(default=None, ge=3, le=5, description="Experts on the panel, from 3 to 5.")
    experts: Annotated[list[Title], Flag("--expert TITLE")] = Field(
        default=[], max_length=5, description="Experts that you name. The chair adds the rest."
    )
    escalate: bool = Field(default=False, description="Go on to a full debate if the panel splits.")

    @model_validator(mode="after")
    def _room_for_all(self) -> Self:
        if self.size and self.size < len(self.experts):
            raise ValueError("names more experts than the panel's size")
        return self

    @property
    def roles(self) -> list[str]:
        return [f"expert-{n + 1}" for n in range(self.size or max(3, len(self.experts)))]

    @property
    def seating(self) -> Seating:
        return Seating("chair", self.roles)
