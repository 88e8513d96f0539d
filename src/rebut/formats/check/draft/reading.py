"""A capable model reads the statements that code could not settle, and looks for what the draft leaves out."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from rebut.case.claims import Claim
from rebut.clerk.arguing import CalculatedPoint
from rebut.clerk.checks.citations import Citations
from rebut.clerk.checks.inspection import Draft, inspect
from rebut.clerk.checks.quotes import flag_misquotations
from rebut.clerk.checks.sums import Sum
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import SharedPrefix
from rebut.engine.debate import Debate
from rebut.engine.replies import Reply, keyed
from rebut.engine.templates import Prompts
from rebut.formats.check.draft.findings import Finding, for_a_writer, refuted
from rebut.formats.check.draft.statements import Statement
from rebut.options.base import READING
from rebut.readers.document import Document
from rebut.text import shorten
from rebut.tools.investigator import Investigator, searching

prompts = Prompts("rebut.formats.check.draft", "rebut.clerk")

AT_ONCE = 10  # Statements in one call.
SHARE = 0.5  # Of the allowance of tool turns, for each of those calls.
MOST_OMISSIONS = 5
_OPENING = 1_500  # Characters of the draft, which tell the auditor what it is about.


class Audit(Reply):
    reason: str = Field(description="One sentence. If the statement is wrong, say what the documents give instead.")
    verdict: Literal["unsettled", "supported", "contradicted", "not_a_fact"]
    cites: list[str] = Field(description="Ids of the sentences that settle it, such as S12.3.")
    calculation: Sum | None = None


class Omissions(Reply):
    conclusion: str = Field(description="What the draft concludes or recommends, in one sentence.")
    omissions: list[CalculatedPoint]


class Auditor:
    """A capable model that proposes the evidence for statements. The clerk checks all that it proposes."""

    def __init__(self, debate: Debate, clerk: Clerk, draft: Document) -> None:
        self._debate, self._clerk, self._draft = debate, clerk, draft
        self._folder = SharedPrefix(debate, clerk.library, ["clerk"], READING)

    async def audit(self, traced: Sequence[tuple[Statement, Finding]], name: str) -> list[Finding | None]:
        """Return a finding for each statement, in place of code's own. One that states no fact gets None."""
        reader = self._reader(f"auditor-{name}", "auditor_rules")
        asked = {f"T{number}": statement for number, (statement, _) in enumerate(traced, 1)}
        prompt = prompts("audit", statements=asked, opening=shorten(self._draft.text, _OPENING))
        start = [searching(f"{statement.text} {statement.context}") for statement in asked.values()]
        kind = keyed("Audits", list(asked), Audit)
        audits = dict(await reader.ask(prompt, kind, tokens=400 * len(asked), share=SHARE, start=start))

        drafts = {
            key: Draft(Claim(id=key, side=None, text=asked[key].text), audit.cites, audit.calculation)
            for key, audit in audits.items()
            if audit.verdict in ("supported", "contradicted") or audit.calculation
        }
        citations = Citations.in_run(reader.dossier, self._clerk.library, self._debate)
        claims = dict(zip(drafts, await self._clerk.check(list(drafts.values()), reader.dossier, name), strict=True))
        findings: list[Finding | None] = []
        for key, (statement, by_code) in zip(asked, traced, strict=True):
            audit = audits[key]
            reason = flag_misquotations(audit.reason, [statement.text, *reader.dossier.texts()])
            if audit.verdict == "not_a_fact":
                findings.append(None)
            elif key in claims and (found := _settled(audit, reason, claims[key], inspect(drafts[key], citations))):
                findings.append(found)
            elif by_code.label == "refuted":
                findings.append(by_code)
            else:
                note = for_a_writer([claims[key].note]) if key in claims and claims[key].failed else reason
                findings.append(Finding("unknown", by_code.evidence, note or by_code.reason))
        return findings

    async def omissions(self) -> list[Claim]:
        """Have an opposing advocate find what the draft leaves out, and keep the facts that pass the clerk."""
        reader = self._reader("advocate", "advocate_rules")
        prompt = prompts("omissions", draft=self._draft.text, count=MOST_OMISSIONS)
        start = [searching(shorten(text, 300)) for text in (self._draft.text, self._draft.text[-300:])]
        reply = await reader.ask(prompt, Omissions, tokens=2_500, start=start)
        drafts = [
            Draft(
                Claim(id=f"O{number}", side=None, author="advocate", text=point.claim, reasoning=point.argument),
                point.cites,
                point.calculation,
            )
            for number, point in enumerate(reply.omissions[: 2 * MOST_OMISSIONS], 1)
        ]
        claims = await self._clerk.check(drafts, reader.dossier, "omissions")
        for claim in claims:
            claim.reasoning = flag_misquotations(claim.reasoning, [self._draft.text, *reader.dossier.texts()])
        new = [claim for claim in claims if claim.is_established and claim.text not in self._draft.text]
        return [claim for claim in new if not claim.caveat][:MOST_OMISSIONS]

    def _reader(self, seat_name: str, rules: str) -> Investigator:
        debate = self._debate
        seat = debate.seat(seat_name, prompts(rules, spec=debate.spec), role="clerk", shared=self._folder.shared)
        return Investigator(debate, self._folder, seat)


def _settled(audit: Audit, reason: str, claim: Claim, by_code: Claim) -> Finding | None:
    """Return what the auditor and the clerk agree on, or what code's arithmetic shows. Otherwise return None."""
    if claim.status == "supported" and audit.verdict != "contradicted":
        return Finding("supported", claim.evidence, calculation=claim.calculation)
    if not claim.evidence or claim.stale:
        return None
    if claim.calculation and by_code.note.startswith("Neither"):
        reason = f"{claim.calculation.label or 'The sum'} comes to {claim.calculation.figure}."
        return Finding("refuted", claim.evidence, reason, "sum", claim.calculation)
    if audit.verdict != "contradicted" or by_code.note.startswith("It"):  # Such a note faults the auditor's citations.
        return None
    if by_code.note:
        return refuted("figure", reason or for_a_writer([by_code.note]), claim.evidence)
    return refuted("contradicted", claim.note, claim.evidence) if claim.status == "contradicted" else None
