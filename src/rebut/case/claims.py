"""A claim, and the quotations that it rests on. Every checked statement in every format is one of these."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from rebut.case.calculations import Calculation

Side = Literal["for", "against"]
OptionId = Side | str  # Those of a question with more than two options are letters.
Status = Literal["supported", "contradicted", "unsupported", "unverified"]

SIDES: tuple[Side, Side] = ("for", "against")
JUDGE = "judge"  # The author of the claims that a ruling adds.
ANALYST = "analyst"  # The author of the figures that are worked out for every option alike.
ERASED = "[erased]"  # Stands for text that was taken from an erased file.
CLERK = "clerk"  # The author of the quotations that a keyless run weighs.
PERSON = "person"  # The author of an objection, or of a statement that was given to be checked.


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
    version: str = Field(default="", description="The version of the file that is quoted. Empty for its first.")
    columns: list[str] = Field(
        default=[], description="If cells of a table's row are cited, their columns as letters. A is the table's first."
    )


def column_letter(index: int) -> str:
    """Name a stored table's column as a spreadsheet would: A for 0, and AA for 26."""
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def column_index(letter: str) -> int:
    before = column_index(letter[:-1]) + 1 if letter[:-1] else 0
    return 26 * before + ord(letter[-1]) - ord("A")


class Claim(BaseModel):
    """One point, finding or statement, with the clerk's mark on it."""

    id: str
    side: OptionId | None = Field(description="The id of the option whose advocate made it, such as for or against.")
    text: str
    status: Status = "unverified"
    evidence: list[Evidence] = []
    calculation: Calculation | None = None
    note: str = Field(default="", description="The clerk's reason for the status.")
    # What code could neither prove nor disprove. It goes to the clerk's reader, and is not stored.
    doubts: SkipJsonSchema[list[str]] = Field(default=[], exclude=True)
    caveat: str = Field(default="", description="Set if it repeats a figure that a later edition has withdrawn.")
    reasoning: str = Field(default="", description="Why the speaker thinks it matters. This is not checked.")
    author: str = Field(default="", description='The seat that made it, or "person".')
    option: str | None = Field(default=None, description="The option that it is about, which may be a rival's.")
    criterion: str | None = None
    attacks: str | None = None
    defends: str | None = None
    revision: Literal["defended", "amended", "withdrawn"] | None = None
    original: "Claim | None" = Field(default=None, description="The claim as it stood before it was amended.")
    stale: bool = Field(default=False, description="What it rests on has since been changed, replaced or struck.")
    struck: bool = Field(default=False, description="A challenger struck it, or a source that it cites.")

    @property
    def failed(self) -> bool:
        return self.status in ("contradicted", "unsupported")

    @property
    def stands(self) -> bool:
        return not (self.failed or self.struck) and self.revision != "withdrawn"

    @property
    def is_established(self) -> bool:
        """Tell whether it stands on evidence, and not on argument alone."""
        return self.stands and self.status == "supported"

    def is_drawback_of(self, option_id: str) -> bool:
        """Tell whether it counts against an option without being any one rival's point."""
        return self.author == CLERK and self.side is None and self.option == option_id


def next_id(letter: str, claims: Iterable[Claim]) -> str:
    """Return the first id with this letter that comes after all of theirs."""
    numbers = [int(claim.id[1:]) for claim in claims if claim.id[0] == letter and claim.id[1:].isdigit()]
    return f"{letter}{max(numbers, default=0) + 1}"
