"""Putting a finished run before another judge."""

from rebut.blocking import in_thread
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record.journal import stored_steps
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner import casting
from rebut.runner.assembly import reassemble
from rebut.runner.config import load_config
from rebut.runner.lifecycle import execute
from rebut.runner.registry import find_format, installed
from rebut.runner.settings import RunSettings


async def rejudge(store: Store, run: StoredRun, settings: RunSettings) -> Result:
    """A linked run that replays the debate and makes only the judge's calls anew."""
    role = find_format(run.format).judge if run.format in installed() else None
    if role is None:
        raise InputError(f"A {run.format} run has no judge to replace. Start a new run instead.")
    if run.status != "complete":
        raise InputError(f"Run {run.id} is not finished. Use `rebut resume {run.id} --role {role}=MODEL`.")
    stored = Spec.model_validate(run.spec)
    cast = {role: stored.cast[role]} | casting.named_roles([role], settings)
    spec = casting.recast(stored, cast, settings, load_config(settings.get("config")))
    spec.rejudges, spec.temporal = stored.rejudges or run.id, None
    assembly = await in_thread(lambda: reassemble(store, run.id, find_format(run.format), spec))
    steps = [step for step in stored_steps(store, run.id) if step.role != role]
    return await execute(store, assembly, settings, parent=run.id, steps=steps, roles=[role])
