"""Small operations on text that every layer needs."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence

# The readers need these too, and import nothing from outside their package.
from rebut.readers.text import UNSPACED as UNSPACED
from rebut.readers.text import estimate_tokens as estimate_tokens
from rebut.readers.text import one_line as one_line
from rebut.readers.text import printable as printable
from rebut.readers.text import shorten as shorten
from rebut.readers.text import storable as storable

NEGATIONS = frozenset(["not", "no", "never", "cannot", "t", "nicht", "kein", "keine"])  # "t" ends "isn't".

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")
_STARTS_UNSPACED = re.compile(f"[{UNSPACED}]")
_ENGLISH = {"the", "of", "and", "to", "is", "are", "we", "should", "that", "for", "or", "with", "it", "has", "from"}
_FOREIGN = {
    "der",
    "die",
    "das",
    "und",
    "ist",
    "wir",
    "sollten",
    "nicht",
    "le",
    "les",
    "est",
    "nous",
    "el",
    "los",
    "que",
}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def capitalised(text: str) -> str:
    """Give a text a capital, and leave its other letters as they are."""
    return text[:1].upper() + text[1:]


def listed(names: Sequence[str]) -> str:
    """Join names as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def words(text: str) -> list[str]:
    """Split text into lower-case words. Chinese and Japanese give overlapping pairs of characters instead."""
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    if not _STARTS_UNSPACED.search(text):
        return found
    return [part for word in found for part in (_pairs(word) if _STARTS_UNSPACED.match(word) else [word])]


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]


def overlap(a: str, b: str) -> float:
    """Return the share of the two texts' words that both have, from 0 to 1."""
    first, second = set(words(a)), set(words(b))
    return len(first & second) / (len(first | second) or 1)


def has_english_words(text: str) -> bool:
    return not _ENGLISH.isdisjoint(words(text))


def looks_english(text: str) -> bool:
    """Say whether text is English: it is, unless another script or another language's little words are more common."""
    tokens = words(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in tokens)
    return foreign <= max(sum(word in _ENGLISH for word in tokens), len(tokens) // 5)


def digest(*values: object) -> str:
    """Hash JSON-like values to a stable name."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
