"""Each case is stored once. `one_case` converts the rows, inside the caller's transaction."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, MetaData, String, Text

from rebut.record.migrations.one_case.sentences import store_sentences
from rebut.record.migrations.one_case.writing import store_cases

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    connection = op.get_bind()
    op.rename_table("cases", "old_cases")
    if connection.dialect.name == "postgresql":
        op.execute("ALTER INDEX cases_pkey RENAME TO old_cases_pkey")
        op.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # Converting a long case takes a while.
    _create_tables()

    layout = MetaData()
    layout.reflect(connection)
    store_cases(connection, layout.tables)
    store_sentences(connection, layout.tables["documents"])
    for table in ("old_cases", "pins", "inherited_calls"):
        op.drop_table(table)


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
