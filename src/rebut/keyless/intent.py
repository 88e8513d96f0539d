"""Telling what a question asks for. Good and bad news about each option can show only which is the best choice.

Among suspects, bad news points to the answer and not away from it. And the best-liked option need not be the cheapest.
"""

from typing import Literal

from rebut.case.motion import asks_what_to_do
from rebut.case.question import Question
from rebut.models.embedded.encoders import Encoders

Intent = Literal["choice", "cause", "measure"]

_CONTEXT_SHOWN = 1_200  # Characters.
_TYPICAL_QUESTIONS: dict[str, Intent] = {
    "Which should we choose? Which is best for us?": "choice",
    "Which one?": "choice",
    "Who or what caused it? Why did it happen?": "cause",
    "Which is the most or the least, the highest or the lowest?": "measure",
}


async def intent_of(encoders: Encoders, question: Question, context: str) -> Intent:
    if question.yes_or_no:
        return "choice"
    if context and await _describes_an_inquiry(encoders, question, context):
        return "cause"
    if asks_what_to_do(question.text):
        return "choice"
    [nearness] = await encoders.cosines([question.text], list(_TYPICAL_QUESTIONS))
    return list(_TYPICAL_QUESTIONS.values())[int(nearness.argmax())]


async def _describes_an_inquiry(encoders: Encoders, question: Question, context: str) -> bool:
    options = "; ".join(option.text for option in question.options)
    asked = "Are the options suspects or possible causes of something that has happened?"
    prompt = f"{context[:_CONTEXT_SHOWN]}\n{question.text}\nOptions: {options}\n{asked}"
    [odds] = await encoders.odds([prompt.strip()], ("yes", "no"))
    return bool(odds > 0)
