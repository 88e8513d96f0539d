"""The store that release 0.1.0 wrote, and what it showed of it."""

import json
import lzma
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from sqlalchemy import MetaData, create_engine, text

from rebut.record import migrations
from rebut.record.databases import database_at

HERE = Path(__file__).parent
REVISION = "0003"
# These stand for the folder in which the release ran, and for its model server.
FOLDER, ADDRESS = "<FOLDER>", "http://stand-in.invalid/v1"
FILES = {"workspace/figures.txt": "North: 2\n    South: 3\n"}


@cache
def _read(name):
    return lzma.decompress((HERE / "fa07175" / name).read_bytes()).decode()


def shown(folder=FOLDER):
    """Each run's JSON, by names such as decide-small-stopped, and the namespace's snapshot."""
    return json.loads(_read("shown.json.xz").replace(FOLDER, Path(folder).as_posix()))


def write_sqlite(path, folder):
    with closing(sqlite3.connect(path)) as store:
        store.executescript("PRAGMA synchronous = OFF;" + _read("store.sql.xz").replace(FOLDER, folder.as_posix()))


def copy(path, location, revision=REVISION):
    """Put a SQLite store's rows into an empty database, laid out as the migrations leave it at that revision."""
    origin, target = create_engine(f"sqlite:///{path}"), database_at(location)
    with origin.connect() as reading, target.engine.begin() as writing:
        target.begin(writing, alone=True)
        migrations.upgrade(writing, revision)
        layout = MetaData()
        layout.reflect(writing, only=lambda name, _: name != "alembic_version")
        for table in layout.sorted_tables:
            if rows := reading.execute(table.select()).mappings().all():
                writing.execute(table.insert(), rows)
        if target.engine.name == "postgresql":
            writing.execute(text("SELECT setval(pg_get_serial_sequence('calls', 'id'), max(id)) FROM calls"))
    origin.dispose()
    target.engine.dispose()
