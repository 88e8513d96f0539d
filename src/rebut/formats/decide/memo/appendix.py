"""The memo's appendix: the debate, and all else that a sceptic would ask."""

from collections.abc import Iterable, Iterator

from rebut.case.case import Case
from rebut.case.claims import ANALYST, PERSON, SIDES, Claim
from rebut.case.entries import News
from rebut.case.question import Question
from rebut.case.rulings import Conflict
from rebut.case.score import MARGIN, EvidenceScore
from rebut.case.stability import Stability
from rebut.formats.decide.memo.deciding_sums import flip_chart
from rebut.formats.decide.memo.page import FLIPS, MOST_MISSING, Detail, FirstPage, section
from rebut.formats.decide.types import Decision
from rebut.record.blocks import Block, Claims, Heading, Items, Table, Text
from rebut.report.stability import stability_section
from rebut.text import counted, listed

_FACT_METHOD = "The passages nearest to the statement were read for and against it."
_TABLE_METHOD = (
    "Each note was read on its own, for one option at a time, and code "
    "added up the answers. One serious problem outweighs several mild advantages. Nothing was calculated, so read "
    "the notes before you act."
)
_FLIP_METHOD = (
    "Code moved one input at a time, in every sum that has it. That covers the requirements and gaps in money, "
    "and not how the judge would weigh the rest."
)
_SCORE_METHOD = (
    "Code computes it from the sentences that the standing claims cite. Each source has at most one vote, and copies "
    f"count once. A side needs {(1 + MARGIN) / 2:.1%} of the weight to lead."
)


def appendix(decision: Decision, case: Case, page: FirstPage, *, sourced: bool) -> Iterator[Block]:
    """Write the appendix. It gives the whole ruling too, if the first page could not hold it."""
    question = case.question
    yield Heading(text="Appendix", appendix=True)
    if page.is_abridged:
        yield from section("The ruling in full", page.blocks(Detail(sums=99, flips=0)))
    if len(decision.flips) > page.detail.flips:
        yield from section(FLIPS, flip_chart(decision.flips, page.supports))
    if len(decision.missing) > MOST_MISSING:
        yield from section("Evidence that is missing", [Items(items=decision.missing)])
    reversal = "What would reverse the verdict" if decision.choice else "What would settle it"
    yield from section(reversal, _reversal(decision, question, page))
    yield from _debate(decision, case)
    yield from section("How it was decided", _method(decision, question, sourced=sourced))
    yield from stability_section(decision.stability or Stability(), case.sources)


def _debate(decision: Decision, case: Case) -> Iterator[Block]:
    """List every claim once: each side's, the person's, the analyst's, those of no side, and those that fell."""
    question = case.question
    standing = [claim for claim in decision.claims if claim.stands and claim.author != PERSON]
    for side in question.ids:
        own = _claims(claim for claim in standing if claim.side == side)
        concessions = [
            Text(label="Concedes", text=steelman.concession)
            for steelman in decision.steelmen
            if steelman.side == side and steelman.concession
        ]
        yield from section(question.case_title(side), [*own, *concessions])
        drawbacks = _claims(claim for claim in standing if claim.is_drawback_of(side))
        yield from section(f"The case against {question.name(side)}", drawbacks)
    objections = [claim for claim in decision.claims if claim.stands and claim.author == PERSON]
    facts = [Text(label="Fact", text=f"“{words}”") for words in case.sources.statements.values()]
    asked = [Text(label="Question", text=f"“{words}”") for news in case.all(News) for words in news.questions]
    yield from section("From the person who asked", [*facts, *asked, *_claims(objections)])
    measured = [claim for claim in standing if claim.author == ANALYST]
    yield from section("The requirements, worked out alike for every option", _claims(measured))
    yield from section("Figures that differed", map(_conflict, decision.conflicts))
    neutral = [claim for claim in standing if claim.side is None and claim.author != ANALYST]
    others = [claim for claim in neutral if not any(map(claim.is_drawback_of, question.ids))]
    yield from section("Other claims", _claims(others))
    lapsed = " or struck" if any(claim.struck for claim in decision.claims) else ""
    lapsed += ", or are stale" if any(claim.stale and not claim.struck for claim in decision.claims) else ""
    yield from section(f"Claims that failed or were withdrawn{lapsed}", _failed(decision))


def _claims(claims: Iterable[Claim]) -> list[Block]:
    return [Claims(claims=found)] if (found := list(claims)) else []


def _conflict(conflict: Conflict) -> Block:
    outcome = f"The judge accepted {conflict.accepted}." if conflict.accepted else "They measure different things."
    return Text(label=listed(conflict.claims), text=f"{outcome} {conflict.text}")


def _reversal(decision: Decision, question: Question, page: FirstPage) -> Iterator[Block]:
    if decision.would_reverse:
        yield Text(label="The judge", text=decision.would_reverse)
    for steelman in decision.steelmen:
        if decision.chosen_id in (None, steelman.side) and steelman.would_change_mind:
            yield Text(label=question.name(steelman.side), text=steelman.would_change_mind)
    best = {ruling.best_opposing_claim for ruling in decision.rulings[:1]}
    for claim in decision.claims:
        if claim.id in best and claim.stands:
            yield page.supports.of(claim.text, [claim.id]).under(claim.text, "The best point on the other side")


def _failed(decision: Decision) -> Iterator[Block]:
    failed = [claim for claim in decision.claims if not claim.stands]
    failed += [claim.original for claim in decision.claims if claim.original and claim.original.failed]
    if failed:
        yield from (Text(text="These carried no weight."), Claims(claims=failed))


def _method(decision: Decision, question: Question, *, sourced: bool) -> Iterator[Block]:
    if decision.decided_by == "model":
        yield Text(text="One model made every case and then ruled. No opponent tested its claims.")
    if decision.rulings:
        yield Text(
            text="The judge saw no model names, and ruled once in each order. Its marks for the advocates are out "
            "of 10, and have no part in the verdict."
        )
        sides = list(decision.rulings[0].marks)
        rows = [
            [question.name(ruling.first), question.verdict_name(ruling.verdict)]
            + [f"{ruling.marks[side].total:.1f}" for side in sides]
            for ruling in decision.rulings
        ]
        yield Table(columns=["Read first", "Ruling", *map(question.name, sides)], rows=rows)
    elif decision.decided_by == "table":
        yield Text(text=_FACT_METHOD if question.kind == "fact" else _TABLE_METHOD)
    if not sourced and decision.claims:
        yield Text(text="No sources were given. Every claim comes from the models' own knowledge and is unverified.")
    elif decision.claims and decision.rulings:
        yield Text(text="The clerk checked each claim against the text quoted under it. Arguments are not checked.")
    if decision.flips:
        yield Text(label=FLIPS, text=_FLIP_METHOD)
    if score := decision.evidence_score:
        yield from _score(score, question)


def _score(score: EvidenceScore, question: Question) -> Iterator[Block]:
    if not score.findings:
        yield Text(text="No standing claim cites a sentence that helps one side alone.")
        return
    side = "for" if score.lean >= 0 else "against"
    direction = f"{side} the motion" if question.yes_or_no else f"with {question.name(side)}"
    found = f"{counted(len(score.findings), 'cited sentence')} in {counted(len(score.sources), 'independent source')}"
    tally = f"Across {found}, {(1 + abs(score.lean)) / 2:.0%} of the weight is {direction}."
    yield Text(label="Evidence score", text=f"{tally} {_SCORE_METHOD}")
    rows = [
        [" = ".join(weight.sources), str(weight.findings_for), str(weight.findings_against)] for weight in score.sources
    ]
    yield Table(columns=["Sentences in", *map(question.name, SIDES)], rows=rows)
