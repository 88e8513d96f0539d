"""The kinds of study, by the format under which they are stored."""

from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.results import result_of
from rebut.studies import tournament
from rebut.studies.comparison import protocol as comparison

KINDS = {kind.format.name: kind for kind in (tournament.KIND, comparison.KIND)}


def any_result(store: Store, run: StoredRun) -> Result:
    """The result of a run or a study."""
    return result_of(store, run, KINDS[run.format].format.result if run.format in KINDS else None)
