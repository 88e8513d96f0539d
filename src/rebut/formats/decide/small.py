"""The advocate for small models. Code picks the evidence and attaches it; the model does one small job a call."""

from collections.abc import Awaitable, Sequence

from rebut.case.entries import News, Steelman
from rebut.case.question import yes_or_no
from rebut.case.score import Finding
from rebut.clerk.arguing import bare_fact
from rebut.clerk.clerk import Clerk, Draft
from rebut.clerk.figures import missing_figures
from rebut.clerk.library import Dossier, Query
from rebut.clerk.stance import plain
from rebut.clerk.statements import leans_on_context
from rebut.engine.debate import Debate
from rebut.formats.decide.advocate import Advocate, Speech
from rebut.formats.decide.types import NO_CONDITION
from rebut.record.blocks import Claim, Evidence
from rebut.sources.corpus import Passage
from rebut.text import overlap, words

ATTACKS = 2
_PASSAGES = 10
_ANGLES = ("money", "people's lives", "the long term", "what is practical", "fairness", "the alternatives")


class SmallAdvocate(Advocate):
    """A long history confuses a small model, so this object remembers in its place."""

    def __init__(self, debate: Debate, clerk: Clerk, side: str, claims: int) -> None:
        super().__init__(debate, side, "small_rules", 0, Dossier())
        self._clerk, self._claims = clerk, claims
        self._unused: list[Finding] = []
        self._used = [each for claim in self.own() for each in claim.evidence]
        self._answered: set[str] = set()

    async def open(self) -> Speech:
        if self._clerk.library is None:
            recalled = await self._most_of([self._recall(angle=angle) for angle in _ANGLES[: self._claims]])
            return Speech(self.side, recalled)
        query = await self._research([])
        return Speech(self.side, await self._points(self._claims), queries=[query])

    async def attack(self, targets: Sequence[Claim]) -> Speech:
        chosen = [claim for claim in targets if claim.stands and claim.id not in self._answered][:ATTACKS]
        if self._clerk.library:
            await self._research(chosen)
        points = []
        for target in chosen:
            self._answered.add(target.id)
            if self._clerk.library is None:
                points.append(self._recall(target=target))
            elif evidence := self._take(near=target.text):
                points.append(self._restate("small_argue", evidence, attacks=target.id))
        return Speech(self.side, await self._most_of(points))

    async def revise(self) -> Speech:
        """A small model cannot weigh an attack, so the clerk's mark chooses: defend, try again or withdraw."""
        attacked = self.attacked()
        best = next((claim for claim in self.opposing() if claim.stands), None)
        unsupported = [claim for claim in attacked if claim.status == "unsupported" and claim.evidence]
        own_best = next((claim for claim in self.own() if claim.stands), None)
        concession, condition = await self.debate.together(
            [
                self._respond("small_concede", best, "I concede that", "Nothing."),
                self._respond("small_doubt", own_best, "I would change my mind if", NO_CONDITION),
            ]
        )
        amendments = [self._restate("small_restate", each.evidence[0], id=each.id) for each in unsupported]
        return Speech(
            self.side,
            await self._most_of(amendments),
            defended=[claim.id for claim in attacked if claim.stands],
            withdrawn=[claim.id for claim in attacked if claim.failed and claim not in unsupported],
            steelman=Steelman(
                side=self.side,
                strongest_opposing_point=f"{best.id}: {best.text}" if best else "The other side has no standing claim.",
                concession=concession,
                would_change_mind=condition,
            ),
        )

    async def respond(self, news: News) -> Speech:
        """It takes its best sentences from the new sources, and from a search for what the person asked."""
        if (library := self._clerk.library) is None:
            return Speech(self.side)
        said = [*news.questions, *(each.reason for each in news.objections)]
        passages = [passage for source in news.sources for passage in library.open(source)][:_PASSAGES]
        await self._read([*passages, *(await library.search(said, _PASSAGES // 2) if said else [])])
        return Speech(self.side, await self._points(ATTACKS))

    async def _research(self, targets: Sequence[Claim]) -> str:
        assert self._clerk.library
        prompt = self.prompt("small_search", opposing=targets[:1])
        query = (await self.seat.ask(prompt, Query, tokens=48, remember=False)).query
        self.announce([query])
        aids = [claim.text for claim in targets] or self._angles()
        await self._read(await self._clerk.library.search([query, *aids], _PASSAGES // 2 if targets else _PASSAGES))
        return query

    async def _read(self, passages: Sequence[Passage]) -> None:
        """Among several options, its own is weighed as a proposal to accept or reject."""
        question, side = self.question, self.side
        if not question.two_sided:
            question, side = yes_or_no(question.text, f"We should choose {question.name(side)}.", "choice"), "for"
        findings = await self._clerk.sort(question, self.dossier.add(passages), self.side.lower())
        self._unused += [each for each in findings if each.side == side]

    async def _points(self, count: int) -> list[Draft]:
        chosen = [each for _ in range(count) if (each := self._take())]
        facts = await self._most_of([self._restate("small_argue", each) for each in chosen])
        argued = await self.debate.quorum([self._argue(fact) for fact in facts], need=0, of="arguments")
        return [each or fact for each, fact in zip(argued, facts, strict=True)]

    async def _respond(self, template: str, claim: Claim | None, opening: str, otherwise: str) -> str:
        if claim is None:
            return otherwise
        prompt = self.prompt(template, claim=claim)
        return await self.seat.say(prompt, tokens=70, opening_words=opening, sentences=1, remember=False)

    def _angles(self) -> list[str]:
        """The upside for Bull and the risks for Bear, should the model's own query go astray."""
        wanted = self.side == "for"
        angles = [f"{'advantages' if t.approved == wanted else 'problems'} of {t.text}" for t in self.question.targets]
        return angles or [self.question.statement]

    def _take(self, near: str = "") -> Evidence | None:
        """The best unused sentence: strong, specific, able to stand alone, from a fresh source, and no repeat."""

        def merit(finding: Finding) -> float:
            quote = plain(finding.evidence.quote)
            awkward = leans_on_context(quote) + (len(quote) > 260) + (not quote.endswith("."))
            substance = min(1, len({word for word in words(quote) if len(word) > 4} - topic) / 8)
            same_source = sum(each.source == finding.evidence.source for each in self._used)
            return finding.strength * substance * 0.6**awkward * 0.85**same_source * (1 + 4 * overlap(quote, near))

        topic = set(words(self.question.text))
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
        fact = await bare_fact(self.seat, prompt, f"I argue {self.question.position(self.side)} because")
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
