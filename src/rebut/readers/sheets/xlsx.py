"""Excel workbooks: every visible cell, as it is displayed. Sheets are streamed, since they may be very long.

openpyxl is not used. It drops text boxes. It has merges and hidden rows only with the whole workbook in memory, and
it must load a workbook twice to tell a formula with no stored value from an empty cell. Those two loads alone take
longer than this whole reader, and the number formats and the tests for hidden text would still be ours.
"""

import re
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Content, Paragraph, check_cells, compose
from rebut.readers.document import Document
from rebut.readers.office.number_formats import displayed
from rebut.readers.office.package import Package, linked, local, localised, opened
from rebut.readers.office.themes import Theme
from rebut.readers.sheets.conditional_formats import Overlay
from rebut.readers.sheets.sheet import (
    HIDDEN_SHEETS,
    LEAST_HEIGHT,
    LEAST_WIDTH,
    MAX_COLUMNS,
    MAX_SHEET_BYTES,
    NO_VALUE,
    Sheet,
    bounds,
    column_number,
)
from rebut.readers.sheets.styles import Font, Palette, Style, format_colour, why_omitted
from rebut.readers.symbols import in_font
from rebut.readers.tables.boxes import placed
from rebut.readers.tables.rows import Cell
from rebut.readers.values import decimal, integer
from rebut.readers.visibility import CLEAR, WHITE, painted_over

_TRUE = ("1", "true")
_SCRIPTS: dict[str, inline.Script] = {"superscript": "raised", "subscript": "lowered"}
_ESCAPE = re.compile("_x([0-9A-F]{4})_")
_MARGINS = ("oddHeader", "oddFooter")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Za-z])')
_FILLED_CELL = re.compile(rb"</(?:\w+:)?c>")
_UNSETTLED = "conditional formats that may strike or hide cells could not be worked out"

Text = str | list[tuple[str, inline.Script, Font | None]]  # A run has a font of its own, or leaves it to the cell.


def read_xlsx(data: bytes) -> list[Document]:
    with opened(data, "an Excel workbook", ".xlsx", MAX_SHEET_BYTES) as package:
        content = _Workbook(package).read()
        package.describe(content)
    return [compose(content)]


class _Workbook:
    def __init__(self, package: Package) -> None:
        main = package.main("xl/workbook.xml")
        self._package, self._root, self._links = package, package.xml(main), package.links(main)
        if self._root.tag != "workbook":
            raise KeyError(self._root.tag)
        self._content = Content()
        self._from_1904 = bool(self._root.xpath("workbookPr[@date1904 = '1' or @date1904 = 'true']"))
        # Programs that write formulas without working them out store 0, and ask Excel to do so on opening.
        self._unworked = bool(self._root.xpath("calcPr[@fullCalcOnLoad = '1' or @fullCalcOnLoad = 'true']"))
        styles = package.xml(next(iter(linked(self._links, "styles")), None))
        self._palette = Palette(styles, Theme(package.xml(next(iter(linked(self._links, "theme")), None))))
        self._styles = self._palette.styles()
        self._strings: list[Text] = []

    def read(self) -> Content:
        visible = []
        for listed in self._root.iterfind("sheets/sheet"):
            if listed.get("state", "visible") == "visible":
                visible.append((listed.get("name", ""), self._links[listed.get("rid")][1]))
            else:
                self._content.unplaced.append((HIDDEN_SHEETS, listed.get("name", "")))
        self._count_cells([path for _, path in visible])
        for path in linked(self._links, "sharedStrings"):
            self._strings = [_text(element, self._palette) for _, element in self._package.stream(path, "si")]
        for name, path in visible:
            sheet = self._sheet(name, path)
            boxes = self._attached(sheet, path)
            self._content.unplaced += sheet.hidden()
            self._content.parts += sheet.parts() + placed([*boxes])
        return self._content

    def _count_cells(self, paths: list[str]) -> None:
        """Count cells without parsing, so that a workbook past the limit is refused at once."""
        count = 0
        for path in paths:
            with self._package.open(path) as file:
                while chunk := file.read(1 << 22):
                    check_cells(count := count + len(_FILLED_CELL.findall(chunk)))

    def _sheet(self, name: str, path: str) -> Sheet:
        sheet, number = Sheet(name), 0
        overlay = Overlay(self._package, path, self._palette, self._plain_value)
        for _, element in self._package.stream(path, "row", "col", "mergeCell", *_MARGINS, again=True):
            tag, hidden = local(element.tag), element.get("hidden") in _TRUE
            if tag == "row":
                number = integer(element.get("r"), number + 1)
                self._row(element, number, sheet, overlay)
                if hidden or decimal(element.get("ht"), 15) < LEAST_HEIGHT:
                    sheet.hidden_rows.add(number)
            elif tag == "col" and (hidden or decimal(element.get("width"), 8) < LEAST_WIDTH):
                last = min(integer(element.get("max")), MAX_COLUMNS)
                sheet.hidden_columns.update(range(max(0, integer(element.get("min")) - 1), last))
            elif tag in _MARGINS:
                words = " ".join(_MARGIN_CODE.sub(" ", element.text or "").split())
                if words.lower() not in ("", "page", "page of", "/"):
                    sheet.margins.append(words)
            elif tag == "mergeCell":
                sheet.merges.append(bounds(element.get("ref", "")))
        return sheet

    def _row(self, row: Any, number: int, sheet: Sheet, overlay: Overlay) -> None:
        cells: dict[int, Cell] = {}
        column, bold = -1, True
        for cell in row:
            reference = cell.get("r")
            column = column_number(reference.rstrip("0123456789")) if reference else column + 1
            if not len(cell):
                continue
            style = self._styles.get(cell.get("s", "0")) or Style()
            text, problem = self._value(cell, style)
            if problem == visibility.FAINT or overlay.may_alter(number, column):
                style, is_settled = overlay.applied(style, number, column)
                text, problem = self._value(cell, style)
                problem = problem or ("" if is_settled else _UNSETTLED)
            if problem:
                self._content.unplaced.append((problem, sheet.place(number, column)))
            if problem and problem != _UNSETTLED and not text:
                sheet.emptied[number, column] = problem
            if text:
                cells[column] = text
                bold = bold and style.font.bold
        if cells:
            sheet.cells[number] = cells
            if bold:
                sheet.bold_rows.add(number)

    def _value(self, cell: Any, style: Style) -> tuple[str, str]:
        """Return what the cell shows, and what was left out of it."""
        kind, children = cell.get("t", "n"), {local(child.tag): child for child in cell}
        stored = children["v"].text or "" if "v" in children else ""
        if "f" in children and (
            (not stored and (kind != "str" or "v" not in children)) or (stored == "0" and self._unworked)
        ):
            return "", NO_VALUE
        if style.code and not style.code.strip(";"):
            return "", visibility.HIDDEN
        text: Text = stored
        if kind == "n":
            text = displayed(stored, style.code, self._from_1904)
        elif kind == "s" and stored:
            text = self._strings[int(stored)]
        elif "is" in children:
            text = _text(children["is"], self._palette)
        elif kind == "b":
            text = "TRUE" if stored in _TRUE else "FALSE"
        if isinstance(text, str):
            colour = format_colour(style.code, stored if kind == "n" else "", style.font.colour, self._palette.indexed)
            omitted = text and why_omitted(style.font, colour, style.fill)
            return ("", omitted) if omitted else (in_font(text, style.font.name), "")
        kept, problem = [], ""
        for run, script, own in text:
            font = own or style.font
            if run.strip() and (omitted := why_omitted(font, font.colour, style.fill)):
                problem = omitted if problem in ("", inline.STRUCK) else problem
            else:
                kept.append((run, script))
        return _unescaped(inline.joined(kept)), problem

    def _plain_value(self, cell: Any) -> float | str:
        """Give a cell's value as a formula would see it."""
        if cell.get("t", "n") in ("n", "b") and (stored := cell.findtext("{*}v")):
            return decimal(stored, 0)
        return self._value(cell, Style())[0].lower()

    def _attached(self, sheet: Sheet, path: str) -> list[Paragraph]:
        """Read a sheet's margins and text boxes, take header rows from its tables, and report what else is attached."""
        links, where = self._package.links(path), f"sheet {sheet.name}"
        boxes = [Paragraph(margin, f"{where}, the header or footer", "note") for margin in sheet.margins]
        for table in map(self._package.xml, linked(links, "table")):
            if table.get("headerRowCount") != "0":
                sheet.header_rows.add(bounds(table.get("ref", ""))[0])
        for comments in map(self._package.xml, linked(links, "comments")):
            self._content.unplaced += [
                (inline.COMMENTS, f"{where}, {cell}") for cell in comments.xpath("//comment/@ref")
            ]
        for drawing in map(self._package.xml, linked(links, "drawing")):
            for paragraph in drawing.xpath("//sp[not(ancestor::Fallback)]/txBody/p"):
                place = f"{where}, a text box"
                boxes.append(Paragraph(self._box_text(paragraph, place), place, "note"))
            for tag, what in (("chart", "charts were not read, apart from their cells"), ("pic", inline.PICTURES)):
                if drawing.find(f".//{tag}") is not None:
                    self._content.unplaced.append((what, where))
        if linked(links, "ctrlProp", "oleObject"):
            self._content.unplaced.append(("form controls and embedded objects were not read", where))
        return boxes

    def _box_text(self, paragraph: Any, place: str) -> str:
        theme, text = self._palette.theme, ""
        cells = list({colour for style in self._styles.values() for colour in style.fill} | {WHITE})
        backgrounds = painted_over(theme.shape_fill(paragraph.getparent().getparent()) or [CLEAR], cells)
        for run in paragraph.xpath("*[t][not(rPr[@strike and @strike != 'noStrike'])]"):
            if unseen := theme.why_unseen(run.findall("rPr"), backgrounds, None):
                self._content.unplaced.append((unseen, place))
            else:
                text += run.findtext("t")
        return text


def _text(element: Any, palette: Palette) -> Text:
    if len(element) == 1 and local(element[0].tag) == "t":
        return _unescaped(element[0].text or "")
    runs: list[tuple[str, inline.Script, Font | None]] = []
    for run in localised(element).xpath("t | r"):
        look = {setting.tag: setting.get("val", "1") for setting in run.iterfind("rPr/*")}
        text = in_font((run.text if run.tag == "t" else run.findtext("t")) or "", look.get("rFont", ""))
        font = palette.font(run.find("rPr")) if look else None
        if font and "color" not in look:  # Some programs give it the cell's colour, and others the automatic one.
            font = font._replace(colour=None)
        runs.append((text, _SCRIPTS.get(look.get("vertAlign", ""), ""), font))
    return runs


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.strip() if "\n" in text else " ".join(text.split())
