"""Reading a run's result, with what other judges have since said of the same debate."""

from collections.abc import Iterator

from rebut.record import reading, runs
from rebut.record.blocks import Heading, Items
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
        for heading, items in zip(result.memo, result.memo[1:], strict=False):
            if heading == Heading(text=Stability.TITLE) and isinstance(items, Items):
                items.items[1:1] = [_told(each) for each in stability.rejudged] or ["Other judges: none was asked."]
    return result


def _other_rulings(store: Store, run: StoredRun, result: Result) -> Iterator[Rejudged]:
    format = find_format(run.format)
    if not (format.judge and format.contestable):
        return
    first, own = run.spec.get("rejudges") or run.id, format.contestable(result).verdict
    family = [each for each in (runs.get(store, first), *_rejudgings(store, first, first)) if each]
    for other in family:
        if other.id != run.id and other.status == "complete":
            ruled = format.result.model_validate(other.outcome | reading.summary(store, other).model_dump())
            verdict = format.contestable(ruled).verdict
            yield Rejudged(id=other.id, model=other.spec["cast"][format.judge], verdict=verdict, agrees=verdict == own)


def _rejudgings(store: Store, parent: str, first: str) -> Iterator[StoredRun]:
    for child in runs.children(store, parent):
        if child.spec.get("rejudges") == first:
            yield from (child, *_rejudgings(store, child.id, first))


def _told(other: Rejudged) -> str:
    ruling = "ruled the same" if other.agrees else f'ruled "{other.verdict.replace("_", " ")}" instead'
    return f"Other judges: {other.model} {ruling} (run {other.id})."
