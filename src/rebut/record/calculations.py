"""A sum that a claim rests on. Code found each input in its source and worked out the result."""

from typing import Literal

from pydantic import BaseModel, Field

Comparison = Literal["<", "<=", ">", ">="]


class Input(BaseModel):
    name: str
    value: float
    origin: str = Field("", description="Where the value comes from, in words.")
    cites: list[str] = Field([], description="Ids among the claim's evidence. Empty for the user's own words.")
    break_even: float | None = Field(
        None, description="The value at which the result would equal the limit, if no other input changed."
    )


class Requirement(BaseModel):
    """What the result must be, such as at most 25,000."""

    comparison: Comparison
    limit: float


class Calculation(BaseModel):
    label: str = Field("", description="What the result is, with its unit.")
    expression: str = Field(description="Arithmetic over the inputs' names.")
    inputs: list[Input] = []
    result: float
    requirement: Requirement | None = None
    met: bool | None = Field(None, description="Whether the result meets the requirement. Null if there is none.")
    working: str = Field("", description="All of this as plain text.")
