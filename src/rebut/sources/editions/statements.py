"""Finding where a source says, in English, that it replaces another or is replaced.

A wrong finding silences a whole source, so the statement must be plain and unconditional.
"""

import re
from collections.abc import Iterator
from itertools import islice

from rebut.case.claims import Evidence
from rebut.case.entries import Proposed, Replaced
from rebut.sources.corpus import Corpus
from rebut.sources.editions.references import KINDS, MENTION, Edition, Reference
from rebut.sources.identity import Source
from rebut.text import one_line

_REACH = 10_000  # Characters at each end of a source in which a statement is looked for.
_MOST_STATEMENTS = 200

_THIS = rf"(?:this|the present) (?:(?:[\w'’-]+ ){{0,3}}?{KINDS}\b(?: \([^()]{{1,40}}\)|, [^,.]{{1,40}},)? )?"
_REPLACES = r"(?:(?:hereby|now|fully|therefore) )?(?:\w+s and )?(?:super[sc]edes|replaces|corrects|obsoletes)"
_IS_REPLACED = r"(?:is|are|has been|have been) (?:(?:now|hereby) )?(?:\w+ and )?(?:super[sc]eded|replaced)(?: and \w+)?"
_WHOLLY = r"(?: in (?:full|its entirety))?"
_CLAUSE = r"(?:^|(?<=[:;,] ))[\W_]{0,9}"
_FIELD = r"(?:^|(?<=[.;,|] )|(?<=\())[\W_]{0,9}"

# A source is the new one where a pattern captures `old`, and the old one where it captures `new`.
_STATEMENTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_CLAUSE}(?:{_THIS}|(?P<it>it )){_REPLACES}(?: and \w+s)?{_WHOLLY} (?P<old>.+)",
        rf"{_CLAUSE}{_THIS}is (?:a|the) (?:correction (?:of|to)|corrected {KINDS} of|replacement for) (?P<old>.+)",
        rf"{_FIELD}(?:super[sc]edes|obsoletes|replaces(?=[*_]*:)|corrects(?=[*_]*:))[*_:]* (?P<old>.+)",
        r"^(?P<it>)[\W_]{0,9}(?:replaces|corrects|correction (?:of|to)) (?P<old>.+)",
        rf"^[\W_]{{0,9}}(?:{_THIS}{_IS_REPLACED}|super[sc]eded){_WHOLLY}[ -]by[*_:]* (?P<new>.+)",
        rf"^(?P<old>.{{1,200}}?) {_IS_REPLACED}{_WHOLLY} by (?:this|the present) (?:[\w-]+ ){{0,2}}{KINDS}\b",
    )
]
_HEDGED = re.compile(
    r"\b(?:if|once|when|unless|until|whether|subject to|provided that|upon|on (?:approval|signature)|nothing|neither|"
    r"except|only|in ?so ?far|to the extent|in part|partly|partially|in respect of|as regards)\b|\?|^>|^no\b",
    re.IGNORECASE,
)


def stated_replacements(corpus: Corpus) -> Iterator[Replaced | Proposed]:
    """Yield what the sources say. Without the user's word, one may only withdraw itself or its earlier edition."""
    files = [Edition(source) for source in corpus.sources.values() if not source.document.in_corpus]
    statements = ((file, *statement) for file in files for statement in _statements(corpus, file.source))
    for speaker, evidence, parts in islice(statements, _MOST_STATEMENTS):
        others = [file for file in files if file.text != speaker.text]
        for other in Reference(parts.get("old") or parts["new"], speaker).among(others):
            # Where the subject is "it" or is left out, it could be anything, unless the two are plainly editions.
            if parts.get("it") is None or other.is_like(speaker):
                old, new = (other, speaker) if "old" in parts else (speaker, other)
                kind = Replaced if old is speaker or new.is_later_edition_of(old) else Proposed
                yield kind(old=old.source.name, new=new.source.name, evidence=evidence)


def _statements(corpus: Corpus, source: Source) -> Iterator[tuple[Evidence, dict[str, str]]]:
    text = source.document.text
    if not MENTION.search(f"{text[:_REACH]} {text[_REACH:][-_REACH:]}".lower()):
        return
    for sentence in corpus.sentences_at_ends(source, _REACH):
        line = one_line(sentence.quote)
        if MENTION.search(line.lower()) and not _HEDGED.search(line):
            matches = filter(None, (pattern.search(line) for pattern in _STATEMENTS))
            if match := next(matches, None):
                yield sentence, match.groupdict()
