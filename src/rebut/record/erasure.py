"""Erasing a file or a follow-up question from a case, with all that models wrote from it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, delete, select, update

from rebut.case.case import Case
from rebut.case.claims import Evidence
from rebut.case.entries import Added, Framed
from rebut.case.redaction import ERASED, Redaction
from rebut.case.sources import CaseSources
from rebut.case.traces import Traces
from rebut.record.cases import case_in, stored_entries
from rebut.record.documents import SourceFile, by_source
from rebut.record.files import drop_unused_files, files_in
from rebut.record.history import History, case_id_of, history_in
from rebut.record.prompts import drop_unused_pieces, whole_requests
from rebut.record.store import Store
from rebut.record.tables import calls, entries, events, ledger, runs, steps

_ERASED_REQUEST = {"messages": [{"role": "user", "content": ERASED}]}


def erase_source(store: Store, case_id: str, name: str) -> list[str]:
    """Erase every version of a file. Returns the digests of those that no other case holds, whose text is now gone."""
    with store.writing() as connection:
        erase_file(connection, history_in(connection, case_id, lock=True), name)
        return drop_unused_files(connection)


def erase_file(connection: Connection, history: History, name: str) -> None:
    """Erase a file from every state of a case. Its name stays, so that reading its folder again passes it over."""
    views = {run_id: case_in(connection, history, run_id) for run_id in history.states}
    added = [entry for case in views.values() for entry in case.own_entries if isinstance(entry, Added)]
    everything = CaseSources(added)
    erased, others = everything.versions[name], [entry for entry in added if entry.name != name]

    def is_erased(evidence: Evidence) -> bool:
        return evidence.source in sources or everything.file_of(evidence.source, evidence.version) == name

    files = files_in(connection, erased)
    sources = {source for file in files for source in by_source([file])}
    known = [*_texts(files_in(connection, others)), *_users_words(connection, history), *_names(views.values())]
    redaction = Redaction(Traces(_texts(files), known), is_erased)
    for run_id, case in views.items():
        resting = [claim.id for claim in case.claims if any(map(is_erased, claim.evidence))]
        for _, _, body in _stored_json(connection, run_id):
            redaction.learn(body, resting)

    for run_id, case in views.items():
        could_read = name in case.sources.files and name not in case.sources.struck
        _redact_run(connection, history.id, run_id, redaction, was_shown=could_read)
    _mark_erased(connection, history, name)
    _erase_from_namespaces(connection, is_erased)
    drop_unused_pieces(connection, history.id)


def erase_follow_up(connection: Connection, ask_id: str) -> None:
    """Erase a follow-up question from the later ones that were shown it."""
    history = history_in(connection, case_id_of(connection, ask_id) or "")
    asks = select(runs).where(
        runs.c.id.in_([run_id for run_id, state in history.states.items() if state.link == "ask"])
    )
    rows = {row.id: row for row in connection.execute(asks)}
    question = rows.pop(ask_id).question
    files = files_in(connection, case_in(connection, history, ask_id).sources.files.values())
    redaction = Redaction(Traces([question], [*_texts(files), *_users_words(connection, history, without=ask_id)]))
    for row in rows.values():
        if ask_id in row.spec["options"]["earlier"]:
            _redact_run(connection, history.id, row.id, redaction, was_shown=True)


def _redact_run(connection: Connection, case_id: str, run_id: str, redaction: Redaction, *, was_shown: bool) -> None:
    """Redact a run's record. If its models were shown the text, their prompts and replies go whole."""
    for row, column, body in _stored_json(connection, run_id):
        if (redacted := redaction.applied(body)) != body:
            connection.execute(update(column.table).where(row).values({column.name: redacted}))

    own = calls.c.run_id == run_id
    rows = connection.execute(select(calls.c.request, calls.c.reply, calls.c.reasoning).where(own)).all()
    requests = whole_requests(connection, case_id, [row.request for row in rows])
    said = [message["content"] for request in requests for message in request["messages"]]
    said += [text for row in rows for text in (row.reply, row.reasoning)]
    if was_shown or any(map(redaction.is_in, said)):
        connection.execute(
            update(calls).where(own).values(request=_ERASED_REQUEST, reply=ERASED, reasoning="", error="")
        )
        connection.execute(delete(steps).where(steps.c.run_id == run_id))


def _stored_json(connection: Connection, run_id: str) -> list[tuple[ColumnElement[bool], Column[Any], Any]]:
    """Return each piece of JSON that a run stored besides its calls, with its row and its column."""
    found: list[tuple[ColumnElement[bool], Column[Any], Any]] = []
    for table in (entries, events):
        for row in connection.execute(select(table.c.position, table.c.body).where(table.c.run_id == run_id)):
            found.append(((table.c.run_id == run_id) & (table.c.position == row.position), table.c.body, row.body))
    for column in (runs.c.spec, runs.c.outcome):
        for body in connection.scalars(select(column).where(runs.c.id == run_id)):
            found.append((runs.c.id == run_id, column, body))
    return found


def _mark_erased(connection: Connection, history: History, name: str) -> None:
    for run_id in history.states:
        for position, body in stored_entries(connection, run_id).items():
            if body["type"] == "added" and body["name"] == name:
                row = (entries.c.run_id == run_id) & (entries.c.position == position)
                connection.execute(update(entries).where(row).values(body=body | {"erased": True}, file_digest=None))


def _erase_from_namespaces(connection: Connection, is_erased: Callable[[Evidence], bool]) -> None:
    for row in connection.execute(select(ledger.c.namespace, ledger.c.position, ledger.c.body)).all():
        if any(is_erased(Evidence.model_validate(quoted)) for quoted in row.body["change"].get("evidence", [])):
            connection.execute(
                delete(ledger).where(ledger.c.namespace == row.namespace, ledger.c.position == row.position)
            )


def _texts(files: Iterable[SourceFile]) -> list[str]:
    return [text for file in files for document in file.documents for text in (document.title, document.text)]


def _users_words(connection: Connection, history: History, without: str = "") -> list[str]:
    specs = connection.scalars(select(runs.c.spec).where(runs.c.id.in_(history.states.keys() - {without})))
    return [text for spec in specs for text in (spec["question"], spec["context"], *spec["cast"].values())]


def _names(views: Iterable[Case]) -> Iterator[str]:
    """Yield the names of files, and the options and criteria that the user typed."""
    for case in views:
        for entry in case.own_entries:
            if isinstance(entry, Added):
                yield from (entry.name, entry.path, entry.origin)
            elif isinstance(entry, Framed):
                yield from entry.vouched
