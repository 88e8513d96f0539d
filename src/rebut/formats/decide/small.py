"""The advocates for small models. Where there are sources they only quote, since a small model's gloss adds nothing."""

from collections.abc import Sequence

from rebut.case.entries import News, Steelman
from rebut.case.table import Effect, heaviest_first
from rebut.clerk.arguing import bare_fact
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.library import Dossier
from rebut.clerk.neighbours import Neighbours
from rebut.clerk.notes import Names, quoted
from rebut.engine.debate import Debate
from rebut.formats.decide.advocate import Advocate, Speech
from rebut.record.blocks import Claim

ATTACKS = 2
_SAME_MATTER = 0.4  # Cosine similarity, with the options' names left out.
_ANGLES = ("money", "people's lives", "the long term", "what is practical", "fairness", "the alternatives")


class SmallAdvocate(Advocate):
    def __init__(self, debate: Debate, side: str, claims: int) -> None:
        super().__init__(debate, side, "small_rules", 0, Dossier())
        self._claims = claims

    async def revise(self) -> Speech:
        """A small model cannot weigh an attack, so the clerk's mark decides whether a claim is kept."""
        attacked, best = self.attacked(), next((claim for claim in self.opposing() if claim.stands), None)
        point = f"{best.id}: {best.text}" if best else "The other side has no standing claim."
        return Speech(
            self.side,
            defended=[claim.id for claim in attacked if claim.stands],
            withdrawn=[claim.id for claim in attacked if claim.failed],
            steelman=Steelman(side=self.side, strongest_opposing_point=point, concession="", would_change_mind=""),
        )


class QuotingAdvocate(SmallAdvocate):
    """It brings the weightiest notes that the clerk's appraisal found for its option, and against the others."""

    def __init__(self, debate: Debate, clerk: Clerk, side: str, claims: int) -> None:
        super().__init__(debate, side, claims)
        self._clerk = clerk

    async def open(self) -> Speech:
        helpful = await self._unused()
        own = [each for each in helpful if self.question.two_sided or each.option == self.side]
        return Speech(self.side, [self._quote(each) for each in own[: self._claims]])

    async def attack(self, targets: Sequence[Claim]) -> Speech:
        """A note attacks a claim only if it is about the same option and matter. Otherwise it is a point of its own."""
        drafts = []
        for effect in (await self._unused())[:ATTACKS]:
            rivals = [
                each for each in targets if each.stands and (self.question.yes_or_no or each.side == effect.option)
            ]
            drafts.append(self._quote(effect, attacks=await self._borne_on(effect, rivals)))
        return Speech(self.side, drafts)

    async def respond(self, news: News) -> Speech:
        new = [each for each in await self._unused() if each.evidence[0].source in news.sources]
        return Speech(self.side, [self._quote(each) for each in new[:ATTACKS]])

    async def _unused(self) -> list[Effect]:
        """What helps this side and nobody has said. Among several options, each answers the next one's case."""
        ids, said = self.question.ids, {each.id for claim in self.heard() for each in claim.evidence}
        rival = ids[(ids.index(self.side) + 1) % len(ids)]
        effects = heaviest_first((await self._clerk.appraise(self.question)).effects)
        helpful = [each for each in effects if each.option == (self.side if each.weight > 0 else rival)]
        return list({each.evidence[0].id: each for each in helpful if each.evidence[0].id not in said}.values())

    async def _borne_on(self, effect: Effect, claims: Sequence[Claim]) -> str | None:
        names, text = Names(self.question), quoted(effect.evidence)

        async def nearest() -> list[str]:
            neighbours = Neighbours(self._clerk.encoders)
            await neighbours.learn({each.id: names.removed_from(each.text) for each in claims})
            return await neighbours.near(names.removed_from(text), 1, _SAME_MATTER)

        inputs = [text, [(each.id, each.text) for each in claims]]
        return next(iter(await self.debate.step("clerk", "bearing", inputs, list[str], nearest)), None)

    def _quote(self, effect: Effect, attacks: str | None = None) -> Draft:
        self.dossier.note(effect.evidence)
        return self.draft(quoted(effect.evidence), [each.id for each in effect.evidence], attacks=attacks)


class RecallingAdvocate(SmallAdvocate):
    """With no sources, the model gives one reason a call from what it knows."""

    async def open(self) -> Speech:
        return await self._recall([(angle, None) for angle in _ANGLES[: self._claims]])

    async def attack(self, targets: Sequence[Claim]) -> Speech:
        answered = {claim.attacks for claim in self.own()}
        return await self._recall([("", each) for each in targets if each.stands and each.id not in answered][:ATTACKS])

    async def respond(self, news: News) -> Speech:
        return Speech(self.side)

    async def _recall(self, cues: Sequence[tuple[str, Claim | None]]) -> Speech:
        async def point(angle: str, target: Claim | None) -> Draft:
            prompt = self.prompt("small_recall", angle=angle, target=target)
            fact = await bare_fact(self.seat, prompt, f"I argue {self.question.position(self.side)} because")
            return self.draft(fact, [], attacks=target and target.id)

        points = [point(*cue) for cue in cues]
        drafts = await self.debate.quorum(points, need=(len(points) + 1) // 2, of=f"points from {self.seat.name}")
        return Speech(self.side, [draft for draft in drafts if draft])
