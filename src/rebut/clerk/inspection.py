"""The checks on a claim that code can make alone: its citations, quotations and figures."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rebut.clerk.figures import missing_figures
from rebut.clerk.library import Dossier, Library
from rebut.clerk.quotes import is_faithful, quotations
from rebut.engine.spec import Spec
from rebut.record.blocks import Claim, Evidence, Status
from rebut.sources.passages import passages
from rebut.text import shorten

_MOST_FOR_ONE_ID = 8
_SENTENCE_ID = re.compile(r"\bS\d+(?:\.\d+)?\b", re.IGNORECASE)
_CITED_IN_TEXT = re.compile(r" ?[\[(]S\d+\.\d+(?:[,;] ?S\d+\.\d+)*[\])]")


@dataclass(frozen=True)
class Draft:
    """A claim as its speaker made it: with sentence ids, and no evidence yet."""

    claim: Claim
    cites: Sequence[str] = ()


def inspect(draft: Draft, shown: Dossier, library: Library | None, spec: Spec) -> Claim:
    """The claim with its stored text attached, and with a note if code alone can settle it."""
    if library is None:
        return _marked(draft.claim, "unverified", "No sources were given.")
    evidence, unknown = look_up([*draft.cites, *_CITED_IN_TEXT.findall(draft.claim.text)], shown)
    text = html.unescape(_CITED_IN_TEXT.sub("", draft.claim.text))
    claim = draft.claim.model_copy(update={"text": text, "evidence": evidence, "note": ""})
    cited = " ".join(each.quote for each in sorted(evidence, key=lambda each: (each.source, each.start)))
    if unknown:
        return _marked(claim, "unsupported", f"It cites {', '.join(unknown)}, which is not among the sentences given.")
    if not evidence and (claim.attacks or claim.defends):
        return _marked(claim, "unverified", "It is argument only, and cites nothing.")
    if not evidence:
        return _marked(claim, "unsupported", "It cites nothing.")
    if all(each.source in library.replaced for each in evidence):
        return _marked(claim, "unsupported", f"Its source is replaced by {library.replaced[evidence[0].source]}.")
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


def look_up(cites: Sequence[str], shown: Dossier) -> tuple[list[Evidence], list[str]]:
    """The cited sentences, and the citations that name none. A bare number may stand for a few sentences."""
    found: dict[str, Evidence] = {}
    unknown = []
    for cite in filter(str.strip, cites):
        for name in map(str.upper, _SENTENCE_ID.findall(cite)) if _SENTENCE_ID.search(cite) else [cite]:
            named = {key: each for key, each in shown.sentences.items() if name in (key, key.partition(".")[0])}
            named = named if len(named) <= _MOST_FOR_ONE_ID else {}
            found |= named
            unknown += [] if named else [shorten(name, 40)]
    return list(found.values()), unknown


def _marked(claim: Claim, status: Status, note: str) -> Claim:
    return claim.model_copy(update={"status": status, "note": note})
