"""Telling what a cell, a line beside a table or an attribute holds, from how it is written."""

import re
from datetime import date
from typing import Literal

Kind = Literal["empty", "figure", "period", "text"]

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?)?(?:[a-z*]| ytd| est| act| bud)?|ytd \d{4}"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ t][\d:.+z-]+)?"
    r"|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?(?: [\d:]+)?|\d\d?/(?:19|20)\d\d"
    rf"|(?:\d\d?\.?[ -])?{_MONTH}[ -](?:\d\d?,? )?\d\d(?:\d\d)?",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"[-+−–(<>~≈≤≥ ]*(?:[A-Z]{0,3} ?[$€£¥₹₩]|[A-Z]{3} )?[-−( ]*[.,]?\d[\d.,'’ \u00a0\u202f٫٬:^]*(?:[eE][-+]?\d+)?"
    r"(?:[%٪‰$€£¥₹₩]|[^\W\d]{1,3}|million|billion|thousand|days|weeks|months|years|hours)?[ $€£)*-]*"
)
_NOTHING = frozenset(["", "-", "–", "—", "?", "..", "...", "n/a", "n.a.", "na", "nan", "null", "nil", "tbd", "tbc"])
_UNITS = re.compile(
    r"\b(?:in|of) (?:[$€£] ?)?(?:thousands|millions|billions|per ?cent|tonnes|USD|EUR|GBP)\b"
    r"|[$€£]['’ ]?(?:000|[kmb]n?\b)|^\((?:thousands|millions|billions)\b"
    r"|\b(?:figures|amounts|values|numbers) (?:are )?in\b|^\W*units?:|\bin (?:Tsd|Mio)\b",
    re.IGNORECASE,
)
_CAPTION = re.compile(
    r"[#*_ ]*(?i:table|tab\.|tabelle|tableau|tabla|exhibit|schedule)(?: [A-Z]| ?\d)\S*(?:\s*$|(?<=[.:])| [^a-z])"
)
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([a-z]*|%)")

SCREEN_WIDTH, SCREEN_HEIGHT, USUAL_SIZE = 1280, 800, 16  # In pixels: a desktop screen, and the size of its type.
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "q": 0.945, "rem": USUAL_SIZE}
_PIXELS |= dict.fromkeys(["vw", "vmax"], SCREEN_WIDTH / 100) | dict.fromkeys(["vh", "vmin"], SCREEN_HEIGHT / 100)


def is_caption(text: str) -> bool:
    """Say whether a text opens as a numbered caption does: "Table 2: Costs", but not "Table 2 shows" or "Tablets"."""
    return bool(_CAPTION.match(text))


def is_units(text: str) -> bool:
    """Say whether a text is a note on units. Such a note has no figures of its own, as "Sales rose by €5m" has."""
    return len(text) <= 120 and bool(_UNITS.search(text)) and not re.search(r"\d", re.sub(r"000|\b20\d\d\b", "", text))


def closing_units(text: str) -> str:
    """Find the units with which a sentence leads in to a table, as in "…was as follows (in millions):"."""
    match = re.search(r"(\([^()]*\)) ?:?$", text[-130:])
    return match[1] if match and is_units(match[1]) else ""


def kind_of(text: str) -> Kind:
    """Classify a cell's text. A `period` is a year or a date, which may be a value or may name a column."""
    if text.lower() in _NOTHING:
        return "empty"
    if len(text) > 40:
        return "text"
    if _PERIOD.fullmatch(text):
        return "period"
    return "figure" if _FIGURE.fullmatch(text) else "text"


def iso_date(text: str) -> str:
    """Read the date with which a time stamp opens, or return an empty string."""
    try:
        return date.fromisoformat(text.strip()[:10]).isoformat()
    except ValueError:
        return ""


def is_on(text: str | None) -> bool:
    """Read the switch in an attribute."""
    return text not in (None, "0", "false", "off")


def integer(text: str | None, default: int = 0) -> int:
    """Read the whole number in an attribute."""
    match = re.match(r"\s*-?[0-9]{1,12}", text or "")
    return int(match[0]) if match else default


def decimal(text: str | None, default: float) -> float:
    """Read the number in an attribute."""
    try:
        return float(text or default)
    except ValueError:
        return float(default)


def pixels(length: str, font_size: float | None = USUAL_SIZE, whole: float | None = None) -> float | None:
    """Convert a length such as "2cm". `whole` is what a percentage is of. Return None if it cannot be worked out."""
    match = _LENGTH.fullmatch(length.strip())
    if not match:
        return None
    if not float(match[1]):
        return 0
    unit = (_PIXELS | {"em": font_size, "%": whole and whole / 100}).get(match[2])
    return None if unit is None else float(match[1]) * unit


def stacked(text: str) -> str:
    """Put a cell's lines on one line. A comma parts figures, so that 12 above 500 never reads as 12 500."""
    if "\n" in text and all(kind_of(line.strip()) in ("figure", "period") for line in text.strip().split("\n")):
        text = text.strip().replace("\r", "").replace("\n", ", ")
    return " ".join(text.split())
