"""Each case is stored once."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, String, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("cases", "pins", "inherited_calls"):
        op.drop_table(table)
    _create_tables()


def _create_tables() -> None:
    op.create_table("cases", Column("id", String, primary_key=True), Column("latest", String), Column("erased", JSON))
    op.create_table(
        "states",
        Column("run_id", String, primary_key=True),
        Column("case_id", String, ForeignKey("cases.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("inquiry", String, nullable=False),
        Column("link", String, nullable=False),
        Column("base", String),
        Column("base_length", Integer),
        Column("forks", String),
        Column("given", Integer, nullable=False),
        Column("adds", Boolean, nullable=False),
        Column("what_if", Boolean, nullable=False),
        Column("shown", JSON, nullable=False),
        Column("created_at", Double, nullable=False),
    )
    op.create_table(
        "entries",
        Column("run_id", String, ForeignKey("states.run_id", ondelete="CASCADE"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("body", JSON, nullable=False),
        Column("file_digest", String, index=True),
    )
    op.create_table(
        "prompt_pieces",
        Column("case_id", String, ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
        Column("name", String, primary_key=True),
        Column("text", Text, nullable=False),
    )
