"""Excel workbooks: every visible cell, as it is displayed. Sheets are streamed, since they may be very long."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from rebut.record.documents import Document
from rebut.sources.readers import inline, visibility
from rebut.sources.readers.boxes import placed
from rebut.sources.readers.cell_colours import Palette
from rebut.sources.readers.content import Cell, Content, Paragraph, check_cells, compose
from rebut.sources.readers.number_formats import BUILT_IN, displayed
from rebut.sources.readers.package import Package, linked, local, localised, opened
from rebut.sources.readers.sheets import HIDDEN_SHEETS, MAX_COLUMNS, MAX_SHEET_BYTES, NO_VALUE, Sheet
from rebut.sources.readers.symbols import in_font
from rebut.sources.readers.themes import Theme
from rebut.sources.readers.values import integer, stacked
from rebut.sources.readers.visibility import BLACK, CLEAR, WHITE, Colour, painted_over

_TRUE = ("1", "true")
_SCRIPTS: dict[str, inline.Script] = {"superscript": "raised", "subscript": "lowered"}
_ESCAPE = re.compile("_x([0-9A-F]{4})_")
_RANGE = re.compile(r"([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?")
_MARGINS = ("oddHeader", "oddFooter")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Za-z])')
_FILLED_CELL = re.compile(rb"</(?:\w+:)?c>")
_LEAST_HEIGHT, _LEAST_WIDTH = 2, 0.3  # Of a row in points, and of a column in letters.

Bounds = tuple[int, int, int, int]  # Top, left, bottom and right.


class _Font(NamedTuple):
    struck: bool = False
    bold: bool = False
    name: str = ""
    colour: Colour | None = BLACK
    size: float | None = None


Text = str | list[tuple[str, inline.Script, _Font | None]]  # A run has a font of its own, or leaves it to the cell.


class _Style(NamedTuple):
    code: str | None = None
    font: _Font = _Font()
    fill: tuple[Colour | None, ...] = (WHITE,)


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
        self._styles = _styles(styles, self._palette)
        self._recolours = [bool(rule.xpath("fill | font/color")) for rule in styles.findall("dxfs/dxf")]
        self._path = ""  # Of the sheet that is being read.
        self._recoloured: dict[str, list[Bounds]] = {}
        self._changes_text = [
            bool(each.xpath("numFmt | font/strike[not(@val = '0')]")) for each in styles.findall("dxfs/dxf")
        ]
        self._strings: list[Text] = []

    def read(self) -> Content:
        visible = []
        for each in self._root.iterfind("sheets/sheet"):
            if each.get("state", "visible") == "visible":
                visible.append((each.get("name", ""), self._links[each.get("rid")][1]))
            else:
                self._content.unplaced.append((HIDDEN_SHEETS, each.get("name", "")))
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
        """Without parsing, so that a workbook past the limit is refused at once."""
        count = 0
        for path in paths:
            with self._package.open(path) as file:
                while chunk := file.read(1 << 22):
                    check_cells(count := count + len(_FILLED_CELL.findall(chunk)))

    def _sheet(self, name: str, path: str) -> Sheet:
        sheet, number, self._path = Sheet(name), 0, path
        for _, element in self._package.stream(path, "row", "col", "mergeCell", "cfRule", *_MARGINS, again=True):
            tag, hidden = local(element.tag), element.get("hidden") in _TRUE
            if tag == "row":
                number = integer(element.get("r"), number + 1)
                self._row(element, number, sheet)
                if hidden or _number(element.get("ht"), 15) < _LEAST_HEIGHT:
                    sheet.hidden_rows.add(number)
            elif tag == "col" and (hidden or _number(element.get("width"), 8) < _LEAST_WIDTH):
                last = min(integer(element.get("max")), MAX_COLUMNS)
                sheet.hidden_columns.update(range(max(0, integer(element.get("min")) - 1), last))
            elif tag in _MARGINS:
                words = " ".join(_MARGIN_CODE.sub(" ", element.text or "").split())
                sheet.margins += [words] * (words.lower() not in ("", "page", "page of", "/"))
            elif tag == "mergeCell":
                sheet.merges.append(_bounds(element.get("ref", "")))
            elif tag == "cfRule" and any(self._changes_text[integer(element.get("dxfId"), 10**9) :][:1]):
                what = "conditional formats that strike cells or change their display were not applied"
                self._content.unplaced.append((what, f"sheet {name}"))
        return sheet

    def _row(self, row: Any, number: int, sheet: Sheet) -> None:
        cells: dict[int, Cell] = {}
        column, bold = -1, True
        for cell in row:
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            if not len(cell):
                continue
            style = self._styles.get(cell.get("s", "0")) or _Style()
            text, problem = self._value(cell, style, number, column)
            if problem:
                self._content.unplaced.append((problem, sheet.place(number, column)))
            if text:
                cells[column] = text
                bold = bold and style.font.bold
        if cells:
            sheet.cells[number] = cells
            sheet.bold_rows.update([number] * bold)

    def _value(self, cell: Any, style: _Style, row: int, column: int) -> tuple[str, str]:
        """What the cell shows, and what was left out of it."""
        kind, children = cell.get("t", "n"), {local(each.tag): each for each in cell}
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
            colour = self._palette.of_format(style.code, stored if kind == "n" else "", style.font.colour)
            omitted = text and self._why_omitted(style.font, colour, style, row, column)
            return ("", omitted) if omitted else (in_font(text, style.font.name), "")
        kept, problem = [], ""
        for run, script, own in text:
            font = own or style.font
            if run.strip() and (omitted := self._why_omitted(font, font.colour, style, row, column)):
                problem = omitted if problem in ("", inline.STRUCK) else problem
            else:
                kept.append((run, script))
        return _one_line(inline.joined(kept)), problem

    def _why_omitted(self, font: _Font, colour: Colour | None, style: _Style, row: int, column: int) -> str:
        if font.struck:
            return inline.STRUCK
        reason = _why_unseen(colour, style.fill, font.size)
        if reason != visibility.FAINT:
            return reason
        if self._path not in self._recoloured:
            self._recoloured[self._path] = self._find_recoloured(self._path)
        ranges = self._recoloured[self._path]
        return (
            ""
            if any(top <= row <= bottom and left <= column <= right for top, left, bottom, right in ranges)
            else reason
        )

    def _find_recoloured(self, path: str) -> list[Bounds]:
        """Find the cells that may take a colour from a table's style, a conditional format or a picture behind them."""
        ranges = []
        for table in map(self._package.xml, linked(self._package.links(path), "table")):
            top, left, bottom, right = _bounds(table.get("ref", ""))
            style = "".join(table.xpath("tableStyleInfo/@name"))
            if style and not re.fullmatch(r"TableStyle(?:Light\d+|Medium[1-7])", style):
                ranges.append((top, left, bottom, right))
            elif style:
                ranges.append((top, left, top, right))
        for _, element in self._package.stream(path, "row", "conditionalFormatting", "picture", again=True):
            if local(element.tag) == "picture":
                return [(0, 0, 10**9, MAX_COLUMNS)]
            if local(element.tag) != "row" and self._may_recolour(localised(element)):
                references = element.get("sqref") or element.findtext("sqref") or ""
                ranges += [_bounds(reference) for reference in references.split() if _RANGE.fullmatch(reference)]
        return ranges

    def _may_recolour(self, formats: Any) -> bool:
        named = [integer(number) for number in formats.xpath("cfRule/@dxfId")]
        is_named = any(self._recolours[number] for number in named if 0 <= number < len(self._recolours))
        return is_named or bool(formats.xpath("cfRule/colorScale | cfRule/dataBar | cfRule/dxf"))

    def _attached(self, sheet: Sheet, path: str) -> list[Paragraph]:
        """The sheet's margins and text boxes. Its tables name their header rows, and the rest is reported."""
        links, where = self._package.links(path), f"sheet {sheet.name}"
        boxes = [Paragraph(each, f"{where}, the header or footer", "note") for each in sheet.margins]
        for each in map(self._package.xml, linked(links, "table")):
            sheet.header_rows.update([_bounds(each.get("ref", ""))[0]] * (each.get("headerRowCount") != "0"))
        for each in map(self._package.xml, linked(links, "comments")):
            self._content.unplaced += [(inline.COMMENTS, f"{where}, {cell}") for cell in each.xpath("//comment/@ref")]
        for each in map(self._package.xml, linked(links, "drawing")):
            for paragraph in each.xpath("//sp[not(ancestor::Fallback)]/txBody/p"):
                place = f"{where}, a text box"
                boxes.append(Paragraph(self._box_text(paragraph, place), place, "note"))
            for tag, what in (("chart", "charts were not read, apart from their cells"), ("pic", inline.PICTURES)):
                self._content.unplaced += [(what, where)] * (each.find(f".//{tag}") is not None)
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


_why_unseen = lru_cache(maxsize=1_000)(visibility.why_unseen)


def _styles(root: Any, palette: Palette) -> dict[str, _Style]:
    codes = BUILT_IN | {
        integer(each.get("numFmtId")): each.get("formatCode") for each in root.iterfind("numFmts/numFmt")
    }
    fonts = dict(enumerate(_font(font, palette) for font in root.iterfind("fonts/font")))
    fills = dict(enumerate(tuple(palette.fill(fill)) for fill in root.iterfind("fills/fill")))
    styles = {}
    for n, each in enumerate(root.iterfind("cellXfs/xf")):
        font = fonts.get(integer(each.get("fontId")), _Font())
        code = codes.get(integer(each.get("numFmtId")))
        styles[str(n)] = _Style(code, font, fills.get(integer(each.get("fillId")), (WHITE,)))
    return styles


def _font(element: Any, palette: Palette) -> _Font:
    given = {part.tag: part.get("val", "1") for part in element}
    return _Font(
        struck=given.get("strike") in _TRUE,
        bold=given.get("b") in _TRUE,
        name=given.get("name", given.get("rFont", "")),
        colour=palette.colour(element.find("color")),
        size=_number(given.get("sz"), 11),
    )


def _number(text: str | None, default: float) -> float:
    try:
        return float(text or default)
    except ValueError:
        return default


def _text(element: Any, palette: Palette) -> Text:
    if len(element) == 1 and local(element[0].tag) == "t":
        return _one_line(element[0].text or "")
    runs: list[tuple[str, inline.Script, _Font | None]] = []
    for run in localised(element).xpath("t | r"):
        look = {each.tag: each.get("val", "1") for each in run.iterfind("rPr/*")}
        text = in_font((run.text if run.tag == "t" else run.findtext("t")) or "", look.get("rFont", ""))
        font = _font(run.find("rPr"), palette) if look else None
        if font and "color" not in look:  # Some programs give it the cell's colour, and others the automatic one.
            font = font._replace(colour=None)
        runs.append((text, _SCRIPTS.get(look.get("vertAlign", ""), ""), font))
    return runs


def _one_line(text: str) -> str:
    return stacked(_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text)


def _bounds(reference: str) -> Bounds:
    match = _RANGE.fullmatch(reference.replace("$", ""))
    if not match:
        raise ValueError(reference)
    return int(match[2]), _column(match[1]), int(match[4] or match[2]), _column(match[3] or match[1])


@lru_cache(maxsize=MAX_COLUMNS)
def _column(name: str) -> int:
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(name[:3]))) - 1
