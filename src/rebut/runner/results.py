"""Reading a run's result: its format's view of the case, and what other judges have since said of the same evidence."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import takewhile

from rebut import keyless
from rebut.case.case import Case, Commit
from rebut.case.entries import Framed
from rebut.case.rulings import Judgement
from rebut.case.sources import CaseSources, is_statement
from rebut.case.stability import Rejudged, Stability
from rebut.engine.spec import Spec
from rebut.record import reading, runs
from rebut.record.blocks import Items
from rebut.record.files import load_files
from rebut.record.history import ASIDES, History, State, history_of
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.registry import find_format, installed, result_type
from rebut.sources.editions.replacements import open_questions
from rebut.text import one_line


def read_result(store: Store, run_id: str, kind: type[Result] | None = None) -> Result:
    return result_of(store, runs.find(store, run_id), kind)


def result_of(store: Store, run: StoredRun, kind: type[Result] | None = None) -> Result:
    result = _own_result(store, run, kind or result_type(run.format))
    stability = getattr(result, "stability", None)
    if run.format in installed() and isinstance(stability, Stability):
        stability.rejudged = list(_other_rulings(store, run, result))
        lines = [_told(other, runs.case_of(store, run)) for other in stability.rejudged]
        result.memo.append(Items(items=lines or ["Other judges: none was asked."]))
    return result


def _own_result(store: Store, run: StoredRun, kind: type[Result]) -> Result:
    """Read a result. A run that stored its memo shows that, unless a later state of its case is asked for."""
    case, found = runs.case_of(store, run), run.outcome
    case.sources.statements = _statements(store, case.sources)
    view = find_format(run.format).view if run.format in installed() else None
    if view and run.viewed_at not in (None, run.id):
        found = found | dict(view(case, Spec.model_validate(run.spec))) | {"pending": found.get("pending")}
    elif view and not found.get("memo"):
        viewed = view(case if run.status == "complete" else _unjudged(case), Spec.model_validate(run.spec))
        found = found | {name: value for name, value in viewed if value is not None}
    result = reading.result(store, run, kind, case, found)
    if run.spec.get("keyless") and run.status == "complete" and case.reported("method", str):  # It noted each use.
        result.cast = keyless.models_used(store, run)
    result.notices += open_questions(case.sources)
    return result


def _statements(store: Store, sources: CaseSources) -> dict[str, str]:
    added = [file for name, file in sources.files.items() if is_statement(name) and name not in sources.withheld]
    files = load_files(store, added) if added else []
    return {file.name: one_line(file.documents[0].text) for file in files if file.documents}


def superseded_at(store: Store, run: StoredRun) -> datetime | None:
    """Return when the newest answer to a run's question was started, if that is a later run's."""
    history = history_of(store, run.case)
    if run.link in ASIDES or not history.is_on_main_line(run.id):
        return None
    inquiry = history.states[run.id].inquiry
    for state in takewhile(lambda state: state.run_id != run.id, reversed(history.line(history.latest))):
        if (later := runs.get(store, state.run_id)) and state.link not in ASIDES:
            carries_it_on = state.inquiry == inquiry and state.link in ("reopen", "rejudge", "strike")
            if carries_it_on or (later.question, later.format) == (run.question, run.format):
                return datetime.fromtimestamp(later.created_at, UTC)
    return None


def _unjudged(case: Case) -> Case:
    """Leave out earlier runs' judgements, so that an unfinished reopening does not show one of those as its own."""
    earlier = [
        Commit(commit.inquiry, [entry for entry in commit.entries if not isinstance(entry, Judgement)])
        for commit in case.commits[:-1]
    ]
    return Case([*earlier, case.commits[-1]])


def _other_rulings(store: Store, run: StoredRun, result: Result) -> Iterator[Rejudged]:
    format = find_format(run.format)
    if not (format.judge and format.contestable) or run.link == "strike":
        return
    history, verdict = history_of(store, run.case), format.contestable(result).verdict
    evidence = _evidence_of(history, history.states[run.id])
    for state in history.states.values():
        if state.link in ("strike", *ASIDES) or _evidence_of(history, state) != evidence:
            continue
        other = runs.get(store, state.run_id)
        if (
            other
            and other.status == "complete"
            and (model := other.spec["cast"][format.judge]) != run.spec["cast"][format.judge]
        ):
            ruled = format.contestable(_own_result(store, other, format.result)).verdict
            yield Rejudged(id=other.id, model=model, verdict=ruled, agrees=ruled == verdict)


def _evidence_of(history: History, state: State) -> tuple[str, str]:
    """Return the inquiry that a run ruled on, and the last run that gave it evidence."""
    inquiry = state.inquiry
    while state.link == "rejudge" and state.base:
        state = history.states[state.base]
    return inquiry, state.run_id


def _told(other: Rejudged, case: Case) -> str:
    framed = case.last(Framed)
    verdict = framed.question.verdict_name(other.verdict) if framed else other.verdict
    ruling = "ruled the same" if other.agrees else f'ruled "{verdict}" instead'
    return f"Other judges: {other.model} {ruling} (run {other.id})."
