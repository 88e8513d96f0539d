"""Both sides research a question into one belief graph."""

from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats.research.challenge import contestable
from rebut.formats.research.extractor import SWEPT, TINY
from rebut.formats.research.protocol import rejudge, research
from rebut.formats.research.types import ResearchResult
from rebut.formats.research.view import research_view
from rebut.options.research import ResearchOptions
from rebut.remedies import Message, Remedy
from rebut.sources.passages import PASSAGE_TOKENS


def review(spec: Spec, options: ResearchOptions) -> list[str]:
    if "clerk" not in spec.cast:
        raise InputError(Message("Research needs something to read. ", Remedy.ADD_READING))
    return []


def estimate(spec: Spec, options: ResearchOptions, source_tokens: int) -> list[Expected]:
    """Estimate the calls that research takes, supposing that every round is used."""
    rounds, reading = options.rounds, min(source_tokens, options.pages * PASSAGE_TOKENS)
    small = dict.fromkeys(spec.cast, spec.keyless)
    shared, whole = shared_tokens(spec, ["extractor"], options.reading, source_tokens)
    sweeps = whole and not small["extractor"] and source_tokens > TINY * PASSAGE_TOKENS // 3
    return [
        Expected("director", 4 + 2 * rounds, 80, 20) if small["director"] else Expected("director", rounds, 2_000, 300),
        Expected("extractor", 0 if small["extractor"] else 2 * rounds, 600 + reading, 600),
        Expected("extractor", int(sweeps), 900, 60 * SWEPT, shared),
        Expected("clerk", 5 * rounds if spec.clerk == "model" else 0, 1_800, 300),
        Expected("judge", 1, 200, 60) if small["judge"] else Expected("judge", 1, 2_500, 900),
    ]


FORMAT = Format(
    name="research",
    about="Both sides research into a belief graph.",
    noun="question",
    protocol=research,
    options=ResearchOptions,
    result=ResearchResult,
    roles=lambda _: ("director", "extractor", "clerk", "judge"),
    estimate=estimate,
    open_options=("trust",),
    encoders=("embedding", "reranker", "entailment", "facts", "questions"),
    review=review,
    searches=lambda options: 4 * options.rounds,
    judge="judge",
    sequels={"rejudge": rejudge},
    contestable=contestable,
    view=research_view,
)
