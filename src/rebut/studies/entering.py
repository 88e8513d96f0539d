"""From a tournament file to a stored tournament: a new one, or the one that this file began, with any new models."""

from dataclasses import dataclass, replace
from pathlib import Path

from rebut.blocking import in_thread
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats import match
from rebut.formats.match.types import MatchOptions
from rebut.record import runs
from rebut.record.events import Notice
from rebut.record.results import Estimate, Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.report.document import usage_line
from rebut.runner import casting, running
from rebut.runner.assembly import Assembly, assemble
from rebut.runner.config import given, load_config
from rebut.runner.settings import RunSettings, Settings
from rebut.studies.fixtures import FORMAT, match_id
from rebut.studies.schedule import Schedule
from rebut.studies.tournament import bound_to
from rebut.studies.tournament_file import Entries, read_tournament
from rebut.text import counted, digest

_CALL_ALLOWANCE = 2  # The default cap on calls, as a multiple of those that a tournament needs without retries.


@dataclass(frozen=True)
class Entered:
    assembly: Assembly
    earlier: StoredRun | None
    estimate: Estimate
    has_budget: bool


def enter(store: Store, path: Path, settings: Settings, *, new: bool) -> Entered:
    file = read_tournament(path, load_config(settings.get("config")))
    entries, config = file.entries, file.config
    if settings.get("model") or set(settings.get("roles") or {}) - {"clerk"}:
        raise InputError("A tournament takes its debaters and jurors from its file. Only --role clerk=MODEL applies.")
    # One match with every model on its jury checks and reads all that the matches have in common.
    roles = {"for": entries.models[0], "against": entries.models[1], **(settings.get("roles") or {})}
    shared: Settings = {"docs": entries.docs, "context": entries.context, **given(settings), "roles": roles}  # type: ignore[typeddict-item]
    options = {
        "jurors": list(dict.fromkeys(entries.models + entries.jurors)),
        "rotate_personas": entries.rotate_personas or None,
    }
    sample = assemble(match.FORMAT, entries.motions[0], options, shared, config, store)

    rules = MatchOptions.model_validate(sample.spec.options).model_dump(mode="json", exclude={"jurors", "rotation"})
    setting = sample.spec.model_dump(include={"context", "language", "seed", "guidance", "web"})
    files, clerk = [each.digest for each in sample.files], sample.spec.cast.get("clerk")
    identity = digest(rules, setting, files, entries.motions, entries.jurors, entries.swap_sides)
    earlier = None if new else _earlier(store, identity, entries)
    cast = dict(earlier.spec["cast"]) if earlier else given({"clerk": clerk})
    schedule = Schedule.model_validate(
        earlier.spec["options"] if earlier else {"identity": identity, "motions": entries.motions, "match": rules}
    )
    _seat(cast, schedule, entries)

    question = f"{path.stem}: {len(entries.models)} models in {counted(len(schedule.fixtures), 'debate')}"
    update = {"question": question, "cast": cast, "options": schedule.model_dump(mode="json")}
    assembly = replace(sample, format=FORMAT, spec=sample.spec.model_copy(update=update))
    estimate, limits = assembly.estimate(), assembly.spec.limits
    named = config.limits.model_fields_set | given(settings).keys()
    if "max_calls" not in named:
        limits.max_calls = max(
            _CALL_ALLOWANCE * estimate.usage.calls, earlier.spec["limits"]["max_calls"] if earlier else 0
        )
    if "budget" not in named and earlier:
        limits.budget = earlier.spec["limits"]["budget"]
    was_priced = earlier and any(
        Spec.model_validate(earlier.spec).card(role).cost(1, 1) for role in earlier.spec["cast"]
    )
    return Entered(assembly, earlier, estimate, has_budget="budget" in named or bool(was_priced))


async def start(store: Store, path: Path, settings: Settings, *, new: bool) -> Result:
    entered = await in_thread(lambda: enter(store, path, settings, new=new))
    usage = entered.estimate.usage
    if usage.priced_cost_usd and not entered.has_budget:
        raise InputError(f"A tournament on priced models needs --budget. The estimate is {usage_line(usage)}.")
    running.listener_of(settings)(Notice(text=f"Estimate for the whole tournament: {usage_line(usage)}."))
    run_id = entered.earlier.id if entered.earlier else runs.new_id()
    with store.owning(run_id):
        return await _play(store, run_id, entered.assembly, settings, stored=entered.earlier is not None)


async def resume(store: Store, run: StoredRun, settings: RunSettings, *, fork: bool) -> Result:
    if fork:
        raise InputError("A tournament cannot be forked. Run its file with --new.")
    if run.status == "complete":
        return running.read_result(store, run.id, FORMAT.result)
    with store.owning(run.id):
        stored = Spec.model_validate(runs.find(store, run.id).spec)
        recast = casting.named_roles(list(stored.cast), settings)
        _require_unplayed(store, run.id, stored, recast)
        spec = casting.recast(stored, recast, settings, running.named_config(settings))
        assembly = await in_thread(lambda: running.reassemble(store, run.id, FORMAT, spec))
        return await _play(store, run.id, assembly, settings, stored=True)


async def _play(store: Store, run_id: str, assembly: Assembly, settings: RunSettings, *, stored: bool) -> Result:
    spec = assembly.spec
    async with Pool(spec.limits) as pool:
        await in_thread(lambda: assembly.get_ready(pool))
        if stored:
            runs.reopen(store, run_id, spec.model_dump(mode="json"), spec.limits.caps)
        else:
            runs.create(store, run_id, FORMAT.name, spec.model_dump(mode="json"), assembly.files, spec.limits.caps)
        bound = bound_to(assembly, store, run_id, stream=bool(settings.get("stream")))
        return await running.execute(store, run_id, bound, pool, settings)


def _earlier(store: Store, identity: str, entries: Entries) -> StoredRun | None:
    """The latest tournament under the same rules whose models are all still entered."""
    for run in runs.listing(store):
        if run.format == FORMAT.name and run.spec["options"]["identity"] == identity:
            entered = {model for role, model in run.spec["cast"].items() if role.startswith("model-")}
            if entered <= set(entries.models):
                return run
    return None


def _seat(cast: dict[str, str], schedule: Schedule, entries: Entries) -> None:
    """Give each new model the next role, and its fixtures."""
    debaters = [role for role in cast if role.startswith("model-")]
    for model in entries.models:
        if model not in (cast[role] for role in debaters):
            debaters.append(f"model-{len(debaters) + 1}")
            cast[debaters[-1]] = model
    jurors = {f"juror-{n}": model for n, model in enumerate(entries.jurors, 1)}
    cast |= jurors
    schedule.jurors = list(jurors) or debaters
    schedule.extend(debaters, entries)


def _require_unplayed(store: Store, run_id: str, spec: Spec, recast: dict[str, str]) -> None:
    """A rating belongs to one model, so a model can be replaced only until the first debate begins."""
    if recast.keys() - {"clerk"} and runs.get(store, match_id(run_id, 0)):
        raise InputError("Debates have begun, so a model cannot be replaced. Mend its key, or run a file without it.")
    debaters = [model for role, model in (spec.cast | recast).items() if role.startswith("model-")]
    if len(set(debaters)) < len(debaters):
        raise InputError("A model enters a tournament once. Name another with --role.")
