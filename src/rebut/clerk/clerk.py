"""The clerk checks claims against stored text, and surveys the sources for both sides alike."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rebut.case.motion import Motion
from rebut.case.score import EvidenceScore, Finding, score_evidence
from rebut.clerk.figures import missing_figures
from rebut.clerk.library import Dossier, Library
from rebut.clerk.quotes import flag_misquotations, is_faithful, quotations
from rebut.clerk.readers import ModelReader, NliReader, Reader
from rebut.engine.debate import Debate
from rebut.record.blocks import Claim, Evidence, Status
from rebut.sources.corpus import Passage
from rebut.sources.passages import passages
from rebut.text import shorten

SURVEY_PASSAGES = 48
_SENTENCE_ID = re.compile(r"\bS\d+(?:\.\d+)?\b", re.IGNORECASE)
_CITED_IN_TEXT = re.compile(r" ?[\[(]S\d+\.\d+(?:[,;] ?S\d+\.\d+)*[\])]")


@dataclass(frozen=True)
class Draft:
    """A claim as its speaker made it: with sentence ids, and no evidence yet."""

    claim: Claim
    cites: Sequence[str] = ()


class Clerk:
    """`desk` names the line of work that a request belongs to. Each desk has a seat of its own."""

    def __init__(self, debate: Debate) -> None:
        self._debate = debate
        self.library = Library(debate) if debate.sourced else None
        self._nli = NliReader(debate) if debate.spec.clerk == "nli" else None
        self._desks: dict[str, Reader] = {}

    async def check(self, drafts: Sequence[Draft], shown: Dossier, desk: str) -> list[Claim]:
        """Code goes first: the citations, quotations and figures. Only what passes is read for its meaning."""
        if self.library is None:
            return [_marked(draft.claim, "unverified", "No sources were given.") for draft in drafts]
        claims = [self._inspect(draft, shown) for draft in drafts]
        unread = [claim for claim in claims if not claim.note]
        checks = iter(await self._reader(desk).check(unread) if unread else [])
        for claim in unread:
            check = next(checks)
            seen = [claim.text, *self.library.surroundings(claim.evidence)]
            claim.status, claim.note = check.status, flag_misquotations(check.reason, seen)
        return claims

    async def sort(self, motion: Motion, passages: Sequence[Passage], desk: str) -> list[Finding]:
        return await self._reader(desk).sort(motion, passages) if passages else []

    async def survey(self, motion: Motion, queries_of_both: Sequence[str]) -> EvidenceScore | None:
        """Weigh what a neutral search finds, whether or not anyone cited it. None if there are no sources.

        Keywords alone miss whatever is worded unlike the motion, so then both sides' searches are pooled too.
        """
        if self.library is None:
            return None
        queries = [*motion.neutral_queries(), *([] if self.library.semantic else queries_of_both)]
        findings = await self.sort(motion, await self.library.search(queries, SURVEY_PASSAGES), "survey")
        documents = self.library.documents
        return score_evidence(
            findings, {each.evidence.source: documents[each.evidence.source].text for each in findings}
        )

    def _reader(self, desk: str) -> Reader:
        assert self.library is not None
        if desk not in self._desks:
            self._desks[desk] = self._nli or ModelReader(self._debate, self.library, f"clerk-{desk}")
        return self._desks[desk]

    def _inspect(self, draft: Draft, shown: Dossier) -> Claim:
        """The claim with its stored text attached, and with a note if code alone can settle it."""
        evidence, unknown = _look_up([*draft.cites, *_CITED_IN_TEXT.findall(draft.claim.text)], shown)
        text = html.unescape(_CITED_IN_TEXT.sub("", draft.claim.text))
        claim = draft.claim.model_copy(update={"text": text, "evidence": evidence, "note": ""})
        cited = " ".join(each.quote for each in sorted(evidence, key=lambda each: (each.source, each.start)))
        if unknown:
            return _marked(
                claim, "unsupported", f"It cites {', '.join(unknown)}, which is not among the sentences given."
            )
        if not evidence and (claim.attacks or claim.defends):
            return _marked(claim, "unverified", "It is argument only, and cites nothing.")
        if not evidence:
            return _marked(claim, "unsupported", "It cites nothing.")
        if not all(is_faithful(each, cited) for each in quotations(text)):
            return _marked(claim, "unsupported", "Its quotation is not in the cited text.")
        if figures := missing_figures(text, cited):
            return _marked(claim, "unsupported", f"The cited text does not give {', '.join(figures)}.")
        return claim


def cited_sentences(prose: str) -> list[str]:
    """The sentences of a speech that carry sentence ids in brackets, before or after their full stop."""
    text = re.sub(rf"([.!?。][\"”]?)((?:{_CITED_IN_TEXT.pattern})+)", r"\2\1", prose)
    found = (text[start:end] for passage in passages(text) for start, end in passage)
    return [sentence for sentence in found if _CITED_IN_TEXT.search(sentence)]


def _look_up(cites: Sequence[str], shown: Dossier) -> tuple[list[Evidence], list[str]]:
    """The cited sentences, and the citations that name none. A passage's id stands for all of its sentences."""
    found: dict[str, Evidence] = {}
    unknown = []
    for cite in filter(str.strip, cites):
        for name in map(str.upper, _SENTENCE_ID.findall(cite)) if _SENTENCE_ID.search(cite) else [cite]:
            named = {key: each for key, each in shown.sentences.items() if name in (key, key.partition(".")[0])}
            found |= named
            unknown += [] if named else [shorten(name, 40)]
    return list(found.values()), unknown


def _marked(claim: Claim, status: Status, note: str) -> Claim:
    return claim.model_copy(update={"status": status, "note": note})
