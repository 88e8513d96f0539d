"""Where a linked run starts from, and `derive`, which makes every linked run."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rebut.case.case import Case, Commit, new_inquiry
from rebut.case.entries import Framed, Unknown
from rebut.case.inheritance import MOST_CLAIMS, conclusion, inherit, inheritable, unknowns_left
from rebut.engine.format import Format, Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record import runs
from rebut.record.cases import read_case
from rebut.record.documents import SourceFile
from rebut.record.files import load_files
from rebut.record.history import ASIDES, History, Link, State, history_of
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Message, Remedy
from rebut.runner.assembly import Assembly
from rebut.runner.registry import find_format, installed
from rebut.runner.results import result_of
from rebut.text import counted, listed

_MOST_NAMED = 10  # Files, in saying what a what-if leaves out.


@dataclass(frozen=True)
class Origin:
    """The run that the user named, and the state of its case that work goes on from."""

    link: Link
    run: StoredRun
    history: History
    base: str  # The run whose state that is.
    case: Case  # In that state, seen from the named run's inquiry.
    left_out: list[str]  # What the latest state has and that one lacks, in words.
    tested: list[SourceFile]  # If a test of new documents was named, those documents.

    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate(self.run.spec)

    @property
    def format(self) -> Format[Any, Any] | None:
        """The named run's format. A study has none, and nor has a run whose format was uninstalled."""
        return find_format(self.run.format) if self.run.format in installed() else None

    def require_finished(self) -> None:
        if self.run.status != "complete":
            raise InputError(Message(f"Run {self.run.id} is not finished. ", Remedy.RESUME_FIRST(run=self.run.id)))

    def result(self, store: Store) -> Result:
        """Return the named run's result as it stands in the state that work goes on from."""
        return result_of(store, replace(self.run, viewed_at=self.base))


def find_origin(store: Store, name: str, link: Link) -> Origin:
    """Find a run or a case. A follow-up question or a test of documents stands for the run that it was about."""
    named = run = runs.find(store, name)
    if run.link in ASIDES and run.parent:
        run = runs.get(store, run.parent) or run
    elif run.viewed_at and link == "reopen" and not _can_reopen(run):
        run = next((answer for answer in runs.answers_of(store, run.case) if _can_reopen(answer)), run)

    history = history_of(store, run.case)
    base = run.viewed_at or _base_for(history, run.id, link)
    case = read_case(store, history, base).about(history.states[run.id].inquiry)
    tested = load_files(store, runs.case_of(store, named).sources.files.values()) if named.link == "contest" else []
    return Origin(link, run, history, base, case, _left_out(store, history, base, case), tested)


def derive(origin: Origin, job: Job[Any, Any], spec: Spec) -> Assembly:
    """Make a linked run. It refers to the state that it starts from, and copies nothing out of it."""
    link, case, notes = origin.link, origin.case, []
    if link == "from":
        case = case.about(new_inquiry())
        notes.append(f"It starts from the case of {origin.run.format} run {origin.run.id}.")
        case.enter(*(Unknown(text=text) for text in dict.fromkeys(unknowns_left(origin.case))))
        if decision := conclusion(origin.case):
            case.enter(decision)
    elif link == "contest":  # The clerk reads the new documents alone.
        case = Case([Commit(case.inquiry, [*case.all(Framed)[-1:]])])
    else:
        case = Case(case.commits)

    if link in ("from", "reopen"):
        claims = inheritable(case)
        case.enter(*inherit(case, claims))
        if len(claims) > MOST_CLAIMS:
            notes.append(f"Of the case's {len(claims)} other standing claims, the best {MOST_CLAIMS} are carried over.")

    is_unfinished = origin.base == origin.run.id and origin.run.status != "complete"
    state = State(
        run_id=runs.new_id(),
        case_id=origin.history.id,
        inquiry=case.inquiry,
        link=link,
        base=None if link == "contest" else origin.base,
        base_length=len(origin.case.commits[-2].entries) if is_unfinished else None,
        what_if=bool(origin.left_out),
    )
    if state.what_if:
        adopt = "" if link in ASIDES else Message(" ", Remedy.ADOPT(run=state.run_id))
        notes.append(
            Message(
                f"This is a what-if from an older state of the case. It leaves out {listed(origin.left_out)}.", adopt
            )
        )
    return Assembly(job, spec, case=case, state=state, notes=notes, parent=origin.run.id)


def is_older(history: History, run_id: str) -> bool:
    """Tell whether reopening, striking from or rejudging this run would make a what-if."""
    return bool(history.left_out(_base_for(history, run_id, "reopen")))


def _base_for(history: History, run_id: str, link: Link) -> str:
    """Return the latest state, unless the named run is an older one.

    A run is not older for having been rejudged or asked about. Nor is a question's current answer older, when that
    question is carried on, because other questions have been worked on since.
    """
    later = history.left_out(run_id)
    if link != "from":
        later = [state for state in later if state.inquiry == history.states[run_id].inquiry]
    return history.latest if history.latest and history.is_on_main_line(run_id) and not later else run_id


def _left_out(store: Store, history: History, base: str, case: Case) -> list[str]:
    later = history.left_out(base)
    if not (later and history.latest):
        return []
    latest = read_case(store, history, history.latest)
    moved, path_of = latest.sources.since(case.sources), latest.sources.path_of
    return [
        f"the work of {counted(len(later), 'later run')}",
        *map(path_of, moved.added[:_MOST_NAMED]),
        *(f"the changes to {path_of(name)}" for name in moved.edited[:_MOST_NAMED]),
        *(f"the striking of {path_of(name)}" for name in latest.struck_names if name not in case.struck_names),
    ]


def _can_reopen(run: StoredRun) -> bool:
    return run.format in installed() and "reopen" in find_format(run.format).continuations
