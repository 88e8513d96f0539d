"""Files of records that drive a job, such as votes or motions, as CSV, JSON Lines or a JSON list."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rebut.sources.files import MAX_FILE_BYTES
from rebut.sources.readers.plain import Unreadable, decode
from rebut.sources.readers.tabular import csv_rows, json_rows
from rebut.text import storable

Record = tuple[str, dict[str, str]]  # Its place in the file, and its values under lower-case names.


def read_file(path: Path) -> str:
    try:
        if not path.is_file():
            raise Unreadable("there is no such file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        return decode(path.read_bytes())
    except OSError as error:
        raise Unreadable(str(error.strerror)) from error


def read_column(path: Path, name: str, *others: str) -> list[Record]:
    """Records that have one of these columns. A text file gives one a line, and may have comments that start with #."""
    text = read_file(path)
    if path.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl", ".ndjson"):
        return records(text, [(each,) for each in (name, *others)])
    lines = [(f"line {n}", {name: line.strip()}) for n, line in enumerate(text.split("\n"), 1)]
    if not (found := [each for each in lines if each[1][name][:1] not in ("", "#")]):
        raise Unreadable("it is empty")
    return found


def records(text: str, layouts: Sequence[Sequence[str]]) -> list[Record]:
    """Each record has all the names of one of the layouts."""
    wanted = " or ".join(",".join(layout) for layout in layouts)
    found = list(_from_json(text) if text.lstrip()[:1] in ("{", "[") else _from_csv(text, layouts, wanted))
    for place, values in found:
        if not any(values.keys() >= set(layout) for layout in layouts):
            raise Unreadable(f"{place} does not have {wanted}")
    if not found:
        raise Unreadable("it has no records")
    return found


def _from_json(text: str) -> Iterator[Record]:
    listed: Any = None
    with suppress(ValueError, RecursionError):
        listed = json.loads(text)
    if isinstance(listed, list):
        rows = [(f"item {n}", each if isinstance(each, dict) else {}) for n, each in enumerate(listed, 1)]
    else:
        rows = [(f"line {n}", each) for n, each in json_rows(text)]
    for place, row in rows:
        yield place, {_name(key): "" if value is None else storable(str(value)).strip() for key, value in row.items()}


def _from_csv(text: str, layouts: Sequence[Sequence[str]], wanted: str) -> Iterator[Record]:
    header: list[str] = []
    for line, cells in csv_rows(text):
        names = [_name(cell) for cell in cells]
        if not header:  # Whatever stands above the header is a title.
            header = names if any(set(names) >= set(layout) for layout in layouts) else []
            if twice := [name for layout in layouts for name in layout if header.count(name) > 1]:
                raise Unreadable(f"the header on line {line} has two columns called {twice[0]}")
        elif any(cells[len(header) :]):
            raise Unreadable(f"line {line} has more cells than the header; put quotation marks around such values")
        elif names[: len(header)] != header:  # Joined files repeat it.
            yield f"line {line}", dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    if not header:
        raise Unreadable(f"it has no header with the columns {wanted}")


def _name(heading: str) -> str:
    return "_".join(heading.lower().replace("-", " ").split())
