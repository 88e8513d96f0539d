"""Deleting a run, so that its text is gone and the runs linked to it stay whole."""

from sqlalchemy import delete, insert, or_, update

from rebut.record import reading, shelf
from rebut.record.runs import StoredRun, children
from rebut.record.store import Store
from rebut.record.tables import budgets, inherited_calls, runs


def remove(store: Store, run: StoredRun) -> None:
    """Delete a run, its parts, and any source text that no other run pins.

    A linked run has its own copy of the sources, the steps and the case, but the calls behind those are stored with
    the run that made them. So it inherits these now, and takes the deleted run's place in the chain.
    """
    heirs = [each.id for each in children(store, run.id)]
    calls = reading.stored_calls(store, run.id) if heirs else []
    bodies = [call.model_dump(mode="json") | {"inherited_from": call.inherited_from or run.id} for call in calls]
    with store.writing() as connection:
        if bodies:
            connection.execute(insert(inherited_calls), [{"run_id": heir, "body": e} for heir in heirs for e in bodies])
        if run.parent:  # Even a deleted parent holds its children together as one case.
            connection.execute(update(runs).where(runs.c.parent == run.id).values(parent=run.parent))
        connection.execute(delete(runs).where(or_(runs.c.id == run.id, runs.c.study == run.id)))
        connection.execute(delete(budgets).where(budgets.c.id == run.id))
        shelf.drop_unpinned(connection)
    store.compact()
