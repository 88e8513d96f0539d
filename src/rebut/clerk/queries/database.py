"""An in-memory SQLite database in which a query can only read, and only so much."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from rebut.case.arithmetic import NoValue

Value = str | float | None

MOST_JOINED_ROWS = 500_000
_MEMORY = 200_000_000  # Bytes, for the rows that one part of a query holds at once.
_LONGEST_ROW = 100_000  # Bytes.
_MOST_STEPS = 100_000_000  # Of SQLite's virtual machine. They come to the same on any computer, so a run replays.
_STEPS_A_CHECK = 10_000
_SECONDS = 10  # Of this thread's processor time, for steps that are slow.
_FUNCTION_NAMES = (
    "abs avg coalesce count date dense_rank glob ifnull iif instr julianday lag lead length like lower ltrim max min "
    "nullif rank round row_number rtrim strftime substr substring sum trim upper"
)
_FUNCTIONS = frozenset(_FUNCTION_NAMES.split())


class _Sum:
    """SUM in decimals. SQLite's own adds binary fractions, and counts text as 0."""

    def __init__(self) -> None:
        self.total, self.count = Decimal(0), 0

    def step(self, value: Value, sign: int = 1) -> None:
        if value is not None:
            self.total += sign * Decimal(repr(value))  # Text raises, since its repr has quotation marks.
            self.count += sign

    def inverse(self, value: Value) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        return float(self.total) if self.count else None

    def finalize(self) -> float | None:
        return self.value()


class _Average(_Sum):
    def value(self) -> float | None:
        return float(self.total / self.count) if self.count else None


class ScratchDatabase:
    """Add the tables, and then select. All the selects share one allowance of time."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:")
        self._connection.execute("PRAGMA temp_store = MEMORY")
        aggregates: dict[str, Any] = {"sum": _Sum, "avg": _Average}
        for name, aggregate in aggregates.items():
            self._connection.create_window_function(name, 1, aggregate)
        self._steps, self._deadline, self._denied = 0, 0.0, ""
        self._longest_row = _LONGEST_ROW

    def close(self) -> None:
        self._connection.close()

    def add(self, name: str, columns: Sequence[tuple[str, bool]], rows: Iterable[Sequence[Value]]) -> None:
        """Add a table, given each column's name and whether it holds numbers. A row starts with its own id."""
        typed = [f"{quoted(column)} {'NUMERIC' if numeric else 'TEXT COLLATE NOCASE'}" for column, numeric in columns]
        self._connection.execute(f"CREATE TABLE {quoted(name)} ({', '.join(['_row INTEGER PRIMARY KEY', *typed])})")
        self._connection.executemany(f"INSERT INTO {quoted(name)} VALUES (?{', ?' * len(columns)})", rows)

    def make_room_for(self, rows: int) -> None:
        """Shorten the longest row that a query may build, so that this many of them fit in its memory."""
        self._longest_row = min(self._longest_row, _MEMORY // max(1, rows))

    def select(self, sql: str) -> Iterator[tuple[Any, ...]]:
        connection = self._connection
        self._deadline = self._deadline or time.thread_time() + _SECONDS
        connection.set_authorizer(self._authorize)
        connection.set_progress_handler(self._is_spent, _STEPS_A_CHECK)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, self._longest_row)
        try:
            yield from connection.execute(sql)
        except sqlite3.Error as error:
            raise NoValue(self._explained(error)) from None

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ):
            return sqlite3.SQLITE_OK
        if action == sqlite3.SQLITE_FUNCTION:
            if second in _FUNCTIONS:
                return sqlite3.SQLITE_OK
            self._denied = f"{second}() cannot be used. The functions are: {_FUNCTION_NAMES}."
        else:
            self._denied = "A query may only read the tables."
        return sqlite3.SQLITE_DENY

    def _is_spent(self) -> bool:
        self._steps += _STEPS_A_CHECK
        return self._steps > _MOST_STEPS or time.thread_time() > self._deadline

    def _explained(self, error: sqlite3.Error) -> str:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT:
            return "The query takes too long. Join tables on a column, and filter them first."
        if code == sqlite3.SQLITE_TOOBIG:
            return "The query needs too much memory. Select fewer or shorter columns."
        if "user-defined aggregate" in str(error):
            return "The query adds up text."
        return self._denied or f"The query fails: {error}."


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
