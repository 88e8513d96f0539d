"""Which of some passages' sentences support a claim, and which refute it, as the embedded encoders read them.

The constants were chosen on SciFact's and Climate-FEVER's tuning claims together; docs/benchmarks.md has the method.
"""

import re
from collections.abc import Sequence

import numpy as np

from rebut.case.claims import Evidence
from rebut.clerk.meaning.notes import plain, quoted
from rebut.clerk.meaning.reader import Quotation, Verification
from rebut.models.embedded.encoders import ENTAILED, Encoders
from rebut.sources.corpus import Passage
from rebut.text import shorten, words

_REPORTED = re.compile(r"^(?:\w+ ){1,4}(?:show(?:s|ed|ing)?|finds?|found) that ", re.IGNORECASE)
_BETWEEN_PARTS = re.compile(r"(?<=[a-z]{2}[.!?]) (?=[A-Z])|; |, (?:and|but|yet|while|whereas) ")
_SHORTEST_PART = 4  # Words.
_MOST_PARTS = 3

_CANDIDATES = 26  # Sentences that are reranked.
_TOGETHER = 3  # Sentences of the nearest source that are read as one.
_SOURCES = 4
_ENOUGH = 700  # Characters. Once so much is read, another source is read only if it is closely on the topic.
# The reranker's logits. Off the topic, an entailment model's "contradiction" only means "unrelated".
_ON_TOPIC, _CLOSELY_ON_TOPIC = -1.5, 2.0
# The model calls a pair neutral unless the premise proves every word. People ask less, so that answer counts less.
_NEUTRAL = 0.001
_CONTRADICTED = 0.95  # A probability.


async def read(encoders: Encoders, statement: str, passages: Sequence[Passage], *, condition: bool) -> Verification:
    """Find the sentences that support or refute a statement.

    A compound one that no passage settles whole is read part by part.
    """
    claim = _REPORTED.sub("", statement) if condition else statement  # An entailment model reads a bare fact best.
    sentences = [sentence for passage in passages for sentence in passage.sentences][:_CANDIDATES]
    whole = await _read_one(encoders, claim.rstrip("?"), sentences)
    parts = _BETWEEN_PARTS.split(claim)
    if whole.evidence or not 2 <= len(parts) <= _MOST_PARTS or min(len(words(part)) for part in parts) < _SHORTEST_PART:
        return whole
    readings = [await _read_one(encoders, part, sentences) for part in parts]
    evidence = list({(quote.id, quote.bearing): quote for reading in readings for quote in reading.evidence}.values())
    unsettled = [part for part, reading in zip(parts, readings, strict=True) if not reading.evidence]
    if not evidence:
        return whole
    if not unsettled or any(quote.bearing == "refutes" for quote in evidence):
        return Verification(evidence=evidence)
    reason = f"Only part of it is supported. Nothing settles this part: {shorten(unsettled[0], 200)}"
    return Verification(reason=reason, nearest=list(evidence))


async def _read_one(encoders: Encoders, claim: str, sentences: Sequence[Evidence]) -> Verification:
    ranks = await encoders.rerank([(claim, plain(sentence.quote)) for sentence in sentences])
    ranked = [(sentences[index], float(ranks[index])) for index in np.argsort(-ranks, kind="stable")]
    best, nearness = ranked[0]
    if nearness < _ON_TOPIC:
        return Verification(reason="No passage is on its topic.", nearest=[best])
    premises = _premises(ranked)
    readings = await encoders.weigh_claims([(quoted(premise), claim) for premise in premises])
    # Each source keeps its strongest reading, so that none both supports and refutes.
    strongest: dict[str, tuple[float, list[Quotation]]] = {}
    for premise, (entailed, neutral, contradicted) in zip(premises, readings, strict=True):
        supports = entailed / (entailed + _NEUTRAL * neutral + contradicted) >= ENTAILED
        if not supports and contradicted < _CONTRADICTED:
            continue
        strength = entailed if supports else contradicted
        if strength > strongest.get(premise[0].source, (0, []))[0]:
            said = [Quotation(**dict(sentence), bearing="supports" if supports else "refutes") for sentence in premise]
            strongest[premise[0].source] = (strength, said)
    if not strongest:
        return Verification(reason="The nearest passages are on its topic, but do not settle it.", nearest=[best])
    return Verification(evidence=[quote for _, said in strongest.values() for quote in said])


def _premises(ranked: Sequence[tuple[Evidence, float]]) -> list[list[Evidence]]:
    """Choose the premises to test.

    They are the best sentence, alone and with the next best of its source, and then the best of each further source.
    """
    best = ranked[0][0]
    own = sorted(
        [sentence for sentence, _ in ranked if sentence.source == best.source][:_TOGETHER],
        key=lambda sentence: sentence.start,
    )
    premises, sources = [[best]], {best.source}
    if len(own) > 1:
        premises.append(own)
    for sentence, rank in ranked:
        least = _ON_TOPIC if sum(len(quoted(premise)) for premise in premises) < _ENOUGH else _CLOSELY_ON_TOPIC
        if rank >= least and sentence.source not in sources and len(sources) < _SOURCES:
            premises.append([sentence])
            sources.add(sentence.source)
    return premises
