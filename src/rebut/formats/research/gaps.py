"""Which new statements answer which open gaps. Being on the same topic is not enough."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from pydantic import create_model

from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.formats.research.director import prompts
from rebut.formats.research.types import Frame
from rebut.models.embedded.encoders import Encoders
from rebut.text import shorten

Answers = dict[str, list[str]]  # Gap to statements, by id.

_ANSWERS = 5.0  # The reranker's logit. It was trained on whether a passage answers a question.
_CITED = 3
_MOST_OPEN = 6  # Gaps. New ones open only while there are fewer.


async def review_gaps(
    debate: Debate, frame: Frame, gaps: Mapping[str, str], statements: Mapping[str, str]
) -> tuple[Answers, list[str]]:
    """The gaps that are answered, and any new questions that the statements raise."""
    if not statements:
        return {}, []
    if debate.spec.clerk == "nli":
        work = partial(_by_reranker, debate.spec.encoders, gaps, statements)
        return await debate.step("clerk", "gaps", [gaps, list(statements)], Answers, work), []

    gap_of = {f"G{n}": name for n, name in enumerate(gaps, 1)}
    statement_of = {f"N{n}": name for n, name in enumerate(statements, 1)}
    answered: Any = {"answered_by": (keyed("Answers", list(gap_of), list[str]), ...)} if gaps else {}
    kind = create_model("Review", __base__=Reply, **answered, new_gaps=(list[str], ...))
    listed = {
        "gaps": {k: gaps[v] for k, v in gap_of.items()},
        "statements": {k: statements[v] for k, v in statement_of.items()},
    }
    seat = debate.seat("clerk-gaps", prompts("clerk_rules", spec=debate.spec), role="clerk")
    reply: Any = await seat.ask(prompts("review_gaps", frame=frame, **listed), kind, tokens=500)
    answers = {
        name: sorted(
            {statement_of[each] for each in map(str.upper, getattr(reply.answered_by, key)) if each in statement_of}
        )
        for key, name in gap_of.items()
    }
    answers = {name: by for name, by in answers.items() if by}
    room = len(gaps) - len(answers) < _MOST_OPEN
    return answers, [shorten(text, 2_000) for text in reply.new_gaps if text and room][:1]


async def _by_reranker(encoders: Encoders, gaps: Mapping[str, str], statements: Mapping[str, str]) -> Answers:
    answers, names = {}, list(statements)
    for gap, question in gaps.items():
        scores = await encoders.rerank([(question, text) for text in statements.values()])
        if by := [names[n] for n in np.argsort(-scores, kind="stable")[:_CITED] if scores[n] >= _ANSWERS]:
            answers[gap] = sorted(by)
    return answers
