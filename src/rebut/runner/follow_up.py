"""Asking a follow-up question about a run, as a linked run."""

from itertools import takewhile
from typing import Any

from rebut.blocking import in_thread
from rebut.errors import InputError
from rebut.record.blocks import Heading, Items, Table, Text
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.runner import casting
from rebut.runner.assembly import Assembly
from rebut.runner.config import load_config
from rebut.runner.inputs import checked_question
from rebut.runner.lifecycle import execute
from rebut.runner.origins import Origin, derive, find_origin
from rebut.runner.registry import find_format
from rebut.runner.settings import RunSettings
from rebut.runner.sources import load_corpus
from rebut.text import shorten

_LONGEST_ACCOUNT = 8_000  # Characters.
_QUESTIONS_REMEMBERED = 20


async def ask_follow_up(store: Store, name: str, question: str, settings: RunSettings) -> Result:
    return await execute(store, await in_thread(lambda: _assembled(store, name, question, settings)), settings)


def _assembled(store: Store, name: str, question: str, settings: RunSettings) -> Assembly:
    """Prepare the run. The earlier run's judge answers, or the model of its first role if it has none."""
    origin = find_origin(store, name, "ask")
    run, spec = origin.run, origin.spec
    if not run.outcome.get("pending"):
        origin.require_finished()
    if not spec.cast:
        raise InputError(f"A {run.format} run has no model and no case to answer from.")

    judge = origin.format.judge if origin.format else None
    cast = {"judge": spec.cast.get(judge or "judge") or next(iter(spec.cast.values()))}
    if origin.case.sources.files:
        cast["clerk"] = spec.cast.get("clerk", cast["judge"])
    spec.cast = cast
    if run.format != "ask":  # A follow-up outlives its deleted run, and can then be asked about itself.
        kept: dict[str, Any] = {key: spec.options[key] for key in ("trust", "reading") if key in spec.options}
        spec.options = {"topic": run.question, "account": _account(origin.result(store)), **kept}
    spec.options["earlier"] = _earlier_follow_ups(origin)
    spec = casting.recast(
        spec, casting.named_roles(list(cast), settings), settings, load_config(settings.get("config"))
    )
    spec.question = checked_question(question, "question")
    spec.web = None  # What the run found there can be quoted, but nothing more is searched for.

    assembly = derive(origin, find_format("ask"), spec)
    assembly.settle_cast()
    load_corpus(store, assembly)
    return assembly


def _earlier_follow_ups(origin: Origin) -> list[str]:
    """Return the ids of the latest questions that were asked about this answer."""
    answers = (origin.run.id, origin.base)
    asks = [
        state
        for state in origin.history.states.values()
        if state.link == "ask" and state.inquiry == origin.case.inquiry
    ]
    earlier = [state.run_id for state in asks if state.base in answers or state.run_id == origin.run.id]
    return earlier[-_QUESTIONS_REMEMBERED:]


def _account(result: Result) -> str:
    """Return the words of the run's memo, up to its appendix. Its evidence comes with the claims."""
    lines = [result.summary]
    for block in takewhile(lambda block: not (isinstance(block, Heading) and block.appendix), result.memo):
        match block:
            case Heading() | Text():
                lines.append(": ".join(filter(None, [getattr(block, "label", ""), block.text])))
            case Items():
                lines += [f"- {item}" for item in block.items]
            case Table():
                lines += [" | ".join(row) for row in (block.columns, *block.rows)]
    return shorten("\n".join(lines), _LONGEST_ACCOUNT)
