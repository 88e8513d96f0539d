"""One source taking the place of another, such as a corrected edition of a report."""

from pydantic import BaseModel, Field

from rebut.record.blocks import Evidence


class Replacement(BaseModel):
    """The old source stays visible, and weighs nothing."""

    old: str
    new: str
    evidence: Evidence | None = Field(default=None, description="Where a source says so. Null if the user did.")
