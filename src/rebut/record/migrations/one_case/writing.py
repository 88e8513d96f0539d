"""Storing each family of old runs as one case. Only one family is in memory at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, Table, delete, insert, select, update

from rebut.record.migrations.one_case.history import History, State
from rebut.record.migrations.one_case.old_runs import Json, OldRun, digest, families
from rebut.record.migrations.one_case.run_rows import new_events, new_outcome, new_spec, new_steps
from rebut.record.migrations.one_case.sources import Quotations, version_of


def store_cases(connection: Connection, tables: Mapping[str, Table]) -> None:
    corpus_ids = _corpus_ids(connection, tables["documents"])

    def quotations_of(run: OldRun) -> Quotations:
        return Quotations(run.pins, corpus_ids)

    def add(table: str, rows: Sequence[Json]) -> None:
        if rows:
            connection.execute(insert(tables[table]), rows)

    for first_run, family in families(connection, tables):
        history, case_id = History(family, quotations_of), digest(first_run, "case")[:12]
        add("cases", [{"id": case_id, "latest": history.latest}])
        add("states", [_state_row(state, case_id) for state in history.states.values()])
        for state in history.states.values():
            add("entries", _entry_rows(state))
        for run in family:
            state, runs = history.states[run.id], tables["runs"]
            changes = {"spec": new_spec(state, family), "outcome": new_outcome(run)}
            connection.execute(update(runs).where(runs.c.id == run.id).values(changes))
            for table, rows in {"events": new_events(state), "steps": new_steps(state, quotations_of(run))}.items():
                connection.execute(delete(tables[table]).where(tables[table].c.run_id == run.id))
                add(table, rows)


def _corpus_ids(connection: Connection, documents: Table) -> dict[str, list[str]]:
    query = select(documents.c.file_digest, documents.c.corpus_id).where(documents.c.corpus_id.is_not(None))
    found: defaultdict[str, list[str]] = defaultdict(list)
    for file_digest, corpus_id in connection.execute(query.order_by(documents.c.position)):
        found[file_digest].append(corpus_id)
    return found


def _state_row(state: State, case_id: str) -> Json:
    shown_before = _shown(state.base.run) if state.base else set()
    return {
        "run_id": state.run.id,
        "case_id": case_id,
        "inquiry": state.inquiry.id,
        "link": state.link,
        "base": state.base.run.id if state.base else None,
        "base_length": state.base_length,
        "forks": state.forks,
        "given": state.given,
        "adds": state.adds,
        "what_if": state.what_if,
        "shown": dict.fromkeys(sorted(_shown(state.run) - shown_before)),
        "created_at": state.run.created_at,
    }


def _shown(run: OldRun) -> set[str]:
    """Return the versions of the files that are not known to have gone unseen. The first release did not note that."""
    return {version_of(pin) for pin in run.pins if pin["shown"] is not False}


def _entry_rows(state: State) -> list[Json]:
    return [
        {
            "run_id": state.run.id,
            "position": position,
            "body": entry,
            "file_digest": entry["digest"] if entry["type"] == "added" else None,
        }
        for position, entry in enumerate(state.entries)
    ]
