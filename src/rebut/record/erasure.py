"""Erasing a file or a follow-up question from a case, with all that models wrote from it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, delete, select, update

from rebut.case.case import Case
from rebut.case.claims import ERASED, Evidence
from rebut.case.entries import Added, Framed, News, Struck
from rebut.case.erasing import Eraser, strings_in
from rebut.case.findings import ledger_of
from rebut.case.sources import CaseSources, version_of
from rebut.case.traces import Traces
from rebut.record.cases import case_in, stored_entries, write_entries
from rebut.record.documents import SourceFile, by_source
from rebut.record.files import files_in
from rebut.record.history import ASIDES, History, case_id_of, history_in
from rebut.record.prompts import drop_unused_pieces, whole_requests
from rebut.record.tables import calls, cases, entries, events, ledger, runs, steps, vectors

_ERASED_REQUEST = {"messages": [{"role": "user", "content": ERASED}]}


class Erased(NamedTuple):
    """What must also go from the places outside the store."""

    files: list[Added]
    eraser: Eraser


def erase_file(connection: Connection, history: History, name: str) -> Erased:
    """Erase every version and copy of a file from every state of a case. It counts as struck from then on."""
    views = {run_id: case_in(connection, history, run_id) for run_id in history.states}
    added = [entry for case in views.values() for entry in case.own_entries if isinstance(entry, Added)]
    names = _with_copies(name, added)
    erased = [entry for entry in added if entry.name in names]
    eraser = _eraser_of(connection, history, views, erased, [entry for entry in added if entry.name not in names])

    _erase_from_namespaces(connection, views.values(), erased, eraser)
    for run_id, case in views.items():
        could_read = bool(names & {*_sources_that_stand(case), *case.sources.drafts})
        _erase_from_run(connection, history.id, run_id, eraser, was_shown=could_read)
    _mark_erased(connection, history, erased)
    if history.latest and (standing := sorted(names & _sources_that_stand(views[history.latest]))):
        position = max(stored_entries(connection, history.latest), default=-1) + 1
        write_entries(connection, history.latest, {position: Struck(named=standing, sources=standing)})
    drop_unused_pieces(connection, history.id)
    return Erased(erased, eraser)


def erase_follow_up(connection: Connection, ask_id: str) -> None:
    """Erase a follow-up question from the later ones, which may have been shown it."""
    history = history_in(connection, case_id_of(connection, ask_id) or "")
    asks = [run_id for run_id, state in history.states.items() if state.link == "ask"]
    specs = _specs(connection, asks[asks.index(ask_id) :])
    question = specs.pop(ask_id)["question"]
    views = [case_in(connection, history, run_id) for run_id in specs]
    files = files_in(connection, [file for case in views for file in case.sources.files.values()])
    known = [*_texts(files), *_users_words(connection, history, views, without=ask_id), *own_wording()]
    known += [claim.text for case in views for claim in case.claims]
    eraser = Eraser(Traces([question], known))
    for run_id, spec in specs.items():
        _erase_from_run(connection, history.id, run_id, eraser, was_shown=ask_id in spec["options"].get("earlier", []))


def _with_copies(name: str, added: Collection[Added]) -> set[str]:
    """Return this name, and those of the files that now have the content of any of its versions."""
    versions = {version_of(file.digest) for file in added if file.name == name}
    latest = {file.name: file for file in added}
    return {other for other, file in latest.items() if version_of(file.digest) in versions}


def _sources_that_stand(case: Case) -> set[str]:
    return case.sources.files.keys() - case.sources.withheld


def _eraser_of(
    connection: Connection, history: History, views: Mapping[str, Case], erased: list[Added], others: list[Added]
) -> Eraser:
    """Find what the case's record took from the erased files, and has from nowhere else."""
    files, everything = files_in(connection, erased), CaseSources([*others, *erased])
    names = {file.name for file in files} | {source for file in files for source in by_source([file])}

    def is_erased(evidence: Evidence) -> bool:
        return evidence.source in names or everything.file_of(evidence.source, evidence.version) in names

    resting = {
        run_id: [claim for claim in case.claims if any(map(is_erased, claim.evidence))]
        for run_id, case in views.items()
    }
    worked = [claim.calculation for claims in resting.values() for claim in claims if claim.calculation]
    sums = {figure for calculation in worked for figure in calculation.spellings}
    typed = _users_words(connection, history, views.values())
    paths = [text for file in (*erased, *others) for text in (file.name, file.path, file.origin)]
    known = [*_texts(files_in(connection, others)), *typed, *paths, *own_wording()]
    kept = [*typed, *(phrase for case in views.values() for phrase in _framed_phrases(case))]

    eraser = Eraser(Traces([*_texts(files), *sums], known), kept, is_erased)
    for run_id, claims in resting.items():
        for _, _, body in _stored_json(connection, run_id):
            eraser.learn(body, {claim.id for claim in claims})
    return eraser


def _erase_from_run(connection: Connection, case_id: str, run_id: str, eraser: Eraser, *, was_shown: bool) -> None:
    """Erase the text from a run's record. If its models were shown the text, their prompts and replies go whole."""
    for row, column, body in _stored_json(connection, run_id):
        if (cleaned := eraser.applied(body)) != body:
            connection.execute(update(column.table).where(row).values({column.name: cleaned}))
    for spec in _specs(connection, [run_id]).values():
        if (options := eraser.applied(spec["options"])) != spec["options"]:
            connection.execute(update(runs).where(runs.c.id == run_id).values(spec=spec | {"options": options}))

    if was_shown or any(map(eraser.is_in, _exchanged(connection, case_id, run_id))):
        blank = {"request": _ERASED_REQUEST, "reply": ERASED, "reasoning": "", "error": ""}
        connection.execute(update(calls).where(calls.c.run_id == run_id).values(blank))
        connection.execute(delete(steps).where(steps.c.run_id == run_id))
        # With nothing to replay, an unfinished run starts again when it is resumed.
        unfinished = select(runs.c.id).where(runs.c.id == run_id, runs.c.status != "complete")
        connection.execute(delete(events).where(events.c.run_id.in_(unfinished)))


def _exchanged(connection: Connection, case_id: str, run_id: str) -> set[str]:
    """Return the text of a run's prompts, replies and steps."""
    rows = connection.execute(select(calls).where(calls.c.run_id == run_id)).all()
    requests = whole_requests(connection, case_id, [row.request for row in rows])
    prompts = {message["content"] for request in requests for message in request["messages"]}
    values = list(connection.scalars(select(steps.c.value).where(steps.c.run_id == run_id)))
    return {*prompts, *strings_in(values), *(text for row in rows for text in (row.reply, row.reasoning, row.error))}


def _stored_json(connection: Connection, run_id: str) -> list[tuple[ColumnElement[bool], Column[Any], Any]]:
    """Return a run's entries, events and outcome, each with its row and its column."""
    found: list[tuple[ColumnElement[bool], Column[Any], Any]] = []
    for table in (entries, events):
        for row in connection.execute(select(table.c.position, table.c.body).where(table.c.run_id == run_id)):
            found.append(((table.c.run_id == run_id) & (table.c.position == row.position), table.c.body, row.body))
    for column in (runs.c.outcome, runs.c.stop_reason):
        for body in connection.scalars(select(column).where(runs.c.id == run_id)):
            found.append((runs.c.id == run_id, column, body))
    return found


def _mark_erased(connection: Connection, history: History, erased: Collection[Added]) -> None:
    """Let go of the text. The case itself keeps the names, so that no state of it reads those files again."""
    names = {file.name for file in erased}
    for run_id in history.states:
        for position, body in stored_entries(connection, run_id).items():
            if body["type"] == "added" and body["name"] in names:
                row = (entries.c.run_id == run_id) & (entries.c.position == position)
                connection.execute(update(entries).where(row).values(body=body | {"erased": True}, file_digest=None))
    marks = [file.model_dump() | {"erased": True} for file in erased if not file.erased]
    earlier = connection.scalar(select(cases.c.erased).where(cases.c.id == history.id)) or []
    connection.execute(update(cases).where(cases.c.id == history.id).values(erased=[*earlier, *marks]))


def _erase_from_namespaces(
    connection: Connection, views: Iterable[Case], erased: Iterable[Added], eraser: Eraser
) -> None:
    """Delete the findings that quote the files, and whatever else this case's research shared of their text."""
    own = {entry.digest for case in views for entry in ledger_of(case)}
    versions = {version_of(file.digest) for file in erased}
    for row in connection.execute(select(ledger)).all():
        quotes_it = any(quoted.get("version") in versions for quoted in row.body["change"].get("evidence", []))
        if quotes_it or (row.digest in own and eraser.applied(row.body) != row.body):
            connection.execute(delete(ledger).filter_by(namespace=row.namespace, position=row.position))
            connection.execute(delete(vectors))  # They are not listed by belief, and can be computed again.


def _texts(files: Iterable[SourceFile]) -> set[str]:
    return {text for file in files for document in file.documents for text in (document.title, document.text)}


def _specs(connection: Connection, run_ids: Collection[str]) -> dict[str, dict[str, Any]]:
    rows = connection.execute(select(runs.c.id, runs.c.spec).where(runs.c.id.in_(run_ids)))
    return {row.id: row.spec for row in rows}


def _users_words(connection: Connection, history: History, views: Iterable[Case], without: str = "") -> set[str]:
    """Return what the user typed. A run's options may also hold a framer's words, carried over from an earlier run."""
    typed, options, framed = set[str](), set[str](), set[str]()
    for run_id, spec in _specs(connection, history.states.keys() - {without}).items():
        typed.update([spec["question"], spec["context"], *spec["cast"].values()])
        if history.states[run_id].link not in ASIDES:
            options.update(strings_in(spec["options"]))
    for case in views:
        framed.update(_framed_phrases(case))
        typed.update(text for entry in case.all(Framed) for text in entry.vouched)
        typed.update(strings_in([news.model_dump(exclude={"sources"}) for news in case.all(News)]))
    return typed | (options - framed)


def _framed_phrases(case: Case) -> Iterator[str]:
    for question in (entry.question for entry in case.all(Framed)):
        yield from (question.statement, *(option.text for option in question.options))
        yield from (criterion.text for criterion in question.criteria)


@cache
def own_wording() -> list[str]:
    """Read Rebut's prompts. A word that they have, such as "This" or "requirement", is no trace of a file."""
    templates = Path(str(package_files("rebut"))).glob("**/prompts/*.md")
    return [template.read_text(encoding="utf-8") for template in templates]
