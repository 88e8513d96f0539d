"""A study's caps, where the user named none."""

from rebut.engine.spec import Spec
from rebut.record.runs import StoredRun
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config, given
from rebut.runner.settings import RunSettings

CALL_ALLOWANCE = 2  # The default cap on calls, as a multiple of those that a study needs without retries.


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
