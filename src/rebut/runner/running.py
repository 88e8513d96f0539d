"""Starting and resuming a run."""

from collections.abc import Mapping, Sequence
from typing import Any

from rebut.blocking import in_thread
from rebut.engine.approval import Supervisor
from rebut.engine.format import Format
from rebut.engine.pool import Pool
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record import events, runs, shelf
from rebut.record.documents import WEB
from rebut.record.journal import Journal, Step, stored_steps
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner import casting
from rebut.runner.assembly import Assembly, assemble
from rebut.runner.config import Config, load_config, merged, validated
from rebut.runner.playing import Stage, listener_of
from rebut.runner.registry import find_format
from rebut.runner.results import read_result
from rebut.runner.settings import RunSettings, Settings
from rebut.sources.corpus import Corpus


async def start(
    store: Store,
    format: str,
    question: str,
    options: Mapping[str, Any],
    settings: Settings,
    supervisor: Supervisor | None = None,
) -> Result:
    config = load_config(settings.get("config"))
    if settings.get("docs"):
        listener_of(settings)(events.Progress(text="Reading the documents"))
    assembly = await in_thread(lambda: assemble(find_format(format), question, options, settings, config, store))
    assembly.supervisor = supervisor or Supervisor()
    return await run_new(store, assembly, settings)


async def resume(
    store: Store,
    run: StoredRun,
    settings: RunSettings,
    *,
    fork: bool,
    options: Mapping[str, Any] | None = None,
    supervisor: Supervisor | None = None,
) -> Result:
    """With `options` to change, a complete run is taken up too, since it may now have further to go."""
    if run.status == "complete" and not (fork or options):
        return read_result(store, run.id)
    if run.study:
        raise InputError(f"Run {run.id} is part of {run.study}. Use `rebut resume {run.study}`.")
    with store.owning(run.id):
        run = runs.find(store, run.id)  # The last owner may have finished meanwhile.
        if run.status == "complete" and not (fork or options):
            return read_result(store, run.id)
        steps, format = stored_steps(store, run.id), find_format(run.format)
        stored = Spec.model_validate(run.spec)
        spec = casting.recast(
            stored, casting.named_roles(list(stored.cast), settings), settings, named_config(settings)
        )
        spec.options = validated(format.options, merged(spec.options, dict(options or {}))).model_dump(mode="json")
        assembly = await in_thread(lambda: reassemble(store, run.id, format, spec))
        assembly.supervisor = supervisor or Supervisor()
        if fork:
            return await run_new(store, assembly, settings, parent=run.id, steps=steps, redo_changed=True)
        _require_same_profiles(stored, spec, steps)
        async with Pool(spec.limits, settings.get("keys")) as pool:
            await in_thread(lambda: assembly.get_ready(pool))
            runs.reopen(store, run.id, spec.model_dump(mode="json"), spec.limits.caps)
            _note_recasting(Journal(store, run.id, run.id), stored, spec)
            return await Stage.of(store, pool, settings).execute(run.id, assembly)


def reassemble(store: Store, run_id: str, format: Format[Any, Any], spec: Spec) -> Assembly:
    """A stored run as it was, with the text that it pinned, whatever has become of the files."""
    files = [file for file in shelf.pinned_files(store, run_id) if not file.digest.endswith(WEB)]
    return Assembly(format, spec, files, Corpus(files) if files else None)


async def run_new(
    store: Store,
    assembly: Assembly,
    settings: RunSettings,
    *,
    parent: str | None = None,
    steps: Sequence[Step] = (),
    roles: list[str] | None = None,
    redo_changed: bool = False,
) -> Result:
    spec, run_id = assembly.spec, runs.new_id()
    async with Pool(spec.limits, settings.get("keys")) as pool:
        await in_thread(lambda: assembly.get_ready(pool, roles))
        with store.owning(run_id):
            stored = spec.model_dump(mode="json")
            runs.create(store, run_id, assembly.format.name, stored, assembly.files, spec.limits.caps, parent, steps)
            return await Stage.of(store, pool, settings).execute(run_id, assembly, redo_changed=redo_changed)


def named_config(settings: RunSettings) -> Config:
    """A run resumes with its stored options. The default configuration only describes models that are newly cast."""
    recasting = settings.get("model") or settings.get("roles")
    return load_config(settings.get("config")) if recasting or settings.get("config") else Config()


def _note_recasting(journal: Journal, stored: Spec, spec: Spec) -> None:
    """The cast names the present model, so a reader must be told if another did some of the work."""
    for role in sorted({step.role for step in journal.steps.values()} & stored.cast.keys()):
        if stored.cast[role] != spec.cast[role]:
            journal.add_event(
                events.Notice(text=f"{role} began on {stored.cast[role]} and went on with {spec.cast[role]}.")
            )


def _require_same_profiles(stored: Spec, spec: Spec, steps: Sequence[Step]) -> None:
    for role in {step.role for step in steps} & set(stored.speaking_roles()):
        if stored.card(role).small != spec.card(role).small:
            raise InputError(
                f"{role} has finished calls, and small and capable models are asked different things. "
                "Cast a model with the same profile, or add --fork for a linked run."
            )
