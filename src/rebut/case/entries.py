"""What can be entered in a case. Entries are stored, so a new field needs a default.

Those about sources hold for the whole case. All others belong to the inquiry of the run that entered them.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from rebut.case import ledger
from rebut.case.claims import Claim, Evidence, OptionId
from rebut.case.question import Question
from rebut.case.rulings import Judgement
from rebut.options.reopen import Objection


class Added(BaseModel):
    """A file, a web page or a person's statement. One with the name of an earlier one is a new version of it."""

    type: Literal["added"] = "added"
    name: str
    digest: str  # Of its content, then a dash and the version of the reader that extracted its text.
    path: str = ""  # Within its folder.
    origin: str = ""  # Its real path or its address. Empty for an upload.
    erased: bool = False  # Its text was deleted from the store.
    draft: bool = False  # It was given to be audited, and is no source.


class Removed(BaseModel):
    """A file that is no longer in its folder."""

    type: Literal["removed"] = "removed"
    name: str


class Watched(BaseModel):
    """A folder or file that the case came from, and that a bare reopening reads again."""

    type: Literal["watched"] = "watched"
    folder: str  # Its real path.
    named: str  # As the user wrote it.


class Replacement(BaseModel):
    """One source in the place of another, which stays visible and weighs nothing."""

    old: str
    new: str
    evidence: Evidence | None = Field(default=None, description="Where a source says so. Null if none does.")


class Replaced(Replacement):
    type: Literal["replaced"] = "replaced"


class Proposed(Replacement):
    """A replacement that waits for the user's word. Meanwhile both sources stand."""

    type: Literal["proposed"] = "proposed"


class Kept(BaseModel):
    """The user's word that a source is not replaced. With no source, it covers all that sources say of each other."""

    type: Literal["kept"] = "kept"
    source: str | None = None


class Struck(BaseModel):
    """What a challenger took out of the evidence."""

    type: Literal["struck"] = "struck"
    named: list[str] = []  # As the reader knows them.
    sources: list[str] = []
    claims: list[str] = []  # Ids within the inquiry.


class Framed(BaseModel):
    """The question. A later framing takes the place of an earlier one."""

    type: Literal["framed"] = "framed"
    question: Question
    vouched: list[str] = []  # The options and criteria that the user typed or confirmed.


class Claimed(BaseModel):
    """A claim with the clerk's mark. One with the id of an earlier claim amends it."""

    type: Literal["claimed"] = "claimed"
    claim: Claim


class Found(BaseModel):
    """A claim that research found, with what the belief graph needs to weigh it."""

    type: Literal["found"] = "found"
    claim: Claim
    kind: ledger.EvidenceKind
    confidence: float
    topic: str
    cause: str


class Inherited(BaseModel):
    """A claim of another inquiry, which this one knows by `id`."""

    type: Literal["inherited"] = "inherited"
    id: str
    inquiry: str
    claim: str


class Rechecked(BaseModel):
    """A claim as the clerk found it again after its sources changed."""

    type: Literal["rechecked"] = "rechecked"
    claim: Claim


class Revised(BaseModel):
    type: Literal["revised"] = "revised"
    claim: str
    revision: Literal["defended", "withdrawn"]


class Steelman(BaseModel):
    side: OptionId
    strongest_opposing_point: str
    concession: str
    would_change_mind: str


class Conceded(BaseModel):
    type: Literal["conceded"] = "conceded"
    steelman: Steelman


class Researched(BaseModel):
    """A link, gap or goal of the belief graph, or anything that research took from a namespace."""

    type: Literal["researched"] = "researched"
    entry: ledger.Entry
    recalled: bool = False  # It was in the namespace before the run began.


class Numbered(BaseModel):
    """The numbers that readers have come to know beliefs by. Each key is the id of a finding."""

    type: Literal["numbered"] = "numbered"
    numbers: dict[str, int]


class Unknown(BaseModel):
    """Something that an earlier inquiry left open."""

    type: Literal["unknown"] = "unknown"
    text: str


class Concluded(BaseModel):
    """An earlier inquiry's decision. It is the brief for a plan, and no judge sees it."""

    type: Literal["concluded"] = "concluded"
    question: str
    verdict: str
    answer: str = ""
    conditions: list[str] = []
    risks: list[str] = []
    next_step: str = ""


class News(BaseModel):
    """What the advocates must answer: a person's additions, and the sources that changed since the last ruling."""

    type: Literal["news"] = "news"
    sources: list[str] = []
    objections: list[Objection] = []
    questions: list[str] = []
    context: str = ""
    options: list[str] = []
    requirements: list[str] = []
    goals: list[str] = []  # All of them, in their new order.


class Reported(BaseModel):
    """A part of a result that only its own format understands, such as a panel's briefs."""

    type: Literal["reported"] = "reported"
    name: str
    value: Any


Entry = Annotated[
    Added
    | Removed
    | Watched
    | Replaced
    | Proposed
    | Kept
    | Struck
    | Framed
    | Claimed
    | Found
    | Inherited
    | Rechecked
    | Revised
    | Conceded
    | Researched
    | Numbered
    | Unknown
    | Concluded
    | News
    | Reported
    | Judgement,
    Field(discriminator="type"),
]
ABOUT_SOURCES = frozenset([Added, Removed, Watched, Replaced, Proposed, Kept, Struck])
ENTRIES: TypeAdapter[list[Entry]] = TypeAdapter(list[Entry])
