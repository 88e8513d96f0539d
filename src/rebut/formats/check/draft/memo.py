"""The result of an audit, with the worst findings first."""

from collections.abc import Iterator, Mapping, Sequence

from rebut.case.claims import Claim
from rebut.formats.check.draft.findings import Finding
from rebut.formats.check.draft.statements import Statement
from rebut.formats.check.types import PROBLEMS, AuditedDraft, Checked, Checks
from rebut.record.blocks import Block, Heading, Quotes, Table, Text
from rebut.text import counted


def outcome(
    draft: AuditedDraft,
    statements: Sequence[Statement],
    findings: Mapping[int, Finding],
    omissions: Sequence[Claim] = (),
) -> Checks:
    def rank(statement: Statement) -> tuple[int, bool]:
        finding = findings[statement.number]
        order = [*PROBLEMS, "unknown", "supported"].index(finding.problem or finding.label)
        return order, finding.label == "unknown" and not statement.has_amount

    worst_first = sorted((statement for statement in statements if statement.number in findings), key=rank)
    claims = [findings[statement.number].as_checked(statement) for statement in worst_first]
    problems, unknown, confirmed = (
        [claim for claim in claims if claim.label == label] for label in ("refuted", "unknown", "supported")
    )
    summary = (
        f"{counted(len(problems), 'problem')} in {counted(len(claims), 'statement')}: "
        f"{len(confirmed):,} confirmed, {len(unknown):,} not confirmed."
    )
    if omissions:
        summary += f" It leaves out {counted(len(omissions), 'fact')} against its conclusion."
    memo = list(_memo(problems, omissions, unknown, confirmed))
    return Checks(draft=draft, claims=claims, omissions=list(omissions), summary=summary, memo=memo)


def _memo(
    problems: Sequence[Checked], omissions: Sequence[Claim], unknown: Sequence[Checked], confirmed: Sequence[Checked]
) -> Iterator[Block]:
    if problems:
        yield Heading(text="Problems")
    for claim in problems:
        yield Text(label=f"{claim.verdict} ({claim.location})", text=claim.claim)
        yield Text(text=claim.reason)
        if refuting := [quote for quote in claim.evidence if quote.bearing == "refutes"]:
            yield Quotes(label="In the sources", evidence=[*refuting[:3]])
    if omissions:
        yield Heading(text="What it leaves out")
    for omission in omissions:
        yield Text(text=f"{omission.text} {omission.reasoning}".strip())
        yield Quotes(label="In the sources", evidence=omission.evidence)
    if unknown:
        yield Heading(text="Not confirmed")
        rows = [[claim.location, claim.claim, claim.reason] for claim in unknown]
        yield Table(columns=["Where", "Statement", "Why"], rows=rows)
    if confirmed:
        yield Heading(text="Appendix: confirmed statements", appendix=True)
    for claim in confirmed:
        yield Text(label=claim.location.capitalize(), text=claim.claim, evidence=[*claim.evidence])
