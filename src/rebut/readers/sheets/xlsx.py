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
    filled_cells,
)
from rebut.readers.sheets.styles import Font, Palette, Style, format_colour, shown_runs, why_omitted
from rebut.readers.symbols import in_font
from rebut.readers.tables.boxes import Block, margin_notes, placed
from rebut.readers.values import decimal, integer, is_on
from rebut.readers.visibility import CLEAR, WHITE, painted_over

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
        self._package = package
        self._root, self._links = package.main("xl/workbook.xml", "workbook")
        self._content = Content()
        self._from_1904 = bool(self._root.xpath("workbookPr[@date1904 = '1' or @date1904 = 'true']"))
        # Programs that write formulas without working them out store 0, and ask Excel to do so on opening.
        self._unworked = bool(self._root.xpath("calcPr[@fullCalcOnLoad = '1' or @fullCalcOnLoad = 'true']"))
        theme = Theme(package.linked_xml(self._links, "theme"))
        self._palette = Palette(package.linked_xml(self._links, "styles"), theme)
        self._styles = self._palette.styles()
        self._strings: list[Text] = []

    def read(self) -> Content:
        visible = []
        for listed in self._root.iterfind("sheets/sheet"):
            if listed.get("state", "visible") == "visible":
                visible.append((listed.get("name", ""), self._links[listed.get("rid")][1]))
            else:
                self._content.report(HIDDEN_SHEETS, listed.get("name"))
        self._count_cells([path for _, path in visible])
        for path in linked(self._links, "sharedStrings"):
            self._strings = [_text(element, self._palette) for _, element in self._package.stream(path, "si")]
        for name, path in visible:
            self._read_sheet(Sheet(name, self._content), path)
        return self._content

    def _count_cells(self, paths: list[str]) -> None:
        """Count cells without parsing, so that a workbook past the limit is refused at once."""
        count = 0
        for path in paths:
            with self._package.open(path) as file:
                while chunk := file.read(1 << 22):
                    check_cells(count := count + len(_FILLED_CELL.findall(chunk)))

    def _read_sheet(self, sheet: Sheet, path: str) -> None:
        number = 0
        margins: list[Block] = []
        overlay = Overlay(self._package, path, self._palette, self._plain_value)
        for _, element in self._package.stream(path, "row", "col", "mergeCell", *_MARGINS, again=True):
            tag, hidden = local(element.tag), is_on(element.get("hidden"))
            if tag == "row":
                number = integer(element.get("r"), number + 1)
                self._row(element, number, sheet, overlay)
                if hidden or decimal(element.get("ht"), 15) < LEAST_HEIGHT:
                    sheet.hidden_rows.add(number)
            elif tag == "col" and (hidden or decimal(element.get("width"), 8) < LEAST_WIDTH):
                last = min(integer(element.get("max")), MAX_COLUMNS)
                sheet.hidden_columns.update(range(max(0, integer(element.get("min")) - 1), last))
            elif tag in _MARGINS:
                margins.append(Paragraph(" ".join(_MARGIN_CODE.sub(" ", element.text or "").split())))
            elif tag == "mergeCell":
                sheet.merges.append(bounds(element.get("ref", "")))
        boxes = self._attached(sheet, path)
        sheet.finish()
        self._content.parts += placed(margin_notes([(f"sheet {sheet.name}, the header or footer", margins)]) + boxes)

    def _row(self, row: Any, number: int, sheet: Sheet, overlay: Overlay) -> None:
        for column, cell in filled_cells(row):
            style = self._styles.get(cell.get("s", "0")) or Style()
            text, omitted = self._value(cell, style)
            if omitted == visibility.FAINT or overlay.may_alter(number, column):
                style, is_settled = overlay.applied(style, number, column)
                text, omitted = self._value(cell, style)
                if not omitted and not is_settled:
                    self._content.report(_UNSETTLED, sheet.place(number, column))
            sheet.put(number, column, text, omitted, style.font.bold)

    def _value(self, cell: Any, style: Style) -> tuple[str, str]:
        """Return what the cell shows, and what was left out of it."""
        kind, children = cell.get("t", "n"), {local(child.tag): child for child in cell}
        stored = children["v"].text or "" if "v" in children else ""
        is_empty_text = kind == "str" and "v" in children
        has_no_result = (not stored and not is_empty_text) or (stored == "0" and self._unworked)
        if "f" in children and has_no_result:
            return "", NO_VALUE
        if style.hides_value:
            return "", visibility.HIDDEN
        text: Text = stored
        if kind == "n":
            text = displayed(stored, style.code, self._from_1904)
        elif kind == "s" and stored:
            text = self._strings[int(stored)]
        elif "is" in children:
            text = _text(children["is"], self._palette)
        elif kind == "b":
            text = "TRUE" if stored in ("1", "true") else "FALSE"
        if isinstance(text, str):
            colour = format_colour(style.code, stored if kind == "n" else "", style.font.colour, self._palette.indexed)
            omitted = text and why_omitted(style.font, colour, style.fill)
            return ("", omitted) if omitted else (in_font(text, style.font.name), "")
        shown, omitted = shown_runs([(run, script, font or style.font) for run, script, font in text], style.fill)
        return _unescaped(shown), omitted

    def _plain_value(self, cell: Any) -> float | str:
        """Give a cell's value as a formula would see it."""
        if cell.get("t", "n") in ("n", "b") and (stored := cell.findtext("{*}v")):
            return decimal(stored, 0)
        return self._value(cell, Style())[0].lower()

    def _attached(self, sheet: Sheet, path: str) -> list[Block]:
        """Read a sheet's text boxes, take header rows from its tables, and report what else is attached."""
        links, where = self._package.links(path), f"sheet {sheet.name}"
        boxes: list[Block] = []
        for table in map(self._package.xml, linked(links, "table")):
            if table.get("headerRowCount") != "0":
                sheet.header_rows.add(bounds(table.get("ref", ""))[0])
        for comments in map(self._package.xml, linked(links, "comments")):
            for cell in comments.xpath("//comment/@ref"):
                self._content.report(inline.COMMENTS, f"{where}, {cell}")
        for drawing in map(self._package.xml, linked(links, "drawing")):
            for paragraph in drawing.xpath("//sp[not(ancestor::Fallback)]/txBody/p"):
                place = f"{where}, a text box"
                boxes.append(Paragraph(self._box_text(paragraph, place), place, "note"))
            for tag, what in (("chart", "charts were not read, apart from their cells"), ("pic", inline.PICTURES)):
                if drawing.find(f".//{tag}") is not None:
                    self._content.report(what, where)
        if linked(links, "ctrlProp", "oleObject"):
            self._content.report("form controls and embedded objects were not read", where)
        return boxes

    def _box_text(self, paragraph: Any, place: str) -> str:
        theme, text = self._palette.theme, ""
        cells = list({colour for style in self._styles.values() for colour in style.fill} | {WHITE})
        backgrounds = painted_over(theme.shape_fill(paragraph.getparent().getparent()) or [CLEAR], cells)
        for run in paragraph.xpath("*[t][not(rPr[@strike and @strike != 'noStrike'])]"):
            if unseen := theme.why_unseen(run.findall("rPr"), backgrounds, None):
                self._content.report(unseen, place)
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
        runs.append((text, inline.OFFICE_SCRIPTS.get(look.get("vertAlign", ""), ""), font))
    return runs


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.strip() if "\n" in text else " ".join(text.split())
