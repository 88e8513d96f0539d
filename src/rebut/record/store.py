"""The database, and who owns each run in it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

from sqlalchemy import Connection, exc

from rebut.errors import InputError, StoreError
from rebut.record import cache, migrations, tables
from rebut.record.databases import Postgres, Taken, database_at
from rebut.record.home import close_to_others, home
from rebut.text import one_line


class Store:
    """One database, which any number of processes may share."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        self._database = database_at(os.fspath(location or os.environ.get("REBUT_STORE") or home() / "rebut.db"))
        self.name = self._database.name
        self.networked = isinstance(self._database, Postgres)
        try:
            self._set_up()
        except (OSError, StoreError) as error:
            self.close()
            reason = one_line(str(error.__cause__ or error))
            raise InputError(
                f"Cannot open the store {self.name}: {reason}. {self._database.remedy}, or name another with --store."
            ) from error
        _tidy_home()

    def _set_up(self) -> None:
        with self._explaining(), self._database.setting_up():
            with self.reading() as connection:
                if migrations.is_current(connection):
                    return
                is_empty = migrations.is_empty(connection)
            if not is_empty:
                migrations.load()  # Slow, and so kept out of the transaction.
            with self.writing() as connection:
                if is_empty:
                    migrations.create(connection, tables.metadata)
                else:
                    migrations.upgrade(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explaining(), self._database.connect() as connection:
            yield connection

    @contextmanager
    def writing(self, *, alone: bool = True) -> Iterator[Connection]:
        """Open a transaction. Those that are `alone` take turns, so each can rely on what it has read."""
        with self.reading() as connection:
            self._database.begin(connection, alone=alone)
            yield connection
            connection.commit()

    @contextmanager
    def owning(self, run_id: str, wait: float = 0.25) -> Iterator[None]:
        """Be the only process that works on a run. The lock is released if the process dies.

        The default wait is long enough to outlast another process's `is_owned`.
        """
        with ExitStack() as held:
            try:
                with self._explaining():
                    held.enter_context(self._database.lock(run_id, wait))
            except Taken:
                raise InputError(f"Run {run_id} is in use by another process. Wait for it, or stop it first.") from None
            yield

    def compact(self) -> None:
        """Give back the space of deleted rows. On a full disk it stays with the store, for later runs."""
        with suppress(exc.OperationalError):
            self._database.compact()

    def is_owned(self, run_id: str) -> bool:
        with self._explaining():
            return self._database.is_locked(run_id)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            raise StoreError(
                f"The store {self.name} cannot be used: {one_line(str(error.orig))}. {self._database.remedy}. "
                "What was stored before is kept."
            ) from error.orig


def _tidy_home() -> None:
    """Close the folders that hold documents' text to other users, however they were made, and expire the cache."""
    close_to_others(cache.cache_root())
    close_to_others(home() / "workspaces")
    cache.expire()
