"""One model argues both sides and rules."""

from rebut.case.motion import parse_motion
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats.solo.protocol import solo
from rebut.formats.solo.roles import PASSAGES
from rebut.formats.solo.types import SoloOptions, SoloResult
from rebut.sources.passages import PASSAGE_TOKENS


def review(spec: Spec, options: SoloOptions) -> list[str]:
    parse_motion(spec.question)
    return []


def estimate(spec: Spec, options: SoloOptions, source_tokens: int) -> list[Expected]:
    sourced, reading = bool(source_tokens), min(source_tokens * 5 // 4, PASSAGES * PASSAGE_TOKENS)
    clerk = Expected("clerk", (1 + spec.card("solo").small) * (sourced and spec.clerk == "model"), 2_200, 350)
    if spec.card("solo").small:
        return [Expected("solo", 2 * options.claims * sourced, 90, 25), clerk][: 1 + sourced]
    return [Expected("solo", 2 + sourced, 900 + reading * 2 // 3, 450), clerk][: 1 + sourced]


FORMAT = Format(
    name="solo",
    about="One model argues both sides and rules.",
    noun="motion",
    protocol=solo,
    options=SoloOptions,
    result=SoloResult,
    roles=lambda _: ("solo", "clerk"),
    estimate=estimate,
    searches=lambda _: 7,
    review=review,
)
