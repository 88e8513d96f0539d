"""Code traces each statement of a draft, a reader takes what is left, and an advocate adds what the draft omits."""

import asyncio
import math
from collections.abc import Sequence

from rebut.case.claims import Claim
from rebut.case.entries import Claimed
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.shared_prefix import shared_tokens
from rebut.engine.debate import Debate
from rebut.engine.format import Expected
from rebut.engine.spec import Spec
from rebut.formats.check.draft.findings import Finding
from rebut.formats.check.draft.memo import outcome
from rebut.formats.check.draft.reading import AT_ONCE, SHARE, Auditor
from rebut.formats.check.draft.statements import Statement, statements_of
from rebut.formats.check.draft.totals import redo_totals
from rebut.formats.check.draft.tracing import Tracer
from rebut.formats.check.types import AuditedDraft, Checks
from rebut.options.base import READING
from rebut.record.files import load_files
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
    debate.so_far(outcome(audited, statements, findings).model_copy(update={"summary": ""}))

    omissions: list[Claim] = []
    settled = {number for number, finding in findings.items() if finding.is_certain or number in totals}
    left = [statement for statement in statements if statement.number not in settled]
    if has_capable_model(debate.spec):
        auditor = Auditor(debate, clerk, draft)
        await _read_by_model(debate, auditor, tracer, left, findings)
        findings |= redo_totals([statement for statement in statements if statement.number in findings], findings)
        debate.so_far(outcome(audited, statements, findings).model_copy(update={"summary": ""}))
        debate.phase("Looking for omissions")
        omissions = await auditor.omissions()
    else:
        if "clerk" in debate.spec.cast and debate.spec.clerk == "nli":
            await _read_by_encoders(debate, clerk, tracer, left, findings)
        for statement in statements:
            if statement.may_be_view and not statement.has_amount and findings[statement.number].label == "unknown":
                del findings[statement.number]

    checks = outcome(audited, statements, findings, omissions)
    confirmed = [checked.as_claim(f"C{checked.id}") for checked in checks.claims if checked.label == "supported"]
    debate.case.enter(*(Claimed(claim=claim) for claim in (*confirmed, *omissions)))
    return checks


async def _read_by_model(
    debate: Debate, auditor: Auditor, tracer: Tracer, left: Sequence[Statement], findings: dict[int, Finding]
) -> None:
    done = 0

    async def read(first: int) -> None:
        nonlocal done
        batch = left[first : first + AT_ONCE]
        traced = [(statement, findings[statement.number]) for statement in batch]
        found = await auditor.audit(traced, str(first // AT_ONCE + 1))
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
    """Have the encoders read statements against what code found nearest.

    They may confirm one, but never refute it: they cannot tell an opinion from a fact.
    """
    debate.phase("Reading")
    readable = [statement for statement in left if findings[statement.number].is_worth_reading]
    for done, statement in enumerate(readable, 1):
        evidence = findings[statement.number].evidence
        check = await clerk.weigh(Claim(id="C1", side=None, text=statement.text, evidence=evidence), "draft")
        if check.status == "supported":
            findings[statement.number] = tracer.unless_withdrawn(statement, Finding("supported", evidence))
        debate.progress(f"{done} of {len(readable)} statements checked")
