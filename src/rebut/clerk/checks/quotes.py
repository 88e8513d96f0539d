"""Matching a quotation against the text that it claims to come from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rebut.case.units import CURRENCY_SIGN, SCALE_WORDS
from rebut.text import NEGATIONS, UNSPACED

_PLAIN = {
    **dict.fromkeys('‘’‚‛‹›′`´"“”„‟«»″「」『』', "'"),
    **dict.fromkeys("‐‑‒–—―−﹣", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", ""),
}
_KEEPS_ITS_FORM = ("<super>", "<sub>", "<fraction>")  # 10² is not 102.
_LETTER = r"[^\W\d_]"
_WIDE = f"[{UNSPACED}，。、；：！？]"
# What line breaks and typesetting add or remove. Where the first group matches, that one character stays.
_LAYOUT = re.compile(
    rf"(?<={_LETTER}) *-+ *(?={_LETTER})"  # A hyphen or dash between words, with or without a line break.
    rf"|(?<={_WIDE}) +| +(?={_WIDE})|(?<=[{UNSPACED}][,;:!?]) +"
    r"|(?<=\d)(-) +(?=\d)|(')'+|(-)-+|( ) +"
)
_SPACED = rf"[^\W_{UNSPACED}]|[\u0300-\u036f]"
_NUMERALS = "[〇零一二两三四五六七八九十百千万亿]"
_HYPHEN = r"(?:[-‐‑]|[-‐‑\u00ad][ \t]*\r?\n\s*|[\u00ad\u200b-\u200d\u2060])"
# Pairs of (left, right) patterns. A quotation may not begin or end between the two.
_INSEPARABLE = [
    (re.compile(f"(?:{left})\\Z"), re.compile(right))
    for left, right in [
        (_SPACED, rf"{_HYPHEN}?(?:{_SPACED})"),
        (rf"(?:{_SPACED}){_HYPHEN}", _SPACED),
        (_LETTER, rf"['’](?![{UNSPACED}]){_LETTER}"),
        (rf"{_LETTER}['’]", rf"(?![{UNSPACED}]){_LETTER}"),
        (r"\d", r"[.,:/'’–．]\d|[%‰％]"),
        (r"\d[.,:/'’．]|(?<![\w.])\.", r"\d"),
        (r"(?<!\d)\d{1,3}", r"[ \u00a0\u2009\u202f]\d{3}(?!\d)"),
        (r"(?<!\d)\d{1,3}[ \u00a0\u2009\u202f]", r"\d{3}(?!\d)"),
        (rf"[-+±−–‐‑－＋]{CURRENCY_SIGN}?", rf"{CURRENCY_SIGN}?\.?\d"),
        (r"\w", r"[-−–]\d"),
        (r"\d", rf"(?i)\s(?:{'|'.join(SCALE_WORDS)})\b"),
        (_NUMERALS, _NUMERALS),
        ("[不没未非无]", f"[{UNSPACED}]"),
    ]
]
_QUOTATION = re.compile(
    r'"([^"]+)"|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」|(?<!\w)[\'‘]((?:[^\'‘’]|[\'’](?=\w))+)[\'’](?!\w)'
)
NOT_FOUND = " [quotation not found]"
_FLAGGED = re.compile(f"(?:{_QUOTATION.pattern}){re.escape(NOT_FOUND)}")
_OMISSION = re.compile(r"\[?(?:\.\.\.|…)\]?")
_NEGATION = rf"\b(?:{'|'.join(sorted(NEGATIONS))}|without|nie|kein\w+)"
_ENDS_IN_NEGATION = re.compile(rf"{_NEGATION}\s+\Z", re.IGNORECASE)
_OPENS_WITH_NEGATION = re.compile(rf"\s+{_NEGATION}\b", re.IGNORECASE)
_SHORTEST_QUOTATION = 3  # Words. Fewer in quotation marks are a term or a title.


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Find the span `(start, end)` of `quote` in `text`, or None.

    Line breaks, hyphenation, ligatures, letter case and typographic quotes and dashes are forgiven. A changed
    number, sign or negation, a part of a word or number, and an empty quotation never match.
    """
    return next(_matches(quote, text), None)


def quotations(prose: str) -> list[str]:
    """List whatever stands in quotation marks and is long enough to be a quotation."""
    found = (next(filter(None, match.groups())) for match in _QUOTATION.finditer(prose))
    return [
        quotation
        for quotation in found
        if len(re.findall(rf"[{UNSPACED}]{{2}}|[^\s{UNSPACED}]+", quotation)) >= _SHORTEST_QUOTATION
    ]


def is_faithful(quotation: str, text: str) -> bool:
    """Say whether each part between ellipses is in the text, in order, with no negation left out beside it."""
    position = 0
    for part in filter(None, (piece.strip(" .,;:!?。，") for piece in _OMISSION.split(quotation))):
        spans = (span for span in _matches(part, text) if span[0] >= position)
        span = next((span for span in spans if not _follows_negation(text, span[0])), None)
        if span is None or (position and _OPENS_WITH_NEGATION.match(text, position, span[0])):
            return False
        position = span[1]
    return position > 0


def _follows_negation(text: str, offset: int) -> bool:
    return bool(_ENDS_IN_NEGATION.search(text, max(0, offset - 20), offset))


def misquotations(prose: str, texts: Sequence[str]) -> list[str]:
    """List the quotations that are in none of the texts. A quotation that a text has already flagged does not count."""
    if not (quoted := quotations(prose)):
        return []
    sound = [_FLAGGED.sub(" | ", text) if NOT_FOUND in text else text for text in texts]
    return [quotation for quotation in quoted if not any(is_faithful(quotation, text) for text in sound)]


def flag_misquotations(prose: str, texts: Sequence[str]) -> str:
    """Add one warning to the prose after each quotation that is in none of the texts."""
    return _QUOTATION.sub(
        lambda match: match.group() + (NOT_FOUND if misquotations(match.group(), texts) else ""),
        prose.replace(NOT_FOUND, ""),
    )


def _matches(quote: str, text: str) -> Iterator[tuple[int, int]]:
    needle = _fold(quote)[0].strip()
    if not any(character.isalnum() for character in needle):
        return
    folded, origins = _fold(text)
    at = folded.find(needle)
    while at >= 0:
        last = at + len(needle) - 1
        start, end = origins[at], origins[last] + 1
        splits_a_character = (at > 0 and origins[at - 1] == start) or origins[last + 1 : last + 2] == [end - 1]
        if not splits_a_character and _is_boundary(text, start) and _is_boundary(text, end):
            yield start, end
        at = folded.find(needle, at + 1)


def _is_boundary(text: str, at: int) -> bool:
    return not any(right.match(text, at) and left.search(text, max(0, at - 40), at) for left, right in _INSEPARABLE)


@lru_cache(maxsize=8_192)
def _fold(text: str) -> tuple[str, list[int]]:
    """Return the text without its forgivable differences, and the offset from which each remaining character came."""
    unwrapped = re.sub("\u00ad\\s+", lambda match: "\u00ad" * len(match.group()), text)
    pieces = [_fold_character(character) for character in unwrapped]
    plain = "".join(pieces)
    origins = [offset for offset, piece in enumerate(pieces) for _ in piece]
    dropped: set[int] = set()
    for match in _LAYOUT.finditer(plain):
        first_dropped = match.start() + 1 if match.lastindex else match.start()
        dropped.update(range(first_dropped, match.end()))
    kept = [index for index in range(len(plain)) if index not in dropped]
    return "".join(plain[index] for index in kept), [origins[index] for index in kept]


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    if character.isspace():
        return " "
    if character in _PLAIN or unicodedata.decomposition(character).startswith(_KEEPS_ITS_FORM):
        return _PLAIN.get(character, character)
    folded = unicodedata.normalize("NFKD", character).casefold()
    return {"œ": "oe", "æ": "ae", '"': "'"}.get(folded, folded)
