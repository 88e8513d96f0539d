"""A few experts write sealed briefs in one round, and a chair draws them together."""

from collections.abc import Collection

from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats.panel.experts import PASSAGES
from rebut.formats.panel.protocol import ESCALATION_ROLES, panel
from rebut.formats.panel.types import PanelOptions, PanelResult
from rebut.sources.passages import PASSAGE_TOKENS


def roles(options: PanelOptions) -> list[str]:
    return ["chair", "expert", *options.roles, "clerk", *(ESCALATION_ROLES if options.escalate else ())]


def seat_experts(options: PanelOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    """Each takes the model of `expert`, unless it was given its own."""
    cast = cast | {role: cast["expert"] for role in options.roles if role not in named}
    return {role: model for role, model in cast.items() if role != "expert"}


def review(spec: Spec, options: PanelOptions) -> list[str]:
    if len({spec.cast[role] for role in options.roles}) == 1:
        return ["The experts share one model, so their agreement is weak evidence. Use --role expert-2=MODEL."]
    return []


def estimate(spec: Spec, options: PanelOptions, source_tokens: int) -> list[Expected]:
    """It leaves out an escalation, which may not come."""
    reading, size = min(source_tokens * 5 // 4, PASSAGES * PASSAGE_TOKENS), len(options.roles)
    small = {role: spec.card(role).small for role in spec.cast}
    expected = [Expected(e, 2, 120, 30) if small[e] else Expected(e, 1, 700 + reading, 600) for e in options.roles]
    expected.append(Expected("chair", 1, 80, 30) if small["chair"] else Expected("chair", 2, 500 * size, 500))
    return expected + [Expected("clerk", size, 1_300, 200)] * (bool(source_tokens) and spec.clerk == "model")


FORMAT = Format(
    name="panel",
    about="A few experts write sealed briefs, and a chair draws them together.",
    protocol=panel,
    options=PanelOptions,
    result=PanelResult,
    roles=roles,
    expand_cast=seat_experts,
    estimate=estimate,
    open_options=("experts",),
    searches=lambda options: 1 + 3 * len(options.roles),
    review=review,
)
