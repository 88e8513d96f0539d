"""OpenDocument sheets. Each cell stores its text as it is displayed."""

from typing import Any

from rebut.readers.content import Paragraph, check_cells, compose
from rebut.readers.document import HIDDEN, Document
from rebut.readers.inline import STRUCK
from rebut.readers.office.package import Package, local, localised, opened
from rebut.readers.opendocument.odt import TextReader
from rebut.readers.rows import Cell
from rebut.readers.sheets.sheet import HIDDEN_SHEETS, MAX_COLUMNS, MAX_SHEET_BYTES, NO_VALUE, Sheet
from rebut.readers.tables.boxes import Block, placed
from rebut.readers.values import integer

_STORED = ("date-value", "time-value", "boolean-value", "string-value", "value")
_STREAMED = ("automatic-styles", "table", "table-column", "table-row", "shapes")


def read_ods(data: bytes) -> list[Document]:
    with opened(data, "an OpenDocument sheet", ".ods", MAX_SHEET_BYTES) as package:
        book = _Spreadsheet(package)
        book.read()
        package.describe(book.text.content)
    return [compose(book.text.content)]


class _Spreadsheet:
    def __init__(self, package: Package) -> None:
        self.text = TextReader(package)
        self._package = package
        self._count = 0
        self._begin("")

    def _begin(self, name: str) -> None:
        self._sheet, self._number = Sheet(name, self.text.content), 1
        self._column_styles: list[str | None] = []
        self._boxes: list[Block] = []

    def read(self) -> None:
        content, visible = self.text.content, True
        for event, element in self._package.stream("content.xml", *_STREAMED, starts=True):
            match event, local(element.tag):
                case "end", "automatic-styles":
                    self.text.learn(localised(element))
                case "start", "table":
                    own = _attributes(element)
                    self._begin(own.get("name", ""))
                    if not (visible := self.text.look(own.get("style-name")).get("display") != "false"):
                        content.report(HIDDEN_SHEETS, self._sheet.name)
                case "end", "table":
                    self._sheet.finish()
                    content.parts += placed(self._boxes)
                case "end", "table-column":
                    self._column(_attributes(element))
                case "end", "table-row" if visible:
                    self._row(element)
                case "end", "shapes" if visible:
                    self._shapes([localised(element)])

    def _column(self, own: dict[str, str]) -> None:
        first = len(self._column_styles)
        count = min(integer(own.get("number-columns-repeated"), 1), MAX_COLUMNS - first)
        self._column_styles += [own.get("default-cell-style-name")] * count
        if own.get("visibility", "visible") != "visible":
            self._sheet.hidden_columns.update(range(first, first + count))

    def _row(self, row: Any) -> None:
        sheet, own = self._sheet, _attributes(row)
        cells: dict[int, Cell] = {}
        column, bold = 0, True
        for cell in row:
            given = _attributes(cell)
            repeats = integer(given.get("number-columns-repeated"), 1)
            if local(cell.tag) == "table-cell":
                look = self.text.look(given.get("style-name", self._default_style(own, column)))
                text = self._shown(cell, given, look, column)
                if text:
                    cells |= dict.fromkeys(range(column, min(column + repeats, MAX_COLUMNS)), text)
                    bold = bold and look.get("font-weight") == "bold"
                if "number-rows-spanned" in given or "number-columns-spanned" in given:
                    down, across = (integer(given.get(f"number-{axis}-spanned"), 1) - 1 for axis in ("rows", "columns"))
                    sheet.merges.append((self._number, column, self._number + down, column + across))
            column += repeats
        numbers = range(self._number, self._number + integer(own.get("number-rows-repeated"), 1))
        self._count += len(cells) * len(numbers)
        check_cells(self._count)
        if cells:
            sheet.cells |= {number: dict(cells) for number in numbers}
            if not bold:
                sheet.plain_rows.update(numbers)
            if own.get("visibility", "visible") != "visible":
                sheet.hidden_rows.update(numbers)
        self._number = numbers.stop

    def _default_style(self, row: dict[str, str], column: int) -> str | None:
        of_column = self._column_styles[column] if column < len(self._column_styles) else None
        return row.get("default-cell-style-name") or of_column

    def _shown(self, cell: Any, given: dict[str, str], look: dict[str, str], column: int) -> str:
        """Give a cell's text. If all of it was left out, record why, so that no sum passes over it."""
        left_out = self.text.content.left_out
        earlier = len(left_out)
        text = self._value(cell, given, look, column)
        for notice, _ in left_out[earlier:]:
            if not text and (notice in (NO_VALUE, STRUCK) or notice.startswith(HIDDEN)):
                self._sheet.emptied[self._number, column] = notice
        return text

    def _value(self, cell: Any, given: dict[str, str], look: dict[str, str], column: int) -> str:
        unseen = self.text.visibility_check.why_unseen(cell, look) if look else ""
        if not len(cell):
            stored = next((given[name] for name in _STORED if name in given), "")
            if "formula" in given and "value-type" not in given:
                self.text.content.report(NO_VALUE, self._sheet.place(self._number, column))
            if stored and unseen:
                self.text.content.report(unseen, self._sheet.place(self._number, column))
            return "" if unseen else stored
        if len(cell) == 1 and not len(cell[0]) and not look.get("struck") and not unseen and not cell[0].keys():
            text = " ".join((cell[0].text or "").split())
        else:
            self.text.location = self._sheet.place(self._number, column)
            lines = self.text.blocks(localised(cell).xpath("p | annotation"), 1, look)
            text = "\n".join(line.text for line in lines if isinstance(line, Paragraph)).strip()
            self._shapes(cell.xpath("*[not(self::p or self::annotation)]"))
        # A format may show a loss by its colour alone, which text cannot.
        unsigned = given.get("value", "").startswith("-") and not any(sign in text for sign in "-−–(")
        return f"-{text}" if unsigned and any(digit in text for digit in "123456789") else text

    def _shapes(self, shapes: list[Any]) -> None:
        self.text.location = f"sheet {self._sheet.name}, a text box"
        self._boxes += self.text.blocks(shapes, 1)


def _attributes(element: Any) -> dict[str, str]:
    return {local(name): value for name, value in element.items()}
