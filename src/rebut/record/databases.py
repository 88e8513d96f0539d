"""What differs between SQLite and PostgreSQL: connecting, taking turns to write, and knowing who owns a run."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, func, make_url, select, text

from rebut.errors import InputError
from rebut.record.home import PRIVATE_FILE, close_to_others, make_private_folder
from rebut.record.tables import metadata
from rebut.text import digest

_LOCK_WAIT = 120  # Seconds.
_RESTART_WAIT = 30
_STALLED_WRITER = 5
_BATCH = 500


class Taken(Exception):
    """Another process holds the lock."""


class Database(Protocol):
    name: str  # Fit to show: it has no password.
    remedy: str
    engine: Engine

    def setting_up(self) -> AbstractContextManager[None]: ...
    def connect(self) -> Connection: ...
    def begin(self, connection: Connection, *, alone: bool) -> None: ...
    def lock(self, name: str, wait: float) -> AbstractContextManager[None]: ...
    def is_locked(self, name: str) -> bool: ...
    def compact(self) -> None: ...


def database_at(location: str) -> Database:
    if "://" not in location:
        return Sqlite(Path(location).expanduser())
    with suppress(exc.ArgumentError, ValueError):
        url = make_url(location)
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return Sqlite(Path(str(url.database)).expanduser())
        if url.get_backend_name() in ("postgresql", "postgres"):
            return Postgres(url)
    raise InputError("The store must be a SQLite file or a PostgreSQL URL, such as postgresql://HOST/rebut.")


def without_password(location: str) -> str:
    if "://" not in location:
        return location
    url = make_url(location)._replace(password=None)
    return url.difference_update_query(["password", "sslpassword"]).render_as_string()


class Sqlite:
    remedy = "Check that its disk has free space"

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path
        self._locks = path.with_name(path.name + "-locks")
        self.engine = create_engine(
            URL.create("sqlite", database=self.name), connect_args={"timeout": _LOCK_WAIT}, max_overflow=-1
        )
        event.listen(self.engine, "connect", self._configure)

    @staticmethod
    def _configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # `begin` starts transactions itself.
        for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        make_private_folder(self._locks)
        # SQLite does not wait for its turn when it changes journal mode, so processes queue here instead.
        with FileLock(self._locks / "set-up", mode=PRIVATE_FILE):
            file = self._path.resolve()
            if not file.exists():
                file.touch(PRIVATE_FILE)  # SQLite gives its side files the mode of this one.
            with self.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # Only now is it known to be a database, and not some other file that was named by mistake.
            for suffix in ("", "-wal", "-shm"):
                close_to_others(Path(f"{file}{suffix}"))
            yield

    def connect(self) -> Connection:
        return self.engine.connect()

    def begin(self, connection: Connection, *, alone: bool) -> None:
        """Begin a transaction by taking the write lock, so that it waits its turn and never fails half-way."""
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @contextmanager
    def lock(self, name: str, wait: float) -> Iterator[None]:
        lock = FileLock(self._locks / name, mode=PRIVATE_FILE, thread_local=False)
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise Taken from None
        except OSError as error:
            raise InputError(f"Cannot write to {self._locks}: {error.strerror}. Check its disk.") from error
        try:
            yield
        finally:
            lock.release()

    def is_locked(self, name: str) -> bool:
        with suppress(Timeout), FileLock(self._locks / name, mode=PRIVATE_FILE, blocking=False):
            return False
        return True

    def compact(self) -> None:
        """Vacuum the file, and empty the log, which holds earlier versions of pages."""
        with self.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


class Postgres:
    remedy = "Check its server"

    def __init__(self, url: URL) -> None:
        self.name = without_password(url.render_as_string())
        self._patience = 0  # A wrong address is reported at once. A server that was there is waited for.
        try:
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args={} if "connect_timeout" in url.query else {"connect_timeout": 10},
                pool_pre_ping=True,
                max_overflow=-1,
            )
        except ImportError:
            raise InputError(
                'A PostgreSQL store needs the `cluster` extra. Run pip install ".[cluster]" in the checkout.'
            ) from None

        @event.listens_for(self.engine, "connect")
        def configure(connection: Connection, _: object) -> None:
            # A paused process must not keep the others from the rows that it has locked.
            connection.execute(f"SET idle_in_transaction_session_timeout = '{_STALLED_WRITER}s'")  # type: ignore[call-overload]
            connection.commit()

    @contextmanager
    def setting_up(self) -> Iterator[None]:
        with self.lock("set-up", _LOCK_WAIT):
            yield
        self._patience = _RESTART_WAIT

    def connect(self) -> Connection:
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            with suppress(exc.OperationalError):
                return self.engine.connect()
            time.sleep(0.25)
        return self.engine.connect()

    def begin(self, connection: Connection, *, alone: bool) -> None:
        if alone:
            connection.execute(select(func.pg_advisory_xact_lock(_lock_number("writing"))))

    @contextmanager
    def lock(self, name: str, wait: float) -> Iterator[None]:
        """Hold an advisory lock, which the server releases when the connection ends."""
        deadline = time.monotonic() + wait
        connection = self.connect().execution_options(isolation_level="AUTOCOMMIT")
        try:
            while not connection.scalar(select(func.pg_try_advisory_lock(_lock_number(name)))):
                if time.monotonic() > deadline:
                    raise Taken
                time.sleep(0.05)
            yield
        finally:
            connection.invalidate()
            connection.close()

    def is_locked(self, name: str) -> bool:
        held = text(
            "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted "
            "AND (classid::bigint << 32 | objid::bigint) = :number "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        )
        with self.connect() as connection:
            return bool(connection.scalar(held, {"number": _lock_number(name)}))

    def compact(self) -> None:
        """Vacuum the tables, but not with VACUUM FULL, which would hold up every running debate."""
        with self.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"VACUUM {', '.join(metadata.tables)}")


def _lock_number(name: str) -> int:
    return int(digest("rebut", name)[:15], 16)


def in_batches(keys: Iterable[str]) -> list[list[str]]:
    """Split keys into lists that are short enough for one query, since a database limits its parameters."""
    distinct = list(dict.fromkeys(keys))
    return [distinct[start : start + _BATCH] for start in range(0, len(distinct), _BATCH)]


def insert_new(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert the rows whose primary keys are not taken."""
    if rows:
        dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
        connection.execute(dialect.insert(table).on_conflict_do_nothing(), rows)
