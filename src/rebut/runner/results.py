"""Reading a run's result, with what other judges have since said of the same debate."""

from collections.abc import Iterator

from rebut.record import reading, runs
from rebut.record.blocks import Items
from rebut.record.results import Rejudged, Result, Stability
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.registry import find_format, installed, result_type


def read_result(store: Store, run_id: str, kind: type[Result] | None = None) -> Result:
    return result_of(store, runs.find(store, run_id), kind)


def result_of(store: Store, run: StoredRun, kind: type[Result] | None = None) -> Result:
    result = reading.result(store, run, kind or result_type(run.format))
    if run.format in installed() and isinstance(stability := getattr(result, "stability", None), Stability):
        stability.rejudged = list(_other_rulings(store, run, result))
        result.memo.append(Items(items=list(map(_told, stability.rejudged)) or ["Other judges: none was asked."]))
    return result


def _other_rulings(store: Store, run: StoredRun, result: Result) -> Iterator[Rejudged]:
    format = find_format(run.format)
    if not (format.judge and format.contestable) or is_struck_copy(run):
        return
    first, own = run.spec.get("rejudges") or run.id, format.contestable(result).verdict
    family = [each for each in (runs.get(store, first), *_rejudgings(store, first, first)) if each]
    for other in family:
        is_another = other.spec["cast"][format.judge] != run.spec["cast"][format.judge]
        if is_another and other.status == "complete" and not is_struck_copy(other):
            ruled = format.result.model_validate(other.outcome | reading.summary(store, other).model_dump())
            verdict = format.contestable(ruled).verdict
            yield Rejudged(id=other.id, model=other.spec["cast"][format.judge], verdict=verdict, agrees=verdict == own)


def is_struck_copy(run: StoredRun) -> bool:
    """Whether it has a ruling that was made on other evidence, before a strike."""
    return bool(run.spec.get("struck", {}).get("named") and not run.spec.get("rejudges") and not run.spec.get("sequel"))


def _rejudgings(store: Store, parent: str, first: str) -> Iterator[StoredRun]:
    for child in runs.children(store, parent):
        if child.spec.get("rejudges") == first:
            yield from (child, *_rejudgings(store, child.id, first))


def _told(other: Rejudged) -> str:
    ruling = "ruled the same" if other.agrees else f'ruled "{other.verdict.replace("_", " ")}" instead'
    return f"Other judges: {other.model} {ruling} (run {other.id})."
