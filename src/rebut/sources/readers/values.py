"""Telling what a cell holds from how it is written."""

import re
from typing import Literal

Kind = Literal["empty", "figure", "period", "text"]

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?)?[a-z*]?|\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ t][\d:.+z-]+)?"
    r"|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?(?: [\d:]+)?|\d\d?/(?:19|20)\d\d"
    rf"|(?:\d\d?\.?[ -])?{_MONTH}[ -](?:\d\d?,? )?\d\d(?:\d\d)?",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"[-+−–(<>~≈≤≥ ]*(?:[A-Z]{0,3} ?[$€£¥₹₩]|[A-Z]{3} )?[-−( ]*[.,]?\d[\d.,'’ \u00a0\u202f٫٬:^]*(?:[eE][-+]?\d+)?"
    r"(?:[%٪‰$€£¥₹₩]|[^\W\d]{1,3}|million|billion|thousand|days|weeks|months|years|hours)?[ $€£)*-]*"
)
_NOTHING = frozenset(["", "-", "–", "—", "?", "..", "...", "n/a", "n.a.", "na", "nan", "null", "nil", "tbd", "tbc"])


def kind_of(text: str) -> Kind:
    """A `period` is a year or a date, which may be a value or may name a column."""
    if text.lower() in _NOTHING:
        return "empty"
    if len(text) > 40:
        return "text"
    return "period" if _PERIOD.fullmatch(text) else "figure" if _FIGURE.fullmatch(text) else "text"
