"""Asking a follow-up question about a run, as a linked run."""

from itertools import takewhile
from typing import Any

from rebut.blocking import in_thread
from rebut.case.entries import Answered
from rebut.engine.inheritance import Inheritance
from rebut.errors import InputError
from rebut.record import reading, runs
from rebut.record.blocks import Heading, Items, Table, Text
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.remedies import Remedy
from rebut.runner import casting
from rebut.runner.assembly import Assembly, checked_question
from rebut.runner.cases import case_of
from rebut.runner.config import load_config
from rebut.runner.lifecycle import execute
from rebut.runner.origins import Origin
from rebut.runner.registry import find_format, result_type
from rebut.runner.settings import RunSettings
from rebut.sources.corpus import Corpus
from rebut.text import shorten

_ACCOUNT = 8_000  # Characters.


async def ask(store: Store, name: str, question: str, settings: RunSettings) -> Result:
    return await execute(store, await in_thread(lambda: _assembled(store, name, question, settings)), settings)


def _assembled(store: Store, name: str, question: str, settings: RunSettings) -> Assembly:
    """The run's judge answers, or the model of its first role if it has none."""
    origin = Origin.find(store, name)
    run, spec, case = origin.run, origin.spec, origin.case
    if run.status != "complete" and not run.outcome.get("pending"):
        raise InputError(f"Run {run.id} is not finished. {Remedy.RESUME_FIRST(run=run.id)}")
    if not spec.cast:
        raise InputError(f"A {run.format} run has no model and no case to answer from.")
    cast = {"judge": spec.cast.get("judge") or next(iter(spec.cast.values()))}
    if origin.files or origin.pages:
        cast["clerk"] = spec.cast.get("clerk", cast["judge"])
    inherited: dict[str, Any] = {key: spec.options[key] for key in ("trust", "reading") if key in spec.options}
    own: dict[str, Any] = {"topic": run.question, "account": _account(store, origin), **inherited}
    spec.cast, spec.options = cast, spec.options if run.format == "ask" else own  # An ask outlives its deleted run.
    spec = casting.recast(
        spec, casting.named_roles(list(cast), settings), settings, load_config(settings.get("config"))
    )
    spec.question, spec.sequel, spec.rejudges = checked_question(question, "question"), None, None
    spec.web = None  # What the run found there can be quoted, but nothing more is searched for.

    earlier = [each for each in runs.children(store, run.id) if each.format == "ask" and each.status == "complete"]
    case.enter(*(answered for each in earlier if (answered := case_of(store, each).last(Answered))))
    corpus = Corpus(origin.files, spec.replaced) if origin.files else None
    assembly = Assembly(find_format("ask"), spec, origin.files, corpus, pages=origin.pages, parent=run.id)
    assembly.inheritance = Inheritance(case=case.entries)
    return assembly


def _account(store: Store, origin: Origin) -> str:
    """The words of the run's memo, up to its appendix. Its evidence comes with the claims."""
    result = reading.result(store, origin.run, result_type(origin.run.format))
    lines = [result.summary]
    for block in takewhile(lambda each: not (isinstance(each, Heading) and each.appendix), result.memo):
        match block:
            case Heading() | Text():
                lines.append(": ".join(filter(None, [getattr(block, "label", ""), block.text])))
            case Items():
                lines += [f"- {item}" for item in block.items]
            case Table():
                lines += [" | ".join(row) for row in (block.columns, *block.rows)]
    return shorten("\n".join(lines), _ACCOUNT)
