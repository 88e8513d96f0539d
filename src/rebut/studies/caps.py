"""Carrying on an earlier run of a study, and its caps where the user named none."""

from rebut.case.sources import version_of
from rebut.engine.spec import Spec
from rebut.record import runs
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config, given
from rebut.runner.settings import RunSettings

CALL_ALLOWANCE = 2  # The default cap on calls, as a multiple of those that a study needs without retries.


def has_same_sources(store: Store, earlier: StoredRun, study: Assembly) -> bool:
    """Tell whether the files have the same content and replace the same ones, whichever reader extracted their text."""
    then, now = runs.case_of(store, earlier).sources, study.case.sources
    versions = [[version_of(file.digest) for file in sources.files.values()] for sources in (then, now)]
    pairs = [{(pair.old, pair.new) for pair in sources.replaced.values()} for sources in (then, now)]
    return versions[0] == versions[1] and pairs[0] == pairs[1]


def carry_on(study: Assembly, earlier: StoredRun | None, config: Config, settings: RunSettings) -> Assembly:
    """Give a study the id and caps of any `earlier` one, and a cap on calls that grows with its estimate."""
    limits, named = study.spec.limits, named_caps(config, settings)
    before = Spec.model_validate(earlier.spec).limits if earlier else None
    if "max_calls" not in named:
        limits.max_calls = max(CALL_ALLOWANCE * study.estimate.usage.calls, before.max_calls if before else 0)
    if "budget" not in named and before:
        limits.budget = before.budget
    study.id = earlier.id if earlier else study.id
    return study


def named_caps(config: Config, settings: RunSettings) -> set[str]:
    return config.limits.model_fields_set | given(settings).keys()
