"""The form of a judge's reply."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field, create_model

from rebut.case.claims import Claim
from rebut.case.question import Question
from rebut.case.rulings import RATINGS, Marks
from rebut.engine.replies import Reply, keyed, one_of
from rebut.formats.decide.conflicts import MOST_CONFLICTS
from rebut.formats.decide.points import ArguedPoint

WEIGHTS = {"evidence": 0.5, "rebuttal": 0.3, "honesty": 0.2}
_RESTS_ON = Field(description="Ids of the claims that it rests on.")


class GivenMarks(Reply):
    evidence: float = Field(ge=0, le=10)
    rebuttal: float = Field(ge=0, le=10)
    honesty: float = Field(ge=0, le=10)
    hedged: bool

    def marks(self) -> Marks:
        total = 0 if self.hedged else sum(getattr(self, name) * weight for name, weight in WEIGHTS.items())
        return Marks(**self.model_dump(), total=round(total, 2))


class GivenReason(Reply):
    claims: list[str] = _RESTS_ON
    reason: str = Field(min_length=1)


class Settlement(Reply):
    reason: str = Field(min_length=1)
    accepted: str | None = Field(description="The id of one of the group's claims.")


_CELLS: dict[str, Any] = {
    kind: create_model(
        kind.capitalize(),
        __base__=Reply,
        claims=(list[str], _RESTS_ON),
        finding=(str, Field(min_length=1)),
        rating=(one_of(ratings), ...),
    )
    for kind, ratings in RATINGS.items()
}


def reply_type(
    question: Question, order: Sequence[str], conflicts: Mapping[str, Sequence[Claim]], *, sourced: bool, cramped: bool
) -> Any:
    """Build the class of a judge's reply. The findings come before the verdict, so that it can follow from them."""
    undecided = ["too_close"]
    if not question.two_sided:
        undecided.append("none_fits")
    if sourced:
        undecided.append("insufficient_evidence")
    cells: Any = {criterion.id: _CELLS[criterion.kind] for criterion in question.criteria}
    column = keyed("Column", cells)
    fields: Any = {
        **({"own_points": (list[ArguedPoint], ...)} if sourced and not cramped else {}),
        **({"conflicts": (_settlements(conflicts), ...)} if conflicts else {}),
        **({"table": (keyed("Table", list(order), column), ...)} if cells else {}),
        "reasons": (list[GivenReason], Field(min_length=1)),
        "verdict": (one_of([*order, *undecided]), ...),
        "conditions": (list[str], ...),
        "answer": (str, Field(min_length=1)),
        "missing": (list[str], ...),
        "next_step": (str, ...),
        "best_opposing_claim": (str | None, Field(description="A claim id.")),
        "would_reverse": (str, ...),
        "marks": (keyed("Marks", list(order), GivenMarks), ...),
    }
    return create_model("Ruling", __base__=Reply, **fields)


def _settlements(conflicts: Mapping[str, Sequence[Claim]]) -> Any:
    """Build a type with a field for each conflict, in which only one of that conflict's own claims can be accepted."""

    def accepts_its_own(reply: Any) -> Any:
        for name, group in conflicts.items():
            given, ids = getattr(reply, name), [claim.id for claim in group]
            given.accepted = (given.accepted or "").upper() or None
            if given.accepted not in (None, *ids):
                raise ValueError(f"`accepted` for {name} is one of {', '.join(ids)}, or null")
        return reply

    return Annotated[keyed("Conflicts", list(conflicts), Settlement), AfterValidator(accepts_its_own)]


def reply_tokens(question: Question) -> int:
    return 2_200 + 80 * MOST_CONFLICTS + len(question.options) * (60 + 70 * len(question.criteria))
