"""The database, and who owns each run in it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, create_engine, event, exc, make_url

from rebut.errors import InputError, StoreError
from rebut.record import migrations

_LOCK_WAIT_SECONDS = 120


def home() -> Path:
    """The data folder: `REBUT_HOME`, or the platform's usual place."""
    return Path(os.environ.get("REBUT_HOME") or user_data_path("rebut", appauthor=False)).expanduser()


class Store:
    """One SQLite database, which any number of processes may share."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self.path = _path_of(os.fspath(location)) if location else home() / "rebut.db"
        self._locks = self.path.with_name(self.path.name + "-locks")
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)), connect_args={"timeout": _LOCK_WAIT_SECONDS}
        )
        event.listen(self._engine, "connect", _configure)
        try:
            self._set_up()
        except (OSError, StoreError) as error:
            self._engine.dispose()
            reason = error.__cause__ or error
            raise InputError(
                f"Cannot open the store {self.path}: {reason}. Free some space, or name another with --store."
            ) from error

    def _set_up(self) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._locks.mkdir(exist_ok=True)
        # SQLite does not wait for its turn when it changes journal mode, so processes queue here instead.
        with FileLock(self._locks / "set-up"):
            with self.reading() as connection:
                if migrations.is_current(connection):
                    return
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            with self.writing() as connection:
                migrations.upgrade(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except exc.DatabaseError as error:
            raise StoreError(
                f"The store {self.path} cannot be used: {error.orig}. Check that its disk has free space. "
                "What was stored before is kept."
            ) from error.orig

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that takes the write lock first, so that it waits its turn and never fails half-way."""
        with self.reading() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def owning(self, run_id: str) -> Iterator[None]:
        """Be the only process that works on a run. The system releases the lock if the process dies."""
        lock = FileLock(self._locks / run_id, thread_local=False)
        try:
            lock.acquire(timeout=0.25)  # Long enough to outlast another process's `is_owned`.
        except Timeout:
            raise InputError(f"Run {run_id} is in use by another process. Wait for it, or stop it first.") from None
        except OSError as error:
            raise InputError(f"Cannot write to {self._locks}: {error.strerror}. Check its disk.") from error
        try:
            yield
        finally:
            lock.release()

    def is_owned(self, run_id: str) -> bool:
        with suppress(Timeout), FileLock(self._locks / run_id, blocking=False):
            return False
        return True


def _path_of(location: str) -> Path:
    if "://" not in location:
        return Path(location).expanduser()
    with suppress(exc.ArgumentError, ValueError):
        url = make_url(location)
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return Path(str(url.database)).expanduser()
    raise InputError("The store must be a SQLite file. Give its path, or a URL such as sqlite:///runs.db.")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `Store.writing` begins transactions itself.
    for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
