"""A table's columns as SQL sees them: numbers where most cells are numbers, and otherwise text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from rebut.case.arithmetic import NoValue
from rebut.case.claims import column_letter
from rebut.case.units import CURRENCY_SIGN, SCALE_LETTERS
from rebut.clerk.numbers.parse import FOLDED_CURRENCY, SCALES, fold
from rebut.readers.document import Table
from rebut.readers.values import kind_of
from rebut.text import looks_english, shorten, words

DecimalMark = Literal[".", ",", ""]  # Empty if the table does not show which it uses.

_AMOUNT = re.compile(
    rf"(?P<before>[-+−–( ]*(?:[a-z]{{0,3}} ?{CURRENCY_SIGN}|[a-z]{{3}} )?[-−( ]*)"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)(?P<power>e[-+]?\d\d?)?"
    r"(?P<after>[^\d]{0,16})"
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # The mark may group thousands, or begin the decimals.
_WITH_MARK: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
_LONGEST = 40  # Characters. A longer cell is no amount.
_SAMPLE = 2_000  # Rows from which a table's decimal mark is told.


@dataclass(eq=False)
class Column:
    """`numbers`, `units` and `faults` are keyed by the row's index. A column of text has no numbers."""

    name: str
    texts: list[str]
    numbers: dict[int, Decimal] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)  # What a cell has beside its number, such as £, % or kg.
    faults: dict[int, str] = field(default_factory=dict)  # Why a cell gives no value. It reads after "is".
    scaled: set[int] = field(default_factory=set)  # The rows that name their own scale, as in £1.2m. It is applied.


def read_columns(table: Table) -> list[Column]:
    """Read a table's columns. One with no name, or with another's, goes by its letter."""
    mark = _decimal_mark([cell for row in table.rows[:_SAMPLE] for cell in row.cells])
    folded = [name.casefold() for name in table.columns]
    columns = []
    for index, name in enumerate(table.columns):
        is_named = name and folded.count(name.casefold()) == 1
        texts = [row.cells[index].strip() for row in table.rows]
        columns.append(_column(name if is_named else column_letter(index), texts, mark, table))
    indexes = {row.number: index for index, row in reversed(list(enumerate(table.rows)))}
    for missing in table.missing:
        if missing.row in indexes:
            columns[missing.column].faults[indexes[missing.row]] = missing.cause
    return columns


def find_column(name: str, columns: Sequence[Column], table: Table) -> Column:
    """Find the column of that name or letter, or else the only one that has all of those words above it."""
    wanted = words(name)
    above = [words(" ".join([column.name, *table.above(index)])) for index, column in enumerate(columns)]
    found = (
        [column for column in columns if column.name.casefold() == name.casefold()]
        or [column for column in columns if words(column.name) == wanted]
        or [column for index, column in enumerate(columns) if column_letter(index) == name.upper()]
        or [column for column, heading in zip(columns, above, strict=True) if set(wanted) <= set(heading)]
    )
    if len(found) != 1 or not name:
        raise NoValue(
            f'"{shorten(name, 40)}" does not name one column of that table, which has: {column_names(columns)}.'
        )
    return found[0]


def column_names(columns: Sequence[Column]) -> str:
    return shorten(", ".join(f'"{column.name}"' for column in columns), 600)


def number_in(text: str) -> Decimal | None:
    """Read an amount that stands alone, such as one in a condition."""
    match = _parts(text)
    value = _digits(match, _decimal_mark([text]) or ".") if match else None
    return _amount(match, value)[0] if match and value is not None else None


def _column(name: str, texts: list[str], mark: DecimalMark, table: Table) -> Column:
    column = Column(name, texts)
    parts = {text: _parts(text) for text in set(texts) if text}
    filled = [index for index, text in enumerate(texts) if text and (parts[text] or kind_of(text) != "empty")]
    matches = [match for match in parts.values() if match]
    has_codes = any(re.fullmatch(r"0\d+", match.string) for match in matches)
    if has_codes or 2 * sum(bool(parts[texts[index]]) for index in filled) < len(filled):
        return column
    mark = _decimal_mark(list(parts)) or mark or _guessed_mark(matches, table)
    is_money = bool(re.search(FOLDED_CURRENCY, fold(name)))
    amounts = {}
    for text, match in parts.items():
        if match and (value := _digits(match, mark)) is not None:
            amounts[text] = _amount(match, value, is_money=is_money)
    for index in filled:
        text = texts[index]
        if text in amounts:
            column.numbers[index], unit, is_scaled = amounts[text]
            if is_scaled:
                column.scaled.add(index)
            if unit:
                column.units[index] = unit
        elif parts[text] and not mark:
            column.faults[index] = f'"{text}", in which the dot may mark either decimals or thousands'
        else:
            column.faults[index] = f'"{shorten(text, 40)}", which is not one figure'
    return column


def _parts(text: str) -> re.Match[str] | None:
    match = _AMOUNT.fullmatch(fold(text)) if len(text) <= _LONGEST else None
    if match and (match["before"].strip().isalpha() or match["digits"].count(".") > 1) and kind_of(text) != "figure":
        return None  # A name or a date, such as "Lot 5" or "1.3.2024".
    return match


def _decimal_mark(cells: Sequence[str]) -> DecimalMark:
    """Tell the decimal mark from the cells that can be read in only one way, if those agree."""
    found: set[DecimalMark] = set()
    for cell in cells:
        if ("." in cell or "," in cell) and (match := _parts(cell)):
            digits = re.sub("[ '’]", "", match["digits"])
            fitting = [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(digits)]
            if len(fitting) == 1:
                found.add(fitting[0])
    return found.pop() if len(found) == 1 else ""


def _guessed_mark(matches: Sequence[re.Match[str]], table: Table) -> DecimalMark:
    """Tell the decimal mark of a column in which every dot has three digits after it."""
    dotted = [match for match in matches if _EITHER.fullmatch(match["digits"]) and "." in match["digits"]]
    if not dotted or table.letters:  # A spreadsheet's numbers are written out by its reader, with a dot.
        return "."
    # Whatever wrote 1.200 for one and a fifth would have written 950 as 950.000.
    is_padded = any(match["digits"].endswith("0") for match in dotted)
    has_whole = any(match["digits"].isdigit() for match in matches)
    if (is_padded and has_whole) or all("€" in match.string for match in dotted):
        return ","
    labels = " ".join([table.caption, *table.columns, *(cell for row in table.rows[:20] for cell in row.cells)])
    return "." if looks_english(labels) and not is_padded else ""


def _digits(match: re.Match[str], mark: DecimalMark) -> Decimal | None:
    digits = re.sub("[ '’]", "", match["digits"])
    if not _WITH_MARK[mark or "."].fullmatch(digits) or (not mark and "." in digits and _EITHER.fullmatch(digits)):
        return None
    plain = digits.replace(".", "").replace(",", ".") if mark == "," else digits.replace(",", "")
    return Decimal(plain + (match["power"] or ""))


def _amount(match: re.Match[str], value: Decimal, *, is_money: bool = False) -> tuple[Decimal, str, bool]:
    """Apply a cell's sign and scale. Return the value, the unit, and whether it named a scale."""
    before, after = match["before"], match["after"]
    if re.search("[-−–]", before) or ("(" in before and ")" in after) or after.strip() == "-":
        value = -value
    marks = re.findall(rf"[^\W\d_]+|{CURRENCY_SIGN}|[%‰]", f"{before} {after}")
    # A bare "m" may be metres, unless the cell or its column is money.
    scales = SCALES | (SCALE_LETTERS if is_money or re.search(FOLDED_CURRENCY, match.string) else {"k": 1_000})
    scale = next((scales[mark] for mark in marks if mark in scales), 1)
    return value * scale, " ".join(mark for mark in marks if mark not in scales), scale != 1
