"""Cases as their users see them: each question's current answer, and the history of runs that led there."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from pydantic import BaseModel, Field

from rebut.case.entries import Struck
from rebut.errors import InputError
from rebut.record import listing, runs
from rebut.record.history import ASIDES, Link, case_id_of, history_in, history_of, make_latest
from rebut.record.listing import ListedRun
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner.registry import find_format, installed
from rebut.runner.results import result_of
from rebut.text import shorten

_NOUNS = {"decide": "Decision", "solo": "One model's view"}
_LABELS = {"reopen": "Reopened", "ask": "Follow-up", "contest": "Tested against new documents"}


class CurrentAnswer(BaseModel):
    question: str
    run: str = Field(description="The run that gave it.")
    format: str
    summary: str
    out_of_date: bool = Field(description="Something that it rests on has since been changed or struck.")


class ListedCase(BaseModel):
    id: str
    questions: list[CurrentAnswer] = Field(description="In the order in which they were first asked.")
    current: ListedRun = Field(description="The newest answer, or else the run that comes nearest to one.")
    latest: ListedRun = Field(description="The newest run of any kind.")
    runs: int


class CaseStep(ListedRun):
    label: str = Field(description="What it is to the case, such as Reopened.")
    link: Link
    changes: list[str]


class DeletedRun(BaseModel):
    """A deleted run that later runs built on."""

    id: str
    created_at: datetime


class CaseView(ListedCase):
    history: list[CaseStep] = Field(description="Oldest first.")
    gaps: list[DeletedRun]


def list_cases(
    store: Store, words: str = "", offset: int = 0, limit: int | None = None, without: Collection[str] = ()
) -> list[ListedCase]:
    """List the cases that have a run with these words, the one worked on last first. Formats `without` are left out."""

    def case_ids() -> Iterator[str]:
        seen = set()
        for run in listing.matching(store, words):
            if run.format not in without and run.case not in seen:
                seen.add(run.case)
                yield run.case

    page = islice(case_ids(), offset, None if limit is None else offset + limit)
    return [_listed(store, case_id, stored) for case_id in page if (stored := runs.of_case(store, case_id))]


def case_view(store: Store, name: str, within: Collection[str] | None = None) -> CaseView:
    """Describe the case with this id, or with a run of this id. `within` leaves all other runs out."""
    with store.reading() as connection:
        case_id = case_id_of(connection, name)
    case_id = case_id or runs.find(store, name).case
    history, stored = history_of(store, case_id), runs.of_case(store, case_id)
    deleted = [state for state in history.states.values() if all(run.id != state.run_id for run in stored)]
    stored = [run for run in stored if within is None or run.id in within]
    return CaseView(
        **dict(_listed(store, case_id, stored)),
        history=[_step(store, run) for run in stored],
        gaps=[
            DeletedRun(id=state.run_id, created_at=datetime.fromtimestamp(state.created_at, UTC)) for state in deleted
        ],
    )


def in_latest_state(store: Store, run: StoredRun) -> StoredRun:
    """Return the run as its case now stands, unless it is a what-if or a later run has carried it on."""
    history = history_of(store, run.case)
    inquiry = history.states[run.id].inquiry
    for state in reversed(history.line(history.latest)):
        if state.run_id == run.id:
            return replace(run, viewed_at=history.latest)
        if state.inquiry == inquiry and runs.get(store, state.run_id):
            break
    return run


def adopt_run(store: Store, name: str) -> str:
    """Make a what-if the latest state of its case. What it leaves out stays stored, as a what-if in its turn."""
    run = runs.find(store, name)
    if run.link in ASIDES or not run.what_if:
        raise InputError(f"Run {run.id} is not a what-if that a case could go on from.")
    if run.status != "complete":
        raise InputError(Message(f"Run {run.id} is not finished. ", Remedy.RESUME_FIRST(run=run.id)))
    with store.writing() as connection:
        make_latest(connection, history_in(connection, run.case, lock=True), run.id)
    return run.id


def label_of(store: Store, run: StoredRun) -> str:
    """Say what a run is to its case."""
    if run.link == "strike":
        case = runs.case_of(store, replace(run, viewed_at=None))
        struck = case.last(Struck)
        return f"Without {shorten(', '.join(map(case.sources.path_of, struck.named if struck else [])), 60)}"
    if run.link == "rejudge":
        judge = find_format(run.format).judge if run.format in installed() else None
        return f"Rejudged by {run.spec['cast'][judge]}" if judge else "Rejudged"
    return _LABELS.get(run.link) or _NOUNS.get(run.format, run.format.capitalize())


def _listed(store: Store, case_id: str, stored: Sequence[StoredRun]) -> ListedCase:
    allowed = {run.id for run in stored}
    answers = [run for run in runs.answers_of(store, case_id) if run.id in allowed] or [stored[-1]]
    current: dict[str, StoredRun] = {}
    for run in sorted(answers, key=lambda run: run.format == "research"):  # A decision outranks research into it.
        if run.link not in ASIDES and (run.format not in runs.NO_ANSWER or run is answers[0]):
            current.setdefault(run.question, run)
    in_order = [current[question] for question in dict.fromkeys(run.question for run in stored) if question in current]
    return ListedCase(
        id=case_id,
        questions=[_answer(store, run) for run in in_order],
        current=listing.listed(store, current.get(answers[0].question, answers[0])),
        latest=listing.listed(store, stored[-1]),
        runs=len(stored),
    )


def _answer(store: Store, run: StoredRun) -> CurrentAnswer:
    summary, out_of_date = run.outcome.get("summary", ""), False
    may_have_changed = run.link == "strike" or run.viewed_at != run.id or history_of(store, run.case).erased
    if may_have_changed and run.format in installed():
        result = result_of(store, run)
        summary, out_of_date = result.summary, getattr(result, "out_of_date", False)
    return CurrentAnswer(question=run.question, run=run.id, format=run.format, summary=summary, out_of_date=out_of_date)


def _step(store: Store, run: StoredRun) -> CaseStep:
    changes = getattr(result_of(store, run), "changes", []) if run.link in ("reopen", "rejudge") else []
    texts = [change.text for change in changes]
    return CaseStep(**dict(listing.listed(store, run)), label=label_of(store, run), link=run.link, changes=texts)
