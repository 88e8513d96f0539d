"""Going on from a stored run: resuming, cancelling, and starting a linked run."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Unpack, cast

from rebut.blocking import blocking, in_thread
from rebut.engine.approval import Approver
from rebut.engine.pauses import Consultant
from rebut.errors import InputError
from rebut.formats.ask.types import AskResult
from rebut.formats.decide.types import DecideResult
from rebut.options.plan import Rule
from rebut.options.reopen import Additions, Interjection
from rebut.record import reading
from rebut.record import runs as stored_runs
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner import lifecycle
from rebut.runner.config import given, validated
from rebut.runner.contest import challenge_with_documents, strike_from
from rebut.runner.follow_up import ask_follow_up
from rebut.runner.rejudge import rejudge_run
from rebut.runner.reopen import reopen_run
from rebut.runner.settings import PathLike, RunSettings, Settings, listener_of, refuse_unknown
from rebut.runner.supervision import ToolLike, supervision, with_answer
from rebut.sources.candidates import Given, as_list
from rebut.studies.cluster.submission import submit
from rebut.studies.registry import STUDIES, any_result, find_job


async def resume_async(
    run: str,
    *,
    fork: bool = False,
    temporal: str | None = None,
    approve_plan: bool = False,
    max_steps: int | None = None,
    tools: Sequence[ToolLike] = (),
    approval: Mapping[str, Rule] | None = None,
    approve: Approver | None = None,
    yes: bool = False,
    answer: Interjection | Mapping[str, Any] | None = None,
    consult: Consultant | None = None,
    **settings: Unpack[RunSettings],
) -> Result:
    """Carry on a stopped run without repeating a finished call. `fork` makes a linked run that reuses what it can.

    A study goes on where it was played, unless `temporal` names a cluster, or is "" for this process.
    The arguments from `approve_plan` to `yes` are those of `plan`. `approve_plan` executes a plan not yet run.
    `answer` is for a decision that has paused. With neither that nor `consult`, it goes on as it is.
    """
    refuse_unknown(settings, RunSettings)
    options, supervisor = supervision(tools, approval, approve, yes, approve_plan, max_steps)
    with Store(settings.get("store")) as store:
        stored = stored_runs.find(store, run)
        supervisor = with_answer(supervisor, stored, answer, consult)
        if options and stored.format != "plan":
            raise InputError(f"Run {stored.id} is a {stored.format} run, and those options are for a plan.")
        if temporal and stored.format not in STUDIES:
            raise InputError(f"Run {stored.id} is a {stored.format} run, and only a study is played on a cluster.")
        if fork and stored.format in STUDIES and stored.status == "complete":
            raise InputError(f"A finished {stored.format} run cannot be forked. Run its file with --new.")
        if fork and stored.link == "strike":  # Only its ruling could come out otherwise.
            return await rejudge_run(store, stored.id, settings)
        if stored.status == "complete" and not (fork or options):  # With new options, it may have further to go.
            return any_result(store, stored)
        if stored.study:
            raise InputError(
                Message(f"Run {stored.id} is part of {stored.study}. ", Remedy.RESUME_STUDY(run=stored.study))
            )
        job = find_job(stored.format)
        address = stored.spec.get("temporal") if temporal is None else temporal
        if address:
            if fork:
                raise InputError("Workers do not make changed calls again. Add --temporal '' to finish it here.")
            assemble = partial(lifecycle.resumed_run, store, job, stored, settings, options)
            return await submit(store, assemble, address, listener_of(settings))
        return await lifecycle.resume(store, job, stored, settings, options, supervisor, fork=fork)


async def rejudge_async(run: str, **settings: Unpack[RunSettings]) -> Result:
    """Put a finished debate before another judge, named by `model`. The new ruling is stored as a linked run."""
    refuse_unknown(settings, RunSettings)
    with Store(settings.get("store")) as store:
        return await rejudge_run(store, run, settings)


async def contest_async(run: str, *, strike: str | Sequence[str] = (), **settings: Unpack[Settings]) -> Result:
    """Challenge a decision or a piece of research, as a linked run.

    `strike` takes sources or claims out and computes the scores again, with no model call. `docs` tests new documents
    against the claims that stood, and gives a `ContestResult`.
    """
    refuse_unknown(settings, Settings)
    names = [strike] if isinstance(strike, str) else list(strike)
    has_one_challenge = bool(names) != bool(settings.get("docs"))
    if not has_one_challenge or settings.get("web"):
        raise InputError(Message(Remedy.STRIKE_OR_TEST, " To do both, contest the run that the first one stores."))
    with Store(settings.get("store")) as store:
        if names:
            return await in_thread(lambda: strike_from(store, run, names))
        return await challenge_with_documents(store, run, settings)


async def ask_async(run: str, question: str, **settings: Unpack[RunSettings]) -> AskResult:
    """Answer a follow-up from a run's case and sources, as a linked run. It never alters the verdict."""
    refuse_unknown(settings, RunSettings)
    with Store(settings.get("store")) as store:
        return cast(AskResult, await ask_follow_up(store, run, question, settings))


async def reopen_async(
    run: str,
    *,
    docs: Given | Sequence[Given] | None = None,
    facts: str | Sequence[str] | None = None,
    objections: Mapping[str, str] | Sequence[Any] | str | None = None,
    context: str | None = None,
    options: str | Sequence[str] | None = None,
    require: str | Sequence[str] | None = None,
    goals: str | Sequence[str] | None = None,
    replaces: Mapping[str, str] | str | Sequence[str] | None = None,
    **settings: Unpack[RunSettings],
) -> DecideResult:
    """Continue a decision with something new, as a linked run with the same cast unless another is named.

    Given nothing, it reads the case's folders again. The advocates answer only what is new,
    and a fresh judge rules. `objections` maps a claim's id to the reason.
    """
    refuse_unknown(settings, RunSettings)
    replaces = [f"{new}={old}" for new, old in replaces.items()] if isinstance(replaces, Mapping) else replaces
    lists = {"facts": facts, "options": options, "require": require, "goals": goals, "replaces": replaces}
    fields: dict[str, Any] = {name: [value] if isinstance(value, str) else value for name, value in lists.items()}
    added = validated(Additions, given(fields | {"objections": objections, "context": context}))
    with Store(settings.get("store")) as store:
        return cast(DecideResult, await reopen_run(store, run, as_list(docs), added, settings))


async def cancel_async(run: str, *, store: PathLike | None = None) -> str:
    """Have a run stop, whichever process plays it. Calls in flight finish, and it can be resumed. Returns its id."""
    with Store(store) as opened:
        stored = stored_runs.find(opened, run)
        if stored.study:
            raise InputError(f"Run {stored.id} is part of {stored.study}. Cancel that instead.")
        if reading.status(opened, stored.id) != "running":
            raise InputError(f"Run {stored.id} is not running.")
        stored_runs.cancel(opened, stored.id)
    return stored.id


resume = blocking(resume_async)
rejudge = blocking(rejudge_async)
contest = blocking(contest_async)
ask = blocking(ask_async)
reopen = blocking(reopen_async)
cancel = blocking(cancel_async)
