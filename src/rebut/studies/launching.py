"""Storing a study and seeing it through, in this process or on a cluster."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec

from rebut.blocking import in_thread
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record import runs
from rebut.record.events import Notice
from rebut.record.results import Estimate, Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.report.document import usage_line
from rebut.runner import casting, running
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config, given
from rebut.runner.playing import Stage, listener_of
from rebut.runner.results import read_result
from rebut.runner.settings import RunSettings
from rebut.studies.study import Kind, Study

_CALL_ALLOWANCE = 2  # The default cap on calls, as a multiple of those that a study needs without retries.
_SUBMISSION_WAIT = 60  # Seconds.


@dataclass(frozen=True)
class Entered:
    """A study that is ready to start, and the stored one that it carries on, if any."""

    assembly: Assembly
    earlier: StoredRun | None
    estimate: Estimate
    has_budget: bool

    @classmethod
    def of(cls, assembly: Assembly, earlier: StoredRun | None, config: Config, settings: RunSettings) -> "Entered":
        """Caps that the user did not name come from the estimate, or stay as they were."""
        estimate, limits = assembly.estimate(), assembly.spec.limits
        named = config.limits.model_fields_set | given(settings).keys()
        before = Spec.model_validate(earlier.spec) if earlier else None
        if "max_calls" not in named:
            limits.max_calls = max(_CALL_ALLOWANCE * estimate.usage.calls, before.limits.max_calls if before else 0)
        if "budget" not in named and before:
            limits.budget = before.limits.budget
        was_priced = before and any(before.card(role).cost(1, 1) for role in before.cast)
        return cls(assembly, earlier, estimate, has_budget="budget" in named or bool(was_priced))


async def start(
    store: Store, kind: Kind, enter: Callable[[], Entered], settings: RunSettings, temporal: str | None
) -> Result:
    if not temporal:
        entered = await in_thread(enter)
        listener_of(settings)(_estimate(entered))
        run_id = entered.earlier.id if entered.earlier else runs.new_id()
        with store.owning(run_id):
            return await _play(store, kind, run_id, entered.assembly, settings)
    require_cluster(store)
    from rebut.studies.cluster import submitting

    client = await submitting.connect(temporal)

    def submit() -> str:
        with store.owning("submitting", _SUBMISSION_WAIT):  # Two submissions at once must find each other.
            entered = enter()
            listener_of(settings)(_estimate(entered))
            run_id = entered.earlier.id if entered.earlier else runs.new_id()
            _hand_over(store, kind, run_id, entered.assembly, temporal, settings)
            return run_id

    run_id = await in_thread(submit)
    await submitting.follow(client, store, run_id, listener_of(settings))
    return read_result(store, run_id, kind.format.result)


async def resume(
    store: Store, kind: Kind, run: StoredRun, settings: RunSettings, temporal: str | None, *, fork: bool
) -> Result:
    """A study goes on where it was played, unless `temporal` names another cluster or is empty."""
    if fork:
        raise InputError(f"A {run.format} run cannot be forked. Run its file with --new.")
    if run.status == "complete":
        return read_result(store, run.id, kind.format.result)
    stored = Spec.model_validate(run.spec)
    recast: Mapping[str, str] = casting.named_roles(list(stored.cast), settings)
    kind.vet_recasting(store, run.id, stored, recast)
    spec = casting.recast(stored, recast, settings, running.named_config(settings))
    if not (address := stored.temporal if temporal is None else temporal):
        with store.owning(run.id):
            assembly = await in_thread(lambda: running.reassemble(store, run.id, kind.format, spec))
            return await _play(store, kind, run.id, assembly, settings)
    require_cluster(store)
    from rebut.studies.cluster import submitting

    client = await submitting.connect(address)
    _hand_over(store, kind, run.id, Assembly(kind.format, spec), address, settings)
    await submitting.follow(client, store, run.id, listener_of(settings))
    return read_result(store, run.id, kind.format.result)


def require_cluster(store: Store) -> None:
    if not find_spec("temporalio"):
        raise InputError('Temporal needs the `cluster` extra. Run pip install ".[cluster]" in the checkout.')
    if not store.networked:
        raise InputError("Workers share a PostgreSQL store. Add --store postgresql://HOST/DATABASE.")


def _estimate(entered: Entered) -> Notice:
    return Notice(text=f"Estimate for all of it: {usage_line(entered.estimate.usage)}.")


async def _play(store: Store, kind: Kind, run_id: str, assembly: Assembly, settings: RunSettings) -> Result:
    if _is_on_a_cluster(store, run_id):
        raise InputError(f"Run {run_id} is on a cluster. Watch it with `rebut resume {run_id}`, or cancel it first.")
    assembly.spec.temporal = None
    async with Pool(assembly.spec.limits, settings.get("keys")) as pool:
        await in_thread(lambda: assembly.get_ready(pool))
        _store(store, kind, run_id, assembly)
        stage = Stage.of(store, pool, settings)
        return await stage.execute(run_id, Study(kind, run_id, assembly, stage).bound)


def _hand_over(store: Store, kind: Kind, run_id: str, assembly: Assembly, address: str, settings: RunSettings) -> None:
    """Put a study where the workers will read it. They have the keys and the models, so none is needed here."""
    with store.owning(run_id, wait=2):
        if _is_on_a_cluster(store, run_id):
            listener_of(settings)(Notice(text="It is under way, so this only watches. To change it, cancel it first."))
        else:
            assembly.spec.temporal = address
            _store(store, kind, run_id, assembly)


def _is_on_a_cluster(store: Store, run_id: str) -> bool:
    run = runs.get(store, run_id)
    return bool(run and run.status == "running" and run.spec.get("temporal") and not runs.is_cancelled(store, run_id))


def _store(store: Store, kind: Kind, run_id: str, assembly: Assembly) -> None:
    spec, caps = assembly.spec.model_dump(mode="json"), assembly.spec.limits.caps
    if runs.get(store, run_id):
        runs.reopen(store, run_id, spec, caps)
    else:
        runs.create(store, run_id, kind.format.name, spec, assembly.files, caps)
