"""Which of some passages' sentences support a claim, and which refute it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from rebut.clerk.figures import missing_figures
from rebut.clerk.library import Library
from rebut.clerk.stance import plain
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply
from rebut.engine.templates import Prompts
from rebut.models.embedded.encoders import Encoders
from rebut.record.blocks import Evidence
from rebut.sources.corpus import Passage

prompts = Prompts("rebut.clerk")

Label = Literal["supported", "refuted", "disputed", "unknown"]
LABELS: dict[tuple[bool, bool], Label] = {
    (True, False): "supported",
    (False, True): "refuted",
    (True, True): "disputed",
    (False, False): "unknown",
}
_PASSAGES = 8
_REPORTED = re.compile(r"^(?:\w+ ){1,4}(?:show(?:s|ed|ing)?|finds?|found) that ", re.IGNORECASE)

# Chosen on SciFact's tuning claims; docs/benchmarks.md has the method.
_TOGETHER = 3  # Sentences of the nearest source that are read as one.
# The reranker's logits. Off the topic, an entailment model's "contradiction" only means "unrelated".
_ON_TOPIC, _CLOSELY_ON_TOPIC = 0.0, 2.0
_ENTAILED, _CONTRADICTED, _SURE = 0.4, 0.9, 0.98  # Probabilities.


class Quotation(Evidence):
    bearing: Literal["supports", "refutes"]


class Reading(Reply):
    reason: str = Field(description="One sentence.")
    supporting: list[str] = Field(description="Sentence ids.")
    refuting: list[str] = Field(description="Sentence ids.")


async def weigh_statement(
    debate: Debate, library: Library, number: int, claim: str, *, condition: bool = False
) -> tuple[Label, list[Quotation]]:
    """A `condition` describes a finding, and may be met by figures other than its own."""
    evidence = await _read(debate, number, claim, await library.look_up(claim, _PASSAGES), condition)
    supporting = [each for each in evidence if each.bearing == "supports"]
    if not condition and missing_figures(claim, " ".join(library.surroundings(supporting))):
        evidence = [each for each in evidence if each not in supporting]
    bearings = {each.bearing for each in evidence}
    return LABELS["supports" in bearings, "refutes" in bearings], evidence


async def _read(
    debate: Debate, number: int, claim: str, passages: Sequence[Passage], condition: bool
) -> list[Quotation]:
    if not passages:
        return []
    if debate.spec.clerk == "nli":
        fact = _REPORTED.sub("", claim) if condition else claim  # An entailment model reads a bare fact best.
        work = partial(_by_entailment, debate.spec.encoders, fact, passages)
        return await debate.step("clerk", "read", [claim, [each.number for each in passages]], list[Quotation], work)
    seat = debate.seat(f"clerk-{number + 1}", prompts("clerk_rules", spec=debate.spec), role="clerk")
    prompt = prompts("clerk_condition" if condition else "clerk_read", claim=claim, passages=passages)
    reply = await seat.ask(prompt, Reading, tokens=300)
    supporting, refuting = ({each.upper().strip("[]") for each in ids} for ids in (reply.supporting, reply.refuting))
    sentences = {sentence.id: sentence for passage in passages for sentence in passage.sentences}
    if invented := (supporting | refuting) - sentences.keys():
        debate.notice(f"On claim {number + 1} the clerk cited {', '.join(sorted(invented))}, which it was not shown.")
    return [
        Quotation(**dict(sentence), bearing="supports" if name in supporting else "refutes")
        for name, sentence in sentences.items()
        if name in supporting ^ refuting
    ]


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
        supports = entailed >= _ENTAILED
        strength = entailed if supports else contradicted if contradicted >= _CONTRADICTED else 0
        if strength > voices.get(premise[0].source, (0, []))[0]:
            quoted = [Quotation(**dict(each), bearing="supports" if supports else "refutes") for each in premise]
            voices[premise[0].source] = (strength, quoted)
    spoken = list(voices.values())
    # A second source is heard against the first only if the model is sure of it.
    heard = [quoted for strength, quoted in spoken if strength >= _SURE or quoted[0].bearing == spoken[0][1][0].bearing]
    return [each for quoted in heard for each in quoted]
