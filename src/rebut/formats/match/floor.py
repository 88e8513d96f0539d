"""Where the debaters speak. A speech joins the transcript once both are in and the clerk has checked them."""

from collections.abc import Sequence
from typing import Self

from rebut.case.claims import SIDES, Claim, Side
from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk.checks.inspection import Draft, cited_sentences
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.formats.match.debater import Debater, SmallDebater
from rebut.formats.match.types import Speech, SpeechKind
from rebut.record.blocks import Block, Claims, Text

_PASSAGES = 24  # From which a small debater's evidence is chosen.


class MatchFloor:
    def __init__(self, debate: Debate, motion: Question) -> None:
        self._debate, self._motion = debate, motion
        self.models = {side: debate.spec.cast[side] for side in SIDES}
        self._clerk = Clerk(debate)
        self._debaters: dict[Side, Debater | SmallDebater] = {}
        self.transcript: list[Speech] = []

    @classmethod
    async def open(cls, debate: Debate, motion: Question, reading: int) -> Self:
        """Seat the debaters. Capable ones read the documents alike, and code chooses a small one's evidence."""
        floor = cls(debate, motion)
        capable = [side for side in SIDES if not debate.card(side).small]
        folder = SharedPrefix(debate, floor._clerk.library, capable, reading)
        findings = await floor._survey() if len(capable) < len(SIDES) else []
        for side in SIDES:
            if side in capable:
                floor._debaters[side] = Debater(debate, motion, side, folder)
            else:
                evidence = [finding.evidence for finding in findings if finding.side == side]
                floor._debaters[side] = SmallDebater(debate, motion, side, evidence)
        return floor

    async def _survey(self) -> list[Finding]:
        """Have the clerk find the sentences that help a side, the strongest first."""
        library = self._clerk.library
        passages = await library.search(self._motion.neutral_queries(), _PASSAGES) if library else []
        findings = await self._clerk.sort(self._motion, passages, "survey")
        return sorted(findings, key=lambda finding: -finding.strength)

    async def hear(self, kind: SpeechKind, tokens: int) -> None:
        speeches = await self._debate.together(self._speech(side, kind, tokens) for side in SIDES)
        self.transcript.extend(speeches)
        for side, speech in zip(SIDES, speeches, strict=True):
            checked: Sequence[Block] = [Claims(claims=speech.claims)] if speech.claims else []
            speaker = f"{self._motion.name(side)}, {kind.replace('_', ' ')}"
            self._debate.turn(speaker, side, [Text(text=speech.text), *checked], by=side)

    async def _speech(self, side: Side, kind: SpeechKind, tokens: int) -> Speech:
        debater = self._debaters[side]
        text = await debater.speak(kind, tokens, self.transcript)
        claims: list[Claim] = []
        if self._clerk.library:
            earlier = sum(len(speech.claims) for speech in self.transcript if speech.side == side)
            drafts = [
                Draft(Claim(id=f"{side[0].upper()}{number}", side=side, text=sentence))
                for number, sentence in enumerate(cited_sentences(text), earlier + 1)
            ]
            claims = await self._clerk.check(drafts, debater.dossier, side)
            quotable = [*debater.dossier.texts(), self._motion.text, *(speech.text for speech in self.transcript)]
            text = flag_misquotations(text, quotable)
        return Speech(phase=self._debate.phase_title, kind=kind, side=side, text=text, claims=claims)
