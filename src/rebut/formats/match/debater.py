"""A debater: one growing conversation for a capable model, or a few sentences a call for a small one."""

from collections.abc import Sequence

from rebut.case.claims import Evidence, Side, opposite
from rebut.case.question import Question
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.engine.templates import Prompts
from rebut.formats.match.types import Speech, SpeechKind, quotations_for_jury
from rebut.text import one_line
from rebut.tools.investigator import Investigator, searching

prompts = Prompts("rebut.formats.match")

SMALL_TOKENS = 110
# The share of the allowance for looking things up that each kind of speech gets. The others get none.
LOOKUP_SHARES: dict[SpeechKind, float] = {"opening": 1, "rebuttal": 0.5}


class Debater:
    def __init__(self, debate: Debate, motion: Question, side: Side, folder: SharedPrefix) -> None:
        self._shared = {"spec": debate.spec, "motion": motion, "side": side, "blind": debate.blind}
        rules = prompts("debater_rules", **self._shared, sourced=debate.sourced)
        seat = debate.seat(side, rules, temperature=0.7, rival=opposite(side), shared=folder.shared)
        self._reader = Investigator(debate, folder, seat)
        self.dossier = self._reader.dossier
        self._side, self._first_searches = side, [searching(query) for query in motion.neutral_queries()]
        self._heard = 0

    async def speak(self, kind: SpeechKind, tokens: int, transcript: Sequence[Speech]) -> str:
        """Make a speech. Only new speeches are sent, since the seat's history has the earlier ones."""
        news, self._heard = transcript[self._heard :], len(transcript)
        values = {
            "kind": kind,
            "words": tokens * 2 // 3,
            "speeches": [speech for speech in news if speech.side != self._side],
            "quotations": quotations_for_jury,
        }
        # A sentence that the opponent has cited may be cited back.
        self._reader.may_cite(claim for speech in news for claim in speech.claims)
        failed = [claim for speech in news if speech.side == self._side for claim in speech.claims if claim.failed]
        return await self._reader.say(
            prompts("speech", **self._shared, **values, failed=failed),
            tokens=tokens,
            share=LOOKUP_SHARES.get(kind, 0),
            start=self._first_searches if kind == "opening" else (),
        )


class SmallDebater:
    """A small model's debater, which hears only what it must answer. Code chooses its evidence, and quotes it."""

    def __init__(self, debate: Debate, motion: Question, side: Side, evidence: Sequence[Evidence]) -> None:
        self._shared = {"spec": debate.spec, "motion": motion, "side": side}
        self._seat = debate.seat(side, prompts("small_debater_rules", **self._shared), temperature=0.5)
        self._side, self._position = side, motion.position(side)
        self._evidence, self.dossier = list(evidence), Dossier()
        self.dossier.note(evidence)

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
