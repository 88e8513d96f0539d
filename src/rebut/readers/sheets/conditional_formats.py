"""What changes a cell's own style: conditional formats, a table's style, and a picture behind the sheet."""

import operator
import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rebut.readers.office.package import Package, linked, local, localised
from rebut.readers.sheets.sheet import RANGE, Bounds, bounds, column_number, filled_cells
from rebut.readers.sheets.styles import Palette, Style
from rebut.readers.values import integer, is_on

Value = float | str
Values = dict[tuple[int, int], Value]  # By row and column.

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_OPERATORS = {
    "equal": "=",
    "notEqual": "<>",
    "lessThanOrEqual": "<=",
    "greaterThanOrEqual": ">=",
    "lessThan": "<",
    "greaterThan": ">",
}
_CELL = re.compile(r"(\$?)([A-Z]{1,3})(\$?)(\d{1,7})")
_TERM = r'"(?:[^"]|"")*"|-?\d+\.?\d*|TRUE|FALSE|\$?[A-Z]{1,3}\$?\d{1,7}'
_COMPARISON = re.compile(rf"\s*({_TERM})\s*(?:({'|'.join(_SIGNS)})\s*({_TERM})\s*)?")
_PALE_TABLE = re.compile(r"TableStyle(?:Light\d+|Medium[1-7])")  # Only its header may be dark.


@dataclass(frozen=True)
class _Rule:
    """A conditional format. `element` is a `cfRule`, whose formula is written for the first cell of its first range."""

    element: Any
    ranges: list[Bounds]
    change: Any  # Its `dxf`, or None if it draws a colour scale or a bar.
    alters_text: bool

    def holds(self, row: int, column: int, values: Values) -> bool | None:
        """Tell whether the rule applies to a cell. Return None unless it is a search or one comparison."""
        kind, own = self.element.get("type"), values.get((row, column), "")
        if kind == "containsText":
            return self.element.get("text", "").lower() in str(own)
        match = _COMPARISON.fullmatch(self.element.findtext("formula") or "")
        if not match:
            return None
        first = self._value(match[1], row, column, values)
        if kind == "cellIs" and not match[2] and self.element.get("operator") in _OPERATORS:
            return _compare(own, _OPERATORS[self.element.get("operator")], first)
        if kind != "expression":
            return None
        if match[2]:
            return _compare(first, match[2], self._value(match[3], row, column, values))
        return isinstance(first, float) and first != 0

    def _value(self, term: str, row: int, column: int, values: Values) -> Value:
        if cell := _CELL.fullmatch(term):
            top, left, *_ = self.ranges[0]
            down, across = 0 if cell[3] else row - top, 0 if cell[1] else column - left
            return values.get((int(cell[4]) + down, column_number(cell[2]) + across), "")
        if term.startswith('"'):
            return term[1:-1].replace('""', '"').lower()
        return float(term == "TRUE") if term in ("TRUE", "FALSE") else float(term)


class Overlay:
    """What a sheet lays over its cells' own styles.

    The rules come after the cells in the file, so they take a pass of their own, and only when needed.
    """

    def __init__(self, package: Package, path: str, palette: Palette, value_of: Callable[[Any], Value]) -> None:
        self._package, self._path, self._palette, self._value_of = package, path, palette, value_of
        self._altering: list[Bounds] = []
        if any(map(palette.alters_text, palette.changes.values())):
            self._altering = [cells for rule in self._rules if rule.alters_text for cells in rule.ranges]

    def may_alter(self, row: int, column: int) -> bool:
        """Tell whether a rule may strike, hide or reformat the cell."""
        return bool(self._altering) and _within(self._altering, row, column)

    def applied(self, style: Style, row: int, column: int) -> tuple[Style, bool]:
        """Give a cell's style as it is shown, and whether each rule that may alter its text was worked out."""
        if style.fill == Style().fill and _within(self._tinted, row, column):
            style = style._replace(fill=(None,))
        changes, is_settled, is_recoloured = [], True, False
        for rule in self._rules:
            holds = rule.holds(row, column, self._values) if _within(rule.ranges, row, column) else False
            if holds is None:
                is_settled, is_recoloured = is_settled and not rule.alters_text, True
            elif holds and rule.change is not None:
                changes.append(rule.change)
            if holds and is_on(rule.element.get("stopIfTrue")):
                break
        for change in reversed(changes):
            style = self._palette.changed(style, change)
        return style._replace(fill=(None,)) if is_recoloured else style, is_settled

    @cached_property
    def _rules(self) -> list[_Rule]:
        """List the sheet's rules, the strongest first."""
        rules = []
        for _, element in self._package.stream(self._path, "row", "conditionalFormatting", again=True):
            if local(element.tag) == "row":
                continue
            formats = localised(deepcopy(element))
            references = (formats.get("sqref") or formats.findtext("sqref") or "").split()
            ranges = [bounds(reference) for reference in references if RANGE.fullmatch(reference)]
            if not ranges:
                continue
            for rule in formats.iterfind("cfRule"):
                change = self._palette.changes.get(integer(rule.get("dxfId"), -1), rule.find("dxf"))
                rules.append(_Rule(rule, ranges, change, change is not None and self._palette.alters_text(change)))
        return sorted(rules, key=lambda rule: integer(rule.element.get("priority")))

    @cached_property
    def _values(self) -> Values:
        values, number = {}, 0
        for _, row in self._package.stream(self._path, "row", again=True):
            number = integer(row.get("r"), number + 1)
            for column, cell in filled_cells(row):
                values[number, column] = self._value_of(cell)
        return values

    @cached_property
    def _tinted(self) -> list[Bounds]:
        """List the cells that may be dark from a table's style, or from a picture behind the sheet."""
        links = self._package.links(self._path)
        if linked(links, "image"):
            return [(0, 0, 10**9, 10**9)]
        ranges = []
        for table in map(self._package.xml, linked(links, "table")):
            top, left, bottom, right = bounds(table.get("ref", ""))
            if name := "".join(table.xpath("tableStyleInfo/@name")):
                ranges.append((top, left, top if _PALE_TABLE.fullmatch(name) else bottom, right))
        return ranges


def _within(ranges: list[Bounds], row: int, column: int) -> bool:
    return any(top <= row <= bottom and left <= column <= right for top, left, bottom, right in ranges)


def _compare(left: Value, sign: str, right: Value) -> bool:
    """Compare as Excel does: an empty cell is 0 beside a number, and any text is greater than any number."""
    if isinstance(left, str) != isinstance(right, str):
        left, right = left or 0.0, right or 0.0
    return _SIGNS[sign]((isinstance(left, str), left), (isinstance(right, str), right))
