"""The case of each run, and the layout of each document."""

from alembic import op
from sqlalchemy import JSON, Column, ForeignKey, Integer, String

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "cases",
        Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("body", JSON, nullable=False),
    )
    op.add_column("documents", Column("layout", JSON))
