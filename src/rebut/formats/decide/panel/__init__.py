"""A few experts write sealed briefs in one round, and a chair draws them together."""

from collections.abc import Collection

from rebut.clerk.framing import expected_framing, review_options
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats.decide.challenge import contestable
from rebut.formats.decide.estimate import expected_ruling
from rebut.formats.decide.panel.protocol import ESCALATION_ROLES, panel
from rebut.formats.decide.panel.types import PanelResult
from rebut.formats.decide.panel.view import panel_view
from rebut.formats.decide.protocol import CONTINUATIONS
from rebut.options.base import CHOICE_OPTIONS
from rebut.options.decide import PanelOptions
from rebut.remedies import Message, Remedy
from rebut.tools.investigator import expected_lookups


def roles(options: PanelOptions) -> list[str]:
    return ["chair", "expert", *options.roles, "clerk", *(ESCALATION_ROLES if options.escalate else ())]


def seat_experts(options: PanelOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    """Give each expert the model of the role `expert`, unless it was given its own."""
    cast = cast | {role: cast["expert"] for role in options.roles if role not in named}
    return {role: model for role, model in cast.items() if role != "expert"}


def review(spec: Spec, options: PanelOptions) -> list[str]:
    review_options(spec, options)
    if len({spec.cast[role] for role in options.roles}) == 1:
        return [Message("The experts share one model, so their agreement is weak evidence. ", Remedy.VARY_EXPERTS)]
    return []


def estimate(spec: Spec, options: PanelOptions, source_tokens: int) -> list[Expected]:
    """Count the calls. It supposes that the question calls for a verdict, and leaves out any escalation."""
    size = len(options.roles)
    shared, whole = shared_tokens(spec, ["chair", *options.roles], options.reading, source_tokens)
    expected = [
        expected_framing("chair", shared),
        Expected("chair", 1, 500, 20 * size, shared),
        Expected("chair", 1, 500 + 700 * size, 500),
    ]
    for role in options.roles:
        expected += expected_lookups(spec, Expected(role, 1, 1_600, 600, shared), whole)
    if source_tokens and spec.clerk == "model":
        expected.append(Expected("clerk", size, 1_300, 200))
    return expected + expected_ruling(spec, options, source_tokens, 4 * size)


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
    searches=lambda options: 1 + len(options.roles),
    review=review,
    judge="chair",
    view=panel_view,
    contestable=contestable,
    continuations=CONTINUATIONS,
)
