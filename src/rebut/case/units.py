"""Units such as "$ million", "%" or "times", and figures written with them as an analyst would."""

import re
from decimal import Decimal
from typing import NamedTuple

SCALE_NAMES = {10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
_SCALES = {name: scale for scale, name in SCALE_NAMES.items()}
_SHORT_SCALES = {"k": 10**3, "000": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6, "b": 10**9, "bn": 10**9}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
CURRENCY = r"(?:\b[A-Z]{1,2})?[$€£¥₹₩₽₺₪]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|SEK|NOK|DKK)\b"
_SCALE = re.compile(rf"(?:\b(?:in )|\b)({'|'.join(_SCALES)})s?\b(?: of\b)?", re.IGNORECASE)
_SHORT_SCALE = re.compile(rf"\A\s*['’]?({'|'.join(_SHORT_SCALES)})s?\b", re.IGNORECASE)  # Only after a currency.


class Unit(NamedTuple):
    currency: str = ""
    scale: int = 1
    rest: str = ""  # Such as "%", "times" or "a year".

    def __str__(self) -> str:
        return " ".join(filter(None, [self.currency, SCALE_NAMES.get(self.scale), self.rest]))


def parse_unit(text: str) -> Unit:
    currency, scale = re.search(CURRENCY, text), None
    if currency:
        text = text.replace(currency[0], "", 1)
        scale = _SHORT_SCALE.search(text)
    if scale := scale or _SCALE.search(text):
        text = text.replace(scale[0], "", 1)
    rest = re.sub(r"(?i)\Aper ?cent\Z", "%", " ".join(text.replace("()", "").split()))
    sign = _SIGNS.get(currency[0], currency[0]) if currency else ""
    return Unit(sign, (_SCALES | _SHORT_SCALES)[scale[1].lower()] if scale else 1, rest)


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
    while apart_from not in (None, value) and places < 12 and f"{value:.{places}f}" == f"{apart_from:.{places}f}":
        places += 1
    text = f"{value + 0:,.{places}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
