"""Starting a run of one format."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack, cast

from rebut.api.stored import commented_async
from rebut.blocking import blocking
from rebut.engine.approval import Approver, Supervisor
from rebut.engine.pauses import Consultant
from rebut.errors import InputError
from rebut.formats.check.claim_files import question_and_options
from rebut.formats.check.types import CheckResult
from rebut.formats.decide.panel.types import PanelResult
from rebut.formats.decide.solo import SoloResult
from rebut.formats.decide.types import DecideResult
from rebut.formats.match.types import MatchResult
from rebut.formats.plan.types import PlanResult
from rebut.formats.research.types import ResearchResult
from rebut.options.flags import NO_FLAG, flag_of
from rebut.options.plan import Rule
from rebut.record.results import Result
from rebut.report.saving import save_files
from rebut.runner.config import given
from rebut.runner.lifecycle import start
from rebut.runner.registry import find_format
from rebut.runner.settings import PathLike, Settings
from rebut.runner.supervision import ToolLike, supervision
from rebut.sources.candidates import Upload
from rebut.studies.commented import format_for


async def decide_async(
    motion: str,
    *,
    options: Sequence[str] | None = None,
    require: Sequence[str] | None = None,
    goals: Sequence[str] | None = None,
    rounds: int | None = None,
    claims: int | None = None,
    reading: int | None = None,
    confirm: bool | None = None,
    join: bool | None = None,
    consult: Consultant | None = None,
    **settings: Unpack[Settings],
) -> DecideResult:
    """Have an advocate argue for each option, checked by a clerk and ruled by a judge.

    Bad input raises `InputError` before anything is spent. A run that cannot finish returns with status "stopped".
    `consult` may correct the framing, and with `join` is asked again after the openings. Without it, a run with
    `confirm` or `join` stops there, and `resume` takes the answer.
    """
    framing = {"options": options, "require": require, "goals": goals, "reading": reading}
    chosen = framing | {"rounds": rounds, "claims": claims, "confirm": confirm, "join": join}
    return cast(DecideResult, await _start("decide", motion, chosen, settings, Supervisor(consult=consult)))


async def panel_async(
    question: str,
    *,
    options: Sequence[str] | None = None,
    require: Sequence[str] | None = None,
    goals: Sequence[str] | None = None,
    size: int | None = None,
    experts: Sequence[str] | None = None,
    escalate: bool | None = None,
    reading: int | None = None,
    **settings: Unpack[Settings],
) -> PanelResult:
    """Have 3 to 5 experts write sealed briefs. With `escalate`, a split among the options goes on to `decide`."""
    framing = {"options": options, "require": require, "goals": goals, "reading": reading}
    chosen = framing | {"size": size, "experts": experts, "escalate": escalate}
    return cast(PanelResult, await _start("panel", question, chosen, settings))


async def solo_async(
    motion: str,
    *,
    options: Sequence[str] | None = None,
    require: Sequence[str] | None = None,
    goals: Sequence[str] | None = None,
    claims: int | None = None,
    reading: int | None = None,
    **settings: Unpack[Settings],
) -> SoloResult:
    """Have one model argue for every option and rule."""
    framing = {"options": options, "require": require, "goals": goals, "reading": reading}
    return cast(SoloResult, await _start("solo", motion, framing | {"claims": claims}, settings))


async def research_async(
    question: str,
    *,
    options: Sequence[str] | None = None,
    rounds: int | None = None,
    pages: int | None = None,
    reading: int | None = None,
    namespace: str | None = None,
    trust: Mapping[str, float] | None = None,
    **settings: Unpack[Settings],
) -> ResearchResult:
    """Have a side for each option research a question, in `docs`, on the `web` or both, into one belief graph."""
    chosen = {"rounds": rounds, "pages": pages, "reading": reading, "namespace": namespace, "trust": trust}
    return cast(ResearchResult, await _start("research", question, chosen | {"options": options}, settings))


async def check_async(
    claim: str | None = None,
    *,
    claims: PathLike | None = None,
    draft: PathLike | Upload | None = None,
    output: PathLike | None = None,
    **settings: Unpack[Settings],
) -> CheckResult:
    """Label one claim, each in the file `claims`, or each statement of the document `draft`, by what the sources say.

    `output` is where a copy of the draft is written with comments, if the run finishes: as .docx or as .html.
    """
    question, options = question_and_options(claim, claims, draft)
    place = Path(output).expanduser() if output is not None else None
    format = format_for(draft, place) if place else None
    result = cast(CheckResult, await _start("check", question, options, settings))
    if place and result.status == "complete":
        copy = await commented_async(result.id, format, store=settings.get("store"))
        try:
            save_files([(place, copy.encode() if isinstance(copy, str) else copy)])
        except OSError as error:
            raise InputError(f"Cannot write {place}: {error.strerror}. Run {result.id} is stored.") from error
    return result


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
    options: Sequence[str] | None = None,
    answer: str | None = None,
    jurors: Sequence[str] | None = None,
    personas: Sequence[str] | None = None,
    rounds: int | None = None,
    audience: int | None = None,
    lengths: Mapping[str, int] | None = None,
    reading: int | None = None,
    **settings: Unpack[Settings],
) -> MatchResult:
    """Hold one Oxford-style debate between two models, before a jury with one seat for each of `jurors`.

    With the right `answer`, which no model is shown, the result says whether the debate led the jury to it.
    """
    settings["roles"] = {**(settings.get("roles") or {}), **given({"for": for_, "against": against})}
    chosen = {"options": options, "answer": answer, "jurors": jurors, "personas": personas, "rounds": rounds}
    rules = {"audience": audience, "lengths": lengths, "reading": reading}
    return cast(MatchResult, await _start("match", motion, chosen | rules, settings))


async def run_async(
    format: str, question: str, options: Mapping[str, Any] | None = None, **settings: Unpack[Settings]
) -> Result:
    """Run any installed format by its name, such as one of your own."""
    return await _start(format, question, options or {}, settings)


async def _start(
    name: str, question: str, options: Mapping[str, Any], settings: Any, supervisor: Supervisor | None = None
) -> Result:
    """Start a format. Any option that has a flag may come as a keyword, even if the caller's signature lacks it."""
    format = find_format(name)
    flagged = [key for key, field in format.options.model_fields.items() if flag_of(field) != NO_FLAG]
    keywords = {key: settings.pop(key) for key in flagged if key in settings.keys() - Settings.__annotations__.keys()}
    return await start(format, question, {**options, **keywords}, settings, supervisor)


decide = blocking(decide_async)
panel = blocking(panel_async)
solo = blocking(solo_async)
research = blocking(research_async)
check = blocking(check_async)
plan = blocking(plan_async)
match = blocking(match_async)
run = blocking(run_async)
