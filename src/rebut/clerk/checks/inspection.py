"""The checks on a claim that code can make alone: its citations, quotations, figures and calculation."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import equation
from rebut.case.claims import Claim, Status
from rebut.clerk.checks.citations import CITED_IN_TEXT, Citations, look_up, merged
from rebut.clerk.checks.placeholders import NO_RESULT, filled
from rebut.clerk.checks.quotes import is_faithful, quotations
from rebut.clerk.checks.scales import figures_of
from rebut.clerk.checks.sums import RESULT_ID, Sum, work_out
from rebut.clerk.numbers.match import check_figures
from rebut.readers.document import TICKED, UNTICKED
from rebut.sources.passages import passages


@dataclass(frozen=True)
class Draft:
    """A claim as its speaker made it: with sentence ids, and no evidence yet."""

    claim: Claim
    cites: Sequence[str] = ()
    calculation: Sum | None = None


def inspect(draft: Draft, citations: Citations) -> Claim:
    """Return the claim with its stored text attached, and with a note if code alone can settle it.

    Otherwise a reader must, and the claim's `doubts` say what code could not match.
    """
    claim = draft.claim.model_copy(update={"note": "", "doubts": [], "calculation": None})
    results = [cite.strip() for cite in draft.cites if RESULT_ID.fullmatch(cite.strip())]
    unknown: list[str] = []
    if citations.sourced:
        # To cite a supported claim is to cite its sentences, and its working if the draft has none of its own.
        earlier = [citations.claims[cite] for cite in draft.cites if cite in citations.claims and cite != claim.id]
        known = {*results, *(cited.id for cited in earlier)}
        cites = [cite for cite in draft.cites if cite.lower() != "user" and cite.strip() not in known]
        evidence, unknown = look_up([*cites, *CITED_IN_TEXT.findall(claim.text)], citations.shown)
        claim.evidence = merged([*evidence, *(sentence for cited in earlier for sentence in cited.evidence)])
        results += [cited.id for cited in earlier if cited.calculation and not draft.calculation]
        claim.text = html.unescape(CITED_IN_TEXT.sub("", claim.text))
    failure = _calculate(claim, draft.calculation, results, citations)
    claim.evidence = list(map(citations.with_real_cells, claim.evidence))
    if unknown:
        return _marked(claim, "unsupported", f"It cites {', '.join(unknown)}, which is not among the sentences given.")
    if reason := next(filter(None, map(citations.why_stale, claim.evidence)), ""):
        return _marked(claim, "unsupported", reason)
    if failure:
        return _marked(claim, "unsupported", f"Its calculation fails. {failure}")
    if claim.evidence or claim.calculation:
        if fault := _fault(claim, citations):
            return _marked(claim, "unsupported", fault)
    elif citations.sourced and (claim.attacks or claim.defends):
        return _marked(claim, "unverified", "It is argument only, and cites nothing.")
    elif citations.sourced:
        return _marked(claim, "unsupported", "It cites nothing.")
    return claim if citations.sourced else _marked(claim, "unverified", "No sources were given.")


def cited_sentences(prose: str) -> list[str]:
    """List the sentences of a speech that carry sentence ids in brackets, before or after their full stop."""
    text = re.sub(rf"([.!?。][\"”]?)((?:{CITED_IN_TEXT.pattern})+)", r"\2\1", prose)
    found = (text[start:end] for passage in passages(text) for start, end in passage)
    return [sentence for sentence in found if CITED_IN_TEXT.search(sentence)]


def _calculate(claim: Claim, written: Sum | None, results: Sequence[str], citations: Citations) -> str:
    """Give a claim its calculation, the evidence for the inputs, and the result. Return the reason if that fails."""
    written = written if written and (written.inputs or written.expression) else None
    failure = ""
    if written or results:
        try:
            worked = work_out(written, citations, claim.evidence, results)
            claim.calculation, claim.doubts = worked.calculation, list(dict.fromkeys(worked.doubts))
            claim.evidence = merged([*claim.evidence, *worked.evidence])
        except NoValue as error:
            failure = str(error)
    claim.text, claim.reasoning = filled(claim.text, claim.calculation), filled(claim.reasoning, claim.calculation)
    return failure or ("It has none, and so no result." if NO_RESULT in claim.text else "")


def _fault(claim: Claim, citations: Citations) -> str:
    """Say what code can prove wrong in a claim, if anything, and add to its doubts what code cannot match."""
    in_order = sorted(claim.evidence, key=lambda sentence: (sentence.source, sentence.start))
    texts = [" ".join(sentence.quote for sentence in in_order), *citations.user_words]
    texts += [title for sentence in in_order for title in citations.titles(sentence)]
    if not all(any(is_faithful(quotation, text) for text in texts) for quotation in quotations(claim.text)):
        return "Its quotation is not in the cited text."
    is_unticked = in_order and all(UNTICKED in row.quote and TICKED not in row.quote for row in in_order)
    if is_unticked and not re.search(r"(?i)tick|check|select|mark", claim.text):
        return "It cites only a box that is not ticked."
    if any(claim.text == sentence.quote for sentence in in_order):
        return ""
    backing = citations.backing(in_order)
    if claim.calculation:
        backing.cited += figures_of(claim.calculation)
    check = check_figures(claim.text, backing)
    if check.missing and claim.calculation:
        missing = ", ".join(check.missing)
        return f"Neither the cited text nor its calculation gives {missing}: {equation(claim.calculation)}."
    claim.doubts += check.doubts
    return " ".join(check.faults)


def _marked(claim: Claim, status: Status, note: str) -> Claim:
    return claim.model_copy(update={"status": status, "note": note})
