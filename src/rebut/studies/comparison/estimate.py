"""A comparison's roles, its parts, and the calls that they will take."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats import decide, direct, panel, solo
from rebut.formats.panel.types import PanelOptions
from rebut.studies.comparison.types import CompareOptions, Way

FORMATS: dict[Way, Format[Any, Any]] = {
    "direct": direct.FORMAT,
    "vote": direct.FORMAT,
    "solo": solo.FORMAT,
    "panel": panel.FORMAT,
    "decide": decide.FORMAT,
}
_FEWEST_VOTES = 3


def votes_for(debate: float, answer: float) -> int:
    """The odd number of direct answers that costs most nearly what the debate did."""
    return max(_FEWEST_VOTES, min(2 * int(debate / (answer or 1) / 2) + 1, direct.MOST_VOTES))


def _panel(options: CompareOptions) -> PanelOptions:
    return PanelOptions.model_validate(options.formats.get("panel", {}))


def roles(options: CompareOptions) -> list[str]:
    return ["solo", *panel.roles(_panel(options)), "bull", "bear", "judge"]


def seat_experts(options: CompareOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    return panel.seat_experts(_panel(options), cast, named)


def estimate(spec: Spec, options: CompareOptions, source_tokens: int) -> list[Expected]:
    def shares(way: Way, **chosen: int) -> list[Expected]:
        format = FORMATS[way]
        return format.estimate(spec, format.options.model_validate(options.formats.get(way, chosen)), source_tokens)

    def tokens(way: Way) -> int:
        return sum(each.calls * (each.input_tokens + each.output_tokens) for each in shares(way))

    votes = votes_for(tokens("decide"), tokens("direct"))
    one = [each for way in FORMATS for each in (shares(way, votes=votes) if way == "vote" else shares(way))]
    return [replace(each, calls=each.calls * len(options.questions)) for each in one]


def searches(options: CompareOptions) -> int:
    chosen = {way: format.options.model_validate(options.formats.get(way, {})) for way, format in FORMATS.items()}
    return len(options.questions) * sum(FORMATS[way].searches(each) for way, each in chosen.items())
