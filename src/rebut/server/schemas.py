"""What the HTTP API takes and gives, besides results."""

import base64
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, create_model, model_validator

from rebut.options.flags import optional
from rebut.options.reopen import Additions, Interjection
from rebut.runner.inputs import MAX_QUESTION
from rebut.runner.settings import Name, RunSettings, Settings, open_fields
from rebut.sources.candidates import Upload
from rebut.text import one_line, storable

MAX_DOCUMENTS = 1_000


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Document(Body):
    """Its name's ending says how it is read. Give either `text` or `base64`."""

    name: Name
    text: str | None = None
    base64: str | None = None
    _data: bytes = PrivateAttr()

    @model_validator(mode="after")
    def _decode(self) -> Self:
        if (self.text is None) == (self.base64 is None):
            raise ValueError("needs either text or base64")
        self._data = storable(self.text).encode() if self.text else base64.b64decode(self.base64 or "", validate=True)
        return self

    @property
    def upload(self) -> Upload:
        return Upload(one_line(self.name), self._data)


def _with_settings(kind: type[RunSettings]) -> Any:
    fields: dict[str, Any] = {name: (optional(field), None) for name, field in open_fields(kind).items()}
    return create_model(kind.__name__, __base__=Body, **fields)


class Casting(_with_settings(RunSettings)):  # type: ignore[misc]
    """Each model must be one that /api/setup lists."""


class NewRun(Casting, _with_settings(Settings)):  # type: ignore[misc]
    format: Name = Field(examples=["decide"])
    question: str = Field(default="", max_length=MAX_QUESTION, examples=["We should build a tram line"])
    draft: Document | None = Field(default=None, description="For check: a document to audit, in place of a question.")
    documents: list[Document] = Field(default=[], max_length=MAX_DOCUMENTS)
    web: Name | None = Field(default=None, description="The search service, if /api/setup lists one.")
    options: dict[str, Any] = {}

    @model_validator(mode="after")
    def _has_subject(self) -> Self:
        if self.draft and self.format != "check":
            raise ValueError("only check takes a draft")
        if not self.draft and "question" not in self.model_fields_set:
            raise ValueError("needs a question")
        return self

    @property
    def options_with_draft(self) -> dict[str, Any]:
        return self.options | ({"draft": self.draft.upload} if self.draft else {})


class Resumption(Casting):
    approve_plan: bool = Field(default=False, description="Execute a plan that was only debated.")
    max_steps: int | None = None
    fork: bool = Field(default=False, description="Go on as a linked run, making again any call that has changed.")
    answer: Interjection | None = Field(default=None, description="For a decision that has paused.")


class FollowUp(Casting):
    question: str = Field(max_length=MAX_QUESTION, examples=["Why not the bus?"])


class Reopening(Casting, Additions):
    documents: list[Document] = Field(default=[], max_length=MAX_DOCUMENTS)


class Answer(Body):
    id: Name = Field(description="That of the run's `pending` question.")
    approve: bool


class Challenge(Casting):
    """Give either `strike` or `documents`."""

    strike: list[str] = Field(default=[], max_length=MAX_DOCUMENTS)
    documents: list[Document] = Field(default=[], max_length=MAX_DOCUMENTS)


class DraftText(BaseModel):
    """The text that the offsets of an audit's statements point into. They count Unicode code points."""

    name: str
    text: str
    headings: list[tuple[int, int]]


class RunRef(BaseModel):
    id: str


class Problem(BaseModel):
    error: str
    remedy: str | None = Field(default=None, description="What would mend it, such as `set_key` or `add_reading`.")
    provider: str | None = Field(default=None, description="With `set_key`: whose key is missing.")


class OptionOffer(BaseModel):
    name: str
    description: str
    kind: Literal["integer", "number", "switch", "choice", "text", "lines"]
    default: Any = None
    choices: list[Any] = []
    least: float | None = None
    most: float | None = None


class FormatOffer(BaseModel):
    name: str
    about: str
    noun: str
    roles: list[str]
    options: list[OptionOffer]


class Setup(BaseModel):
    """What the operator offers."""

    formats: list[FormatOffer]
    models: list[str]
    default_model: str | None = Field(description="It plays the roles that nobody has cast.")
    providers: list[str] = Field(description="With your own key for one of these, you may name any of its models.")
    web: str | None
    budget: float
    max_budget: float
    calls: int
    max_calls: int
    max_upload_bytes: int
