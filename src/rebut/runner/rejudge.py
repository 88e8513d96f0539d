"""Putting a finished run before another judge."""

from typing import Any

from rebut.blocking import in_thread
from rebut.engine.format import Format
from rebut.engine.inheritance import Inheritance
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record import reading
from rebut.record.journal import stored_steps
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Remedy
from rebut.runner import casting
from rebut.runner.assembly import reassemble
from rebut.runner.cases import case_of, inheritance_from
from rebut.runner.config import load_config
from rebut.runner.lifecycle import execute
from rebut.runner.registry import find_format, installed
from rebut.runner.settings import RunSettings


async def rejudge(store: Store, run: StoredRun, settings: RunSettings) -> Result:
    """A linked run in which only the judge is called. It reads the stored case, if its format keeps one."""
    format = find_format(run.format) if run.format in installed() else None
    if not (format and (role := format.judge)):
        raise InputError(f"A {run.format} run has no judge to replace. Start a new run instead.")
    if run.status != "complete":
        raise InputError(f"Run {run.id} is not finished. {Remedy.RESUME_RECAST(run=run.id, role=role)}")
    stored = Spec.model_validate(run.spec)
    cast = {role: stored.cast[role]} | casting.named_roles([role], settings)
    spec = casting.recast(stored, cast, settings, load_config(settings.get("config")))
    spec.rejudges, spec.temporal = stored.rejudges or run.id, None
    assembly, steps = await in_thread(lambda: reassemble(store, run.id, format, spec)), []
    if "rejudge" in format.sequels:
        spec.sequel, assembly.inheritance = "rejudge", _inheritance(store, run, format)
    else:
        steps = [step for step in stored_steps(store, run.id) if step.role != role]
    return await execute(store, assembly, settings, parent=run.id, steps=steps, roles=[role])


def _inheritance(store: Store, run: StoredRun, format: Format[Any, Any]) -> Inheritance:
    if format.contestable and not format.contestable(reading.result(store, run, format.result)).claims:
        raise InputError(f"Run {run.id} has no standing claim, so there is nothing to judge.")
    return inheritance_from(store, run, case_of(store, run))
