"""What a heading says of the figures under it: their scale, their currency and their year."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rebut.case.units import SCALE_LETTERS, SCALE_WORDS, currency_named, same_currency
from rebut.clerk.numbers.parse import FOLDED_CURRENCY, fold

_SCALE_WORD = "|".join(SCALE_WORDS)
_STATED_SCALE = re.compile(
    # "In millions of homes across the country" is no note on units.
    rf"(?:(?:{FOLDED_CURRENCY}) ?|\bin |\(|^)(?P<word>{_SCALE_WORD})(?![a-z])"
    rf"(?! of (?!.{{0,25}}(?:\)|$|{FOLDED_CURRENCY})))"
    rf"|(?<![\d ])(?<![a-z]) ?(?P<before>{_SCALE_WORD})\.? (?:of )?(?:{FOLDED_CURRENCY})|(?P<han>[万萬亿億千])[元円]"
    rf"|(?:{FOLDED_CURRENCY})['’ ]?(?P<letter>{'|'.join(SCALE_LETTERS)})\b"
    r"|\b(?P<prefix>[kmt]) ?(?:eur|usd|gbp|chf|[€$£])(?! ?\w)"
    r"|(?P<zeros>(?<![\d.,])(?<!\d[ '’])000s?\b(?![.,]\d))"
)
_YEARS = re.compile(
    r"(?<![\d$€£.])(?<!\d,)(?P<year>(?:19|20)\d\d)(?![\d%]|[.,]\d{3}\b)"
    r"(?: ?[-–/] ?(?P<last>(?:19|20)?\d\d)(?![-/\d]))?"
    r"|(?:\bfy ?['’]?|\b[qh]\d ?['’]|\b\d\d?/\d\d?/)(?P<short>\d\d)\b"
)
_PERCENT = re.compile(r"(?<!\d)(?<!\d )%|\bper ?cent\b")
_LONGEST_RANGE = 10  # Years.


@dataclass(frozen=True)
class StatedUnits:
    """The units that its headings give a printed number."""

    scale: int = 1
    currency: str = ""  # A sign, or a code if the sign would not tell which currency it is. Empty if it is not known.
    percent: bool = False
    certain: bool = True  # False if the scale is stated outside the table, or may not be meant for this row.
    # Scales that the source leaves open, as "in millions, except shares in thousands" does.
    other_scales: frozenset[int] = frozenset()


@lru_cache(maxsize=4_096)
def stated_scales(text: str) -> tuple[tuple[int, int], ...]:
    """Find the notes such as "USD thousands" or "£m" in a text. Return the offset and the factor of each."""
    factors = SCALE_WORDS | SCALE_LETTERS
    return tuple(
        (match.start(), factors.get(match[str(match.lastgroup)], 1_000)) for match in _STATED_SCALE.finditer(fold(text))
    )


@lru_cache(maxsize=4_096)
def currencies_in(text: str) -> frozenset[str]:
    return frozenset(map(currency_named, re.findall(FOLDED_CURRENCY, fold(text))))


def only_currency(currencies: Iterable[str]) -> str:
    """Return the one currency that all of these name, in its most exact spelling. Empty if they differ."""
    names = sorted(currencies, key=len)
    return names[-1] if names and all(same_currency(name, names[-1]) for name in names) else ""


def says_percent(heading: str) -> bool:
    """Say whether a heading gives its figures in per cent. "5% notes" does not, nor does "in millions, except %"."""
    return bool(_PERCENT.search(fold(heading))) and not stated_scales(heading)


def year_mentions(text: str) -> list[tuple[int, frozenset[int]]]:
    """Find each mention of a year or a span of years, such as 2019, FY19 or 2019/20, with its offset."""
    found = []
    for match in _YEARS.finditer(fold(text)):
        first = int(match["year"] or f"20{match['short']}")
        last = int(str(first)[: 4 - len(match["last"])] + match["last"]) if match["last"] else first
        years = {first, *range(first, last + 1)} if abs(last - first) <= _LONGEST_RANGE else {first}
        found.append((match.start(), frozenset(years | {last} if len(match["last"] or "") == 4 else years)))
    return found


@lru_cache(maxsize=4_096)
def years_in(text: str) -> frozenset[int]:
    return frozenset(year for _, years in year_mentions(text) for year in years)
