"""Challenging a finished run: without some of what it rests on, or in the light of new documents."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from rebut.blocking import in_thread
from rebut.case.entries import ENTRIES, Framed, Struck
from rebut.engine.format import Contestable, Format
from rebut.engine.inheritance import Inheritance
from rebut.engine.spec import Spec
from rebut.errors import InputError, nearest
from rebut.record import reading, runs, shelf
from rebut.record.blocks import SIDES, Block, Text
from rebut.record.documents import named_by
from rebut.record.events import Notice
from rebut.record.journal import Journal
from rebut.record.results import Outcome, Result, Stability
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Remedy
from rebut.runner.assembly import assemble
from rebut.runner.cases import case_of
from rebut.runner.config import given, load_config
from rebut.runner.lifecycle import execute
from rebut.runner.registry import find_format, installed
from rebut.runner.results import read_result
from rebut.runner.settings import Settings
from rebut.text import counted


@dataclass(frozen=True)
class _Contested:
    format: Format[Any, Any]
    spec: Spec
    result: Result
    basis: Contestable


def strike(store: Store, run: StoredRun, names: Sequence[str]) -> Result:
    """A linked run whose scores are computed again by code alone."""
    contested = _open(store, run)
    format, spec = contested.format, contested.spec
    assert format.strike
    spec.struck = _struck(store, run, contested, names)
    spec.rejudges = spec.sequel = spec.temporal = None
    case = case_of(store, run)
    case.enter(spec.struck)
    left = format.strike(contested.result, spec, case)
    left.memo[:0] = _what_changed(contested, left)
    outcome, entries = left.model_dump(mode="json"), ENTRIES.dump_python(case.entries, mode="json")
    run_id = runs.derive(store, run, spec.model_dump(mode="json"), spec.limits.caps, outcome, entries)
    if format.judge:
        offer = f"To have the judge rule without what was struck{Remedy.REJUDGE(run=run_id)}"
        Journal(store, run_id, run_id).add_event(Notice(text=offer))
    return read_result(store, run_id)


async def test_documents(store: Store, run: StoredRun, settings: Settings) -> Result:
    """A linked run in which the clerk reads new documents against the claims that stood."""
    contested, config = _open(store, run), load_config(settings.get("config"))
    spec, basis = contested.spec, contested.basis
    if not (settings.get("model") or settings.get("roles")):  # Then the clerk is the run's own, or else its judge.
        clerk = spec.cast.get("clerk") or spec.cast[contested.format.judge or next(iter(spec.cast))]
        own = {"roles": {"clerk": clerk}, "models": spec.models, "encoders": spec.encoders}
        config = config.model_copy(update=own | ({"clerk": spec.clerk} if "clerk" in spec.cast else {}))
    config = config.model_copy(update={"web": None})
    winner = basis.verdict if basis.verdict in {each.side for each in basis.claims} | {*SIDES} else None
    options = {"winner": winner, "positions": [*basis.conditions, *basis.claims]}
    shared: Any = {"context": spec.context, "language": spec.language, "seed": spec.seed, **given(settings)}
    assembly = await in_thread(lambda: assemble(find_format("contest"), spec.question, options, shared, config, store))
    assembly.inheritance = Inheritance(case=[*case_of(store, run).all(Framed)[-1:]])
    result = await execute(store, assembly, settings, parent=run.id)
    if getattr(result, "reopen", False):
        remedy = Remedy.REOPEN if "reopen" in contested.format.sequels else Remedy.START_FROM
        Journal(store, result.id, result.id).add_event(Notice(text=remedy(run=result.id)))
        return read_result(store, result.id)
    return result


def _open(store: Store, run: StoredRun) -> _Contested:
    format = find_format(run.format) if run.format in installed() else None
    if not (format and format.contestable):
        raise InputError(f"A {run.format} run cannot be contested. Name a decide or research run.")
    if run.status != "complete":
        raise InputError(f"Run {run.id} is not finished. {Remedy.RESUME_FIRST(run=run.id)}")
    result = reading.result(store, run, format.result)
    return _Contested(format, Spec.model_validate(run.spec), result, format.contestable(result))


def _struck(store: Store, run: StoredRun, contested: _Contested, names: Sequence[str]) -> Struck:
    """What was struck before, and these. A name is a claim's id, a source, or the end of a source's path."""
    struck, keys = contested.spec.struck.model_copy(deep=True), contested.basis.keys
    claims = keys if keys is not None else {each.id: [each.id] for each in contested.basis.claims}
    sources = shelf.source_names(store, run.id) | set(contested.basis.sources)
    for name in map(str.strip, names):
        if name not in sources and name.upper() in claims:
            name, target, taken = name.upper(), struck.claims, claims[name.upper()]
        else:
            source = _source(name, sources, claims)
            name, target, taken = source, struck.sources, [source]
        if new := [each for each in taken if each not in target]:
            target += new
            struck.named.append(name)
    if struck == contested.spec.struck:
        raise InputError(f"That is already struck from run {run.id}. Name another source or claim.")
    return struck


def _source(name: str, sources: Collection[str], claims: Collection[str]) -> str:
    fitting = named_by(name, sources)
    if len(fitting) > 1:
        raise InputError(f"'{name}' fits {counted(len(fitting), 'source')}: {', '.join(fitting[:3])}. Give more of it.")
    if not fitting:
        choices = [*claims, *sorted(each.replace("\\", "/").rpartition("/")[2] for each in sources)[:200]]
        raise InputError(f"'{name}' is no source of this run, and no claim that stands. {nearest(name, choices)}")
    return fitting[0]


def _what_changed(contested: _Contested, left: Outcome) -> list[Block]:
    before, after = (getattr(each, "stability", None) or Stability() for each in (contested.result, left))
    was, now = (f'"{each.favours}"' if each.favours else "neither side" for each in (before, after))
    text = (
        f"The evidence score still favours {now}." if was == now else f"The evidence score turns from {was} to {now}."
    )
    if before.holds_without_any_one_source is None:  # There is no score, as among three options.
        text = "The claims that rest on that now weigh nothing."
    elif was == now and after.turning_sources:
        text += f" It would turn with the loss of {', '.join(after.turning_sources)}."
    if after.order_swap:
        text += " The ruling below was made before the strike."
    return [Text(label=f"Without {', '.join(contested.spec.struck.named)}", text=text)]
