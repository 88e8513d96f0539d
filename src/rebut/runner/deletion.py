"""Deleting a run, a whole case, or one source of a case, from the store and the cache."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager

from rebut.case.sources import file_name, named_by
from rebut.errors import InputError, nearest
from rebut.record import reading, runs
from rebut.record.cases import read_case
from rebut.record.deletion import delete_file, delete_runs
from rebut.record.history import history_of
from rebut.record.store import Store
from rebut.runner.registry import installed
from rebut.runner.workspaces import drop_workspace, erase_from_workspace
from rebut.sources.index import drop_indexes_holding
from rebut.text import counted


def delete_run_or_case(store: Store, name: str) -> str:
    """Delete a run or, given a case's id, all of that case's runs. Returns the whole id."""
    named = runs.find(store, name)
    if named.study and not (named.viewed_at and runs.find(store, named.study).case == named.case):
        raise InputError(f"Run {named.id} is part of {named.study}, whose result rests on it. Delete that instead.")
    doomed = runs.of_case(store, named.case) if named.viewed_at else [named]
    with _alone_with(store, named.case):
        unused = delete_runs(store, [run.id for run in doomed])
    _clear_away(store, unused)
    for run in doomed:
        drop_workspace(store, str(run.spec["options"].get("workspace", "")))
    return named.address


def delete_source(store: Store, name: str, source: str) -> str:
    """Erase a file from the case that this id, or this run, belongs to. Returns the file's whole name."""
    named = runs.find(store, name)
    if named.format not in installed() or (named.study and runs.find(store, named.study).case != named.case):
        raise InputError("A study has no one case that holds its files. Delete the whole study instead.")
    history = history_of(store, named.case)
    states = [read_case(store, history, run_id).sources for run_id in history.states]
    files = {file for sources in states for file in (*sources.files, *sources.drafts)}
    fitting = named_by(source.strip(), files)
    if len(fitting) > 1:
        raise InputError(f"'{source}' fits {counted(len(fitting), 'file')}: {', '.join(fitting[:3])}. Give more of it.")
    if not fitting:
        choices = sorted(map(file_name, files))[:200]
        raise InputError(f"'{source}' is no file of this case. Only whole files are erased. {nearest(source, choices)}")
    with _alone_with(store, named.case):
        plans = [run for run in runs.of_case(store, named.case) if run.format == "plan"]
        erased, unused = delete_file(store, named.case, fitting[0])
    for plan in plans:
        erase_from_workspace(plan, erased)
    _clear_away(store, unused)
    return fitting[0]


@contextmanager
def _alone_with(store: Store, case_id: str) -> Iterator[None]:
    """Keep others from the case's unfinished runs, since one that went on would write the deleted text again."""
    with ExitStack() as held:
        for run in runs.of_case(store, case_id):
            if reading.status(store, run.id) == "running" and not runs.is_cancelled(store, run.id):
                raise InputError(f"Run {run.id} is in use by another process. Wait for it, or cancel it first.")
            if run.status != "complete":
                held.enter_context(store.owning(run.id))
        yield


def _clear_away(store: Store, digests: Collection[str]) -> None:
    drop_indexes_holding(digests)
    store.compact()
