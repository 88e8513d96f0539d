"""One juror, and how it is asked for a vote or a question."""

from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import Field, field_validator

from rebut.case.claims import Side
from rebut.engine.replies import Reply
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompt
from rebut.formats.match.types import Ballot, Stage, Stance


class Vote(Reply):
    reason: str = Field(description="One to three sentences.")
    stance: Stance
    confidence: float = Field(ge=0, le=100)

    @field_validator("confidence")
    @classmethod
    def _in_percent(cls, confidence: float) -> float:
        """Reject a probability, which beside the other jurors' percentages would count as no confidence at all."""
        if 0 < confidence <= 1:
            raise ValueError("give it from 0 to 100, not from 0 to 1")
        return confidence


class SmallVote(Reply):
    # For constrained decoding: one sentence. llama.cpp writes a match unescaped, so it has no quote or backslash.
    reason: str = Field(json_schema_extra={"pattern": r'^[^."\\\n]{1,240}\.$'})
    stance: Stance
    confidence: int = Field(ge=0, le=100)


@dataclass
class Juror:
    rules: ClassVar[str] = "juror_rules"  # The name of a template.
    vote_type: ClassVar[type[Vote] | type[SmallVote]] = Vote

    seat: Seat
    model: str
    persona: str
    reads_first: Side
    remembers: bool  # Whether it keeps one growing conversation.
    heard: int = 0  # Speeches already in its history.
    ballots: dict[Stage, Ballot] = field(default_factory=dict)
    question: str = ""

    async def ask_a_question(self, prompt: Prompt, tokens: int) -> str:
        return await self.seat.say(prompt, tokens=tokens, remember=self.remembers)


class SmallJuror(Juror):
    """A small model really votes, in one sentence, but its jury is unfit for ranking."""

    rules = "small_juror_rules"
    vote_type = SmallVote

    async def ask_a_question(self, prompt: Prompt, tokens: int) -> str:
        return await self.seat.say(prompt, tokens=min(tokens, 70), opening_words="How", sentences=1, remember=False)
