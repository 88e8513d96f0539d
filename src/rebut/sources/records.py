"""Files of records that drive a job, such as votes or motions, as CSV, JSON Lines or a JSON list."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from rebut.readers.content import Unreadable
from rebut.readers.delimited import Line, csv_rows
from rebut.readers.plain import decode
from rebut.readers.tabular import json_rows, numbered_lines
from rebut.sources.candidates import MAX_FILE_BYTES
from rebut.text import shorten, storable

Record = tuple[str, dict[str, str]]  # Its place in the file, and its values under lower-case names.

MAX_RECORDS = 2_000_000
_COMMENT = re.compile(r"#+(?:$|\s(?!of\s))")  # But not "#1 complaint" or "# of staff".


class NoSuchColumns(Unreadable):
    """The file may be sound, but does not name the columns that are wanted."""


def read_file(path: Path) -> str:
    try:
        if not path.is_file():
            raise Unreadable("there is no such file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        return decode(path.read_bytes())
    except OSError as error:
        raise Unreadable(str(error.strerror)) from error


def read_column(path: Path, name: str, *others: str, most: int = MAX_RECORDS, keep_lines: bool = False) -> list[Record]:
    """Read the records that have one of these columns.

    A text file gives one a line, and may have comments after "# ".
    """
    text = read_file(path)
    if path.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl", ".ndjson"):
        return records(text, [(column,) for column in (name, *others)], most, keep_lines=keep_lines)
    lines = ((f"line {number}", {name: line}) for number, line in numbered_lines(text) if not _COMMENT.match(line))
    if not (found := _at_most(most, lines)):
        raise Unreadable("it is empty")
    return found


def records(
    text: str, layouts: Sequence[Sequence[str]], most: int = MAX_RECORDS, *, keep_lines: bool = False
) -> list[Record]:
    """Parse records, each with all the names of one of the layouts.

    A cell of CSV is put on one line, unless `keep_lines`.
    """
    wanted = " or ".join(",".join(layout) for layout in layouts)
    is_json = re.match(r"\s*[{\[]", text)
    found = _at_most(
        most, _from_json(text) if is_json else _from_csv(csv_rows(text, keep_lines=keep_lines), layouts, wanted)
    )
    for place, values in found:
        if not any(values.keys() >= set(layout) for layout in layouts):
            raise NoSuchColumns(f"{place} does not have {wanted}")
    if not found:
        raise Unreadable("it has no records")
    return found


def column_name(heading: str) -> str:
    return "_".join(heading.lower().replace("-", " ").split())


def listed_in(cell: str, *, commas: bool = False) -> list[str]:
    """Split a cell into items: as a list that JSON or Python prints, or else at the strongest separator in it."""
    if re.fullmatch(r"\[\s*(?:[\"'{\[\d].*)?\]|\{.*\}", cell, re.DOTALL):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                items = list(found.values() if isinstance(found := parse(cell), dict) else found)
                if not all(isinstance(item, str | int | float) for item in items):
                    raise Unreadable(f"the list {shorten(cell, 40)} must hold only text")
                return [storable(str(item)).strip() for item in items]
        raise Unreadable(f"the list {shorten(cell, 40)} is not valid JSON")
    separators = "\n|;," if commas else "\n|;"
    separator = next((mark for mark in separators if mark in cell), "\n")
    return [item for part in cell.split(separator) if (item := re.sub(r"^\s*[-•*]\s", "", part).strip())]


def _at_most(most: int, found: Iterator[Record]) -> list[Record]:
    if len(taken := list(islice(found, most + 1))) > most:
        raise Unreadable(f"it has more than {most:,} records; split it")
    return taken


def _from_json(text: str) -> Iterator[Record]:
    is_list = re.match(r"\s*\[", text)
    for place, row in _items(text) if is_list else ((f"line {number}", parsed) for number, parsed in json_rows(text)):
        values = {column_name(key): _as_cell(value) for key, value in row.items()}
        yield place, values


def _as_cell(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    return "" if value is None else storable(text).strip()


def _items(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"line {getattr(error, 'lineno', 1)} is not valid JSON") from error
    return ((f"item {number}", item if isinstance(item, dict) else {}) for number, item in enumerate(items, 1))


def _from_csv(rows: Iterator[Line], layouts: Sequence[Sequence[str]], wanted: str) -> Iterator[Record]:
    header: list[str] = []
    for line, cells in (row for row in rows if any(row[1])):
        names = [column_name(cell) for cell in cells]
        if not header:  # Whatever stands above the header is a title.
            header = names if any(set(names) >= set(layout) for layout in layouts) else []
            if twice := [name for layout in layouts for name in layout if header.count(name) > 1]:
                raise Unreadable(f"the header on line {line} has two columns called {twice[0]}")
        elif any(cells[len(header) :]):
            raise Unreadable(f"line {line} has more cells than the header; put quotation marks around such values")
        elif names[: len(header)] != header:  # Joined files repeat it.
            yield f"line {line}", dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    if not header:
        raise NoSuchColumns(f"it has no header with the columns {wanted}")
