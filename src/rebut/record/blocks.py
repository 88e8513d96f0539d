"""The pieces that every format builds its turns and its memo from. Any face can show them."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rebut.case.claims import Claim, Evidence
from rebut.record.messages import MessageField


class Heading(BaseModel):
    type: Literal["heading"] = "heading"
    text: str
    appendix: bool = Field(default=False, description="The appendix starts here, after the page that is the memo.")


class WorkingInput(BaseModel):
    text: str = Field(description="What it is, its value and, unless it is quoted, where it comes from.")
    evidence: list[Evidence] = []


class Working(BaseModel):
    """The footnote of a figure that was worked out: the sum, and every input with its source."""

    text: str
    inputs: list[WorkingInput]
    evidence: list[Evidence] = Field(description="All the quotations that this footnote stands for.")


class Text(BaseModel):
    """A paragraph, which may open with a label in bold."""

    type: Literal["text"] = "text"
    text: MessageField
    label: str = ""
    evidence: list[Evidence] = Field(default=[], description="Shown as footnotes.")
    workings: list[Working] = Field(default=[], description="Footnotes that take the place of their own evidence.")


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
    workings: list[list[list[Working]]] | None = Field(default=None, description="The same, for worked figures.")
    chosen: int | None = Field(default=None, description="The column of the option that won.")
    bars: list[float] | None = Field(default=None, description="The length of a bar in each row's last cell, up to 1.")
    plot: IntervalPlot | None = None
    scatter: ScatterPlot | None = None
    shades: list[list[float | None]] | None = None


Block = Annotated[Heading | Text | Items | Claims | Quotes | Table, Field(discriminator="type")]
