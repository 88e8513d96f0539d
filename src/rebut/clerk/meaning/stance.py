"""Which side of a two-sided question a sentence helps, as the embedded models read it.

The constants were chosen on the tuning motions; docs/benchmarks.md has the method.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rebut.case.claims import Evidence
from rebut.case.question import Question
from rebut.clerk.meaning.notes import Names, is_prose, plain
from rebut.models.embedded.encoders import Encoders, OnProgress, Scores
from rebut.sources.corpus import Passage

RELEVANT = 0.2  # Cosine similarity to the question. Asked about unrelated sentences, a model invents an answer.
_SAME_FACT = 0.5  # Cosine similarity for a matter of fact, where evidence must be about that very fact.
CONFIDENT = 1.0  # Log-odds, as are the next three.
_LEAN_TO_SUPPORT = 1.0
_CONFIDENT_OF_FACT = 4.5
_OPINION = -1.5
_DESCRIPTIVE = -0.02  # A difference of cosines.


async def is_factual(encoders: Encoders, question: Question) -> bool:
    """Say whether a question is a matter of fact.

    Wording alone takes "Open offices do more harm than good" for one, so a model is asked too.
    """
    if question.kind != "fact":
        return False
    [odds] = await encoders.odds([f'"{question.statement}"\nIs this about a fact or an opinion?'], ("opinion", "fact"))
    return bool(odds < _OPINION)


async def nearness(encoders: Encoders, question: Question, texts: Sequence[str]) -> Scores:
    topics = await encoders.embed([question.statement, *(question.choice or ())])
    return np.asarray((await encoders.embed(texts) @ topics.T).max(axis=1)) if texts else np.empty(0, np.float32)


async def evaluative(encoders: Encoders, question: Question, texts: Sequence[str]) -> Scores:
    """Measure how much nearer each text is to a benefit or a harm than to plain description."""
    if not texts:
        return np.empty(0, np.float32)
    kinds = ["benefits, advantages and improvements", "harm, problems and risks", "definition, history and types"]
    topics = await encoders.embed([f"{question.statement} {kind}" for kind in kinds])
    good, bad, neutral = topics @ (await encoders.embed(texts)).T
    return np.asarray(np.maximum(good, bad) - neutral)


async def relevant(encoders: Encoders, motion: Question, passages: Sequence[Passage]) -> list[tuple[Evidence, float]]:
    """List sentences about the motion with their nearness to it, nearest first.

    A relevant passage lifts its sentences.
    """
    sentences = [
        (index, sentence)
        for index, passage in enumerate(passages)
        for sentence in passage.sentences
        if is_prose(sentence.quote)
    ]
    texts = [passage.text for passage in passages] + [sentence.quote for _, sentence in sentences]
    near = await nearness(encoders, motion, [plain(text) for text in texts])
    scored = [
        (sentence, float(max(own, (own + near[index]) / 2)))
        for (index, sentence), own in zip(sentences, near[len(passages) :], strict=True)
    ]
    least = _SAME_FACT if await is_factual(encoders, motion) else RELEVANT
    return sorted((pair for pair in scored if pair[1] >= least), key=lambda pair: -pair[1])


async def leanings(
    encoders: Encoders, motion: Question, sentences: Sequence[str], on_progress: OnProgress | None = None
) -> list[float]:
    """Score each sentence: 1 or more for the motion, -1 or less against it, and 0 where the models are unsure."""
    texts = [plain(sentence) for sentence in sentences]
    scores: NDArray[Any]
    if await is_factual(encoders, motion):
        logits = await encoders.entail([(text, motion.statement) for text in texts])
        scores = np.where(logits.argmax(axis=1) == 1, 0, logits[:, 0] - logits[:, 2]) / _CONFIDENT_OF_FACT
    elif motion.yes_or_no:
        scores = await support(encoders, motion.statement, texts, on_progress) / CONFIDENT
        # The model takes plain description for support.
        scores[(scores > 0) & (await evaluative(encoders, motion, texts) < _DESCRIPTIVE)] = 0
    else:
        names, scores = Names(motion), np.zeros(len(texts), np.float32)
        asked = [(index, side) for index, text in enumerate(texts) for side in names.found_in(text)]
        good = await goodness(encoders, [(texts[index], motion.name(side)) for index, side in asked], on_progress)
        for (index, side), odds in zip(asked, good, strict=True):
            scores[index] += (odds if side == "for" else -odds) / CONFIDENT
    return [round(float(score), 3) if abs(score) >= 1 else 0.0 for score in scores]


async def support(encoders: Encoders, proposal: str, texts: Sequence[str], on_progress: OnProgress | None) -> Scores:
    """Return the log-odds that each text speaks for the proposal, less the model's lean to saying so."""
    prompts = [
        f"Proposal: {proposal.rstrip('.')}\nArgument: {text}\nDoes the argument support or oppose the proposal?"
        for text in texts
    ]
    return await encoders.odds(prompts, ("support", "oppose"), on_progress) - _LEAN_TO_SUPPORT


async def goodness(encoders: Encoders, pairs: Sequence[tuple[str, str]], on_progress: OnProgress | None) -> Scores:
    """Return the log-odds that each text is good news for its option."""
    prompts = [f"{text}\nIs this good or bad for {option}?" for text, option in pairs]
    return await encoders.odds(prompts, ("good", "bad"), on_progress)
