"""A comparison's roles, its parts, and the calls that they will take."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rebut import keyless
from rebut.engine.estimates import usage_of
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats import decide
from rebut.formats.decide import panel, solo
from rebut.options.decide import PanelOptions
from rebut.studies.comparison import direct
from rebut.studies.comparison.types import WAYS, CompareOptions, Way
from rebut.studies.questions import Question
from rebut.text import estimate_tokens

FORMATS: dict[Way, Format[Any, Any]] = {
    "direct": direct.FORMAT,
    "vote": direct.FORMAT,
    "solo": solo.FORMAT,
    "panel": panel.FORMAT,
    "decide": decide.FORMAT,
}
_FEWEST_VOTES = 3


def votes_for(debate: float, answer: float) -> int:
    """Return the odd number of direct answers that costs most nearly what the debate did."""
    return max(_FEWEST_VOTES, min(2 * int(debate / (answer or 1) / 2) + 1, direct.MOST_VOTES))


def _panel(options: CompareOptions) -> PanelOptions:
    return PanelOptions.model_validate(options.formats.get("panel", {}))


def roles(options: CompareOptions) -> list[str]:
    return ["solo", *panel.roles(_panel(options)), "bull", "bear", "judge"]


def seat_experts(options: CompareOptions, cast: dict[str, str], named: Collection[str]) -> dict[str, str]:
    return panel.seat_experts(_panel(options), cast, named)


def options_for(options: CompareOptions, way: Way, question: Question) -> dict[str, Any]:
    """Return one format's options for one question. A direct answer may read as much as the debate does."""
    reading = {key: value for key, value in options.formats.get("decide", {}).items() if key == "reading"}
    own = {name: value for name, value in (("options", question.options), ("require", question.require)) if value}
    return options.formats.get(way, reading) | own


def estimate(spec: Spec, options: CompareOptions, source_tokens: int) -> list[Expected]:
    expected: list[Expected] = []
    for question in options.questions:
        tokens = options.holdings.tokens_for(question, source_tokens)
        context = estimate_tokens(question.context)
        shares = _shares(spec, options, question, tokens)
        expected += [replace(share, input_tokens=share.input_tokens + context) for share in shares if share.calls]
    return expected


def _shares(spec: Spec, options: CompareOptions, question: Question, source_tokens: int) -> list[Expected]:
    def of(way: Way, **more: int) -> list[Expected]:
        format = FORMATS[way]
        chosen = format.options.model_validate(options_for(options, way, question) | more)
        if keyless.applies(format, spec, format.roles(chosen)):
            return keyless.estimate(format, spec, chosen, source_tokens)
        return format.estimate(spec, chosen, source_tokens)

    def size(way: Way) -> float:
        """Measure a format's work in money if every model has a price, and else in tokens, as `_votes` does."""
        usage = usage_of(spec, of(way))
        priced = usage.priced_cost_usd and all(spec.card(role).priced for role in spec.speaking_roles())
        return usage.priced_cost_usd if priced else usage.input_tokens + usage.output_tokens

    votes = votes_for(size("decide"), size("direct"))
    return [share for way in WAYS for share in (of(way, votes=votes) if way == "vote" else of(way))]


def review(spec: Spec, options: CompareOptions) -> list[str]:
    if any(question.answer for question in options.questions):
        return []
    return ["No question has a right answer, so this compares cost and agreement, and cannot measure accuracy."]


def searches(options: CompareOptions) -> int:
    chosen = {way: format.options.model_validate(options.formats.get(way, {})) for way, format in FORMATS.items()}
    return len(options.questions) * sum(FORMATS[way].searches(way_options) for way, way_options in chosen.items())
