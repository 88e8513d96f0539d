"""Bringing a database up to the current tables. Alembic is slow to import, so only an older store loads it."""

from importlib import import_module
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select

from rebut.errors import InputError

HEAD = "0005"

_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def is_empty(connection: Connection) -> bool:
    return not inspect(connection).get_table_names()


def is_current(connection: Connection) -> bool:
    return inspect(connection).has_table(_VERSION.name) and connection.scalar(select(_VERSION)) == HEAD


def create(connection: Connection, tables: MetaData) -> None:
    """Give an empty database today's tables, and mark it as needing no migration."""
    tables.create_all(connection, checkfirst=False)
    _VERSION.create(connection)
    connection.execute(insert(_VERSION).values(version_num=HEAD))


def load() -> None:
    import_module("alembic.command")


def upgrade(connection: Connection, revision: str = HEAD) -> None:
    """Migrate inside the caller's transaction."""
    from alembic import command, util
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except util.CommandError as error:
        raise InputError("This store was written by a newer Rebut or another program. Upgrade Rebut.") from error
