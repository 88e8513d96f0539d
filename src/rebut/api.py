"""The public functions. Each is written once, as a coroutine function, and `blocking` makes its plain twin."""

from collections.abc import Mapping
from typing import Any, Unpack, cast

from rebut.blocking import blocking
from rebut.errors import InputError, nearest
from rebut.formats.decide.types import DecideResult
from rebut.record import reading, shelf
from rebut.record import runs as stored_runs
from rebut.record.documents import by_source
from rebut.record.results import Estimate, Record, Result, RunSummary
from rebut.record.store import Store
from rebut.report.exports import EXPORTS
from rebut.runner import running
from rebut.runner.assembly import assemble
from rebut.runner.config import load_config
from rebut.runner.registry import find_format
from rebut.runner.settings import PathLike, RunSettings, Settings, refuse_unknown
from rebut.sources.corpus import drop_cache


async def decide_async(
    motion: str, *, rounds: int | None = None, claims: int | None = None, **settings: Unpack[Settings]
) -> DecideResult:
    """Have Bull and Bear argue a motion, checked by a clerk and ruled by a judge.

    Bad input raises `InputError` before anything is spent. A run that cannot finish returns with status "stopped".
    """
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:
        result = await running.start(store, "decide", motion, {"rounds": rounds, "claims": claims}, settings)
    return cast(DecideResult, result)


async def estimate_async(
    format: str, question: str, options: Mapping[str, Any] | None = None, **settings: Unpack[Settings]
) -> Estimate:
    """The calls and cost that a run would take. It needs no key, and sends and downloads nothing."""
    refuse_unknown(settings, Settings)
    config = load_config(settings.get("config"))
    with Store(settings.get("store")) as store:
        arguments = (find_format(format), question, options or {}, settings, config, store)
        return await running.in_thread(lambda: assemble(*arguments).estimate())


async def resume_async(run: str, *, fork: bool = False, **settings: Unpack[RunSettings]) -> Result:
    """Carry on a stopped run without repeating a finished call. `fork` makes a linked run that reuses what it can."""
    refuse_unknown(settings, RunSettings)
    with Store(settings.get("store")) as store:
        return await running.resume(store, stored_runs.find(store, run), settings, fork=fork)


async def rejudge_async(run: str, **settings: Unpack[RunSettings]) -> Result:
    """Put a finished debate before another judge, named by `model`. The new ruling is stored as a linked run."""
    refuse_unknown(settings, RunSettings)
    with Store(settings.get("store")) as store:
        return await running.rejudge(store, stored_runs.find(store, run), settings)


async def runs_async(*, store: PathLike | None = None) -> list[RunSummary]:
    """The stored runs, newest first."""
    with Store(store) as opened:
        return [reading.summary(opened, run) for run in stored_runs.listing(opened)]


async def show_async(run: str, *, store: PathLike | None = None) -> Result:
    """A stored run's result, by its id or a unique prefix of it."""
    with Store(store) as opened:
        return running.read_result(opened, run)


async def audit_async(run: str, *, store: PathLike | None = None) -> Record:
    """A stored run's result, with every event and every request to a model."""
    with Store(store) as opened:
        result = running.read_result(opened, run)
        events, calls = reading.stored_events(opened, result.id), reading.stored_calls(opened, result.id)
    return Record(result=result, events=events, calls=calls)


async def source_text_async(run: str, source: str, *, store: PathLike | None = None) -> str:
    """The text of one of a run's sources as the run read it. The end of its path will do, if that is unique."""
    with Store(store) as opened:
        documents = by_source(shelf.pinned_files(opened, stored_runs.find(opened, run).id))
    names = [source] if source in documents else [n for n in documents if n.endswith((f"/{source}", f"\\{source}"))]
    if len(names) != 1:
        raise InputError(f"'{source}' names {len(names)} of this run's sources. `rebut show {run} --json` lists them.")
    return documents[names[0]].text


async def export_async(run: str, format: str = "markdown", *, store: PathLike | None = None) -> str:
    """A stored run as "markdown", "json" or self-contained "html"."""
    if format.lower() not in EXPORTS:
        raise InputError(f"Cannot export as '{format}'. {nearest(format, EXPORTS)}")
    return EXPORTS[format.lower()](await audit_async(run, store=store))


async def delete_async(run: str, *, store: PathLike | None = None) -> str:
    """Delete a run, its search index, and any source text that no other run uses. Returns its whole id."""
    with Store(store) as opened:
        run_id = stored_runs.find(opened, run).id
        with opened.owning(run_id):
            digests = shelf.pinned_digests(opened, run_id)
            stored_runs.remove(opened, run_id)
        if not shelf.pinned_together(opened, digests):
            drop_cache(digests)
    return run_id


decide = blocking(decide_async)
estimate = blocking(estimate_async)
resume = blocking(resume_async)
rejudge = blocking(rejudge_async)
runs = blocking(runs_async)
show = blocking(show_async)
audit = blocking(audit_async)
source_text = blocking(source_text_async)
export = blocking(export_async)
delete = blocking(delete_async)
