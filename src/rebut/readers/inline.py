"""Joining the runs of a paragraph: raised and lowered text keeps its meaning, and struck or unseen text goes."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from rebut.readers.content import Content

Script = Literal["", "raised", "lowered"]
Run = tuple[str, Script]

OFFICE_SCRIPTS: dict[str, Script] = {"superscript": "raised", "subscript": "lowered"}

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


@dataclass
class OpenParagraph:
    """A paragraph while it is read. `omitted` has the notices for what was left out of it."""

    runs: list[Run] = field(default_factory=list)
    struck: list[Run] = field(default_factory=list)
    omitted: list[str] = field(default_factory=list)

    def write(self, text: str, script: Script = "", *, is_struck: bool = False, unseen: str = "") -> None:
        """Add a run. If `unseen` gives a reason, only the space around it stays. An unseen spacer gets no notice."""
        if unseen and text.strip():
            if any(map(str.isalnum, text)):
                self.omitted.append(unseen)
            text = " " if text != text.strip() else ""
        (self.struck if is_struck else self.runs).append((text, script))

    def close(self, content: Content, bullet: str = "", location: str = "") -> str:
        """Return the text that stands, report the rest to `content`, and start afresh."""
        text, crossed_out = joined(self.runs), joined(self.struck)
        if crossed_out and _ONLY_A_TICK.fullmatch(f"{bullet} {text}"):
            text = f"{text} {crossed_out}".strip()  # A to-do list strikes an item that is done, and not withdrawn.
        elif crossed_out:
            self.omitted.insert(0, STRUCK)
        for what in self.omitted:
            if location:
                content.report(what, location)
            else:
                content.report_near(what, text)
        content.last_text = text or content.last_text
        self.runs, self.struck, self.omitted = [], [], []
        return text


def joined(runs: list[Run]) -> str:
    """Join runs, writing scripts as in 10^5, CO2 and "fell.[3]". Line breaks stay, and other space is made single."""
    text = ""
    for script, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        piece = "".join(run[0] for run in group)
        if script and (core := piece.strip()):
            piece = piece.replace(core, raised(text[-8:], core) if script == "raised" else lowered(text[-8:], core))
        text += piece
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.replace("\xad", "").split("\n"))))


def script_of(lift: int) -> Script:
    """Name the script of text that is lifted by this much, or sunk if it is below zero."""
    if not lift:
        return ""
    return "raised" if lift > 0 else "lowered"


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
