"""Putting a finished run before another judge."""

from dataclasses import replace

from rebut.blocking import in_thread
from rebut.errors import InputError
from rebut.record.journal import stored_steps
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner import casting
from rebut.runner.config import load_config
from rebut.runner.lifecycle import execute, forked
from rebut.runner.origins import derive, find_origin
from rebut.runner.preparation import reassemble
from rebut.runner.settings import RunSettings
from rebut.runner.sources import load_corpus


async def rejudge_run(store: Store, name: str, settings: RunSettings) -> Result:
    """Play a linked run in which only the judge is called."""
    origin = find_origin(store, name, "rejudge")
    run, format = origin.run, origin.format
    if not (format and (role := format.judge)):
        raise InputError(f"A {run.format} run has no judge to replace. Start a new run instead.")
    if run.status != "complete":
        raise InputError(Message(f"Run {run.id} is not finished. ", Remedy.RESUME_RECAST(run=run.id, role=role)))
    cast = {role: origin.spec.cast[role]} | casting.named_roles([role], settings)
    spec = casting.recast(origin.spec, cast, settings, load_config(settings.get("config")))

    if "rejudge" not in format.continuations:  # A format of the user's own is forked, without its judge's calls.
        fork = forked(store, await in_thread(lambda: reassemble(store, run.id, format, spec)))
        fork.state = replace(fork.state, link="rejudge")
        steps = [step for step in stored_steps(store, run.id) if step.role != role]
        return await execute(store, fork, settings, steps=steps, roles=[role])

    if format.contestable and not format.contestable(origin.result(store)).claims:
        raise InputError(f"Run {run.id} has no standing claim, so there is nothing to judge.")
    assembly = derive(origin, format, spec)
    assembly.settle_cast([role])
    await in_thread(lambda: load_corpus(store, assembly))
    return await execute(store, assembly, settings, roles=[role])
