"""A few experts write sealed briefs in one round, and a chair draws them together."""

from collections.abc import Collection, Sequence

from rebut.clerk.folder import shared_tokens
from rebut.clerk.framing import CHOICE_OPTIONS, expected_framing, review_question
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats.panel.experts import PASSAGES
from rebut.formats.panel.protocol import ESCALATION_ROLES, panel
from rebut.formats.panel.types import PanelOptions, PanelResult
from rebut.remedies import Remedy
from rebut.sources.passages import PASSAGE_TOKENS


def roles(options: PanelOptions) -> list[str]:
    return ["chair", "expert", *options.roles, "clerk", *(ESCALATION_ROLES if options.escalate else ())]


def seat_experts(options: PanelOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    """Each takes the model of `expert`, unless it was given its own."""
    cast = cast | {role: cast["expert"] for role in options.roles if role not in named}
    return {role: model for role, model in cast.items() if role != "expert"}


def can_weigh(spec: Spec, options: Sequence[str], require: Sequence[str]) -> bool:
    """A small expert's stance is a count of the sentences on two sides."""
    small = all(spec.card(role).small for role in spec.cast if role.startswith("expert-"))
    return not (small and (len(options) > 2 or require))


def review(spec: Spec, options: PanelOptions) -> list[str]:
    if options.options or options.require or options.goals:
        review_question(spec, options, "chair")
    if not can_weigh(spec, options.options, options.require):
        raise InputError("A panel of small models weighs only two sides, and no requirement. Use decide or solo.")
    if len({spec.cast[role] for role in options.roles}) == 1:
        return [f"The experts share one model, so their agreement is weak evidence. {Remedy.VARY_EXPERTS}"]
    return []


def estimate(spec: Spec, options: PanelOptions, source_tokens: int) -> list[Expected]:
    """It leaves out an escalation, which may not come."""
    size, capable = len(options.roles), [role for role in ("chair", *options.roles) if not spec.card(role).small]
    shared, whole = shared_tokens(spec, capable, options.reading, source_tokens)
    found = 0 if whole else min(source_tokens, PASSAGES * PASSAGE_TOKENS)
    expected = expected_framing(spec, "chair", shared)
    if "chair" in capable:
        expected += [Expected("chair", 1, 500, 80 * size, shared), Expected("chair", 1, 500 + 700 * size, 600)]
    else:
        expected.append(Expected("chair", 1, 80, 30))
    for role in options.roles:
        expected.append(
            Expected(role, 1, 1_600 + found, 600, shared) if role in capable else Expected(role, 2, 120, 30)
        )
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
    open_options=("experts", *CHOICE_OPTIONS),
    searches=lambda options: 1 + 3 * len(options.roles),
    review=review,
)
