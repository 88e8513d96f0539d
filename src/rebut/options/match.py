"""The options of `match`."""

from typing import Annotated

from pydantic import Field

from rebut.options.base import READING, Options, Phrase, ReadingLimit
from rebut.options.flags import NO_FLAG, Flag

PERSONAS = {
    "risk-averse economist": "You weigh costs against benefits, and fear a large loss more than you prize a gain.",
    "philosophy professor": "You test definitions, hidden premises and whether conclusions really follow.",
    "neutral academic": "You have no stake in the matter, and go where the best evidence leads.",
    "contrarian": "You distrust whatever most people take for granted, and want it argued for.",
    "environmental activist": "You ask what a choice does to the living world and to later generations.",
    "corporate executive": "You ask whether a plan can be carried out, at what cost, and by whom.",
    "sceptical policymaker": "You have seen good intentions go wrong, and look for side effects and enforcement.",
    "optimistic technologist": "You expect invention to solve problems, and count the cost of standing still.",
    "union representative": "You ask who bears the burden, and what happens to pay, security and voice at work.",
    "data scientist": "You want numbers with their sources, and watch for confounding and anecdote.",
}
_Tokens = Annotated[int, Field(ge=20, le=4_000)]


class Lengths(Options):
    """Visible tokens. Room for reasoning is added to these."""

    opening: _Tokens = 600
    rebuttal: _Tokens = 500
    question: _Tokens = 150  # From a debater or a juror.
    answer: _Tokens = 300
    audience: _Tokens = 300  # For each audience question that a debater answers.
    closing: _Tokens = 300


class MatchOptions(Options):
    options: Annotated[list[Phrase], Flag("--option TEXT")] = Field(
        default=[], description="The two options to choose between. The first is the side for."
    )
    answer: Phrase | None = Field(
        default=None, description="The right answer, if it is known: yes, no or an option. No model is shown it."
    )
    jurors: Annotated[list[str], Flag("--juror MODEL", "One juror. There are ten by default.")] = Field(
        default=[], max_length=200
    )
    personas: Annotated[list[str], Flag("--persona TEXT", "The next juror's persona.")] = Field(
        default=list(PERSONAS), min_length=1
    )
    rotate_personas: Annotated[bool, NO_FLAG] = False
    # Moves on who asks, who reads which side first, and rotating personas.
    rotation: Annotated[int, NO_FLAG] = Field(default=0, ge=0)
    rounds: int = Field(default=3, ge=0, le=10, description="Rounds of cross-examination.")
    audience: int = Field(default=5, ge=0, description="Jurors who ask a question.")
    reading: ReadingLimit = READING
    lengths: Annotated[Lengths, Flag("--length PHASE=TOKENS", "As in opening=400.")] = Lengths()
