"""What was found of one statement, before it becomes part of the result."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from rebut.case.calculations import Calculation
from rebut.case.claims import Evidence
from rebut.clerk.meaning.reader import Label, Quotation
from rebut.formats.check.draft.statements import Statement
from rebut.formats.check.types import Checked, Problem


@dataclass
class Finding:
    label: Label
    evidence: list[Evidence] = field(default_factory=list)  # If the label is unknown, what came nearest.
    reason: str = ""
    problem: Problem | None = None
    calculation: Calculation | None = None
    repeated: list[Evidence] = field(default_factory=list)  # The sentences that give a withdrawn figure.
    is_certain: bool = False  # It rests on a comparison of text, which no reader could better.
    is_worth_reading: bool = False  # The evidence is on its subject and has its figures, so only the meaning is open.

    def as_checked(self, statement: Statement) -> Checked:
        is_known = self.label != "unknown"
        bearing: Literal["supports", "refutes"] = "supports" if self.label == "supported" else "refutes"
        return Checked(
            id=statement.number,
            claim=statement.text,
            label=self.label,
            evidence=[
                *(Quotation(**dict(quoted), bearing=bearing) for quoted in self.evidence if is_known),
                *(Quotation(**dict(quoted), bearing="supports") for quoted in self.repeated),
            ],
            nearest=[] if is_known else self.evidence,
            reason=self.reason,
            location=statement.location,
            start=statement.start,
            end=statement.end,
            problem=self.problem,
            calculation=self.calculation,
        )


def refuted(problem: Problem, reason: str, evidence: Iterable[Evidence], *, is_certain: bool = False) -> Finding:
    return Finding("refuted", list(evidence), reason, problem, is_certain=is_certain)


def for_a_writer(reasons: Iterable[str]) -> str:
    """Reword the clerk's reasons, which speak of claims and citations, for the writer of a draft."""
    text = re.sub(r"\b([Tt]he) claim", r"\1 draft", " ".join(reasons))
    return text.replace("cited text", "nearest source")
