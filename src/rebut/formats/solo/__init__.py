"""One model argues every side and rules."""

from rebut.clerk.folder import shared_tokens
from rebut.clerk.framing import CHOICE_OPTIONS, expected_framing, review_question
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats.solo.protocol import solo
from rebut.formats.solo.roles import PASSAGES
from rebut.formats.solo.types import SoloOptions, SoloResult
from rebut.sources.passages import PASSAGE_TOKENS


def review(spec: Spec, options: SoloOptions) -> list[str]:
    review_question(spec, options, "solo")
    return []


def estimate(spec: Spec, options: SoloOptions, source_tokens: int) -> list[Expected]:
    sourced, small, sides = bool(source_tokens), spec.card("solo").small, max(2, len(options.options))
    clerk = Expected("clerk", (1 + small) * (sourced and spec.clerk == "model"), 1_100 * sides, 175 * sides)
    if small:
        return [Expected("solo", 2 * options.claims * sourced, 90, 25), clerk][: 1 + sourced]
    shared, whole = shared_tokens(spec, ["solo"], options.reading, source_tokens)
    found = 0 if whole else min(source_tokens, PASSAGES * PASSAGE_TOKENS) * 2 // 3
    soloist = Expected("solo", 2 + (not whole), 1_700 + found, 225 * sides, shared)
    return [*expected_framing(spec, "solo", shared), soloist, *[clerk] * sourced]


FORMAT = Format(
    name="solo",
    about="One model argues every side and rules.",
    noun="motion",
    protocol=solo,
    options=SoloOptions,
    result=SoloResult,
    roles=lambda _: ("solo", "clerk"),
    estimate=estimate,
    searches=lambda _: 7,
    review=review,
    open_options=CHOICE_OPTIONS,
)
