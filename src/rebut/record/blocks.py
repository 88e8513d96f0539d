"""The pieces that every format builds its turns and its memo from. Any face can show them."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from rebut.record.calculations import Calculation

Side = Literal["for", "against"]
OptionId = Side | str  # Those of a question with more than two options are letters.
Status = Literal["supported", "contradicted", "unsupported", "unverified"]
SIDES: tuple[Side, Side] = ("for", "against")


def opposite(side: Side) -> Side:
    return "against" if side == "for" else "for"


class Evidence(BaseModel):
    """A span of a stored source. `quote` is the stored text from `start` to `end`, exactly."""

    id: str
    source: str
    quote: str
    location: str
    start: int
    end: int
    path: str = Field(default="", description="The source's path within its folder, which is how models know it.")


class Claim(BaseModel):
    """One point made by one side, with the clerk's mark on it."""

    id: str
    side: OptionId | None = Field(description="The id of the option whose advocate made it, such as for or against.")
    text: str
    status: Status = "unverified"
    evidence: list[Evidence] = []
    calculation: Calculation | None = None
    note: str = Field("", description="The clerk's reason for the status.")
    reasoning: str = Field("", description="Why the speaker thinks it matters. This is argument, and is not checked.")
    author: str = Field("", description='The seat that made it, or "person".')
    option: str | None = Field(None, description="The option that it is about, which may be a rival's.")
    criterion: str | None = None
    attacks: str | None = None
    defends: str | None = None
    revision: Literal["defended", "amended", "withdrawn"] | None = None
    original: "Claim | None" = Field(None, description="The claim as it stood before it was amended.")
    struck: bool = Field(default=False, description="A challenger struck it, or a source that it cites.")

    @property
    def failed(self) -> bool:
        return self.status in ("contradicted", "unsupported")

    @property
    def stands(self) -> bool:
        return not (self.failed or self.struck) and self.revision != "withdrawn"


class Heading(BaseModel):
    type: Literal["heading"] = "heading"
    text: str
    appendix: bool = Field(default=False, description="The appendix starts here, after the page that is the memo.")


class Text(BaseModel):
    """A paragraph, which may open with a label in bold."""

    type: Literal["text"] = "text"
    text: str
    label: str = ""
    evidence: list[Evidence] = Field(default=[], description="Shown as footnotes.")


class Items(BaseModel):
    type: Literal["items"] = "items"
    items: list[str]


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
    """Shares, from 0 to 1, each with its interval, against an amount."""

    x_label: str
    y_label: str
    points: list[tuple[float, Interval]]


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
