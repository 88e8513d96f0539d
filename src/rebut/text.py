"""Small operations on text that every layer needs."""

import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Sequence

# Scripts that are written without spaces between words: kana and Han.
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WORD = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")
_STARTS_UNSPACED = re.compile(f"[{UNSPACED}]")
_ENGLISH = {"the", "of", "and", "to", "is", "are", "we", "should", "that", "for", "or", "with"}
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


def storable(text: str) -> str:
    """Replace lone surrogates and NUL, which JSON escapes can hold but a database refuses."""
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def printable(text: str) -> str:
    """Remove whatever a terminal would obey: escape sequences, control characters and direction overrides."""
    return re.sub(r"\r\n?|[\v\f]", "\n", _CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def words(text: str) -> list[str]:
    """Lower-case words. Chinese and Japanese give overlapping pairs of characters, which serve as words."""
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    if not _STARTS_UNSPACED.search(text):
        return found
    return [part for word in found for part in (_pairs(word) if _STARTS_UNSPACED.match(word) else [word])]


def _pairs(run: str) -> list[str]:
    return [run[i : i + 2] for i in range(max(1, len(run) - 1))]


def overlap(a: str, b: str) -> float:
    """The share of the two texts' words that both have, from 0 to 1."""
    first, second = set(words(a)), set(words(b))
    return len(first & second) / (len(first | second) or 1)


def looks_english(text: str) -> bool:
    """True unless another script, or another language's little words, are the more common."""
    tokens = words(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in tokens)
    return foreign <= max(sum(word in _ENGLISH for word in tokens), len(tokens) // 5)


def estimate_tokens(text: str, characters_per_token: float = 4) -> int:
    """A token count that needs no tokeniser. Characters outside ASCII cost about a token each."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / characters_per_token) + len(text) - plain


def digest(*values: object) -> str:
    """A stable name for JSON-like values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
