"""Code traces each statement of a draft, a reader takes what is left, and an advocate adds what the draft omits."""

import asyncio
import math
from collections.abc import Iterator, Sequence

from rebut.case.claims import PERSON, Claim
from rebut.case.entries import Claimed
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.debate import Debate
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats.check.draft.findings import Finding
from rebut.formats.check.draft.reading import AT_ONCE, SHARE, Auditor, read_by_encoders
from rebut.formats.check.draft.statements import Statement, statements_of
from rebut.formats.check.draft.totals import redo_totals
from rebut.formats.check.draft.tracing import Tracer
from rebut.formats.check.types import PROBLEMS, AuditedDraft, Checked, Checks
from rebut.options.base import READING
from rebut.record.blocks import Block, Heading, Quotes, Table, Text
from rebut.record.files import load_files
from rebut.text import counted
from rebut.tools.investigator import expected_lookups


def has_capable_model(spec: Spec) -> bool:
    is_model = "clerk" in spec.cast and spec.clerk == "model"
    return is_model and not spec.card("clerk").small and not spec.failed_as("clerk", "clerk")


def expected_calls(spec: Spec, draft_size: tuple[int, int], source_tokens: int) -> list[Expected]:
    """Count the calls, supposing that code settles no statement."""
    if not has_capable_model(spec):
        return []
    statements, tokens = draft_size
    batches = math.ceil(statements / AT_ONCE)
    shared, whole = shared_tokens(spec, ["clerk"], READING, source_tokens)
    return [
        *expected_lookups(spec, Expected("clerk", batches, 2_200, 80 * AT_ONCE, shared), whole, SHARE),
        *expected_lookups(spec, Expected("clerk", 1, 1_300 + tokens, 600, shared), whole),
        Expected("clerk", batches + 1, 3_000, 50 * AT_ONCE),
    ]


async def audit(debate: Debate, name: str) -> Checks:
    assert debate.corpus
    [file] = load_files(debate.store, [debate.case.sources.drafts[name]])
    if not file.documents:
        return Checks(summary="The draft was erased.")
    draft, clerk = file.documents[0], Clerk(debate)
    audited = AuditedDraft(name=file.path, is_word=file.path.lower().endswith(".docx"))
    statements, tracer = statements_of(draft), Tracer(debate.corpus, clerk.withdrawn)

    debate.phase("Tracing figures and quotations")
    findings: dict[int, Finding] = {}
    for statement in statements:
        findings[statement.number] = tracer.trace(statement)
        debate.progress(f"{len(findings)} of {len(statements)} statements traced")
        await asyncio.sleep(0)  # So that a server can answer others meanwhile.
    totals = redo_totals(statements, findings)
    findings |= totals
    debate.so_far(_outcome(audited, statements, findings).model_copy(update={"summary": ""}))

    omissions: list[Claim] = []
    left = [one for one in statements if not findings[one.number].is_certain and one.number not in totals]
    if has_capable_model(debate.spec):
        auditor = Auditor(debate, clerk, draft, READING)
        await _read_by_model(debate, auditor, tracer, left, findings)
        findings |= redo_totals([one for one in statements if one.number in findings], findings)
        debate.so_far(_outcome(audited, statements, findings).model_copy(update={"summary": ""}))
        debate.phase("Looking for omissions")
        omissions = await auditor.omissions()
    else:
        if "clerk" in debate.spec.cast and debate.spec.clerk == "nli":
            await _read_by_encoders(debate, clerk, tracer, left, findings)
        for statement in statements:
            if statement.may_be_view and not statement.has_amount and findings[statement.number].label == "unknown":
                del findings[statement.number]

    outcome = _outcome(audited, statements, findings, omissions)
    confirmed = [checked for checked in outcome.claims if checked.label == "supported"]
    debate.case.enter(*(Claimed(claim=claim) for claim in (*map(_as_claim, confirmed), *omissions)))
    return outcome


async def _read_by_model(
    debate: Debate, auditor: Auditor, tracer: Tracer, left: Sequence[Statement], findings: dict[int, Finding]
) -> None:
    done = 0

    async def read(first: int) -> None:
        nonlocal done
        batch = left[first : first + AT_ONCE]
        found = await auditor.audit([(one, findings[one.number]) for one in batch], str(first // AT_ONCE + 1))
        for statement, finding in zip(batch, found, strict=True):
            if finding is None:
                del findings[statement.number]
            elif finding.label == "supported":
                findings[statement.number] = tracer.unless_withdrawn(statement, finding)
            else:
                findings[statement.number] = finding
        done += len(batch)
        debate.progress(f"{done} of {len(left)} statements checked")

    debate.phase("Reading")
    await debate.together(map(read, range(0, len(left), AT_ONCE)))


async def _read_by_encoders(
    debate: Debate, clerk: Clerk, tracer: Tracer, left: Sequence[Statement], findings: dict[int, Finding]
) -> None:
    debate.phase("Reading")
    readable = [statement for statement in left if findings[statement.number].is_worth_reading]
    for done, statement in enumerate(readable, 1):
        finding = await read_by_encoders(clerk, statement, findings[statement.number])
        is_supported = finding.label == "supported"
        findings[statement.number] = tracer.unless_withdrawn(statement, finding) if is_supported else finding
        debate.progress(f"{done} of {len(readable)} statements checked")


def _as_claim(checked: Checked) -> Claim:
    return Claim(
        id=f"C{checked.id}",
        side=None,
        author=PERSON,
        text=checked.claim,
        status="supported",
        evidence=[*checked.evidence],
    )


def _outcome(
    draft: AuditedDraft, statements: Sequence[Statement], findings: dict[int, Finding], omissions: Sequence[Claim] = ()
) -> Checks:
    def rank(statement: Statement) -> tuple[int, bool]:
        finding = findings[statement.number]
        order = [*PROBLEMS, "unknown", "supported"].index(finding.problem or finding.label)
        return order, finding.label == "unknown" and not statement.has_amount

    worst_first = sorted((statement for statement in statements if statement.number in findings), key=rank)
    claims = [findings[statement.number].of(statement) for statement in worst_first]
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
