"""The case of each run, the layout of each document, and the path of each pinned file and whether it was shown."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, String, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "cases",
        Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("body", JSON, nullable=False),
    )
    op.create_table(
        "visitor_ballots",
        Column("id", String, primary_key=True),
        Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("before", String, nullable=False),
        Column("after", String),
        Column("at", Double, nullable=False),
    )
    op.create_table(
        "inherited_calls",
        Column("id", Integer, primary_key=True),
        Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("body", JSON, nullable=False),
    )
    op.create_table(
        "originals",
        Column("file_digest", String, primary_key=True),
        Column("data", LargeBinary, nullable=False),
    )
    op.add_column("documents", Column("layout", JSON))
    op.add_column("pins", Column("path", Text))
    op.add_column("pins", Column("shown", Boolean))
