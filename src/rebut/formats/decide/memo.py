"""The memo: the answer first, then the argument for it, then all that a sceptic would ask."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from rebut.case import stability
from rebut.case.question import Question
from rebut.case.score import MARGIN, EvidenceScore
from rebut.clerk.arguing import headline
from rebut.formats.decide.types import Decision
from rebut.record.blocks import SIDES, Block, Claim, Claims, Heading, Quotes, Side, Table, Text, opposite
from rebut.record.results import Stability
from rebut.text import counted

_SCORE_METHOD = (
    "Code computes it from the sentences that a neutral search finds. Each source has at most one vote, and copies "
    f"count once. A side needs {(1 + MARGIN) / 2:.1%} of the weight to lead."
)


def with_memo(decision: Decision, motion: Question) -> Decision:
    decision = decision.model_copy(update={"stability": _stability(decision)})
    summary = headline(decision.verdict, motion, sourced=decision.evidence_score is not None)
    return decision.model_copy(update={"summary": summary, "memo": list(_Memo(decision, motion).blocks())})


def _stability(decision: Decision) -> Stability:
    found = Stability()
    if score := decision.evidence_score:
        weights = attrgetter("weight_for", "weight_against")
        found = stability.by_sources([group[0] for group in score.groups], lambda gone: weights(score.without(gone)))
    if decision.rulings:
        found.order_swap = "held" if len({each.verdict for each in decision.rulings}) == 1 else "changed"
    return found


class _Memo:
    def __init__(self, decision: Decision, motion: Question) -> None:
        self._decision, self._motion = decision, motion
        self._winner = next((side for side in SIDES if side == decision.verdict), None)
        self._unshown = {claim.id: claim for claim in decision.claims}

    def blocks(self) -> Iterator[Block]:
        yield from self._answer()
        if self._winner:
            yield from _section("Why", self._reasons(self._winner))
            yield from _section("The best point on the other side", self._best_opposing(opposite(self._winner)))
        else:
            for side in SIDES:
                yield from _section(self._motion.case_title(side), self._reasons(side))
        yield from stability.section(self._decision.stability or Stability())
        yield from _section("What each side concedes", self._concessions())
        yield from _section(f"What would {'reverse the verdict' if self._winner else 'settle it'}", self._reversal())
        rest = list(self._unshown.values())
        yield from _section("Other points that stand", self._show(claim for claim in rest if claim.stands))
        struck = " or struck" if any(claim.struck for claim in self._decision.claims) else ""
        yield from _section(f"Claims that failed or were withdrawn{struck}", self._failed())
        yield from _section("How it was decided", self._method())

    def _answer(self) -> Iterator[Block]:
        decision = self._decision
        if len({ruling.verdict for ruling in decision.rulings}) == 1:
            yield Text(text=decision.rulings[0].answer)
        elif decision.rulings:
            yield Text(text="The judge ruled twice, once with each side speaking first, and the two rulings differ.")
        elif decision.evidence_score and decision.evidence_score.findings:
            yield Text(text=f"{self._tally(decision.evidence_score)} This evidence score decided the question.")
            if decision.narration:
                yield Text(label="In the model's words", text=decision.narration)

    def _reasons(self, side: Side) -> Iterator[Block]:
        if ruling := next((each for each in self._decision.rulings if each.verdict == side), None):
            for number, reason in enumerate(ruling.reasons, 1):
                yield Text(label=f"Reason {number}", text=reason.text)
                cited = [self._unshown[each] for each in reason.claims if each in self._unshown]
                yield from self._show(claim for claim in cited if claim.stands and claim.side == side)
        elif standing := self._standing(side):
            yield from self._show(standing[:4])
        elif score := self._decision.evidence_score:  # The score counts sentences that no advocate used.
            findings = sorted((each for each in score.findings if each.side == side), key=lambda each: -each.strength)
            if findings:
                yield Quotes(label="From the sources", evidence=[each.evidence for each in findings[:3]])

    def _best_opposing(self, loser: Side) -> Iterator[Block]:
        chosen = {ruling.best_opposing_claim for ruling in self._decision.rulings[:1]}
        standing = sorted(self._standing(loser), key=lambda claim: claim.id not in chosen)
        yield from self._show(standing[:1]) if standing else [Text(text="None of its claims survived the debate.")]

    def _concessions(self) -> Iterator[Block]:
        for steelman in self._decision.steelmen:
            yield Text(label=self._motion.name(steelman.side), text=steelman.concession)

    def _reversal(self) -> Iterator[Block]:
        for ruling in self._decision.rulings[:1]:
            if ruling.would_reverse:
                yield Text(label="The judge", text=ruling.would_reverse)
        for steelman in self._decision.steelmen:
            if self._winner in (None, steelman.side):
                yield Text(label=self._motion.name(steelman.side), text=steelman.would_change_mind)

    def _failed(self) -> Iterator[Block]:
        claims = self._decision.claims
        failed = [claim for claim in claims if not claim.stands]
        failed += [claim.original for claim in claims if claim.original and claim.original.failed]
        if failed:
            yield Text(text="These carried no weight.")
            yield Claims(claims=failed)

    def _method(self) -> Iterator[Block]:
        decision, name = self._decision, self._motion.name
        if decision.rulings:
            yield Text(text="The judge saw no model names, and ruled once in each order. Marks are out of 10.")
            rows = [
                [name(each.first), each.verdict.replace("_", " "), *(f"{each.marks[side].total:.1f}" for side in SIDES)]
                for each in decision.rulings
            ]
            yield Table(columns=["Read first", "Ruling", *map(name, SIDES)], rows=rows)
        elif decision.steelmen:
            yield Text(text="A small model is too weak to judge, so the evidence score decides and it only narrates.")
        score = decision.evidence_score
        if score and decision.claims:
            yield Text(text="The clerk checked each claim against the text quoted under it. Arguments are not checked.")
        if score is None:
            yield Text(
                text="No sources were given. Every claim comes from the models' own knowledge and is unverified."
            )
        elif not score.findings:
            yield Text(text="A neutral search of the sources found no sentence that helps either side.")
        else:
            clash = decision.rulings and score.favours and self._winner and score.favours != self._winner
            lead = f"{self._tally(score)} {'It disagrees with the judge. ' * bool(clash)}" if decision.rulings else ""
            yield Text(label="Evidence score", text=lead + _SCORE_METHOD)
            rows = [[" = ".join(s.sources), str(s.findings_for), str(s.findings_against)] for s in score.sources]
            yield Table(columns=["Sentences in", *map(name, SIDES)], rows=rows)

    def _tally(self, score: EvidenceScore) -> str:
        side: Side = "for" if score.lean >= 0 else "against"
        direction = f"with {self._motion.name(side)}" if self._motion.choice else f"{side} the motion"
        sentences = counted(len(score.findings), "relevant sentence")
        sources = counted(len(score.sources), "independent source")
        return f"Across {sentences} in {sources}, {(1 + abs(score.lean)) / 2:.0%} of the weight is {direction}."

    def _standing(self, side: Side) -> list[Claim]:
        """Claims not yet shown, supported ones first."""
        claims = [claim for claim in self._unshown.values() if claim.side == side and claim.stands]
        return sorted(claims, key=lambda claim: claim.status != "supported")

    def _show(self, claims: Iterable[Claim]) -> Iterator[Block]:
        """Each claim appears in the memo once."""
        if shown := [self._unshown.pop(claim.id) for claim in list(claims)]:
            yield Claims(claims=shown)


def _section(title: str, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [Heading(text=title), *body] if body else []
