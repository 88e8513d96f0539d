"""Cleaning and measuring text that came from outside."""

import math
import re

from rebut.readers.document import TICKED, UNTICKED

# Scripts that are written without spaces between words: kana and Han.
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
BOXES = {**dict.fromkeys("☐🔲⬜", UNTICKED), **dict.fromkeys("☒☑🗹🗷", TICKED)}
_BOX = re.compile(f"([{''.join(BOXES)}])\ufe0f?(?=(\\w)?)")


def storable(text: str) -> str:
    """Replace lone surrogates and NUL, which JSON escapes can hold but a database refuses."""
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def printable(text: str) -> str:
    """Remove whatever a terminal would obey: escape sequences, control characters and direction overrides."""
    return re.sub(r"\r\n?|[\v\f]", "\n", _CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def tidy(text: str) -> str:
    """Make the text of a cell or a title storable, on one line."""
    return " ".join((text.replace("\0", " ") if text.isascii() else with_boxes(storable(text))).split())


def with_boxes(text: str) -> str:
    """Write each tick box as its state."""
    return _BOX.sub(lambda match: BOXES[match[1]] + (" " if match[2] else ""), text)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def estimate_tokens(text: str, characters_per_token: float = 4) -> int:
    """Estimate a token count without a tokeniser. Characters outside ASCII cost about a token each."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / characters_per_token) + len(text) - plain
