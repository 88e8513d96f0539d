"""Which side of a motion a sentence helps, as the embedded models read it.

The entailment model compares "TARGET is good" with "TARGET is harmful". Left to itself it takes plain description
for praise, so a sentence loses ground when its embedding is nearer to a definition than to a benefit or a harm.
The constants were chosen on the tuning motions; docs/benchmarks.md has the method.
"""

import re
from collections.abc import Sequence

import numpy as np

from rebut.case.question import Question
from rebut.models.embedded.encoders import Encoders, Scores
from rebut.record.blocks import Evidence
from rebut.sources.corpus import Passage
from rebut.text import words

_RELEVANT = 0.2  # Cosine similarity to the motion. Entailment models invent conflicts between unrelated sentences.
_SAME_FACT = 0.5  # The same, for a motion of fact, where evidence must be about that very fact.
_CONFIDENT = 4.5  # Logits, as are the next two for each unit of cosine.
_TONE_WEIGHT = 30
_DESCRIPTION_PENALTY = 80
_CLEARLY_EVALUATIVE = 0.06
_KINDS_OF_TEXT = (
    "{} brings benefits, advantages and improvements",
    "{} causes harm, problems and risks",
    "{}: definition, history, types and examples",
)
_SHORTEST_SENTENCE = 5  # Words. Anything shorter is a heading or a fragment.
_CLUTTER = re.compile(r"\s*\[(?:REF|\d+|citation needed)\]|[*_`#|]+")


def plain(sentence: str) -> str:
    """A sentence without the reference marks and Markdown that would distract a small model."""
    return " ".join(_CLUTTER.sub("", sentence).split())


async def relevant(encoders: Encoders, motion: Question, passages: Sequence[Passage]) -> list[tuple[Evidence, float]]:
    """Sentences about the motion with their nearness to it, nearest first. A relevant passage lifts its sentences."""
    sentences = [(n, each) for n, passage in enumerate(passages) for each in passage.sentences if is_prose(each.quote)]
    topics = await encoders.embed([motion.statement, *(target.text for target in motion.targets)])
    texts = [passage.text for passage in passages] + [each.quote for _, each in sentences]
    near = (await encoders.embed([plain(text) for text in texts]) @ topics.T).max(axis=1)
    scored = [
        (each, float(max(own, (own + near[n]) / 2)))
        for (n, each), own in zip(sentences, near[len(passages) :], strict=True)
    ]
    least = _RELEVANT if motion.targets else _SAME_FACT
    return sorted((pair for pair in scored if pair[1] >= least), key=lambda pair: -pair[1])


async def leanings(encoders: Encoders, motion: Question, sentences: Sequence[str]) -> list[float]:
    """1 or more for the motion, -1 or less against it, and 0 where the models are unsure."""
    if not sentences:
        return []
    score = _value_scores if motion.targets else _fact_scores
    scores = await score(encoders, motion, [plain(sentence) for sentence in sentences]) / _CONFIDENT
    return [round(float(each), 3) if abs(each) >= 1 else 0.0 for each in scores]


async def _fact_scores(encoders: Encoders, motion: Question, sentences: list[str]) -> Scores:
    logits = await encoders.entail([(sentence, motion.statement) for sentence in sentences])
    return np.where(logits.argmax(axis=1) == 1, 0, logits[:, 0] - logits[:, 2])


async def _value_scores(encoders: Encoders, motion: Question, sentences: list[str]) -> Scores:
    hypotheses = [(motion.statement, 1)]
    vectors = await encoders.embed(sentences)
    tone, evaluative = np.zeros(len(sentences)), np.full(len(sentences), -1.0)
    for target in motion.targets:
        subject, sign = target.text[0].upper() + target.text[1:], 1 if target.approved else -1
        hypotheses += [(f"{subject} is good.", sign), (f"{subject} is harmful.", -sign)]
        praise, blame, description = (
            await encoders.embed([each.format(target.text) for each in _KINDS_OF_TEXT]) @ vectors.T
        )
        tone += sign * (praise - blame)
        evaluative = np.maximum(evaluative, np.maximum(praise, blame) - description)
    logits = await encoders.entail([(sentence, text) for sentence in sentences for text, _ in hypotheses])
    agreement = (logits[:, 0] - logits[:, 2]).reshape(len(sentences), len(hypotheses))
    scores = agreement @ np.array([sign for _, sign in hypotheses]) + _TONE_WEIGHT * tone
    penalty = _DESCRIPTION_PENALTY * np.maximum(0, _CLEARLY_EVALUATIVE - evaluative)
    return np.asarray(np.sign(scores) * np.maximum(0, np.abs(scores) - penalty), dtype=np.float32)


def is_prose(sentence: str) -> bool:
    return len(words(sentence)) >= _SHORTEST_SENTENCE and not sentence.startswith("#") and not sentence.endswith("?")
