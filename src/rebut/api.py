"""The public functions. Each is written once, as a coroutine function, and `blocking` makes its plain twin."""

import os
from collections.abc import Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, Unpack, cast

from rebut.blocking import blocking, in_thread
from rebut.engine.approval import Approver, Supervisor
from rebut.engine.toolbox import Rule
from rebut.errors import InputError, nearest
from rebut.formats.check.claim_files import question_and_options
from rebut.formats.check.types import CheckResult
from rebut.formats.decide.types import DecideResult
from rebut.formats.match.types import MatchResult
from rebut.formats.plan.types import PlanResult
from rebut.formats.research.types import ResearchResult
from rebut.record import reading, shelf
from rebut.record import runs as stored_runs
from rebut.record.documents import by_source
from rebut.record.results import Estimate, Record, Result, RunSummary
from rebut.record.store import Store
from rebut.report.exports import EXPORTS
from rebut.runner import running
from rebut.runner.assembly import assemble
from rebut.runner.config import given, load_config
from rebut.runner.registry import find_format
from rebut.runner.settings import PathLike, RunSettings, Settings, refuse_unknown
from rebut.runner.supervision import ToolLike, supervision
from rebut.sources.corpus import drop_cache
from rebut.studies import entering
from rebut.studies.exports import to_csv
from rebut.studies.fixtures import FORMAT as TOURNAMENT
from rebut.studies.rate import rate_file
from rebut.studies.types import Leaderboard, TournamentResult


async def decide_async(
    motion: str, *, rounds: int | None = None, claims: int | None = None, **settings: Unpack[Settings]
) -> DecideResult:
    """Have Bull and Bear argue a motion, checked by a clerk and ruled by a judge.

    Bad input raises `InputError` before anything is spent. A run that cannot finish returns with status "stopped".
    """
    return cast(DecideResult, await _start("decide", motion, {"rounds": rounds, "claims": claims}, settings))


async def research_async(
    question: str,
    *,
    rounds: int | None = None,
    pages: int | None = None,
    namespace: str | None = None,
    trust: Mapping[str, float] | None = None,
    **settings: Unpack[Settings],
) -> ResearchResult:
    """Have two sides research a question, in `docs`, on the `web` or both, into one belief graph."""
    options = {"rounds": rounds, "pages": pages, "namespace": namespace, "trust": trust}
    return cast(ResearchResult, await _start("research", question, options, settings))


async def check_async(
    claim: str | None = None, *, claims: PathLike | None = None, **settings: Unpack[Settings]
) -> CheckResult:
    """Label one claim, or each in the file `claims`, by what the sources say."""
    return cast(CheckResult, await _start("check", *question_and_options(claim, claims), settings))


async def plan_async(
    task: str,
    *,
    workspace: PathLike | None = None,
    threshold: float | None = None,
    rounds: int | None = None,
    critics: Mapping[str, str] | None = None,
    execute: bool = True,
    approve_plan: bool = False,
    max_steps: int | None = None,
    tools: Sequence[ToolLike] = (),
    approval: Mapping[str, Rule] | None = None,
    approve: Approver | None = None,
    yes: bool = False,
    **settings: Unpack[Settings],
) -> PlanResult:
    """Debate a plan for a task to consensus, then carry it out with tools in `workspace`.

    A call with effects needs `yes`, a rule in `approval`, or a True from `approve`. With none of them, the run stops.
    """
    if approve_plan and not execute:
        raise InputError("--approve-plan and --no-execute contradict each other. Leave one out.")
    options, supervisor = supervision(tools, approval, approve, yes, approve_plan, max_steps)
    options |= {"workspace": workspace and os.fspath(workspace), "threshold": threshold, "rounds": rounds}
    options |= {"critics": critics} | ({} if execute else {"execute": "never"})
    return cast(PlanResult, await _start("plan", task, options, settings, supervisor))


async def match_async(
    motion: str,
    *,
    for_: str | None = None,
    against: str | None = None,
    jurors: Sequence[str] | None = None,
    personas: Sequence[str] | None = None,
    rounds: int | None = None,
    audience: int | None = None,
    lengths: Mapping[str, int] | None = None,
    **settings: Unpack[Settings],
) -> MatchResult:
    """Hold one Oxford-style debate between two models, before a jury with one seat for each of `jurors`."""
    settings["roles"] = {**(settings.get("roles") or {}), **given({"for": for_, "against": against})}
    options = {"jurors": jurors, "personas": personas, "rounds": rounds, "audience": audience, "lengths": lengths}
    return cast(MatchResult, await _start("match", motion, options, settings))


async def tournament_async(file: PathLike, *, new: bool = False, **settings: Unpack[Settings]) -> TournamentResult:
    """Rank the models in a TOML file by debate. Unless `new`, it resumes or extends that file's tournament."""
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:
        return cast(TournamentResult, await entering.start(store, Path(file).expanduser(), settings, new=new))


async def rate_async(file: PathLike, *, regularisation: float | None = None) -> Leaderboard:
    """Rate a CSV or JSON Lines file of pairwise results, or recompute a tournament from its JSON export."""
    return await in_thread(lambda: rate_file(Path(file).expanduser(), regularisation))


async def estimate_async(
    format: str, question: str, options: Mapping[str, Any] | None = None, **settings: Unpack[Settings]
) -> Estimate:
    """The calls and cost that a run would take. It needs no key, and sends and downloads nothing.

    For "tournament", the question is the path of its file.
    """
    refuse_unknown(settings, Settings)
    config = load_config(settings.get("config"))
    with Store(settings.get("store")) as store:
        if format == TOURNAMENT.name:
            path, new = Path(question).expanduser(), bool((options or {}).get("new"))
            return await in_thread(lambda: entering.enter(store, path, settings, new=new).estimate)
        arguments = (find_format(format), question, options or {}, settings, config, store)
        return await in_thread(lambda: assemble(*arguments).estimate())


async def resume_async(
    run: str,
    *,
    fork: bool = False,
    approve_plan: bool = False,
    max_steps: int | None = None,
    tools: Sequence[ToolLike] = (),
    approval: Mapping[str, Rule] | None = None,
    approve: Approver | None = None,
    yes: bool = False,
    **settings: Unpack[RunSettings],
) -> Result:
    """Carry on a stopped run without repeating a finished call. `fork` makes a linked run that reuses what it can.

    The arguments from `approve_plan` on are those of `plan`. That one also executes a plan that was only debated.
    """
    refuse_unknown(settings, RunSettings)
    options, supervisor = supervision(tools, approval, approve, yes, approve_plan, max_steps)
    with Store(settings.get("store")) as store:
        stored = stored_runs.find(store, run)
        if options and stored.format != "plan":
            raise InputError(f"Run {stored.id} is a {stored.format} run, and those options are for a plan.")
        if stored.format == TOURNAMENT.name:
            return await entering.resume(store, stored, settings, fork=fork)
        return await running.resume(store, stored, settings, fork=fork, options=options, supervisor=supervisor)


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
        return _result(opened, run)


async def audit_async(run: str, *, store: PathLike | None = None) -> Record:
    """A stored run's result, with every event and every request to a model."""
    with Store(store) as opened:
        result = _result(opened, run)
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


async def export_async(
    run: str, format: str = "markdown", *, table: str = "ratings", store: PathLike | None = None
) -> str:
    """A stored run as "markdown", "json" or self-contained "html". A tournament's tables also come as "csv"."""
    format, record = format.lower(), await audit_async(run, store=store)
    if isinstance(record.result, TournamentResult):
        if format == "csv":
            return to_csv(record.result, table)
        with Store(store) as opened:
            record.parts = [_result(opened, each.id) for each in record.result.debates if format == "json"]
    if format not in EXPORTS:
        raise InputError(f"Cannot export a {record.result.format} run as '{format}'. {nearest(format, EXPORTS)}")
    return EXPORTS[format](record)


async def delete_async(run: str, *, store: PathLike | None = None) -> str:
    """Delete a run, its search index, and any source text that no other run uses. Returns its whole id."""
    with Store(store) as opened:
        run_id, study = attrgetter("id", "study")(stored_runs.find(opened, run))
        if study:
            raise InputError(f"Run {run_id} is part of {study}, whose ratings rest on it. Delete that instead.")
        with opened.owning(run_id):
            digests = shelf.pinned_digests(opened, run_id)
            stored_runs.remove(opened, run_id)
        if not shelf.pinned_together(opened, digests):
            drop_cache(digests)
    return str(run_id)


async def _start(
    format: str, question: str, options: Mapping[str, Any], settings: Settings, supervisor: Supervisor | None = None
) -> Result:
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:
        return await running.start(store, format, question, options, settings, supervisor)


def _result(store: Store, prefix: str) -> Result:
    run = stored_runs.find(store, prefix)
    return running.read_result(store, run.id, TournamentResult if run.format == TOURNAMENT.name else None)


decide = blocking(decide_async)
research = blocking(research_async)
check = blocking(check_async)
plan = blocking(plan_async)
match = blocking(match_async)
tournament = blocking(tournament_async)
rate = blocking(rate_async)
estimate = blocking(estimate_async)
resume = blocking(resume_async)
rejudge = blocking(rejudge_async)
runs = blocking(runs_async)
show = blocking(show_async)
audit = blocking(audit_async)
source_text = blocking(source_text_async)
export = blocking(export_async)
delete = blocking(delete_async)
