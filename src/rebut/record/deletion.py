"""Deleting runs. Their prompts and replies go, and of their entries only what later runs build on stays."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection, delete, or_, select, update

from rebut.case.case import Case, ClaimKey
from rebut.case.entries import (
    ABOUT_SOURCES,
    ENTRIES,
    Added,
    Claimed,
    Entry,
    Found,
    Inherited,
    Rechecked,
    Researched,
    Revised,
    Struck,
)
from rebut.record.cases import case_in, drop_entries, stored_entries
from rebut.record.erasure import Erased, erase_file, erase_follow_up
from rebut.record.files import drop_unused_files
from rebut.record.history import ASIDES, History, State, history_in, make_latest
from rebut.record.prompts import drop_unused_pieces
from rebut.record.runs import RUNS_WITH_STATES
from rebut.record.store import Store
from rebut.record.tables import budgets, cases, entries, runs, states


def delete_runs(store: Store, run_ids: Collection[str]) -> list[str]:
    """Delete these runs with their parts. Return the digests of the files whose text is no longer stored."""
    doomed = or_(runs.c.id.in_(run_ids), runs.c.study.in_(run_ids))
    with store.writing() as connection:
        case_ids = set(connection.scalars(select(states.c.case_id).select_from(RUNS_WITH_STATES).where(doomed)))
        asks = select(states.c.run_id).where(states.c.run_id.in_(run_ids), states.c.link == "ask")
        for ask_id in connection.scalars(asks.order_by(states.c.created_at.desc())).all():
            erase_follow_up(connection, ask_id)
        connection.execute(delete(runs).where(doomed))
        connection.execute(delete(budgets).where(budgets.c.id.in_(run_ids)))
        for case_id in case_ids:
            _tidy(connection, case_id)
        return drop_unused_files(connection)


def delete_file(store: Store, case_id: str, name: str) -> tuple[Erased, list[str]]:
    """Erase a file from a case. Also return the digests of its versions that no other case holds."""
    with store.writing() as connection:
        erased = erase_file(connection, history_in(connection, case_id, lock=True), name)
        return erased, drop_unused_files(connection)


def _tidy(connection: Connection, case_id: str) -> None:
    """Clear out of a case whatever only its deleted runs needed."""
    history = history_in(connection, case_id, lock=True)
    living = set(connection.scalars(select(runs.c.id).select_from(RUNS_WITH_STATES).where(states.c.case_id == case_id)))
    if not living:
        connection.execute(delete(cases).where(cases.c.id == case_id))
        return
    _move_latest(connection, history, living)
    needed = {state.run_id for run_id in living for state in history.line(run_id)}
    connection.execute(delete(states).where(states.c.run_id.in_(history.states.keys() - needed)))
    history = history_in(connection, case_id)
    _erase_struck_files(connection, history, living)
    _forget_deleted_inquiries(connection, history, living)
    _release_unread_versions(connection, history, living)
    drop_unused_pieces(connection, case_id)


def _move_latest(connection: Connection, history: History, living: Collection[str]) -> None:
    """Go back along the main line to a run that exists. If there is none, go on from the newest finished what-if."""
    if history.latest in living:
        return
    finished = select(runs.c.id).where(runs.c.id.in_(living), runs.c.status == "complete")
    usable = set(connection.scalars(finished))
    candidates = [*history.states.values(), *history.line(history.latest)]
    usable_states = [state for state in candidates if state.run_id in usable and state.link not in ASIDES]
    make_latest(connection, history, usable_states[-1].run_id if usable_states else None)


def _erase_struck_files(connection: Connection, history: History, living: Collection[str]) -> None:
    """Erase each struck file that none of the remaining runs read, or shows as struck from its own question."""
    views = [case_in(connection, history, run_id) for run_id in living]
    struck: dict[str, str] = {}  # From each version's digest to its file's name.
    used: set[str] = set()
    for case in views:
        struck_here = {name for entry in case.all(Struck) for name in entry.sources}
        for name, file in case.sources.files.items():
            if name not in case.sources.struck or name in struck_here:
                used.update(version.digest for version in case.sources.versions[name])
            elif not file.erased:
                struck.update((version.digest, name) for version in case.sources.versions[name])
    for name in set(struck.values()) - {name for digest, name in struck.items() if digest in used}:
        erase_file(connection, history, name)


def _forget_deleted_inquiries(connection: Connection, history: History, living: Collection[str]) -> None:
    """Drop the question, debate and rulings of each inquiry that has no run left."""
    kept_inquiries = {history.states[run_id].inquiry for run_id in living}
    wanted: set[ClaimKey] = set()
    is_researched_later = False  # Research builds on all of a case's earlier research.
    for state in reversed(history.states.values()):  # A claim is only ever wanted by a later state.
        is_kept = state.inquiry in kept_inquiries
        dropped = []
        for position, entry in sorted(_entries_of(connection, state.run_id).items(), reverse=True):
            if is_kept and isinstance(entry, Researched):
                is_researched_later = True
            is_built_on = is_researched_later and isinstance(entry, Found | Researched)
            if not (is_kept or is_built_on or _is_wanted(entry, state, wanted)):
                dropped.append(position)
            elif isinstance(entry, Inherited):
                wanted.add((entry.inquiry, entry.claim))
            elif isinstance(entry, Struck):
                wanted.update((state.inquiry, claim_id) for claim_id in entry.claims)
        drop_entries(connection, state.run_id, dropped)


def _release_unread_versions(connection: Connection, history: History, living: Collection[str]) -> None:
    """Let go of the text of each version of a file that no remaining inquiry has had, quotes or audited."""
    kept_inquiries = {history.states[run_id].inquiry for run_id in living}
    needed: set[str] = set()
    for run_id, state in history.states.items():
        if state.inquiry in kept_inquiries:
            draft = connection.scalar(select(runs.c.spec["options", "draft"].as_string()).where(runs.c.id == run_id))
            needed.update(file.digest for file in _files_in_use(case_in(connection, history, run_id), draft))
    unread = entries.c.run_id.in_(history.states) & entries.c.file_digest.not_in(needed)
    connection.execute(update(entries).where(unread).values(file_digest=None))


def _files_in_use(case: Case, draft: str | None) -> Iterator[Added]:
    """Yield a state's current files, the earlier versions that its claims quote, and the draft of this name."""
    sources = case.sources
    yield from (file for name, file in sources.files.items() if name not in sources.removed)
    for claim in case.claims:
        for evidence in claim.evidence:
            versions = sources.versions.get(sources.file_of(evidence.source, evidence.version), [])
            yield from (file for file in versions if file.digest.startswith(evidence.version))
    if draft and draft in sources.drafts:
        yield sources.drafts[draft]


def _is_wanted(entry: Entry, state: State, claims: Collection[ClaimKey]) -> bool:
    if isinstance(entry, Claimed | Found | Rechecked):
        return (state.inquiry, entry.claim.id) in claims
    if isinstance(entry, Revised):
        return (state.inquiry, entry.claim) in claims
    if isinstance(entry, Inherited):
        return (state.inquiry, entry.id) in claims
    return type(entry) in ABOUT_SOURCES


def _entries_of(connection: Connection, run_id: str) -> dict[int, Entry]:
    bodies = stored_entries(connection, run_id)
    return dict(zip(bodies, ENTRIES.validate_python(list(bodies.values())), strict=True))
