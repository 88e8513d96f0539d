"""The belief ledger."""

from alembic import op
from sqlalchemy import JSON, Column, Double, Integer, LargeBinary, String

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "ledger",
        Column("namespace", String, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("digest", String, nullable=False, index=True),
        Column("at", Double, nullable=False),
        Column("body", JSON, nullable=False),
    )
    op.create_table("vectors", Column("digest", String, primary_key=True), Column("data", LargeBinary, nullable=False))
