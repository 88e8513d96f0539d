"""Reading a stored run's case, and starting a linked run from it."""

from rebut.case.case import Case
from rebut.case.entries import ENTRIES
from rebut.case.lifting import lift
from rebut.engine.inheritance import Inheritance
from rebut.record import cases, reading
from rebut.record.events import Notice
from rebut.record.journal import stored_steps
from rebut.record.runs import StoredRun
from rebut.record.store import Store


def case_of(store: Store, run: StoredRun) -> Case:
    """Its entries. A run that stored none, as those of the first release did, has them lifted from its result."""
    if bodies := cases.read(store, run.id):
        return Case(ENTRIES.validate_python(bodies))
    recalled = [each for step in stored_steps(store, run.id) if step.key.startswith("ledger/") for each in step.value]
    return Case(lift(run.spec, run.outcome, recalled))


def inheritance_from(store: Store, run: StoredRun, case: Case) -> Inheritance:
    """For a run that carries this one on, with its transcript. Its notices were about that run, and stay there."""
    events = [each for each in reading.stored_events(store, run.id) if not isinstance(each, Notice)]
    outcome = {name: value for name, value in run.outcome.items() if name != "memo"}
    return Inheritance(case=case.entries, events=events, outcome=outcome)
