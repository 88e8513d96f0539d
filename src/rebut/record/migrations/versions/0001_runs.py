"""Runs, their journal, their budget and their sources."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, String, Text

revision = "0001"
down_revision = None


def _run_id(*, primary_key: bool) -> Column[str]:
    owner = ForeignKey("runs.id", ondelete="CASCADE")
    return Column("run_id", String, owner, nullable=False, primary_key=primary_key, index=not primary_key)


def upgrade() -> None:
    op.create_table(
        "budgets",
        Column("id", String, primary_key=True),
        Column("max_usd", Double, nullable=False),
        Column("max_calls", Integer, nullable=False),
        Column("spent_usd", Double, nullable=False),
        Column("calls", Integer, nullable=False),
    )
    op.create_table(
        "runs",
        Column("id", String, primary_key=True),
        Column("format", String, nullable=False),
        Column("question", Text, nullable=False),
        Column("status", String, nullable=False),
        Column("stop_reason", Text),
        Column("created_at", Double, nullable=False),
        Column("parent", String),
        Column("study", String, index=True),
        Column("spec", JSON, nullable=False),
        Column("outcome", JSON, nullable=False),
    )
    op.create_table(
        "events",
        _run_id(primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("digest", String, nullable=False),
        Column("version", Integer, nullable=False),
        Column("at", Double, nullable=False),
        Column("body", JSON, nullable=False),
    )
    op.create_table(
        "calls",
        Column("id", Integer, primary_key=True),
        _run_id(primary_key=False),
        Column("call", String, nullable=False),
        Column("seat", String, nullable=False),
        Column("role", String, nullable=False),
        Column("model", String, nullable=False),
        Column("state", String, nullable=False),
        Column("request", JSON, nullable=False),
        Column("reply", Text, nullable=False),
        Column("reasoning", Text, nullable=False),
        Column("error", Text, nullable=False),
        Column("input_tokens", Integer, nullable=False),
        Column("output_tokens", Integer, nullable=False),
        Column("cost_usd", Double),
        Column("started_at", Double, nullable=False),
        Column("finished_at", Double),
    )
    op.create_table(
        "steps",
        _run_id(primary_key=True),
        Column("key", String, primary_key=True),
        Column("role", String, nullable=False),
        Column("digest", String, nullable=False),
        Column("failed", Boolean, nullable=False),
        Column("value", JSON),
    )
    op.create_table(
        "documents",
        Column("file_digest", String, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("corpus_id", Text),
        Column("text", Text, nullable=False),
        Column("marks", JSON, nullable=False),
    )
    op.create_table(
        "pins",
        _run_id(primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("file_digest", String, nullable=False, index=True),
    )
