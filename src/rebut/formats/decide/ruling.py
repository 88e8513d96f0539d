"""How code checks a judge's reply: its own claims, what it cites, and its figures."""

import re
from collections.abc import Sequence
from typing import Any

from rebut.case.claims import JUDGE, Claim, Evidence, next_id
from rebut.case.rulings import Assessment, Conflict, Reason, Ruling
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.tracing import Known, marked
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.formats.decide.conflicts import conflicts_among, measures_of
from rebut.formats.decide.points import ArguedPoint, as_draft
from rebut.formats.decide.ruling_reply import Settlement

_REASONS = 3
_OWN_POINTS = 8
_ID = re.compile(r"[A-Z]\d+(?:\.\d+)?")
_PROSE = ("answer", "conditions", "finding", "missing", "next_step", "text", "would_reverse")  # Fields, at any depth.


class RulingCheck:
    """Checks the rulings of one judge. `claims` are that judge's own, whose ids begin with `letter`."""

    def __init__(self, debate: Debate, clerk: Clerk, dossier: Dossier, seat_name: str, letter: str) -> None:
        self._debate, self._clerk, self._dossier = debate, clerk, dossier
        self._seat_name, self._letter = seat_name, letter
        self._question, self._debated = debate.case.question, debate.admissible.claims
        self._taken = int(next_id(letter, debate.case.claims)[1:]) - 1
        self.claims: list[Claim] = []
        self.conflicts = {f"conflict_{n}": group for n, group in enumerate(conflicts_among(self._debated), 1)}

    @property
    def next_id(self) -> str:
        return self._id(len(self.claims))

    async def read(self, reply: Any, first: str) -> Ruling:
        """Turn a reply into a ruling, once the clerk has checked the judge's own points."""
        question = self._question
        cells = [
            (option, criterion, getattr(getattr(reply.table, option), criterion.id))
            for criterion in question.criteria
            for option in question.ids
        ]
        given = reply.reasons[:_REASONS]
        cited = [name for citing in (*given, *(cell for *_, cell in cells)) for name in _ids(citing.claims)]
        by_sentence = await self._admit(getattr(reply, "own_points", [])[:_OWN_POINTS], cited)
        known = {claim.id: claim for claim in (*self._debated, *self.claims)}

        def grounded(text: str, names: Sequence[str]) -> tuple[str, list[str]]:
            ids = list(dict.fromkeys(by_sentence.get(name, name) for name in _ids(names)))
            invented = [name for name in ids if name not in known]
            warning = f" [cites {', '.join(invented)}, which nobody claimed]" if invented else ""
            return text + warning, [name for name in ids if name in known]

        assessments = []
        for option, criterion, cell in cells:
            finding, claims = grounded(cell.finding, cell.claims)
            unproven = cell.rating == "fails" and not any(self._shows(known[name]) for name in claims)
            rating = "unknown" if unproven else cell.rating
            assessments.append(
                Assessment(option=option, criterion=criterion.id, finding=finding, rating=rating, claims=claims)
            )
        best = (reply.best_opposing_claim or "").upper()
        return Ruling(
            **reply.model_dump(include={"verdict", "answer", "next_step", "would_reverse"}),
            first=first,
            conditions=[*filter(None, reply.conditions)],
            missing=[*filter(None, reply.missing)],
            assessments=assessments,
            conflicts=[_settled(group, getattr(reply.conflicts, name)) for name, group in self.conflicts.items()],
            reasons=[
                Reason(text=text, claims=ids)
                for text, ids in (grounded(reason.reason, reason.claims) for reason in given)
            ],
            best_opposing_claim=best if best in known else None,
            marks={side: getattr(reply.marks, side).marks() for side in question.ids},
        )

    def faults(self, ruling: Ruling) -> dict[str, object]:
        """Return the faults that the judge is told of if it must rule again. Empty if it need not."""
        known = self._known(Dossier())
        figures = list(dict.fromkeys(figure for text in _prose(ruling) for figure in known.untraced_figures(text)))
        found: dict[str, object] = {
            "figures": figures if self._debate.sourced else [],
            "failures": [cell for cell in ruling.failed_cells() if cell.option == ruling.verdict],
            "failed": [claim for claim in self.claims if claim.failed and claim.id in ruling.cited()],
            "miscompared": self._miscompared(ruling),
            "rejected": sorted(self._rejected_but_relied_on(ruling)),
        }
        return found if any(found.values()) else {}

    def compared(self, ruling: Ruling) -> Ruling:
        """Give each requirement that is a number the rating that its figure has against the limit."""
        ruling = ruling.model_copy(deep=True)
        for cell, claim in self._miscompared(ruling):
            assert claim.calculation
            cell.rating = "meets" if claim.calculation.met else "fails"
            cell.finding, cell.claims = claim.calculation.figure, [claim.id]
        return ruling

    def _miscompared(self, ruling: Ruling) -> list[tuple[Assessment, Claim]]:
        """Find the cells whose rating every figure for them contradicts, each with one such claim."""
        found = []
        criteria = {criterion.id: criterion for criterion in self._question.criteria}
        for cell in ruling.assessments:
            claims = measures_of(
                criteria[cell.criterion], cell.option, [*self._debated, *self.claims], ruling.set_aside()
            )
            ratings = {"meets" if claim.calculation and claim.calculation.met else "fails" for claim in claims}
            if claims and cell.rating not in (*ratings, "unknown"):
                found.append((cell, claims[0]))
        return found

    def _rejected_but_relied_on(self, ruling: Ruling) -> set[str]:
        """Find the rejected claims that a reason or a cell cites without the claim that was accepted in their place."""
        citing = [*(reason.claims for reason in ruling.reasons), *(cell.claims for cell in ruling.assessments)]
        return {
            claim
            for conflict in ruling.conflicts
            for cited in citing
            for claim in conflict.set_aside
            if claim in cited and conflict.accepted not in cited
        }

    def marked(self, ruling: Ruling) -> Ruling:
        """Mark each figure of a ruling that is neither in a claim nor in the sources that the judge was shown."""
        return marked(ruling, self._known(self._dossier), _PROSE)

    async def _admit(self, points: Sequence[ArguedPoint], cited: Sequence[str]) -> dict[str, str]:
        """Have the clerk check the judge's own points. A sentence that it cites bare becomes a claim word for word."""
        count, common = len(self.claims), {"side": None, "author": JUDGE}
        drafts = [as_draft(point, self._question, id=self._id(count + n), **common) for n, point in enumerate(points)]
        claims, by_sentence = await self._clerk.check(drafts, self._dossier, self._seat_name), {}
        verbatim = {claim.text: claim.id for claim in self._debated if claim.is_established and claim.author == JUDGE}
        for name in dict.fromkeys(cited):
            sentence = self._dossier.sentences.get(name)
            if sentence and sentence.quote in verbatim:
                by_sentence[name] = verbatim[sentence.quote]
            elif sentence:
                by_sentence[name] = self._id(count + len(claims))
                claims.append(self._verbatim(by_sentence[name], sentence))
        self.claims += map(self._debate.case.mark, claims)
        return by_sentence

    def _verbatim(self, claim_id: str, sentence: Evidence) -> Claim:
        """Make a claim of one sentence. Code checks it, since its source may be replaced, but no model reads it."""
        draft = Draft(Claim(id=claim_id, side=None, author=JUDGE, text=sentence.quote), [sentence.id])
        claim = inspect(draft, Citations.in_run(self._dossier, self._clerk.library, self._debate))
        return claim if claim.note else claim.model_copy(update={"status": "supported", "note": "It is word for word."})

    def _shows(self, claim: Claim) -> bool:
        """Tell whether a claim can rule an option out. Argument alone cannot, unless there are no sources."""
        return claim.stands and (claim.status == "supported" or not self._debate.sourced)

    def _known(self, shown: Dossier) -> Known:
        standing = [claim for claim in (*self._debated, *self.claims) if claim.stands]
        shown.note(evidence for claim in standing for evidence in claim.evidence)
        said = [text for steelman in self._debate.admissible.steelmen for _, text in steelman]
        return Known.to_reader_of(shown, self._clerk.library, self._debate, standing, said)

    def _id(self, index: int) -> str:
        return f"{self._letter}{self._taken + index + 1}"


def _settled(group: Sequence[Claim], given: Settlement) -> Conflict:
    return Conflict(claims=[claim.id for claim in group], accepted=given.accepted, text=given.reason)


def _ids(names: Sequence[str]) -> list[str]:
    return [found for name in names for found in _ID.findall(name.upper())]


def _prose(ruling: Ruling) -> list[str]:
    """Return a ruling's statements of fact. What is missing or would reverse it may suppose other figures."""
    findings = [*(reason.text for reason in ruling.reasons), *(cell.finding for cell in ruling.assessments)]
    findings += [conflict.text for conflict in ruling.conflicts]
    return [ruling.answer, *findings, *ruling.conditions, ruling.next_step]
