"""The kinds of study, by the format under which they are stored."""

from rebut.record import runs
from rebut.record.results import Result
from rebut.record.store import Store
from rebut.runner.results import read_result
from rebut.studies import tournament
from rebut.studies.comparison import protocol as comparison

KINDS = {kind.format.name: kind for kind in (tournament.KIND, comparison.KIND)}


def any_result(store: Store, prefix: str) -> Result:
    """The result of a run or a study."""
    run = runs.find(store, prefix)
    return read_result(store, run.id, KINDS[run.format].format.result if run.format in KINDS else None)
