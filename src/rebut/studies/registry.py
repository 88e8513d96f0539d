"""Finding a study, or else a format, by the name under which its runs are stored."""

from typing import Any

from rebut.engine.format import Job
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.registry import find_format
from rebut.runner.results import result_of
from rebut.studies import comparison, tournament

STUDIES = {study.name: study for study in (tournament.STUDY, comparison.STUDY)}


RANKINGS = (*STUDIES, "match")  # They rank models and settle no question, so they are not listed as cases.


def find_job(name: str) -> Job[Any, Any]:
    return STUDIES.get(name) or find_format(name)


def any_result(store: Store, run: StoredRun) -> Result:
    """Read the result of a run or a study."""
    return result_of(store, run, STUDIES[run.format].result if run.format in STUDIES else None)


def size_of(run: StoredRun) -> int:
    """Count a study's debates or questions. Any other run counts as 1."""
    study = STUDIES.get(run.format)
    return study.size(study.options.model_validate(run.spec["options"])) if study else 1
