"""Which of some passages' sentences support a claim, and which refute it, as the embedded encoders read them."""

import re
from collections.abc import Sequence

import numpy as np

from rebut.clerk.reader import Quotation, Reading
from rebut.clerk.stance import plain
from rebut.models.embedded.encoders import ENTAILED, Encoders
from rebut.sources.corpus import Passage

_REPORTED = re.compile(r"^(?:\w+ ){1,4}(?:show(?:s|ed|ing)?|finds?|found) that ", re.IGNORECASE)

# Chosen on SciFact's tuning claims; docs/benchmarks.md has the method.
_TOGETHER = 3  # Sentences of the nearest source that are read as one.
# The reranker's logits. Off the topic, an entailment model's "contradiction" only means "unrelated".
_ON_TOPIC, _CLOSELY_ON_TOPIC = 0.0, 2.0
_CONTRADICTED, _SURE = 0.9, 0.98  # Probabilities.


async def read(encoders: Encoders, statement: str, passages: Sequence[Passage], *, condition: bool) -> Reading:
    fact = _REPORTED.sub("", statement) if condition else statement  # An entailment model reads a bare fact best.
    if evidence := await _by_entailment(encoders, fact, passages):
        return Reading(evidence=evidence)
    return Reading(reason="The nearest passage neither confirms nor denies it.", nearest=passages[0].sentences)


async def _by_entailment(encoders: Encoders, claim: str, passages: Sequence[Passage]) -> list[Quotation]:
    """Read the nearest source's best sentences, and the next source's best. Each then speaks with one voice."""
    sentences = [sentence for passage in passages for sentence in passage.sentences]
    ranks = await encoders.rerank([(claim, plain(sentence.quote)) for sentence in sentences])
    ranked = [(sentences[n], ranks[n]) for n in np.argsort(-ranks, kind="stable")]
    best, nearness = ranked[0]
    if nearness < _ON_TOPIC:
        return []
    own = sorted([each for each, _ in ranked if each.source == best.source][:_TOGETHER], key=lambda each: each.start)
    others = [[each] for each, rank in ranked if each.source != best.source and rank >= _CLOSELY_ON_TOPIC]
    premises = [[best], *([own] if own[1:] else []), *others[:1]]
    pairs = [(" ".join(plain(each.quote) for each in premise), claim) for premise in premises]
    voices: dict[str, tuple[float, list[Quotation]]] = {}
    for premise, (entailed, _, contradicted) in zip(premises, await encoders.weigh_claims(pairs), strict=True):
        supports = entailed >= ENTAILED
        strength = entailed if supports else contradicted if contradicted >= _CONTRADICTED else 0
        if strength > voices.get(premise[0].source, (0, []))[0]:
            quoted = [Quotation(**dict(each), bearing="supports" if supports else "refutes") for each in premise]
            voices[premise[0].source] = (strength, quoted)
    spoken = list(voices.values())
    # A second source is heard against the first only if the model is sure of it.
    heard = [quoted for strength, quoted in spoken if strength >= _SURE or quoted[0].bearing == spoken[0][1][0].bearing]
    return [each for quoted in heard for each in quoted]
