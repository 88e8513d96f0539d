"""Which side of a motion a sentence helps, as the embedded models read it."""

import re
from collections.abc import Sequence

import numpy as np

from rebut.evidence.motion import Motion
from rebut.models.embedded.encoders import Encoders, Scores

# The thresholds were chosen on the tuning motions; see docs/benchmarks.md.
RELEVANT = 0.2  # Cosine similarity to the motion. Entailment models invent conflicts between unrelated sentences.
SAME_FACT = 0.5  # The same, for a motion of fact, where evidence must be about that very fact.
CONFIDENT = 6.5  # Summed logits.
_CLUTTER = re.compile(r"\s*\[(?:REF|\d+|citation needed)\]|[*_`#|]+")


def plain(sentence: str) -> str:
    """A sentence without the reference marks and Markdown that would distract a small model."""
    return " ".join(_CLUTTER.sub("", sentence).split())


async def relevance(encoders: Encoders, motion: Motion, texts: Sequence[str]) -> Scores:
    topics = [motion.statement, *(target.text for target in motion.targets)]
    vectors = await encoders.embed([*topics, *map(plain, texts)])
    return np.asarray((vectors[len(topics) :] @ vectors[: len(topics)].T).max(axis=1))


async def leanings(encoders: Encoders, motion: Motion, sentences: Sequence[str]) -> list[float]:
    """Positive for the motion and negative against it, with 1 as the least that counts. 0 where the model is unsure."""
    hypotheses = {motion.statement: 1.0 if motion.targets else 1.5}
    for target in motion.targets:
        subject, sign = target.text[0].upper() + target.text[1:], 1 if target.approved else -1
        hypotheses |= {f"{subject} is good.": sign, f"{subject} is harmful.": -sign}
    logits = await encoders.entail([(plain(sentence), each) for sentence in sentences for each in hypotheses])
    agreement = (logits[:, 0] - logits[:, 2]).reshape(len(sentences), len(hypotheses))
    if not motion.targets:  # A fact is confirmed or refuted, never merely made to sound good.
        agreement[logits.argmax(axis=1) == 1] = 0
    scores = agreement @ np.array(list(hypotheses.values())) / CONFIDENT
    return [round(float(score), 3) if abs(score) >= 1 else 0.0 for score in scores]


def threshold(motion: Motion) -> float:
    return RELEVANT if motion.targets else SAME_FACT
