"""Finding the figures in a text, in digits or in English words, with every value that each may have."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from rebut.case.units import CURRENCY_NAMES, CURRENCY_SIGN, NUMBER_WORDS, SCALE_LETTERS, SCALE_WORDS, currency_named
from rebut.text import UNSPACED, has_english_words, looks_english

# A `label` is part of a name or date, such as the 3 of Q3.
Kind = Literal["plain", "label", "money", "percent", "duration"]
# What a lone dot or comma before three digits means. In `continental` text a dot groups thousands, as in 1.125,50.
Notation = Literal["english", "continental", "either"]

SCALES = {"dozen": 12, "hundred": 100, **SCALE_WORDS}
# In text from `fold`. Letters before a dollar sign say whose dollar it is, as in HK$.
FOLDED_CURRENCY = rf"(?<![a-z])[a-z]{{1,2}}\$|{CURRENCY_SIGN}|(?<![a-z])(?:{'|'.join(CURRENCY_NAMES)})(?![a-z])"
# In minutes, with a month of average length.
DURATIONS = {"year": 525_960, "month": 43_830, "week": 10_080, "day": 1_440, "hour": 60, "minute": 1}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

_TENS = "|".join(word for word, value in NUMBER_WORDS.items() if value >= 20)
_ONES = "|".join(word for word, value in NUMBER_WORDS.items() if 0 < value < 10)
_BELOW_100 = rf"(?:(?:{_TENS})(?:[- ](?:{_ONES}))?|{'|'.join(NUMBER_WORDS)})\b"
_BIG = r"(?:hundred|thousand|million|billion|trillion|dozen)\b"
_SPELT = rf"(?:{_BELOW_100}|a(?= {_BIG}))(?:(?: {_BIG})+(?: (?:and )?{_BELOW_100})?)*(?: and a half(?: {_BIG})?)?"
_FIGURE = re.compile(
    rf"(?P<sign>(?<![\w%)])[-−–])?(?:(?P<currency>{FOLDED_CURRENCY})(?:(?<=rs)\.)? ?)?"
    rf"(?P<late_sign>(?<={CURRENCY_SIGN})[-−])?"
    r"(?:(?P<bracket>\( ?(?=\d[\d.,'’]* ?\)))?"
    r"(?P<digits>(?<![a-z])\d{1,3}(?: \d{3})+(?!\d)(?:[.,]\d\d?(?!\d))?|\d+(?:[.,'’]\d+)*|(?<![\w.])\.\d+)"
    r"(?(bracket) ?\))"
    r"(?:(?:e| ?[x×*] ?10\^)(?P<power>[-+−]?\d\d?)(?![\w.]\w))?"
    rf"(?:[- ]?(?P<scale>{'|'.join([*SCALES, *SCALE_LETTERS])})(?![a-z]))?"
    rf"|\b(?P<fraction>(?:(?:{_BELOW_100}|a)[- ])?(?:{'|'.join(_PARTS)})s? (?:of )?a {_BIG})"
    rf"|\b(?P<parts>{_BELOW_100}|a)[- ](?P<part>{'|'.join(_PARTS)})s?(?= of\b|[.,;]|$)"
    rf"|\b(?P<spelt>{_SPELT}))"
    r"(?P<percent> ?(?:%|per ?cent(?:age points?)?\b|pct\b|pp\b|prozent\b))?"
)
_MONEY_AFTER = re.compile(rf"(?:(?<=[a-z])\.)? ?({FOLDED_CURRENCY})(?! ?\(?\d)")
_NOUN = re.compile(r"[- ]([a-z]+)")
_RANGE = re.compile(rf" ?(?:[-–]|to|and|or|bis) ?(?P<currency>{CURRENCY_SIGN})?")
_OTHER_SIGNS = {"٫": ".", "٬": ",", "٪": "%", "．": ".", "％": "%", "＄": "$", "￥": "¥", "－": "-"}
_OPENINGS = ("sign", "bracket", "digits", "fraction", "parts", "spelt")  # The groups with which a figure may start.
_LONGEST = 40  # Characters. A longer run of digits is no quantity.


@dataclass(frozen=True)
class Figure:
    """A number in a text. `step` is what its last digit is worth, and `written` leaves out a percent sign."""

    written: str
    start: int
    end: int
    values: tuple[Decimal, ...]
    step: Decimal = Decimal(1)
    kind: Kind = "plain"
    noun: str = ""  # The word that follows it, in the singular.
    spelt: bool = False
    scale: int = 1  # That of a word such as "million" after it. `values` and `step` include it.
    currency: str = ""
    bracketed: bool = False  # Accounts write a negative number so, but in prose it may be an aside.

    @property
    def scaled(self) -> bool:
        return self.scale > 1

    @cached_property
    def mantissas(self) -> tuple[float, ...]:
        """Return the fractional part of each value's logarithm, which no change of scale alters."""
        return tuple(math.log10(abs(value)) % 1 if value else 0.0 for value in self.values)

    @cached_property
    def is_year(self) -> bool:
        return self.kind in ("plain", "label") and bool(re.fullmatch(r"\(?(?:1[89]|20)\d\d\)?", self.written))

    @property
    def is_quantity(self) -> bool:
        """Say whether it measures or counts something, as a year or a label does not."""
        return not self.is_year and self.kind != "label"

    @property
    def significant_digits(self) -> int:
        return len(self.values[0].normalize().as_tuple().digits)

    def times(self, factor: int | Decimal) -> "Figure":
        factor = Decimal(factor)
        return replace(self, values=tuple(value * factor for value in self.values), step=self.step * abs(factor))


def find_figures(text: str, within: str = "") -> list[Figure]:
    """Find the figures in a text.

    `within` is a sample of its document, which tells how to read 1.125 if the text itself cannot.
    """
    plain = fold(text)
    notation = _notation(plain, within)
    found = [figure for match in _FIGURE.finditer(plain) for figure in _read(match, notation)]
    for position, (low, high) in enumerate(pairwise(found)):
        link = _RANGE.fullmatch(plain, low.end, high.start)
        if not link or low.scaled or low.is_year or low.kind == "percent":
            continue
        # "$1.5 to $2 million" is a range, and "$500 and $2 million" is none.
        if not link["currency"] or low.values[0] < high.values[0] / high.scale < 10 * low.values[0]:
            found[position] = _lower_end(low, high, plain)
    return found


def without_figures(text: str, figures: Iterable[Figure]) -> str:
    """Put a space in the place of each of these figures, which were found in the text."""
    for figure in sorted(figures, key=lambda figure: -figure.start):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    return text


def fold(text: str) -> str:
    """Convert text to lower case, plain spaces and ASCII digits. Each character keeps its place."""
    return re.sub(r"[^ -~]", lambda match: _plain(match.group()), text).lower()


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if character.isspace():
        return "\n" if character == "\n" else " "
    return _OTHER_SIGNS.get(character, character.lower()[0])


def _notation(text: str, within: str) -> Notation:
    if not re.search(r"\d[.,]\d{3}", text) or has_english_words(text) or re.search(f"[{UNSPACED}]", text):
        return "english"
    found = {_notation_shown_by(text), _notation_shown_by(within)}
    if "continental" in found:
        return "continental"
    return "either" if "either" in found else "english"


@lru_cache(maxsize=256)
def _notation_shown_by(sample: str) -> Notation:
    if re.search(r"\d\.\d{3}(?:\.\d{3}|,\d| ?€(?! ?\d))|(?<![\d,])\d+,\d\d?(?![\d,])", sample):
        return "continental"
    return "english" if looks_english(sample) else "either"


def _read(match: re.Match[str], notation: Notation) -> Iterator[Figure]:
    text, digits = match.string, match["digits"]
    start = match.start(next(group for group in _OPENINGS if match[group]))
    written = text[start : match.start("percent") if match["percent"] else match.end()]
    after, following = _MONEY_AFTER.match(text, match.end()), _NOUN.match(text, match.end())
    currency = "" if match["percent"] else currency_named(match["currency"] or (after[1] if after else ""))
    noun = following[1].removesuffix("s") if following else ""
    kind = _kind(match, currency, noun)
    figure = Figure(written, start, match.end(), (), kind=kind, noun=noun, spelt=not digits, currency=currency)
    if match["parts"]:
        share = Decimal(NUMBER_WORDS.get(match["parts"], 1)) / _PARTS[match["part"]]
        yield replace(figure, values=(100 * share,), step=Decimal(4), kind="percent")
    elif match["fraction"]:  # Such as "half a million".
        said = re.split(r"s?[- ]", match["fraction"])
        part = next(word for word in said if word in _PARTS)
        step = Decimal(SCALES[said[-1]]) / _PARTS[part]
        yield replace(figure, values=(NUMBER_WORDS.get(said[0], 1) * step,), step=step / 10, scale=SCALES[said[-1]])
    elif not digits:
        value, step = _spelt(match["spelt"])
        yield replace(figure, values=(value,), step=step, scale=max(1, int(step)))
    elif len(digits) > _LONGEST:
        return
    elif values := _values(digits, notation):
        step = Decimal(1).scaleb(int(values[0].as_tuple().exponent))
        yield _signed(_scaled(replace(figure, values=values, step=step), match), match)
    else:  # A version, a date or a list.
        for part in re.finditer(r"\d+", digits):
            span = match.start("digits") + part.start(), match.start("digits") + part.end()
            yield Figure(part.group(), *span, (Decimal(part.group()),), kind="label" if kind == "label" else "plain")


def _kind(match: re.Match[str], currency: str, noun: str) -> Kind:
    if match["percent"]:
        return "percent"
    if currency:
        return "money"
    if match["digits"] and re.search(r"(?:[a-z_]|§ ?)\Z", match.string[max(0, match.start() - 2) : match.start()]):
        return "label"
    return "duration" if noun in DURATIONS else "plain"


def _values(digits: str, notation: Notation) -> tuple[Decimal, ...]:
    """Return the values that some digits may have, the likeliest first."""
    digits = re.sub(r"['’ ]", "", digits)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        grouped, decimal = Decimal(re.sub(r"\D", "", digits)), Decimal(digits.replace(",", "."))
        if notation == "english":
            return (grouped,) if "," in digits else (decimal,)
        return (decimal, grouped) if notation == "continental" and "," in digits else (grouped, decimal)
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?", digits):
        return (Decimal(digits.replace(",", "")),)
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", digits):
        return (Decimal(digits.replace(".", "").replace(",", ".")),)
    return (Decimal(digits.replace(",", ".")),) if re.fullmatch(r"\d*[.,]?\d+", digits) else ()


def _spelt(phrase: str) -> tuple[Decimal, Decimal]:
    """Return the value of a number in words, and the worth of its last word."""
    total, part, step = Decimal(0), Decimal(0), 1
    for word in re.split(r"[- ]", phrase.replace("and a half", "half")):
        step = SCALES.get(word, 1)
        if step >= 1_000:
            total, part = total + (part or 1) * step, Decimal(0)
        elif step > 1:
            part = max(part, Decimal(1)) * step
        else:
            part += Decimal("0.5") if word == "half" else NUMBER_WORDS.get(word, 0)
    return total + part, Decimal(step) / (10 if "half" in phrase else 1)


def _scaled(figure: Figure, match: re.Match[str]) -> Figure:
    if match["power"] and figure.kind != "label":
        figure = figure.times(Decimal(10) ** int(match["power"].replace("−", "-")))
    if not (scale := match["scale"]):
        return figure
    factor = (SCALES | SCALE_LETTERS)[scale]
    scaled = replace(figure.times(factor), scale=factor)
    if scale in SCALES or figure.kind == "money":
        return scaled
    return replace(scaled, values=scaled.values + figure.values)


def _signed(figure: Figure, match: re.Match[str]) -> Figure:
    """Apply a figure's sign. Brackets around nothing but its digits are a minus, as in $(450)."""
    if match["sign"] or match["late_sign"]:
        return figure.times(-1)
    if match["bracket"] and not figure.is_year:
        return replace(figure.times(-1), bracketed=True)
    text = match.string
    return replace(figure, bracketed=text.endswith("(", 0, match.start()) and text.startswith(")", match.end()))


def _lower_end(low: Figure, high: Figure, text: str) -> Figure:
    """Lend the scale and unit of a range's second figure to its first, as in "40 to 80 million" or "2 or 3 years"."""
    if high.scaled:
        return replace(low, values=low.values + low.times(high.scale).values)
    is_range = "and" not in text[low.end : high.start] and low.values[0] < high.values[0]
    if is_range and low.kind == "plain" and high.kind != "label":
        return replace(low, kind=high.kind, noun=high.noun, currency=high.currency)
    return low
