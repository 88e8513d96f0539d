"""The stores that earlier releases wrote, and what they showed of them. Each `freeze.py` says what its store holds."""

import json
import lzma
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import MetaData, create_engine, text

from rebut.record import migrations
from rebut.record.databases import database_at
from rebut.record.store import Store

HERE = Path(__file__).parent
FIRST, SECOND = "fa07175", "b89041f"
REVISIONS = {FIRST: "0003", SECOND: "0004"}
# These stand for the folder in which the release ran, and for its model server.
FOLDER, ADDRESS = "<FOLDER>", "http://stand-in.invalid/v1"
FILES = {"workspace/figures.txt": "North: 2\n    South: 3\n"}


@cache
def _read(release, name):
    return lzma.decompress((HERE / release / name).read_bytes()).decode()


def shown(release, folder):
    """Return each run's JSON, by names such as decide-small-stopped, and the namespace's snapshot."""
    return json.loads(_read(release, "shown.json.xz").replace(FOLDER, folder.as_posix()))


def script(release):
    """Return the SQL that writes a release's store."""
    return _read(release, "store.sql.xz")


@cache
def migrated_script(release):
    """Migrate a release's store, and return the SQL that writes the result."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_sqlite(script(release), folder / "rebut.db", folder)
        Store(folder / "rebut.db").close()
        with closing(sqlite3.connect(folder / "rebut.db")) as store:
            return "\n".join(store.iterdump()).replace(folder.as_posix(), FOLDER)


def write_sqlite(sql, path, folder, address=ADDRESS):
    sql = sql.replace(FOLDER, folder.as_posix()).replace(ADDRESS, address)
    with closing(sqlite3.connect(path)) as store:
        store.executescript("PRAGMA synchronous = OFF;" + sql)


def copy(path, location, revision):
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


def lost(then, now, path=""):
    """Return the places at which JSON that a release gave is now missing or different. Fields may have been added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [place for key in then for place in lost(then[key], now.get(key, "missing"), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = enumerate(zip(then, now, strict=True))
        return [place for number, pair in pairs for place in lost(*pair, f"{path}[{number}]")]
    return [] if then == now else [f"{path}: {then!r:.200} is now {now!r:.200}"]
