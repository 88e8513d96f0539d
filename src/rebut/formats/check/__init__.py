"""The clerk alone: what do the sources say of each claim?"""

from rebut.engine.format import Expected, Format
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.formats.check.draft.protocol import expected_calls, has_capable_model
from rebut.formats.check.protocol import check
from rebut.formats.check.types import CheckResult
from rebut.options.check import CheckOptions
from rebut.remedies import Message, Remedy

_WITHOUT_A_MODEL = (
    "With no capable model, only figures, sums and quotations are named as problems, and nobody looks for omissions."
)


def review(spec: Spec, options: CheckOptions) -> list[str]:
    if options.draft:
        return [] if has_capable_model(spec) else [_WITHOUT_A_MODEL]
    if "clerk" not in spec.cast:
        raise InputError(Message("A claim can only be checked against sources. ", Remedy.ADD_SOURCES))
    return []


def estimate(spec: Spec, options: CheckOptions, source_tokens: int) -> list[Expected]:
    if options.draft:
        return expected_calls(spec, options.draft_size, source_tokens)
    if spec.clerk != "model":
        return []
    return [Expected("clerk", len(options.claims) or 1, 400 + min(source_tokens, 1_800), 80)]


FORMAT = Format(
    name="check",
    about="The clerk alone: what do the sources say of a claim?",
    noun="claim",
    protocol=check,
    options=CheckOptions,
    result=CheckResult,
    roles=lambda _: ("clerk",),
    estimate=estimate,
    open_options=("claims",),
    encoders=("reranker", "claims"),
    review=review,
    searches=lambda options: len(options.claims) or 1,
)
