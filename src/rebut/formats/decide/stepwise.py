"""The advocate for small models. Code picks the evidence and attaches it; the model does one small job a call."""

from collections.abc import Awaitable, Sequence

from rebut.case.question import Question
from rebut.case.score import Finding
from rebut.clerk.arguing import bare_fact
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.figures import missing_figures
from rebut.clerk.library import Query
from rebut.clerk.stance import plain
from rebut.clerk.statements import leans_on_context
from rebut.engine.debate import Debate
from rebut.formats.decide.advocate import Advocate, Revision
from rebut.formats.decide.types import NO_CONDITION, DecideOptions, Steelman
from rebut.record.blocks import Claim, Evidence, Side
from rebut.text import overlap, words

ATTACKS = 2
_PASSAGES = 10
_ANGLES = ("money", "people's lives", "the long term", "what is practical", "fairness", "the alternatives")


class StepwiseAdvocate(Advocate):
    """A long history confuses a small model, so this object remembers in its place."""

    rules = "small_rules"
    temperature = 0.0

    def __init__(self, debate: Debate, motion: Question, clerk: Clerk, side: Side, options: DecideOptions) -> None:
        super().__init__(debate, motion, clerk, side, options)
        self._unused: list[Finding] = []
        self._used: list[Evidence] = []
        self._answered: set[str] = set()

    async def research(self, opposing: Sequence[Claim]) -> list[str]:
        if (library := self.clerk.library) is None:
            return []
        targets = self._targets(opposing)
        prompt = self.prompt("small_search", opposing=targets[:1])
        query = (await self.seat.ask(prompt, Query, tokens=48, remember=False)).query
        self.announce([query])
        aids = [claim.text for claim in targets] or self._angles()
        passages = self.dossier.add(await library.search([query, *aids], _PASSAGES // 2 if opposing else _PASSAGES))
        findings = await self.clerk.sort(self.motion, passages, self.side)
        self._unused += [each for each in findings if each.side == self.side]
        return [query]

    async def open(self) -> list[Draft]:
        if self.clerk.library is None:
            return await self._most_of([self._recall(angle=angle) for angle in _ANGLES[: self.options.claims]])
        chosen = [each for _ in range(self.options.claims) if (each := self._take())]
        facts = await self._most_of([self._restate("small_argue", each) for each in chosen])
        argued = await self.debate.quorum([self._argue(fact) for fact in facts], need=0, of="arguments")
        return [each or fact for each, fact in zip(argued, facts, strict=True)]

    async def attack(self, own: Sequence[Claim], targets: Sequence[Claim]) -> list[Draft]:
        points = []
        for target in self._targets(targets):
            self._answered.add(target.id)
            if self.clerk.library is None:
                points.append(self._recall(target=target))
            elif evidence := self._take(near=target.text):
                points.append(self._restate("small_argue", evidence, attacks=target.id))
        return await self._most_of(points)

    async def revise(self, claims: Sequence[Claim]) -> Revision:
        """A small model cannot weigh an attack, so the clerk's mark chooses: defend, try again or withdraw."""
        attacked = self.attacked(claims)
        best = next((claim for claim in self.split(claims)[1] if claim.stands), None)
        unsupported = [claim for claim in attacked if claim.status == "unsupported" and claim.evidence]
        own_best = next((claim for claim in self.split(claims)[0] if claim.stands), None)
        concession, condition = await self.debate.together(
            [
                self._respond("small_concede", best, "I concede that", "Nothing."),
                self._respond("small_doubt", own_best, "I would change my mind if", NO_CONDITION),
            ]
        )
        amendments = [self._restate("small_restate", each.evidence[0], id=each.id) for each in unsupported]
        return Revision(
            Steelman(
                side=self.side,
                strongest_opposing_point=f"{best.id}: {best.text}" if best else "The other side has no standing claim.",
                concession=concession,
                would_change_mind=condition,
            ),
            defended=[claim.id for claim in attacked if claim.stands],
            withdrawn=[claim.id for claim in attacked if claim.failed and claim not in unsupported],
            drafts=await self._most_of(amendments),
        )

    async def _respond(self, template: str, claim: Claim | None, opening: str, otherwise: str) -> str:
        if claim is None:
            return otherwise
        prompt = self.prompt(template, claim=claim)
        return await self.seat.say(prompt, tokens=70, opening_words=opening, sentences=1, remember=False)

    def _angles(self) -> list[str]:
        """The upside for Bull and the risks for Bear, should the model's own query go astray."""
        wanted = self.side == "for"
        angles = [f"{'advantages' if t.approved == wanted else 'problems'} of {t.text}" for t in self.motion.targets]
        return angles or [self.motion.statement]

    def _targets(self, opposing: Sequence[Claim]) -> list[Claim]:
        return [claim for claim in opposing if claim.stands and claim.id not in self._answered][:ATTACKS]

    def _take(self, near: str = "") -> Evidence | None:
        """The best unused sentence: strong, specific, able to stand alone, from a fresh source, and no repeat."""

        def merit(finding: Finding) -> float:
            quote = plain(finding.evidence.quote)
            awkward = leans_on_context(quote) + (len(quote) > 260) + (not quote.endswith("."))
            substance = min(1, len({word for word in words(quote) if len(word) > 4} - topic) / 8)
            same_source = sum(each.source == finding.evidence.source for each in self._used)
            return finding.strength * substance * 0.6**awkward * 0.85**same_source * (1 + 4 * overlap(quote, near))

        topic = set(words(self.motion.text))
        fresh = [f for f in self._unused if all(overlap(f.evidence.quote, each.quote) < 0.4 for each in self._used)]
        if not fresh:
            return None
        self._used.append(max(fresh, key=merit).evidence)
        return self._used[-1]

    async def _restate(self, template: str, evidence: Evidence, **fields: str) -> Draft:
        fact = await bare_fact(self.seat, self.prompt(template, fact=plain(evidence.quote)))
        return self.draft(fact, [evidence.id], **fields)

    async def _recall(self, angle: str = "", target: Claim | None = None) -> Draft:
        prompt = self.prompt("small_recall", angle=angle, target=target)
        fact = await bare_fact(self.seat, prompt, f"I argue {self.motion.position(self.side)} because")
        return self.draft(fact, [], attacks=target and target.id)

    async def _argue(self, fact: Draft) -> Draft:
        """The clerk does not check an argument, so one that brings a figure of its own is dropped."""
        argument = await self._respond("small_why", fact.claim, "This matters because", "")
        if missing_figures(argument, fact.claim.text):
            return fact
        return self.draft(fact.claim.text, fact.cites, reasoning=argument)

    async def _most_of(self, points: Sequence[Awaitable[Draft]]) -> list[Draft]:
        drafts = await self.debate.quorum(points, need=(len(points) + 1) // 2, of=f"points from {self.seat.name}")
        return [draft for draft in drafts if draft]
