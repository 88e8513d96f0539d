"""One model's verdict on a framed question, for the formats that have no table of options against criteria."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from rebut.case.question import Criterion, Option, Question
from rebut.case.rulings import Assessment, Grounds, within_requirements
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, one_of
from rebut.record.blocks import Claim

Verdict = Literal["for", "against", "chosen", "none_fits", "too_close", "insufficient_evidence"]


class Answered(BaseModel):
    """The fields that these formats' results share with a decision."""

    options: list[Option] = []
    criteria: list[Criterion] = []
    verdict: Verdict | None = Field(default=None, description="Null if the question calls for none.")
    choice: str | None = Field(default=None, description="The text of the option that won.")


def answered(question: Question | None, label: str | None) -> dict[str, Any]:
    """Those fields, where `label` is an option's id or a reason for choosing none."""
    if question is None:
        return {}
    won = label is not None and label in question.ids
    return {
        "options": question.options,
        "criteria": question.criteria,
        "verdict": "chosen" if won and not question.two_sided else label,
        "choice": question.option(str(label)).text if won else None,
    }


def labels(question: Question, *, sourced: bool) -> list[str]:
    """The verdicts that a model may give. With no sources it argues from knowledge, and so cannot plead too little."""
    none_fits = bool(question.requirements) and not question.two_sided
    return [*question.ids, "too_close", *["none_fits"] * none_fits, *["insufficient_evidence"] * sourced]


def verdict_fields(question: Question, *, sourced: bool) -> dict[str, Any]:
    """For a reply. The template is `verdict.md`."""
    verdict = {"verdict": (one_of(labels(question, sourced=sourced)), ...)}
    if not question.requirements:
        return verdict
    failure: Any = create_model(
        "Failure",
        __base__=Reply,
        option=(one_of(question.ids), ...),
        requirement=(one_of([each.id for each in question.requirements]), ...),
        claim=(str, ...),
    )
    return {"failures": (list[failure], ...)} | verdict


def enforced(debate: Debate, question: Question, reply: Any, claims: Sequence[Claim]) -> str:
    """The reply's verdict, unless the reply itself shows by a standing claim that this option fails a requirement."""
    standing = {each.id for each in claims if each.stands}
    cells = [
        Assessment(option=each.option, criterion=each.requirement, finding="", rating="fails")
        for each in getattr(reply, "failures", [])
        if each.claim.upper() in standing
    ]
    verdict = within_requirements(reply.verdict, Grounds(assessments=cells), question)
    if verdict != reply.verdict:
        name = question.name(reply.verdict)
        debate.notice(f"The model chose {name}, which it also found to fail a requirement, so code overruled it.")
    return verdict
