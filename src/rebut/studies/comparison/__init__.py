"""Five ways to answer the same questions from the same sources, and what each costs."""

from rebut.runner.study import Study
from rebut.studies.comparison.assembly import assemble_comparison
from rebut.studies.comparison.estimate import estimate, review, roles, searches, seat_experts
from rebut.studies.comparison.protocol import ask, compare
from rebut.studies.comparison.types import CompareOptions, CompareResult

STUDY = Study(
    name="compare",
    assemble=assemble_comparison,
    protocol=compare,
    size=lambda options: len(options.questions),
    unit=ask,
    options=CompareOptions,
    result=CompareResult,
    roles=roles,
    expand_cast=seat_experts,
    estimate=estimate,
    searches=searches,
    review=review,
)
