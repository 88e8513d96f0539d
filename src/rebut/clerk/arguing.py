"""What the formats that argue from sources have in common."""

from pydantic import Field

from rebut.case.question import Question
from rebut.clerk.checks.sums import Sum
from rebut.engine.replies import Reply
from rebut.text import listed


class Point(Reply):
    cites: list[str] = Field(description="Ids of the sentences that state the claim, such as S12.3.")
    claim: str = Field(min_length=1, description="One fact, in one sentence that makes sense alone.")
    argument: str = Field(description="Why that fact matters, in one or two sentences.")


class CalculatedPoint(Point):
    calculation: Sum | None = None


def headline(verdict: str | None, motion: Question, *, sourced: bool, by: str = "") -> str:
    """Word a verdict in one sentence. `by` says whose ruling it is, as in "the chair's". Without it, code decided."""
    if verdict == "insufficient_evidence":
        if not sourced:
            return "No verdict: there are no sources to score, and a small model is too weak to judge."
        return "No verdict: the sources hold too little that bears on the question."
    if verdict == "none_fits":
        return "No option meets the requirements."
    if verdict is None or verdict == "too_close":
        return (
            f"Too close to call: {'neither side' if motion.two_sided else 'no option'} has the clearly stronger case."
        )
    if by:
        answer = {"for": "Yes", "against": "No"}[verdict] if motion.yes_or_no else motion.name(verdict)
        return f"{answer}: {by} ruling{'' if sourced else ', on unverified arguments'}."
    grounds = "the evidence favours" if sourced else "unverified arguments favour"
    if motion.choice:
        rivals = listed([option.text for option in motion.options if option.id != verdict])
        return f"{motion.name(verdict)}: {grounds} this over {rivals}."
    return f"Yes: {grounds} the motion." if verdict == "for" else f"No: {grounds} rejecting the motion."
