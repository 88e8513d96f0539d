"""Taking a source's own sentences as statements, where no capable model is at hand to extract claims."""

import re
from typing import Any

from rebut.case.claims import Evidence
from rebut.case.ledger import EvidenceKind, Observed
from rebut.clerk.meaning.notes import is_prose, plain

_KINDS: list[tuple[EvidenceKind, re.Pattern[str]]] = [
    (
        "opinion",
        re.compile(r"\b(?:should|ought|argue[sd]?|believes?|thinks?|claims?|critics|supporters|proponents)\b", re.I),
    ),
    ("forecast", re.compile(r"\b(?:will|would|could|might|expected|projected|predict\w*)\b", re.I)),
    ("anecdote", re.compile(r"\b(?:I|[Mm]y)\b")),
    ("measurement", re.compile(r"(?<![\w.])(?!(?:1[5-9]|20)\d\d\b)\d")),
]
_LEANS_ON_CONTEXT = re.compile(r"(?:this|these|that|those|it|its|they|their|such|he|she|another|other|both)\b", re.I)


def leans_on_context(sentence: str) -> bool:
    return bool(_LEANS_ON_CONTEXT.match(sentence))


def from_sentence(sentence: Evidence, **fields: Any) -> Observed | None:
    """Make a statement of a sentence, telling its kind from its wording. Return None for a heading or fragment."""
    text = plain(sentence.quote)
    if not is_prose(sentence.quote) or not text:
        return None
    kind = next((kind for kind, wording in _KINDS if wording.search(text)), "report")
    confidence = 0.7 if leans_on_context(text) else 0.9
    return Observed(text=text, source=sentence.source, kind=kind, confidence=confidence, evidence=[sentence], **fields)
