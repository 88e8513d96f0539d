"""The pieces that every format builds its turns and its memo from. Any face can show them."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, Evidence
from rebut.record.messages import MessageField


class Heading(BaseModel):
    type: Literal["heading"] = "heading"
    text: str
    appendix: bool = Field(default=False, description="The appendix starts here, after the page that is the memo.")


class Text(BaseModel):
    """A paragraph, which may open with a label in bold."""

    type: Literal["text"] = "text"
    text: MessageField
    label: str = ""
    evidence: list[Evidence] = Field(default=[], description="Shown as footnotes.")


class Items(BaseModel):
    type: Literal["items"] = "items"
    items: list[MessageField]


class Claims(BaseModel):
    type: Literal["claims"] = "claims"
    claims: list[Claim]


class Quotes(BaseModel):
    type: Literal["quotes"] = "quotes"
    label: str
    evidence: list[Evidence]


class Interval(BaseModel):
    label: str
    value: float
    low: float
    high: float


class IntervalPlot(BaseModel):
    rows: list[Interval]
    reference: float


class ScatterPlot(BaseModel):
    """Values, each with its interval, against an amount."""

    x_label: str
    y_label: str
    points: list[tuple[float, Interval]]
    reference: float | None = Field(default=None, description="A line. Without one, the values are shares.")
    remarks: dict[str, str] = Field(default={}, description="A word for each point that should stand out, by label.")


class Table(BaseModel):
    """A face that can draw may add the plot, or shade each cell from 0 to 1. The text alone must be enough."""

    type: Literal["table"] = "table"
    columns: list[str]
    rows: list[list[str]]
    evidence: list[list[list[Evidence]]] | None = Field(default=None, description="Footnotes, by row and column.")
    plot: IntervalPlot | None = None
    scatter: ScatterPlot | None = None
    shades: list[list[float | None]] | None = None


Block = Annotated[Heading | Text | Items | Claims | Quotes | Table, Field(discriminator="type")]
