"""The case as a seat may see it: without anything that rests on changed, replaced or struck text."""

from rebut.case.case import Case
from rebut.case.claims import Claim, Evidence
from rebut.case.entries import Concluded, Steelman, Unknown
from rebut.case.traces import Traces


class Admissible:
    """Every prompt takes earlier work from here. `traces` are those of the struck sources."""

    def __init__(self, case: Case, traces: Traces) -> None:
        self._case = case
        self.traces = traces

    @property
    def claims(self) -> list[Claim]:
        kept: dict[str, Claim] = {}
        for claim in self._case.claims:
            target = claim.attacks or claim.defends
            if claim.stale or (claim.status != "supported" and self.traces.found_in(claim.text)):
                continue
            if target and target not in kept:
                if not claim.evidence:  # It only argues about a claim that is gone.
                    continue
                claim = claim.model_copy(update={"attacks": None, "defends": None, "reasoning": ""})
            kept[claim.id] = self._cleaned(claim)
        return list(kept.values())

    @property
    def steelmen(self) -> list[Steelman]:
        return [
            steelman for steelman in self._case.steelmen if not any(self.traces.found_in(text) for _, text in steelman)
        ]

    @property
    def unknowns(self) -> list[Unknown]:
        return [unknown for unknown in self._case.all(Unknown) if not self.traces.found_in(unknown.text)]

    @property
    def decision(self) -> Concluded | None:
        """Return the earlier decision that a plan carries out."""
        decision, clean = self._case.last(Concluded), self.traces.clean
        if decision is None:
            return None
        prose = {
            "answer": clean(decision.answer),
            "next_step": clean(decision.next_step),
            "conditions": [text for text in decision.conditions if clean(text)],
            "risks": [text for text in decision.risks if clean(text)],
        }
        return decision.model_copy(update=prose)

    def _cleaned(self, claim: Claim) -> Claim:
        update: dict[str, object] = {
            field: "" for field in ("reasoning", "note", "caveat") if self.traces.found_in(getattr(claim, field))
        }
        if claim.original and (claim.original.stale or self.traces.found_in(claim.original.text)):
            update["original"] = None
        update["evidence"] = list(map(self._as_now_named, claim.evidence))
        return claim.model_copy(update=update)

    def _as_now_named(self, evidence: Evidence) -> Evidence:
        """Lengthen a quotation's path if another file of that name has been added since."""
        sources = self._case.sources
        if evidence.path and evidence.source in sources.files:
            return evidence.model_copy(update={"path": sources.path_of(evidence.source)})
        return evidence
