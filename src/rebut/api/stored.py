"""Reading, exporting and deleting stored runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rebut.blocking import blocking, in_thread
from rebut.case.sources import named_by
from rebut.errors import InputError
from rebut.record import listing
from rebut.record import runs as stored_runs
from rebut.record.documents import by_source
from rebut.record.files import load_files
from rebut.record.results import Record, Result, RunSummary
from rebut.record.store import Store
from rebut.runner.cases import ListedCase, adopt_run, list_cases
from rebut.runner.deletion import delete_run_or_case, delete_source
from rebut.runner.settings import PathLike
from rebut.server.pages.site import write_site
from rebut.studies.commented import commented_copy
from rebut.studies.exports import export_run, whole_record
from rebut.studies.registry import RANKINGS, any_result


async def runs_async(*, store: PathLike | None = None) -> list[RunSummary]:
    """List the stored runs, newest first."""
    with Store(store) as opened:
        return list(listing.search(opened))


async def show_async(run: str, *, store: PathLike | None = None) -> Result:
    """Return a stored run's result, by its id or a unique prefix of it."""
    with Store(store) as opened:
        return any_result(opened, stored_runs.find(opened, run))


async def audit_async(run: str, *, store: PathLike | None = None) -> Record:
    """Return a stored run's result, with every event and every request to a model."""
    with Store(store) as opened:
        return whole_record(opened, run)


async def source_text_async(run: str, source: str, *, version: str | None = None, store: PathLike | None = None) -> str:
    """Return the text of one of a run's sources as the run read it. The end of its path will do, if that is unique.

    Give an item of evidence's `version` to get the text that it quotes, even if the file has changed since.
    """
    with Store(store) as opened:
        known = stored_runs.case_of(opened, stored_runs.find(opened, run)).sources
        files = [file if version is None else known.version_called(name, version) for name, file in known.files.items()]
        documents = by_source(load_files(opened, [file for file in files if file and not file.erased]))
    names = named_by(source, documents)
    if len(names) != 1:
        raise InputError(f"'{source}' names {len(names)} of this run's sources. `rebut show {run} --json` lists them.")
    return documents[names[0]].text


async def export_async(
    run: str,
    format: str = "markdown",
    *,
    table: str = "ratings",
    with_prompts: bool = False,
    store: PathLike | None = None,
) -> Any:
    """Export a run as the text of "markdown", "json" or "html", or as the bytes of "docx", "pdf" or "xlsx".

    A tournament's tables also come as "csv". An export leaves out what is private, which `show` and `audit` give.
    `with_prompts` adds the prompts and raw replies to "json", and logs a warning that names the files in them.
    """
    with Store(store) as opened:
        return await in_thread(lambda: export_run(opened, run, format.lower(), table, with_prompts=with_prompts))


async def commented_async(run: str, format: str | None = None, *, store: PathLike | None = None) -> str | bytes:
    """Return the draft that a run audited, with comments: a Word file as the bytes of "docx", and others as "html"."""
    with Store(store) as opened:
        return await in_thread(lambda: commented_copy(opened, run, format))


async def export_site_async(
    runs: str | Sequence[str], folder: PathLike, *, with_prompts: bool = False, store: PathLike | None = None
) -> list[str]:
    """Write stored runs, with the parts of any study, as a static site. Returns their ids."""
    names = [runs] if isinstance(runs, str) else runs
    with Store(store) as opened:
        return write_site(opened, names, Path(folder).expanduser(), with_prompts=with_prompts)


async def delete_async(run: str, *, source: str | None = None, store: PathLike | None = None) -> str:
    """Delete a run or a whole case, with any source text that no other run uses. Returns its whole id.

    With `source`, erase only that file from the case, with all text taken from it, and return the file's name.
    """
    with Store(store) as opened:
        if source is not None:
            return await in_thread(lambda: delete_source(opened, run, source))
        return await in_thread(lambda: delete_run_or_case(opened, run))


async def cases_async(*, store: PathLike | None = None) -> list[ListedCase]:
    """List the cases with each question's current answer, the one worked on last first."""
    with Store(store) as opened:
        return list_cases(opened, without=RANKINGS)


async def adopt_async(run: str, *, store: PathLike | None = None) -> str:
    """Make a what-if the latest state of its case. Returns the run's whole id."""
    with Store(store) as opened:
        return adopt_run(opened, run)


runs = blocking(runs_async)
show = blocking(show_async)
audit = blocking(audit_async)
source_text = blocking(source_text_async)
export = blocking(export_async)
commented = blocking(commented_async)
export_site = blocking(export_site_async)
cases = blocking(cases_async)
adopt = blocking(adopt_async)
delete = blocking(delete_async)
