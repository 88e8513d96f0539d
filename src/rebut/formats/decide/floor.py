"""The floor takes speeches into the case. Nothing enters unchecked."""

from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import replace

from rebut.case.claims import PERSON, Claim, next_id
from rebut.case.entries import Claimed, Conceded, Revised, Steelman
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.clerk import Clerk
from rebut.engine.debate import Debate
from rebut.formats.decide.advocate import Advocate, Speech
from rebut.formats.decide.points import repeats
from rebut.formats.decide.repairs import check_with_repairs
from rebut.options.reopen import Objection
from rebut.record.blocks import Block, Claims, Text


class Floor:
    def __init__(self, debate: Debate, clerk: Clerk, advocates: Sequence[Advocate]) -> None:
        self._debate, self._case, self._clerk = debate, debate.case, clerk
        self._advocates = {advocate.side: advocate for advocate in advocates}

    def has_nothing_relevant(self) -> bool:
        """Tell whether there are sources, and no advocate found anything in them."""
        return self._debate.sourced and not any(claim.stands or claim.evidence for claim in self._case.claims)

    async def hear(self, speaking: Iterable[Awaitable[Speech]]) -> int:
        """Take speeches at once, let each speaker repair what fails, and admit their claims. Return how many."""
        speeches = await self._debate.together(speaking)
        checked = await self._debate.together(map(self._check, speeches))
        for speech, claims in zip(speeches, checked, strict=True):
            self._admit(speech, claims)
        return sum(map(len, checked))

    async def hear_objections(self, objections: Sequence[Objection]) -> None:
        """Enter each objection as an attack by a rival advocate, so that no judge can tell whose it is."""
        for number, objection in enumerate(objections, 1):
            target = self._case.claim_called(objection.claim)
            rival = next(advocate for side, advocate in reversed(self._advocates.items()) if side != target.side)
            rival.heard()
            claim = Claim(id="", side=rival.side, text=objection.reason, attacks=target.id, author=PERSON)
            draft = Draft(claim.model_copy(update={"id": next_id(self._letter(rival.side), self._case.claims)}))
            [checked] = await self._clerk.check([draft], rival.dossier, f"objection-{number}")
            self._case.enter(Claimed(claim=checked))
            self._debate.turn("Your objection", None, [Claims(claims=[checked])], by=PERSON)

    async def _check(self, speech: Speech) -> list[Claim]:
        advocate = self._advocates[speech.side]
        drafts = self._numbered(speech)
        claims = await check_with_repairs(self._debate, self._clerk, advocate.reader, drafts, speech.side.lower())
        return [claim.model_copy(update={"reasoning": self._flag(claim.reasoning)}) for claim in claims]

    def _admit(self, speech: Speech, claims: Sequence[Claim]) -> None:
        steelman = speech.steelman and speech.steelman.model_copy(
            update={name: self._flag(text) for name, text in speech.steelman if name != "side"}
        )
        self._case.enter(
            *(Revised(claim=claim_id, revision="defended") for claim_id in speech.defended),
            *(Revised(claim=claim_id, revision="withdrawn") for claim_id in speech.withdrawn),
            *(Claimed(claim=claim) for claim in claims),
            *([Conceded(steelman=steelman)] if steelman else []),
        )
        touched = {*speech.defended, *speech.withdrawn, *(claim.id for claim in claims)}
        changed = [claim for claim in self._case.claims if claim.id in touched]
        self._advocates[speech.side].publish(_blocks(changed, steelman))

    def _numbered(self, speech: Speech) -> list[Draft]:
        """Give a speech's drafts their ids, and drop those that repeat what its side has already claimed."""
        kept: list[Draft] = []
        own = [claim for claim in self._case.claims if claim.side == speech.side]
        for draft in speech.drafts:
            claim = draft.claim
            if not claim.id:
                if any(repeats(claim, earlier) for earlier in own):
                    continue
                claim = claim.model_copy(update={"id": next_id(self._letter(speech.side), [*self._case.claims, *own])})
                own.append(claim)
            kept.append(replace(draft, claim=claim))
        return kept

    def _letter(self, side: str) -> str:
        return self._case.question.option(side).letter

    def _flag(self, prose: str) -> str:
        """Mark any quotation that is neither in the sources shown nor in what the user or a speaker wrote."""
        sources = [text for advocate in self._advocates.values() for text in advocate.dossier.texts()]
        said = [text for claim in self._case.claims for text in (claim.text, claim.reasoning) if '"' not in text]
        spec = self._debate.spec
        return flag_misquotations(prose, [*sources, *said, spec.question, spec.context])


def _blocks(changed: list[Claim], steelman: Steelman | None) -> list[Block]:
    blocks: list[Block] = [Claims(claims=changed)] if changed else []
    if steelman:
        said = {
            "Strongest opposing point": steelman.strongest_opposing_point,
            "Concedes": steelman.concession,
            "Would change its mind": steelman.would_change_mind,
        }
        blocks += [Text(label=label, text=text) for label, text in said.items() if text]
    return blocks or [Text(text="No new claim.")]
