"""New documents, tested against an earlier run's claims and its conditions for a change of mind."""

from rebut.engine.format import Expected, Format
from rebut.formats.contest.protocol import contest
from rebut.formats.contest.types import ContestOptions, ContestResult

FORMAT = Format(
    name="contest",
    offered=False,
    protocol=contest,
    options=ContestOptions,
    result=ContestResult,
    roles=lambda _: ("clerk",),
    estimate=lambda spec, options, tokens: (
        [Expected("clerk", len(options.positions) + 1, 400 + min(tokens, 1_800), 80)] * (spec.clerk == "model")
    ),
    encoders=("embedding", "reranker", "claims", "questions"),
)
