"""The result of `decide`, `solo` and `panel`, as a view of the case."""

from collections.abc import Collection, Iterator

from rebut.case import stability
from rebut.case.case import Case
from rebut.case.entries import Framed
from rebut.case.flips import flip_points
from rebut.case.question import Question
from rebut.case.rulings import Judgement, answered
from rebut.case.score import EvidenceScore, findings_in, score_evidence
from rebut.case.stability import Stability
from rebut.clerk.arguing import headline
from rebut.engine.spec import Spec
from rebut.formats.decide.memo.appendix import appendix
from rebut.formats.decide.memo.changes import changes
from rebut.formats.decide.memo.page import FirstPage
from rebut.formats.decide.types import Decision
from rebut.record.blocks import Block, Text
from rebut.record.results import Outcome
from rebut.text import counted, listed


def decision(case: Case, spec: Spec) -> Decision:
    """Return what is known so far. Until there is a judgement, that is all but the verdict and the memo."""
    if not case.last(Framed):
        return Decision(claims=case.claims)
    question, judgement = case.question, case.last(Judgement)
    found = Decision(
        **answered(question, judgement.verdict if judgement else None),
        kind=question.kind,
        offered=question.offered,
        claims=case.claims,
        steelmen=case.steelmen,
    )
    if judgement is None:
        return found

    sourced, changed = _is_sourced(case, spec), case.changed_since(judgement)
    score = score_evidence(findings_in(case.claims), judgement.copies) if sourced and question.two_sided else None
    found = found.model_copy(
        update={
            **dict(judgement.grounds),
            "decided_by": judgement.decided_by,
            "out_of_date": _is_out_of_date(case, judgement),
            "changes": [] if changed else list(changes(case)),
            "rulings": judgement.rulings,
            "evidence_score": score,
            "stability": _stability(case, judgement, score),
            "summary": verdict_line(case, spec).summary,
        }
    )
    if not found.out_of_date:
        found.flips = flip_points(question, judgement.verdict, judgement.grounds, case.claims)
    method = "" if judgement.rulings else "".join(case.reported("method", str)[-1:])
    page = FirstPage(found, question, case.sources, method)
    found.memo = [
        *_without(case, judgement, score),
        *page.fitted(),
        *appendix(found, case, page, sourced=sourced),
    ]
    return found


def verdict_line(case: Case, spec: Spec) -> Outcome:
    """Return the answer in a sentence or two, which is all that a finished run stores beside its case."""
    judgement = case.last(Judgement)
    assert judgement
    sentences = list(_verdict(case.question, judgement, sourced=_is_sourced(case, spec)))
    if _is_out_of_date(case, judgement):
        gone = listed(list(map(case.sources.path_of, case.changed_since(judgement)))) or "some of its evidence"
        sentences.insert(0, f"Out of date, since it was ruled before {gone} was struck or changed.")
    return Outcome(summary=" ".join(sentences))


def _is_sourced(case: Case, spec: Spec) -> bool:
    return bool(case.sources.files or spec.web)


def _is_out_of_date(case: Case, judgement: Judgement) -> bool:
    cited = set(judgement.grounds.cited())
    return bool(case.changed_since(judgement)) or any(claim.stale for claim in case.claims if claim.id in cited)


def _without(case: Case, judgement: Judgement, score: EvidenceScore | None) -> list[Block]:
    """Say what has gone since the ruling, and whether that turns the evidence score."""
    if not (changed := list(map(case.sources.path_of, case.changed_since(judgement)))):
        return []
    stale = counted(sum(claim.stale for claim in case.claims), "stale claim")
    text = f"The ruling below was made before that, and the case now has {stale}."
    earlier = score_evidence(findings_in(case.until(judgement).claims), judgement.copies)
    if score and score.favours != earlier.favours:
        text += f" The evidence score turns from {_side(case, earlier.favours)} to {_side(case, score.favours)}."
    return [Text(label=f"Without {', '.join(changed)}", text=text)]


def _side(case: Case, side: str | None) -> str:
    if side is None:
        return "neither side"
    return f'"{side if case.question.yes_or_no else case.question.name(side)}"'


def _verdict(question: Question, judgement: Judgement, *, sourced: bool) -> Iterator[str]:
    if judgement.decided_by == "nobody":
        yield "Undecided: the debate was held, but no model here is fit to rule on it."
        return
    verdict, grounds = judgement.verdict, judgement.grounds
    if verdict not in question.ids and {cell.option for cell in grounds.failed_cells()} == set(question.ids):
        verdict = "none_fits"

    if judgement.decided_by in ("judge", "model") and verdict in question.ids:
        answer = {"for": "Yes", "against": "No"}[verdict] if question.yes_or_no else question.name(verdict)
        conditions = ", on conditions" if grounds.conditions else ""
        whose = "one model's" if judgement.decided_by == "model" else "the judge's"
        yield f"{answer}{conditions}: {whose} ruling{'' if sourced else ', on unverified arguments'}."
        return

    if verdict == "insufficient_evidence" and not judgement.rulings and grounds.answer:
        yield "Undecided: what could settle it was not checked."
        return
    yield headline(verdict, question, sourced=sourced)
    required = {criterion.id for criterion in question.requirements}
    unchecked = [
        cell
        for cell in grounds.assessments
        if cell.option == verdict and cell.criterion in required and cell.rating == "unknown"
    ]
    if unchecked and not (question.yes_or_no and verdict == "against"):
        yield f"This is provisional: {counted(len(unchecked), 'requirement')} could not be checked."


def _stability(case: Case, judgement: Judgement, score: EvidenceScore | None) -> Stability:
    weights = score.sources if score else []

    def weigh(gone: Collection[str]) -> dict[str, float]:
        lost = set(gone)
        left = [weight for weight in weights if weight.sources[0] not in lost]
        return {
            "for": sum(weight.weight_for for weight in left),
            "against": sum(weight.weight_against for weight in left),
        }

    found = stability.by_sources([weight.sources[0] for weight in weights], weigh)
    if judgement.rulings:
        found.order_swap = "held" if len({ruling.verdict for ruling in judgement.rulings}) == 1 else "changed"
    found.reasons = stability.footings(judgement.grounds.reasons, case.claims, judgement.copies)
    return found
