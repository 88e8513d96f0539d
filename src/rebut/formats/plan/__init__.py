"""Debate a plan to consensus, then carry it out with tools."""

from rebut.engine.format import Format
from rebut.formats.plan.estimate import estimate, inspect_tools, review, seat_critics
from rebut.formats.plan.protocol import plan
from rebut.formats.plan.types import PlanResult
from rebut.options.plan import PlanOptions

FORMAT = Format(
    name="plan",
    about="Debate a plan to consensus, then carry it out with tools.",
    noun="task",
    protocol=plan,
    options=PlanOptions,
    result=PlanResult,
    roles=lambda options: list(dict.fromkeys(["planner", "critic", *options.critic_roles, "executor"])),
    expand_cast=seat_critics,
    estimate=estimate,
    open_options=("critics",),
    searches=lambda _: 3,
    review=review,
    inspect=inspect_tools,
)
