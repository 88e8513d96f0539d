"""Joining the runs of a paragraph so that raised and lowered text keeps its meaning."""

import re
from itertools import groupby
from typing import Literal

Script = Literal["", "raised", "lowered"]
Run = tuple[str, Script]

STRUCK = "struck text was left out"
COMMENTS = "comments were left out"
TRACKED = "tracked changes were read as accepted"
PICTURES = "pictures were not read"
OBJECTS = "embedded objects were not read"

_SUFFIX = re.compile(r"st|nd|rd|th|ers?|re|ème|\W+|TM|\[.*\]")
_NOTE_MARK = re.compile(r"\(?(?:\d{1,3}|[a-z])(?: ?[,–-] ?\d{1,3})*\)?")
_BEFORE_NOTE_MARK = re.compile(r"(?:^|[.,;:!?”\"%]|[^\W\d]{4})\s*$")
_ONLY_A_TICK = re.compile(r"[\W\d]{0,20}(?:[☒☑🗹🗷✅]|\[ticked\])\W{0,20}")
_SIMPLE = re.compile(r"[-+−]?[\w.]*[-+−]?")


def joined(runs: list[Run]) -> str:
    """Join runs, writing scripts as in 10^5, CO2 and "fell.[3]". Line breaks stay, and other space is made single."""
    text = ""
    for script, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        piece = "".join(run[0] for run in group)
        if script and (core := piece.strip()):
            piece = piece.replace(core, raised(text[-8:], core) if script == "raised" else lowered(text[-8:], core))
        text += piece
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.replace("\xad", "").split("\n"))))


def standing(runs: list[Run], struck: list[Run], label: str = "") -> tuple[str, list[str]]:
    """Join a paragraph's runs, and give the notice that its struck runs call for. `label` is its bullet.

    To-do lists strike the whole of a finished item. That marks it as done and not as withdrawn, so it is read.
    """
    text, crossed_out = joined(runs), joined(struck)
    if crossed_out and _ONLY_A_TICK.fullmatch(f"{label} {text}"):
        return f"{text} {crossed_out}".strip(), []
    return text, [STRUCK] if crossed_out else []


def raised(before: str, text: str) -> str:
    if _SUFFIX.fullmatch(text):
        return text
    if _NOTE_MARK.fullmatch(text) and _BEFORE_NOTE_MARK.search(before):
        return f"[{text.strip('()')}]"
    return f"^{grouped(text)}"


def lowered(before: str, text: str) -> str:
    return text if before[-1:].isalpha() and text.isdigit() else f"_{grouped(text)}"


def grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) or (text[:1], text[-1:]) == ("(", ")") else f"({text})"


def left_out(what: str, text: str, earlier: str = "") -> tuple[str, str]:
    """Name a paragraph by how it opens, in a file without fixed places. If none of it is left, name the one before."""
    opening = " ".join((text or earlier).split()[:6])[:50]
    return what, f"{'at' if text else 'after'} “{opening}”" if opening else ""


def numeral(number: int, style: str) -> str:
    """Write a list item's number in the style of `1`, `01`, `a`, `A`, `i` or `I`."""
    if style in ("a", "A") and 0 < number < 1000:
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    if style in ("i", "I") and 0 < number < 4000:
        digits = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        places = zip(f"{number:04}", ("m??", "cdm", "xlc", "ivx"), strict=True)
        roman = "".join(digits[int(digit)].translate(str.maketrans("ivx", signs)) for digit, signs in places)
        return roman.upper() if style == "I" else roman
    return f"{number:02}" if style == "01" else str(number)
