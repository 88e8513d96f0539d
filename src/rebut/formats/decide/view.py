"""The result of `decide`, as a view of its case."""

from collections.abc import Iterator
from operator import attrgetter

from rebut.case import stability
from rebut.case.case import Case
from rebut.case.entries import Struck
from rebut.case.rulings import Judgement
from rebut.clerk.arguing import headline
from rebut.engine.pauses import Moment
from rebut.engine.spec import Spec
from rebut.formats.decide.appendix import appendix
from rebut.formats.decide.changes import changes
from rebut.formats.decide.page import page
from rebut.formats.decide.types import Decision
from rebut.record.results import Stability
from rebut.text import counted, listed


def progress(case: Case, pending: Moment | None = None) -> Decision:
    """All but the verdict, which is what a run that stops has to show."""
    question = case.question
    return Decision(
        kind=question.kind,
        options=question.options,
        criteria=question.criteria,
        pending=pending,
        sides={side: question.name(side) for side in question.ids},
        claims=case.claims,
        steelmen=case.steelmen,
        evidence_score=case.score,
    )


def decision(case: Case, spec: Spec) -> Decision:
    question, judgement = case.question, case.last(Judgement)
    assert judgement
    won = judgement.verdict in question.ids
    found = progress(case).model_copy(
        update={
            **dict(judgement.grounds),
            "verdict": "chosen" if won and not question.two_sided else judgement.verdict,
            "choice": question.option(judgement.verdict).text if won else None,
            "decided_by": judgement.decided_by,
            "out_of_date": case.is_out_of_date,
            "changes": list(changes(case)),
            "claims": case.ruled_claims,
            "rulings": judgement.rulings,
            "stability": _stability(case, judgement),
            "narration": judgement.narration,
            "summary": " ".join(_summary(case, judgement, sourced="clerk" in spec.cast)),
        }
    )
    first_page, was_cut = page(found, question)
    found.memo = [*first_page, *appendix(found, question, sourced="clerk" in spec.cast, in_full=was_cut)]
    return found


def _summary(case: Case, judgement: Judgement, *, sourced: bool) -> Iterator[str]:
    question, verdict, score = case.question, judgement.verdict, case.score
    if case.is_out_of_date:
        struck = case.last(Struck)
        yield f"Out of date, since it was ruled before {listed(struck.named if struck else [])} was struck."
    if {each.option for each in judgement.grounds.failed_cells()} == set(question.ids) and verdict not in question.ids:
        verdict = "none_fits"
    if judgement.decided_by != "judge" or verdict not in question.ids:
        yield headline(verdict, question, sourced=sourced)
        required, cells = {each.id for each in question.requirements}, judgement.grounds.assessments
        unchecked = [e for e in cells if e.option == verdict and e.criterion in required and e.rating == "unknown"]
        if unchecked and not (question.yes_or_no and verdict == "against"):
            yield f"This is provisional: {counted(len(unchecked), 'requirement')} could not be checked."
        return
    on_conditions = ", on conditions" * bool(judgement.grounds.conditions)
    answer = {"for": "Yes", "against": "No"}[verdict] if question.yes_or_no else question.name(verdict)
    yield f"{answer}{on_conditions}: the judge's ruling{'' if sourced else ', on unverified arguments'}."
    if score and score.favours not in (None, verdict):
        yield "A plain count of the sources leans the other way."


def _stability(case: Case, judgement: Judgement) -> Stability:
    found = Stability()
    if score := case.score:
        weights = attrgetter("weight_for", "weight_against")
        found = stability.by_sources([group[0] for group in score.groups], lambda gone: weights(score.without(gone)))
    if judgement.rulings:
        found.order_swap = "held" if len({each.verdict for each in judgement.rulings}) == 1 else "changed"
    found.reasons = stability.footings(judgement.grounds.reasons, case.ruled_claims, score.groups if score else [])
    return found
