"""The app's pages, with some runs as files beside them, for any static host."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from rebut.errors import InputError, NoSuchRun
from rebut.pages import cases, views
from rebut.pages.passages import passage
from rebut.record import reading, runs, shelf
from rebut.record.documents import by_source
from rebut.record.listing import listed
from rebut.record.store import Store

STATIC = Path(__file__).parent / "static"
_MARK = "<html data-site"
_REACH = 400  # Characters of a source that are published on each side of a quotation.


def write_site(store: Store, prefixes: Sequence[str], folder: Path) -> list[str]:
    """Returns the runs' ids. A study brings its parts. An earlier site in the folder is replaced."""
    chosen = list({run.id: run for run in (runs.find(store, each) for each in prefixes)}.values())
    index = folder / "index.html"
    try:
        if folder.exists() and any(folder.iterdir()):
            if not (index.is_file() and _MARK.encode() in index.read_bytes()):
                raise InputError(f"{folder} holds other files. Name a new or empty folder.")
            shutil.rmtree(folder / "data", ignore_errors=True)
        shutil.copytree(STATIC, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        index.write_bytes(index.read_bytes().replace(b"<html", _MARK.encode()))
        (folder / "data").mkdir()
        (folder / "data" / "runs.json").write_bytes(to_json([listed(store, run) for run in chosen]))
        published = {each for run in chosen for each in (run.id, *runs.part_ids(store, run.id))}
        for run_id in published:
            for name, content in _files(store, run_id, published).items():
                (folder / "data" / f"{run_id}-{name}.json").write_bytes(to_json(content))
    except OSError as error:
        raise InputError(f"Cannot write the site in {folder}: {error.strerror}. Choose another place.") from error
    return [run.id for run in chosen]


def _files(store: Store, run_id: str, published: set[str]) -> dict[str, object]:
    view = views.view(store, runs.find(store, run_id))
    view.links = [link for link in view.links if link.id in published]
    shown = {"view": view, "events": reading.stored_events(store, run_id)}
    spans, passages = set(_quoted(to_jsonable_python(shown))), {}
    documents = by_source(shelf.pinned_files(store, run_id)) if spans else {}
    for source, start, end in sorted(spans):
        with suppress(NoSuchRun):
            passages[f"{source}:{start}:{end}"] = passage(documents, source, start, end, _REACH)
    case = cases.case_view(store, run_id, within=published)
    return {**shown, "case": case, "calls": reading.stored_calls(store, run_id), "passages": passages}


def _quoted(value: Any) -> Iterator[tuple[str, int, int]]:
    if (
        isinstance(value, dict)
        and "quote" in value
        and [type(value.get(key)) for key in ("source", "start", "end")] == [str, int, int]
    ):
        yield value["source"], value["start"], value["end"]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _quoted(inner)
