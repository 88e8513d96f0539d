"""A follow-up question, answered from an earlier run's case."""

from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.formats.ask.answering import SHARE
from rebut.formats.ask.protocol import ask
from rebut.formats.ask.types import AskOptions, AskResult
from rebut.tools.investigator import expected_lookups


def estimate(spec: Spec, options: AskOptions, source_tokens: int) -> list[Expected]:
    shared, whole = shared_tokens(spec, ["judge"], options.reading, source_tokens)
    call = Expected("judge", 1, 5_000, 200, shared)
    return [*expected_lookups(spec, call, whole, SHARE), *expected_lookups(spec, call, whole, 0, earlier=[SHARE])]


FORMAT = Format(
    name="ask",
    offered=False,
    protocol=ask,
    options=AskOptions,
    result=AskResult,
    roles=lambda _: ("judge", "clerk"),
    estimate=estimate,
    encoders=("embedding", "reranker"),
)
