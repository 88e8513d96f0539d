"""Brings a database up to the current tables."""

from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from rebut.errors import InputError

HEAD = "0005"


def is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    return bool(connection.scalar(text("SELECT version_num FROM alembic_version")) == HEAD)


def load() -> None:
    """Alembic is imported only when there is something to migrate."""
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
