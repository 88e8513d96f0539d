"""The store's tables as they are now. A change here needs a migration in `migrations/versions`."""

import json

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
)

from rebut.record.messages import decode, encode

metadata = MetaData()


class MessageText(TypeDecorator[str]):
    """A message. One with a remedy is kept as JSON, and so is one that could be mistaken for that."""

    impl, cache_ok = Text, True
    _START = '{"message": '

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None:
            return None
        stored = [value] if value.startswith(self._START) else encode(value)
        return stored if isinstance(stored, str) else json.dumps({"message": stored}, ensure_ascii=False)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return decode(json.loads(value)["message"]) if value and value.startswith(self._START) else value


def _run_id(*, primary_key: bool = False) -> Column[str]:
    owner = ForeignKey("runs.id", ondelete="CASCADE")
    return Column("run_id", String, owner, nullable=False, primary_key=primary_key, index=not primary_key)


budgets = Table(
    "budgets",
    metadata,
    Column("id", String, primary_key=True),
    Column("max_usd", Double, nullable=False),
    Column("max_calls", Integer, nullable=False),
    Column("spent_usd", Double, nullable=False),
    Column("calls", Integer, nullable=False),
    Column("cancelled", Boolean, nullable=False, default=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", String, primary_key=True),
    Column("format", String, nullable=False),
    Column("question", Text, nullable=False),
    Column("status", String, nullable=False),
    Column("stop_reason", MessageText),
    Column("created_at", Double, nullable=False),
    Column("parent", String, index=True),
    # A run that is part of a study draws on the study's budget. Any other run has a budget under its own id.
    Column("study", String, index=True),
    Column("spec", JSON, nullable=False),
    Column("outcome", JSON, nullable=False),
    # Raised by each process that takes the run up. Only the latest may write to it.
    Column("epoch", Integer, nullable=False, default=0),
    Column("seconds", Double, nullable=False, default=0),
)

events = Table(
    "events",
    metadata,
    _run_id(primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("digest", String, nullable=False),
    Column("version", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("body", JSON, nullable=False),
)

cases = Table(
    "cases",
    metadata,
    Column("id", String, primary_key=True),
    Column("latest", String),  # The run whose state work goes on from. Null until one has finished.
    Column("erased", JSON),  # The entries that added the files which were erased from it, if there are any.
)

# Each run's place in its case. The row outlives a deleted run for as long as a later state builds on it.
states = Table(
    "states",
    metadata,
    Column("run_id", String, primary_key=True),
    Column("case_id", String, ForeignKey("cases.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("inquiry", String, nullable=False),
    Column("link", String, nullable=False),
    Column("base", String),  # The run whose state it started from.
    Column("base_length", Integer),  # How many entries that run then had. Null if it had finished.
    Column("forks", String),  # The run that it plays again.
    Column("given", Integer, nullable=False),  # How many of its entries it had before its protocol began.
    Column("adds", Boolean, nullable=False),  # Whether an earlier state lacks evidence that this one has.
    Column("what_if", Boolean, nullable=False),
    Column("shown", JSON, nullable=False),  # What it showed to a model, as `coverage.Shown`.
    Column("created_at", Double, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    Column("run_id", String, ForeignKey("states.run_id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("body", JSON, nullable=False),
    Column("file_digest", String, index=True),  # Set if it adds a file, whose text is kept while any entry does.
)

# The pieces of long prompts. Calls refer to them by name, so that a case stores a shared prefix once.
prompt_pieces = Table(
    "prompt_pieces",
    metadata,
    Column("case_id", String, ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    Column("name", String, primary_key=True),
    Column("text", Text, nullable=False),
)

# Every request sent to a model, whatever became of it.
calls = Table(
    "calls",
    metadata,
    Column("id", Integer, primary_key=True),
    _run_id(),
    Column("call", String, nullable=False),
    Column("seat", String, nullable=False),
    Column("role", String, nullable=False),
    Column("model", String, nullable=False),
    Column("state", String, nullable=False),
    Column("request", JSON, nullable=False),
    Column("reply", Text, nullable=False, default=""),
    Column("reasoning", Text, nullable=False, default=""),
    Column("error", MessageText, nullable=False, default=""),
    Column("input_tokens", Integer, nullable=False, default=0),
    Column("output_tokens", Integer, nullable=False, default=0),
    Column("cost_usd", Double),
    Column("started_at", Double, nullable=False),
    Column("finished_at", Double),
)

# What replay reads: the value of each finished call or search, by name.
steps = Table(
    "steps",
    metadata,
    _run_id(primary_key=True),
    Column("key", String, primary_key=True),
    Column("role", String, nullable=False),
    Column("digest", String, nullable=False),
    Column("failed", Boolean, nullable=False),
    Column("value", JSON),
)

documents = Table(
    "documents",
    metadata,
    Column("file_digest", String, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("corpus_id", Text),
    Column("text", Text, nullable=False),
    Column("marks", JSON, nullable=False),
    Column("layout", JSON),  # Null for text that was read as plain paragraphs.
)

# A PDF as it was read, from which its pages are drawn.
originals = Table(
    "originals",
    metadata,
    Column("file_digest", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)


ledger = Table(
    "ledger",
    metadata,
    Column("namespace", String, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("digest", String, nullable=False, index=True),
    Column("at", Double, nullable=False),
    Column("body", JSON, nullable=False),
)

# Embeddings of a namespace's beliefs, by a digest of the model and the text. They can be computed again.
vectors = Table(
    "vectors",
    metadata,
    Column("digest", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# What visitors to the Arena thought of a match, before and after hearing it. No result reads these.
visitor_ballots = Table(
    "visitor_ballots",
    metadata,
    Column("id", String, primary_key=True),
    _run_id(),
    Column("before", String, nullable=False),
    Column("after", String),
    Column("at", Double, nullable=False),
)
