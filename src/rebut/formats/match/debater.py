"""A debater: one growing conversation for a capable model, or a few sentences a call for a small one."""

from collections.abc import Sequence

from rebut.case.claims import Evidence, Side, opposite
from rebut.case.question import Question
from rebut.engine.debate import Debate
from rebut.engine.templates import Prompts
from rebut.formats.match.types import Speech, SpeechKind, quotations_for_jury
from rebut.sources.corpus import Passage
from rebut.text import one_line

prompts = Prompts("rebut.formats.match")

SMALL_TOKENS = 110


class WholeBriefDebater:
    def __init__(self, debate: Debate, motion: Question, side: Side, passages: Sequence[Passage]) -> None:
        self._shared = {
            "spec": debate.spec,
            "motion": motion,
            "side": side,
            "blind": debate.blind,
            "quotations": quotations_for_jury,
        }
        rules = prompts("debater_rules", **self._shared, passages=passages)
        self._seat = debate.seat(side, rules, temperature=0.7, rival=opposite(side))
        self._side = side
        self._heard = 0

    async def speak(self, kind: SpeechKind, tokens: int, transcript: Sequence[Speech]) -> str:
        """Make a speech. Only new speeches are sent, since the seat's history has the earlier ones."""
        news, self._heard = transcript[self._heard :], len(transcript)
        values = {
            "kind": kind,
            "words": tokens * 2 // 3,
            "speeches": [speech for speech in news if speech.side != self._side],
        }
        failed = [claim for speech in news if speech.side == self._side for claim in speech.claims if claim.failed]
        return await self._seat.say(prompts("speech", **self._shared, **values, failed=failed), tokens=tokens)


class StepwiseDebater:
    """A small model's debater, which hears only what it must answer. Code chooses its evidence, and quotes it."""

    def __init__(self, debate: Debate, motion: Question, side: Side, evidence: Sequence[Evidence]) -> None:
        self._shared = {"spec": debate.spec, "motion": motion, "side": side}
        self._seat = debate.seat(side, prompts("small_debater_rules", **self._shared), temperature=0.5)
        self._side, self._position = side, motion.position(side)
        self._evidence = list(evidence)

    async def speak(self, kind: SpeechKind, tokens: int, transcript: Sequence[Speech]) -> str:
        opposing = [speech for speech in transcript if speech.side == opposite(self._side)]
        heard = {
            "opening": [],
            "rebuttal": opposing[:1],
            "question": [speech for speech in opposing if speech.kind != "question"][-1:],
            "answer": opposing[-1:],
            "audience_answer": [speech for speech in transcript if speech.kind == "audience_question"],
            "closing": [speech for speech in transcript if speech.side == self._side][:1],
        }[kind]
        fact = self._evidence.pop(0) if self._evidence and kind in ("opening", "rebuttal") else None
        openings = {"question": "How", "answer": "My answer is that", "audience_answer": "My answer is that"}
        text = await self._seat.say(
            prompts("small_speech", **self._shared, kind=kind, heard=heard, fact=fact),
            tokens=min(tokens, SMALL_TOKENS),
            opening_words=openings.get(kind, f"I argue {self._position} because"),
            sentences={"opening": 3, "question": 1}.get(kind, 2),
            remember=False,
        )
        return f"{text}\n\n{one_line(fact.quote)} [{fact.id}]" if fact else text
