"""The fields that every result has, whatever its format."""

import re
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SerializeAsAny

from rebut.case.entries import Replacement
from rebut.record.blocks import Block
from rebut.record.documents import SourceFile
from rebut.record.events import StoredEvent
from rebut.record.messages import MessageField

RunStatus = Literal["running", "complete", "stopped"]
CallState = Literal["pending", "valid", "retried", "failed", "lost"]


class Usage(BaseModel):
    calls: int = Field(0, description="Requests sent to models, retries included.")
    searches: int = Field(0, description="Searches sent to a web service, retries included.")
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = Field(0.0, description="Null if any call went to an unpriced model.")
    priced_cost_usd: float = Field(0.0, description="The cost of the calls whose price is known.")
    possible_cost_usd: float = Field(
        0.0,
        description="The most that may have been billed besides: for requests that brought no reply or no token "
        "counts, and for a vendor's unpriced model at that vendor's dearest price.",
    )
    unpriced_models: list[str] = []


class Health(BaseModel):
    """How each request ended."""

    valid: int = 0
    retried: int = 0
    failed: int = 0
    lost: int = Field(0, description="In flight when the run was interrupted.")


class Failure(BaseModel):
    """A call that gave no usable reply."""

    call: str
    seat: str
    role: str
    model: str
    reason: MessageField


class Skipped(BaseModel):
    source: str
    reason: str

    @property
    def is_clutter(self) -> bool:
        """Tell whether it is a hidden file or a lock file, which nobody expects to be read."""
        return bool(re.search(r"(^|[/\\])(\.|~\$)[^/\\]*$", self.source))


class FileRead(BaseModel):
    source: str
    documents: int
    path: str = Field(default="", description="Within the folder that was named.")
    title: str = ""
    date: str = Field(default="", description="As 2026-11-03, or empty.")

    @classmethod
    def of(cls, file: SourceFile) -> "FileRead":
        read, first = FileRead(source=file.name, documents=len(file.documents), path=file.path), file.documents[0]
        if first.id is None:  # A corpus has no one title.
            read.title, read.date = first.title, first.date
        return read


class Unnamed(BaseModel):
    """How many files an export leaves out of each list, because nothing cites them."""

    read: int
    skipped: int
    unseen: int


class Sources(BaseModel):
    read: list[FileRead] = []
    skipped: list[Skipped] = []
    unseen: list[str] = Field(default=[], description="Files that were read, but that no model was shown.")
    coverage: dict[str, float] = Field(
        default={}, description="By a file's `source`, the share of its text that any model was shown, from 0 to 1."
    )
    replaced: list[Replacement] = []
    proposed: list[Replacement] = Field(default=[], description="Replacements that wait for the user's word.")
    unnamed: Unnamed | None = Field(default=None, description="Null except in an export.")


class Outcome(BaseModel):
    """What a format found. Each format extends this, giving every field a default for a run that stopped early."""

    summary: str = Field("", description="The answer in one sentence.")
    memo: list[Block] = []


class RunSummary(BaseModel):
    id: str
    format: str
    status: RunStatus
    question: str
    created_at: datetime
    case: str = Field(default="", description="The id of the case that it belongs to.")
    what_if: bool = Field(default=False, description="It started from an older state, and is not the case's answer.")
    parent: str | None = Field(None, description="The run that was named when this one was started.")
    summary: str = ""
    needs_answer: bool = Field(default=False, description="Whether it stopped to wait for a person.")


class Result(Outcome, RunSummary):
    """A run as the store knows it. A format's own fields are added to these."""

    model_config = ConfigDict(extra="allow")

    stop_reason: MessageField | None = None
    study: str | None = Field(None, description="The run that this one is a part of.")
    cluster: bool = Field(False, description="Whether workers play it.")
    struck: list[str] = Field([], description="The sources and claims that a challenger took out.")
    context: str = ""
    cast: dict[str, str] = {}
    sources: Sources = Sources()
    notices: list[MessageField] = []
    failures: list[Failure] = []
    health: Health = Health()
    usage: Usage = Usage()


class Call(BaseModel):
    """One request to a model, and what came of it."""

    call: str
    seat: str
    role: str
    model: str
    state: CallState
    request: dict[str, Any]
    reply: str
    reasoning: str
    error: str
    input_tokens: int
    output_tokens: int
    cost_usd: float | None = Field(description="If no reply came, the most that it may have cost.")
    started_at: float
    finished_at: float | None


class Record(BaseModel):
    """Everything stored about a run."""

    result: SerializeAsAny[Result]
    events: list[StoredEvent]
    calls: list[Call]
    superseded_at: datetime | None = Field(default=None, description="When a later run took its place, if one has.")
    parts: list[SerializeAsAny[Result]] = Field(default=[], description="In a study's export, its runs.")


class Estimate(BaseModel):
    """What a run is expected to use if every reply is valid at the first try."""

    format: str
    question: str
    cast: dict[str, str]
    sources: Sources = Sources()
    notices: list[MessageField] = []
    usage: Usage = Field(description="That of a typical run. It counts thinking only where an effort is named.")
    low_usd: float = Field(default=0, description="The cost with short replies and little thinking.")
    high_usd: float = Field(
        default=0, description="With long replies and much thinking. A vendor's unpriced model is at its dearest price."
    )
