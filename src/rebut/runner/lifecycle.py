"""Starting and resuming. Each assembles a run, of a format or a study, and hands it to `execute`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rebut.blocking import in_thread
from rebut.engine.approval import Supervisor
from rebut.engine.format import Format, Job
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import InputError, RebutError
from rebut.record import events, runs
from rebut.record.history import history_of
from rebut.record.journal import Journal, Step, stored_steps
from rebut.record.results import Outcome, Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.report.usage import estimate_line
from rebut.runner import casting
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config, load_config, merged, validated
from rebut.runner.preparation import assemble, reassemble
from rebut.runner.results import read_result
from rebut.runner.settings import RunSettings, Settings, listener_of, refuse_unknown
from rebut.runner.stage import Stage
from rebut.runner.study import Study


def store_unplayed(store: Store, run: Assembly, format: Format[Any, Any]) -> Result:
    """Store a linked run that adds only the user's word to its case, so that no model need be called."""
    assert format.view
    run.spec.temporal = None
    with store.owning(run.id):
        runs.create(store, run.as_new_run())
        journal = Journal(store, run.id, run.id)
        for note in run.notes:
            journal.add_event(events.Notice(text=note))
        journal.complete(Outcome(summary=format.view(run.case, run.spec).summary), run.case)
    return read_result(store, run.id)


async def start(
    job: Job[Any, Any],
    question: str,
    options: Mapping[str, Any],
    settings: Settings,
    supervisor: Supervisor | None = None,
) -> Result:
    refuse_unknown(settings, Settings)
    with Store(settings.get("store")) as store:
        run = await in_thread(lambda: new_run(store, job, question, options, settings))
        run.supervisor = supervisor or Supervisor()
        if isinstance(job, Study):
            listener_of(settings)(estimate_notice(run))
        return await execute(store, run, settings)


async def resume(
    store: Store,
    job: Job[Any, Any],
    stored: StoredRun,
    settings: RunSettings,
    options: Mapping[str, Any],
    supervisor: Supervisor,
    *,
    fork: bool,
) -> Result:
    run = await in_thread(lambda: resumed_run(store, job, stored, settings, options))
    run.supervisor = supervisor
    if isinstance(job, Study):  # Its finished parts are runs already, so it forks in place.
        if fork:
            run.notes.append("It was forked in place, so its parts may not all have had the same prompts.")
        return await execute(store, run, settings, redo_changed=fork)
    with store.owning(stored.id):
        steps = stored_steps(store, stored.id)
    if fork:
        return await execute(store, forked(store, run), settings, steps=steps, redo_changed=True)
    run.notes += casting.handovers(Spec.model_validate(stored.spec), run.spec, {step.role for step in steps})
    return await execute(store, run, settings)


async def execute(
    store: Store,
    run: Assembly,
    settings: RunSettings,
    *,
    steps: Sequence[Step] = (),
    roles: list[str] | None = None,
    redo_changed: bool = False,
) -> Result:
    """Store a run, play it here, and read back its result, finished or not. An interruption or a bug is raised.

    A fork names the `steps` that it reuses, and a rejudging the `roles` that alone will make calls.
    """
    listener, stop = listener_of(settings), {}
    with store.owning(run.id):
        if is_on_a_cluster(store, run.id):
            raise InputError(Message(f"Run {run.id} is on a cluster. ", Remedy.WATCH_CLUSTER(run=run.id)))
        run.spec.temporal = None
        async with Pool(run.spec.limits, settings.get("keys")) as pool:
            await in_thread(lambda: run.get_ready(pool, roles))
            save(store, run, steps)
            try:
                listener(events.Started(id=run.id, question=run.spec.question))
                await Stage(store, pool, listener, bool(settings.get("stream")), redo_changed).play(run)
            except RebutError as error:  # On a full disk the store may not know that the run stopped.
                stop = {"status": "stopped", "stop_reason": str(error)}
            return read_result(store, run.id, run.job.result).model_copy(update=stop)


def forked(store: Store, run: Assembly) -> Assembly:
    """Return a stored run as a new one, which starts from the same state and stands in for it."""
    left_out = history_of(store, run.state.case_id).left_out(run.state.base, forks=run.id)
    state = replace(run.state, run_id=runs.new_id(), forks=run.id, what_if=bool(left_out), adds=False, shown={})
    return replace(run, state=state, parent=run.id)


def new_run(
    store: Store, job: Job[Any, Any], question: str, options: Mapping[str, Any], settings: Settings
) -> Assembly:
    """Assemble a new run of a format or a study. A study's question is the path of its file."""
    build = job.assemble if isinstance(job, Study) else assemble
    return build(job, question, options, settings, load_config(settings.get("config")), store)


def resumed_run(
    store: Store, job: Job[Any, Any], stored: StoredRun, settings: RunSettings, options: Mapping[str, Any]
) -> Assembly:
    """Rebuild a stored run with its options. The default configuration is read only for new models and prices."""
    before = Spec.model_validate(stored.spec)
    recast = casting.named_roles(list(before.cast), settings)
    if isinstance(job, Study):
        job.review_recasting(store, stored.id, before, recast)
    lacks_a_price = any(before.card(role).assumed_rates for role in before.cast)
    config = load_config(settings.get("config")) if recast or lacks_a_price or settings.get("config") else Config()
    spec = casting.recast(before, recast, settings, config)
    if spec.lookups != before.lookups:
        raise InputError(f"This run began with {before.lookups} turns of lookups for every seat, and must keep them.")
    spec.options = validated(job.options, merged(spec.options, dict(options))).model_dump(mode="json")
    run = reassemble(store, stored.id, job, spec)
    run.settle_cast([job.judge] if stored.link == "rejudge" and isinstance(job, Format) and job.judge else None)
    return run


def save(store: Store, run: Assembly, steps: Sequence[Step] = ()) -> None:
    if runs.get(store, run.id):
        runs.take_up(store, run.id, run.spec.model_dump(mode="json"), run.spec.limits.caps)
    else:
        runs.create(store, run.as_new_run(steps=steps))


def is_on_a_cluster(store: Store, run_id: str) -> bool:
    run = runs.get(store, run_id)
    return bool(run and run.status == "running" and run.spec.get("temporal") and not runs.is_cancelled(store, run_id))


def estimate_notice(study: Assembly) -> events.Notice:
    return events.Notice(text=f"Estimate for all of it: {estimate_line(study.estimate)}.")
