"""Cancelling a run, taking one over, and timing it."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, false

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("budgets", Column("cancelled", Boolean, nullable=False, server_default=false()))
    op.add_column("runs", Column("epoch", Integer, nullable=False, server_default="0"))
    op.add_column("runs", Column("seconds", Double, nullable=False, server_default="0"))
    op.create_index("ix_runs_parent", "runs", ["parent"])
