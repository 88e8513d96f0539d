"""Checking a claim's figures against its evidence. Entailment models are careless with numbers, so code does it."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

_SCALES = {
    **dict.fromkeys(["thousand", "tausend"], 10**3),
    **dict.fromkeys(["million", "millionen", "mio"], 10**6),
    **dict.fromkeys(["billion", "bn", "milliarde", "milliarden", "mrd"], 10**9),
    "trillion": 10**12,
    "万": 10**4,
    "亿": 10**8,
}
_ABBREVIATED = {"k": 10**3, "m": 10**6}  # These may also be units, so they are read both ways.
_SMALL_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_WORDS = {word: n for n, word in enumerate(_SMALL_WORDS.split())} | {
    word: 10 * n for n, word in enumerate(["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 3)
}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_WORDS)})(?:-({'|'.join(_WORDS)}))?\b")
_FIGURE = re.compile(
    r"(?P<sign>(?<![\w%)])[-−–][$€£¥]?)?(?<![a-z\d])"
    r"(?P<digits>\d{1,3}(?: \d{3})+(?![\d.,]\d)|\d+(?:[.,']\d+)*|(?<![\w.])\.\d+)"
    rf"(?: ?(?P<scale>{'|'.join([*_SCALES, *_ABBREVIATED])})(?![a-z]))?"
)


def missing_figures(claim: str, evidence: str) -> list[str]:
    """The claim's figures, as written, that the evidence does not give. Spelling may differ; value may not."""
    in_digits = _NUMBER_WORD.sub(
        lambda match: str(sum(_WORDS.get(word, 0) for word in match.groups())), evidence.lower()
    )
    given = {value for _, values in _figures(in_digits) for value in values}
    given |= {_value(digits) for match in _FIGURE.finditer(in_digits) for digits in match["digits"].split(" ")[1:]}
    return [written for written, values in _figures(claim) if not values & given]


def _figures(text: str) -> Iterator[tuple[str, set[Decimal]]]:
    for match in _FIGURE.finditer(unicodedata.normalize("NFKC", " ".join(text.split())).lower()):
        value = _value(match["digits"]) * (-1 if match["sign"] else 1)
        scale = match["scale"]
        yield match.group(), {value * _SCALES.get(scale, 1), value * (_SCALES | _ABBREVIATED).get(scale, 1)}


def _value(digits: str) -> Decimal:
    """A separator before exactly three digits groups thousands, in any language, unless the number starts with 0."""
    grouped = digits if digits.startswith(("0", ".")) else re.sub(r"[.,' ](?=\d{3}(?!\d))", "", digits)
    whole, *fraction = re.split(r"[.,' ]", grouped)
    return Decimal(f"{whole or 0}.{''.join(fraction) or 0}")
