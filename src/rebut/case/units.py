"""Units such as "$ million", "%" or "times", and figures written with them as an analyst would.

The words for numbers, scales and currencies are listed here, for all that reads a figure.
"""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_BELOW_TWENTY.split())}
NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}

_WORDS_FOR_SCALE = {  # The first of each is the one that Rebut writes.
    10**3: "thousand thousands tausend tsd 千",
    10**4: "万 萬",
    10**5: "lakh lakhs",
    10**6: "million millions millionen millones milioni mio mn mln",
    10**7: "crore crores",
    10**8: "亿 億",
    10**9: "billion billions bn milliard milliards milliarde milliarden mrd",
    10**12: "trillion tn",
}
SCALE_WORDS = {word: scale for scale, names in _WORDS_FOR_SCALE.items() for word in names.split()}
SCALE_NAMES = {scale: names.split()[0] for scale, names in _WORDS_FOR_SCALE.items()}
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9}  # Except in money, these may also be units.
USUAL_SCALES = (10**3, 10**6, 10**9)  # Those in which a table may count without saying so.

CURRENCY_SIGN = "[$€£¥₹₩₽₺₪]"
# From a currency's name to its sign. A sign that several currencies share, such as $, fits each of them.
CURRENCY_NAMES = {
    **dict.fromkeys(["usd", "aud", "cad", "nzd", "sgd", "hkd", "dollar", "dollars"], "$"),
    **dict.fromkeys(["eur", "euro", "euros"], "€"),
    **dict.fromkeys(["jpy", "cny", "rmb"], "¥"),
    **dict.fromkeys(["inr", "rs"], "₹"),
    "gbp": "£",
    **{code: code.upper() for code in ["chf", "sek", "nok", "dkk", "pln", "czk", "zar", "brl"]},
}
CURRENCY = rf"(?:\b[A-Z]{{1,2}})?{CURRENCY_SIGN}|\b(?i:{'|'.join(CURRENCY_NAMES)})\b"

_AFTER_CURRENCY = SCALE_LETTERS | {"000": 10**3}
_SCALE = re.compile(rf"\b(?:in )?({'|'.join(SCALE_WORDS)})\b(?: of\b|\.)?", re.IGNORECASE)
_SHORT_SCALE = re.compile(rf"\A\s*['’]?({'|'.join(_AFTER_CURRENCY)})s?\b", re.IGNORECASE)


class Unit(NamedTuple):
    currency: str = ""
    scale: int = 1
    rest: str = ""  # Such as "%", "times" or "a year".

    def __str__(self) -> str:
        return " ".join(filter(None, [self.currency, SCALE_NAMES.get(self.scale), self.rest]))


def parse_unit(text: str) -> Unit:
    currency, scale = "", None
    if named := re.search(CURRENCY, text):
        currency = currency_named(named[0].lower()).upper().replace("USD", "$")
        text = text.replace(named[0], "", 1)
        scale = _SHORT_SCALE.search(text)
    if scale := scale or _SCALE.search(text):
        text = text.replace(scale[0], "", 1)
    rest = re.sub(r"(?i)\Aper ?cent\Z", "%", " ".join(text.replace("()", "").split()))
    return Unit(currency, (SCALE_WORDS | _AFTER_CURRENCY).get(scale[1].casefold(), 1) if scale else 1, rest)


def currency_named(name: str) -> str:
    """Return the sign of a currency that has one to itself, and otherwise its code or the sign that was written."""
    sign = CURRENCY_NAMES.get(name, name.upper())
    is_shared = sign in ("$", "¥") and len(name) == 3
    return name.upper().replace("RMB", "CNY") if is_shared else sign


def same_currency(first: str, second: str) -> bool:
    """Tell whether two signs or codes may name one currency. A$ and AUD fit each other and $, but not US$."""
    signs = {CURRENCY_NAMES.get(name.lower(), name[-1:]) for name in (first, second)}
    shorter, longer = sorted((re.sub(CURRENCY_SIGN, "", name) for name in (first, second)), key=len)
    return len(signs) == 1 and longer.startswith(shorter)


def convert(value: float, unit: str, wanted: str) -> float:
    """Give a value in another scale of its unit."""
    return float(decimal(value) * parse_unit(unit).scale / parse_unit(wanted).scale)


def written(value: float, unit: str = "", *, exact: bool = False, apart_from: float | None = None) -> str:
    """Write a figure with its unit, as in "$568 million" or "0.91 times".

    It is rounded unless it must be `exact`, but never so far that it looks like the value that it is `apart_from`.
    """
    currency, _, rest = parse_unit(unit)
    number = amount(abs(value), unit, exact=exact, apart_from=None if apart_from is None else abs(apart_from))
    sign = "−" if value < 0 else ""
    gap = "" if rest.startswith(("%", "/")) else " "
    return f"{sign}{currency}{' ' if currency.isalpha() else ''}{number}{gap}{rest}".rstrip()


def amount(value: float, unit: str = "", *, exact: bool = False, apart_from: float | None = None) -> str:
    """Write a figure with its scale, but without the rest of its unit."""
    if not unit:
        return _digits(decimal(value), 4, exact, None if apart_from is None else decimal(apart_from))
    given = parse_unit(unit).scale
    full = decimal(value) * given
    scale = given if given >= 10**6 and abs(value) >= 1 else _scale_for(full, exact)
    other = None if apart_from is None else decimal(apart_from) * given / scale
    return " ".join(filter(None, [_digits(full / scale, 2, exact, other), SCALE_NAMES.get(scale)]))


def shown(value: float) -> str:
    """Write a number with grouped thousands, and two decimals or four significant digits, whichever is more."""
    return _digits(decimal(value), 4, False, None)


def decimal(value: float) -> Decimal:
    return Decimal(repr(value))


def _scale_for(full: Decimal, exact: bool) -> int:
    """Choose millions or billions if the figure is round in them, or so large that its last digits do not matter."""
    for scale in (10**9, 10**6):
        if abs(full) >= scale and (full / scale * 100) % 1 == 0:
            return scale
    return 10**6 if abs(full) >= 10**8 and not exact else 1


def _digits(value: Decimal, significant: int, exact: bool, apart_from: Decimal | None) -> str:
    places = max(2, significant - 1 - value.adjusted())
    if exact:
        places = max(places, 9 - value.adjusted())
    elif significant == 2 and abs(value) >= 100 and (value * 100) % 1:  # It is rounded anyway.
        places = 0 if abs(value) >= 1_000 else 1
    with localcontext(rounding=ROUND_HALF_UP):  # As a spreadsheet rounds.
        while apart_from not in (None, value) and places < 12 and f"{value:.{places}f}" == f"{apart_from:.{places}f}":
            places += 1
        text = f"{value + 0:,.{places}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
