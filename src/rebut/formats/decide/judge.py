"""The judge of `decide`, `solo` and `panel` rules twice, blind and in opposite orders. Code combines the two."""

from collections.abc import Sequence
from typing import Any

from rebut.case.claims import Claim
from rebut.case.entries import Claimed
from rebut.case.question import Question
from rebut.case.rulings import Assessment, Grounds, Judgement, Reason, Ruling, within_requirements
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.templates import Prompt
from rebut.formats.decide.points import prompts
from rebut.formats.decide.ruling import RulingCheck
from rebut.formats.decide.ruling_reply import reply_tokens, reply_type
from rebut.record.blocks import Block, Claims, Items, Text
from rebut.tools.investigator import Investigator, is_cramped

SHARE = 0.75  # Of the allowance of tool turns.
_NAMED = 60  # Files that the judge is told it has not seen.


async def judge(debate: Debate, clerk: Clerk, folder: SharedPrefix, role: str) -> None:
    """Enter the judge's own claims, which later judges get too, and then the judgement, which they do not."""
    case = debate.case
    question = case.question
    orders = (question.ids, question.ids[::-1])
    ruled = await debate.together(_Judge(debate, clerk, folder, role, order).rule() for order in orders)
    rulings = [ruling for ruling, _ in ruled]
    for ruling, claims in ruled:
        speaker = f"Judge, reading {question.name(ruling.first)} first"
        debate.turn(speaker, None, _blocks(question, ruling, claims), by=f"judge-{ruling.first.lower()}-first")
        case.enter(*(Claimed(claim=claim.model_copy(update={"reasoning": ""})) for claim in claims))

    agreed = rulings[0].verdict == rulings[1].verdict
    judgement = Judgement(
        verdict=rulings[0].verdict if agreed else "too_close",
        decided_by="model" if role == "solo" else "judge",
        grounds=Grounds.model_validate(rulings[0].model_dump()) if agreed else _divided(question, *rulings),
        rulings=rulings,
        copies=clerk.copies_among(case.claims),
    )
    case.enter(judgement)
    standing = {claim.id for claim in case.claims if claim.stands}
    if judgement.verdict in question.ids and standing.isdisjoint(judgement.grounds.cited()):
        debate.notice("The judge's ruling rests on no standing claim. Treat the verdict with suspicion.")


class _Judge:
    def __init__(self, debate: Debate, clerk: Clerk, folder: SharedPrefix, role: str, order: Sequence[str]) -> None:
        self._debate, self._folder, self._order = debate, folder, order
        self._question, self._claims = debate.case.question, debate.admissible.claims
        self._cramped = is_cramped(debate, role)
        name = f"judge-{order[0].lower()}-first"
        seat = debate.seat(name, self._prompt("judge_rules"), role=role, shared=folder.shared)
        self._reader = Investigator(debate, folder, seat)
        self._dossier = self._reader.dossier
        self._reader.may_cite(self._claims)
        letter = "J" if order[0] == self._question.ids[0] else "K"
        self._check = RulingCheck(debate, clerk, self._dossier, name, letter)

    async def rule(self) -> tuple[Ruling, list[Claim]]:
        """Return the ruling and the judge's own claims. A ruling that code finds at fault is asked for again, once."""
        unread = self._folder.unread(self._dossier)
        left_out = {"unread": unread[:_NAMED], "more_unread": len(unread[_NAMED:])}
        ruling = await self._ask(
            self._prompt("ruling", **left_out, conflicts=self._check.conflicts, letter=self._check.next_id), SHARE
        )
        if faults := self._check.faults(ruling):
            again = self._ask(self._prompt("ruling_again", **faults, letter=self._check.next_id), share=0)
            ruling = (await self._debate.quorum([again], need=0, of="second rulings"))[0] or ruling
        ruling = _overruled(self._check.marked(self._check.compared(ruling)), self._question)
        return ruling, self._check.claims

    async def _ask(self, prompt: Prompt, share: float) -> Ruling:
        kind = reply_type(
            self._question, self._order, self._check.conflicts, sourced=self._debate.sourced, cramped=self._cramped
        )
        reply: Any = await self._reader.ask(prompt, kind, tokens=reply_tokens(self._question), share=share)
        return await self._check.read(reply, self._order[0])

    def _prompt(self, name: str, **values: object) -> Prompt:
        debate, admissible = self._debate, self._debate.admissible
        return prompts(
            name,
            spec=debate.spec,
            question=self._question,
            sourced=debate.sourced,
            blind=debate.blind,
            cramped=self._cramped,
            order=self._order,
            claims=self._claims,
            steelmen={steelman.side: steelman for steelman in admissible.steelmen},
            unknowns=admissible.unknowns,
            skipped=debate.spec.skipped[:_NAMED],
            **values,
        )


def _overruled(ruling: Ruling, question: Question) -> Ruling:
    """Replace the verdict and the reasons of a ruling whose winner fails a requirement."""
    verdict = within_requirements(ruling.verdict, ruling, question)
    if verdict == ruling.verdict:
        return ruling
    criteria = {criterion.id: criterion.text for criterion in question.criteria}
    reasons = [
        Reason(
            text=f"{question.option(cell.option).text} fails “{criteria[cell.criterion]}”: {cell.finding}",
            claims=cell.claims,
        )
        for cell in sorted(ruling.failed_cells(), key=lambda cell: cell.option != ruling.verdict)
    ]
    preferred = question.option(ruling.verdict).text
    answer = f"The judge preferred “{preferred}”, but found that it fails a requirement, so it cannot be chosen."
    grounds = Grounds(
        answer=answer, reasons=reasons[:3], **ruling.model_dump(include={"assessments", "missing", "conflicts"})
    )
    return ruling.model_copy(update={**dict(grounds), "verdict": verdict})


def _divided(question: Question, first: Ruling, second: Ruling) -> Grounds:
    """Combine the grounds of two rulings that differ. A cell is rated only where they rate it alike."""
    ratings = {(cell.option, cell.criterion): cell.rating for cell in second.assessments}

    def agreed(cell: Assessment) -> Assessment:
        alike = ratings[cell.option, cell.criterion] == cell.rating
        return cell if alike else cell.model_copy(update={"rating": "unknown", "finding": "The two rulings differ."})

    names = [question.verdict_name(ruling.verdict) for ruling in (first, second)]
    return Grounds(
        answer=f"The judge ruled twice, in opposite orders, and the rulings differ: “{names[0]}”, then “{names[1]}”.",
        assessments=list(map(agreed, first.assessments)),
        reasons=[
            Reason(text=f"For “{name}”: {reason.text}", claims=reason.claims)
            for name, ruling in zip(names, (first, second), strict=True)
            for reason in ruling.reasons[:1]
        ],
        missing=first.missing,
        would_reverse=first.would_reverse,
        conflicts=[
            conflict
            for conflict, again in zip(first.conflicts, second.conflicts, strict=True)
            if conflict.accepted == again.accepted
        ],
    )


def _blocks(question: Question, ruling: Ruling, claims: list[Claim]) -> list[Block]:
    own: list[Block] = [Claims(claims=claims)] if claims else []
    return [
        Text(label=f"Rules: {question.verdict_name(ruling.verdict)}", text=ruling.answer),
        Items(items=[reason.text for reason in ruling.reasons]),
        *own,
    ]
