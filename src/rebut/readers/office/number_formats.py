"""A number as a spreadsheet displays it under a format code such as `#,##0.00 "€"` or `d mmm yyyy`."""

import operator
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from rebut.readers.values import MONTHS

# The codes that files refer to by number. Those that follow the locale get a form that cannot be misread.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    32: "h:mm",
    33: "h:mm:ss",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59), *range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
}
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|AM/PM|A/P|E[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|AM/PM|A/P', re.IGNORECASE)
_OTHER_CALENDAR = re.compile(r"[^0#?]*(?:[ger]|b[b12]|aaa)[^#?]*", re.IGNORECASE)  # Eras, and local names of days.
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DIGITS = ("0", "#", "?")
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)

Token = tuple[bool, str]  # Whether it is part of the pattern, as against literal text, and its characters.


@dataclass(frozen=True)
class _Section:
    tokens: list[Token]
    codes: list[str]
    condition: tuple[str, float] | None


@lru_cache(maxsize=10_000)
def displayed(stored: str, code: str | None, from_1904: bool = False) -> str:
    """Format `stored`, the number as the file writes it. Anything that is no number comes back as it is."""
    try:
        value = float(stored)
        if not code or code == "General" or len(code) > 255:
            return _general(value)
        sections = _sections(code)
        section = _chosen(sections, value)
        if any(part[0] in "ymdhs[" for part in section.codes):
            return _moment(value, section.tokens, from_1904)
        text = " ".join(_number(abs(value), section).split())
    except (ValueError, ArithmeticError):
        return stored
    # A format may show a loss by its colour alone, which text cannot.
    own_sign = section is not sections[0] and (re.search(r"[-−–(]|[^\W\d]{2}\b|[▼▲△↓]", _marks(section, sections[0])))
    return f"-{text}" if value < 0 and not own_sign and re.search("[1-9]", text) else text


def _marks(section: _Section, first: _Section) -> str:
    return "".join(text for coded, text in section.tokens if not coded and (coded, text) not in first.tokens)


def _general(value: float) -> str:
    text = f"{value:.15g}"
    return f"{Decimal(text):f}" if "e" in text and 1e-10 < abs(value) < 1e21 else text.upper()


@lru_cache(maxsize=1_000)
def _sections(code: str) -> list[_Section]:
    bare = _LITERAL.sub("", code).partition(";")[0]
    if _OTHER_CALENDAR.fullmatch(bare) and (re.search("[ymd]", bare, re.IGNORECASE) or re.fullmatch(r"g*e+\W*", bare)):
        code = BUILT_IN[22 if "h" in bare.lower() else 14]
    sections, tokens, condition = [], list[Token](), None
    for token in [*_TOKEN.findall(code), ";"]:
        lower = token.lower()
        if token == ";":
            sections.append(_Section(tokens, [text for coded, text in tokens if coded], condition))
            tokens, condition = [], None
        elif match := _CONDITION.fullmatch(token):
            condition = (match[1], float(match[2]))
        elif token[0] == "[" and not re.fullmatch(r"\[(?:h+|m+|s+)\]", lower):
            if token.startswith("[$"):
                tokens.append((False, token[2:-1].partition("-")[0]))
        elif token[0] in '"\\_*':
            tokens.append((False, {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")))
        else:
            coded = lower[0] in "0#?.,%/@ymdhs[" or lower in ("general", "am/pm", "a/p", "e+", "e-")
            tokens.append((True, lower) if coded else (False, token))
    return sections


def _chosen(sections: list[_Section], value: float) -> _Section:
    numeric = [section for section in sections[:3] if "@" not in section.codes] or sections
    if any(section.condition for section in numeric):
        met = (
            section
            for section in numeric
            if not section.condition or _TESTS[section.condition[0]](value, section.condition[1])
        )
        return next(met, numeric[-1])
    if value == 0 and len(numeric) > 2:
        return numeric[2]
    return numeric[1] if value < 0 and len(numeric) > 1 else numeric[0]


def _number(value: float, section: _Section) -> str:
    tokens, codes = section.tokens, section.codes
    places = [index for index, (coded, text) in enumerate(tokens) if coded and text in _DIGITS]
    if not places:
        return "".join(_general(value) if coded and text in ("general", "@") else text for coded, text in tokens)
    first = places[0] - (tokens[places[0] - 1] == (True, ".") and places[0] > 0)
    before, middle, after = tokens[:first], tokens[first : places[-1] + 1], tokens[places[-1] + 1 :]
    pattern = "".join(text for coded, text in middle if coded)
    if "/" in codes:
        return _literal(before) + _fraction(value, "".join(text for _, text in tokens[first:]))
    thousands = next((index for index, token in enumerate(after) if token != (True, ",")), len(after))
    amount = Decimal(f"{value:.15g}").scaleb(2 * codes.count("%") - 3 * thousands)
    mantissa, scientific, exponent = pattern.partition("e")
    whole, _, decimals = mantissa.partition(".")
    power = ""
    if scientific:
        step = len(whole) if len(whole) > 1 and "#" in whole else 1
        shift = amount.adjusted() // step * step if amount else 0
        amount, power = amount.scaleb(-shift), f"E{shift:+0{len(exponent)}}"
    digits, _, fraction = f"{_ROUNDING.quantize(amount, Decimal(1).scaleb(-len(decimals))):f}".partition(".")
    digits = digits.lstrip("0").zfill(whole.count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in whole and digits:
        digits = f"{int(digits):,}"
    elif any(not coded for coded, _ in middle) and not decimals:
        digits = _spread(digits, middle)
    # A bare zero would show as nothing, or as ".5", either of which is easily misread.
    digits = digits or ("0" if fraction or "?" not in whole else "")
    return _literal(before) + digits + (f".{fraction}" if fraction else "") + power + _literal(after[thousands:])


def _literal(tokens: list[Token]) -> str:
    return "".join(text for _, text in tokens)


def _spread(digits: str, tokens: list[Token]) -> str:
    """Spread digits among literal marks, as in a telephone number or in 12,50,000."""
    text = ""
    for coded, token in reversed(tokens):
        if coded:
            text, digits = digits[-1:] + text, digits[:-1]
        elif digits:
            text = token + text
    return digits + text


def _fraction(value: float, pattern: str) -> str:
    match = re.match(r"([#0?,]+ +)?[#0?]+ ?/ ?([1-9]\d*|[#0?]+)(.*)", pattern)
    if not match:
        return _general(value)
    whole = int(value) if match[1] else 0
    if match[2][0] in _DIGITS:
        top, bottom = Fraction(value - whole).limit_denominator(10 ** len(match[2]) - 1).as_integer_ratio()
    else:
        top, bottom = round((value - whole) * int(match[2])), int(match[2])
    if match[1] and top in (0, bottom):
        return f"{whole + top // bottom}{match[3]}"
    return f"{whole or ''} {top}/{bottom}{match[3]}"


def _moment(value: float, tokens: list[Token], from_1904: bool) -> str:
    codes = [text for coded, text in tokens if coded]
    # Day 60 is 29 February 1900, which Excel believes in.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if value >= 61 else 31)
    seconds = round(abs(value) * 86_400, codes.count("0"))
    when = epoch + timedelta(seconds=seconds)
    has_twelve_hours = "am/pm" in codes or "a/p" in codes
    units = [code.lstrip("[")[0] for code in codes if code[0] in "ymdhs["]
    text, seen, decimals = "-" if value < 0 else "", 0, iter(f"{when.microsecond:06}")
    for coded, token in tokens:
        if not coded:
            text += token
        elif token in ("am/pm", "a/p"):
            text += "PM" if when.hour >= 12 else "AM"
        elif token == "0":
            text += next(decimals, "0")
        elif token[0] == "[":  # A span of time, which may pass 24 hours.
            text += str(int(seconds // {"h": 3_600, "m": 60, "s": 1}[token[1]])).zfill(len(token) - 2)
            seen += 1
        elif token[0] in "ymdhs":
            is_minutes = "h" in units[max(0, seen - 1) : seen] or "s" in units[seen + 1 : seen + 2]
            text += _part_of(when, token, is_minutes, has_twelve_hours)
            seen += 1
        else:
            text += token
    return text.strip()


def _part_of(when: datetime, code: str, is_minutes: bool, has_twelve_hours: bool) -> str:
    """Write the part of a date that a code such as `yy` or `mmm` asks for. Beside hours or seconds, `m` is minutes."""
    unit, size = code[0], len(code)
    if unit == "y":
        return str(when.year) if size > 2 else str(when.year)[-2:]
    if size > 2 and unit in "md":
        name = MONTHS[when.month - 1] if unit == "m" else _DAYS[when.weekday()]
        return name if size == 4 else name[:3]
    hour = (when.hour % 12 or 12) if has_twelve_hours else when.hour
    number = {"d": when.day, "h": hour, "s": when.second, "m": when.minute if is_minutes else when.month}[unit]
    return str(number).zfill(size)
