"""A side for each option researches a question into one belief graph."""

from dataclasses import replace

from rebut.case.question import choice_among
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats.research.challenge import contestable
from rebut.formats.research.director import QUERIES
from rebut.formats.research.extractor import SHARE, SWEPT, TINY
from rebut.formats.research.protocol import conclude, research
from rebut.formats.research.types import ResearchResult
from rebut.formats.research.view import research_view
from rebut.options.research import ResearchOptions
from rebut.remedies import Message, Remedy
from rebut.sources.passages import PASSAGE_TOKENS
from rebut.tools.investigator import expected_lookups


def review(spec: Spec, options: ResearchOptions) -> list[str]:
    if "clerk" not in spec.cast:
        raise InputError(Message("Research needs something to read. ", Remedy.ADD_READING))
    if options.options:
        choice_among(spec.question, options.options)
    return []


def estimate(spec: Spec, options: ResearchOptions, source_tokens: int) -> list[Expected]:
    """Count the calls, supposing that every round is used, and that there are two sides unless more are named."""
    rounds, reading = options.rounds, min(source_tokens, options.pages * PASSAGE_TOKENS)
    shared, whole = shared_tokens(spec, ["extractor"], options.reading, source_tokens)
    sweeps = whole and source_tokens > TINY * PASSAGE_TOKENS // 3
    extractions = [Expected("extractor", options.sides * rounds, 600 + reading, 600)]
    if not (whole or spec.web):
        extractions = expected_lookups(spec, replace(extractions[0], shared_tokens=shared), whole, SHARE)
    return [
        Expected("director", rounds, 2_000, 150 * options.sides),
        *extractions,
        Expected("extractor", int(sweeps), 900, 60 * SWEPT, shared),
        Expected("clerk", (3 + options.sides) * rounds if spec.clerk == "model" else 0, 1_800, 300),
        Expected("judge", 1, 2_500, 900),
    ]


FORMAT = Format(
    name="research",
    about="A side for each option researches into a belief graph.",
    noun="question",
    protocol=research,
    options=ResearchOptions,
    result=ResearchResult,
    roles=lambda _: ("director", "extractor", "clerk", "judge"),
    estimate=estimate,
    open_options=("options", "trust"),
    encoders=("embedding", "reranker", "entailment", "facts", "questions"),
    review=review,
    searches=lambda options: QUERIES * options.sides * options.rounds,
    judge="judge",
    continuations={"rejudge": conclude},
    contestable=contestable,
    view=research_view,
)
