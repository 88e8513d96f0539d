"""The app's pages, with some runs as files beside them, for any static host."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from pydantic_core import to_json

from rebut.errors import InputError
from rebut.record import runs
from rebut.record.listing import listed
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.report.saving import save_files
from rebut.report.sharing import SharedRun
from rebut.runner.cases import CaseView, case_view
from rebut.server.pages import views
from rebut.server.pages.passages import passage
from rebut.studies.exports import shared_run, warn_of_prompts

STATIC = Path(__file__).parent / "static"
_MARK = b"<html data-site"
_RUN_FILE = re.compile(r"[0-9a-f]{12}-(view|events|case|calls|passages)\.json")  # As every release has named them.
_RUNS_IN_MEMORY = 32


def write_site(store: Store, prefixes: Sequence[str], folder: Path, *, with_prompts: bool = False) -> list[str]:
    """Write runs, with the parts of any study, and return their ids. Of an earlier site, only Rebut's files go."""
    chosen = list({run.id: run for run in (runs.find(store, prefix) for prefix in prefixes)}.values())
    site = _Site(store, chosen, with_prompts=with_prompts)
    data = folder / "data"
    try:
        _require_room(folder)
        data.mkdir(parents=True, exist_ok=True)
        save_files((folder / name, content) for name, content in site.files())
        for path in list(data.iterdir()):
            if _RUN_FILE.fullmatch(path.name) and path.name.partition("-")[0] not in site.ids:
                path.unlink()
    except OSError as error:
        raise InputError(f"Cannot write the site in {folder}: {error.strerror}. Choose another place.") from error
    if with_prompts:
        warn_of_prompts(sorted(site.files_in_prompts))
    return [run.id for run in chosen]


def _require_room(folder: Path) -> None:
    index = folder / "index.html"
    is_a_site = index.is_file() and _MARK in index.read_bytes()
    if not is_a_site and any(path.is_file() for path in folder.rglob("*")):
        raise InputError(f"{folder} holds other files. Name a new or empty folder.")


class _Site:
    def __init__(self, store: Store, chosen: Sequence[StoredRun], *, with_prompts: bool) -> None:
        self._store, self._chosen, self._with_prompts = store, chosen, with_prompts
        self._addresses = {run.id: run.address for run in chosen}
        self._shared = lru_cache(_RUNS_IN_MEMORY)(self._read)
        self.ids = {run_id for run in chosen for run_id in (run.id, *runs.part_ids(store, run.id))}
        self.files_in_prompts: set[str] = set()

    def _read(self, run_id: str) -> SharedRun:
        """Read a run. One that was named by its case's id is read as the case now stands."""
        return shared_run(self._store, self._addresses.get(run_id, run_id))

    def files(self) -> Iterator[tuple[str, bytes]]:
        for path in STATIC.iterdir():
            content = path.read_bytes()
            yield path.name, content.replace(b"<html", _MARK) if path.name == "index.html" else content
        for run_id in self.ids:
            for name, part in self._run_data(run_id).items():
                yield f"data/{run_id}-{name}.json", to_json(part)
        summaries = [self._shared(run.id).filter(listed(self._store, run)) for run in self._chosen]
        yield "data/runs.json", to_json(summaries)

    def _run_data(self, run_id: str) -> dict[str, object]:
        shared = self._shared(run_id)
        record = shared.record(with_prompts=self._with_prompts)
        self.files_in_prompts.update(shared.files_in_prompts())
        view = views.view(self._store, runs.find(self._store, run_id), record.result)
        # A link's label may speak of either of its runs.
        view.links = [self._shared(link.id).filter(shared.filter(link)) for link in view.links if link.id in self.ids]
        passages = {
            f"{place.source}:{place.start}:{place.end}": shared.filter(passage(place))
            for place in shared.surroundings()
        }
        case = self._case(run_id)
        return {"view": view, "events": record.events, "calls": record.calls, "case": case, "passages": passages}

    def _case(self, run_id: str) -> CaseView:
        case = case_view(self._store, run_id, within=self.ids)
        case.history = [self._shared(step.id).filter(step) for step in case.history]
        case.questions = [self._shared(answer.run).filter(answer) for answer in case.questions]
        case.current = self._shared(case.current.id).filter(case.current)
        case.latest = self._shared(case.latest.id).filter(case.latest)
        return case
