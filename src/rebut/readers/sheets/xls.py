"""Excel workbooks in the binary format of 1997 to 2003, read by xlrd."""

import io
from itertools import pairwise
from typing import Any

from rebut.readers import inline, visibility
from rebut.readers.content import Content, Unreadable, check_cells, compose
from rebut.readers.document import Document
from rebut.readers.html.page import read_html
from rebut.readers.office.number_formats import BUILT_IN, displayed
from rebut.readers.sheets.sheet import HIDDEN_SHEETS, LEAST_HEIGHT, LEAST_WIDTH, Sheet
from rebut.readers.sheets.styles import Font, Style, format_colour, shown_runs
from rebut.readers.sheets.xlsx import read_xlsx
from rebut.readers.symbols import in_font
from rebut.readers.visibility import BLACK, WHITE, Colour

_TEXT, _BOOLEAN, _ERROR = 1, 4, 5  # Among xlrd's types of cell.
_SCRIPTS: dict[int, inline.Script] = {1: "raised", 2: "lowered"}
_TWIPS = 20  # In a point.
_TEXT_OBJECT = b"\xb6\x01\x12\x00"  # Opens the record of a comment or of a text box. xlrd reads only the comments.


def read_xls(data: bytes) -> list[Document]:
    import xlrd

    # Many programs give this extension to a newer workbook, or to a web page.
    if data.startswith(b"PK"):
        return read_xlsx(data)
    if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<") and b"<td" in data.lower():
        return read_html(data)
    try:
        options = {"formatting_info": True, "ragged_rows": True, "on_demand": True, "logfile": io.StringIO()}
        with xlrd.open_workbook(file_contents=data, **options) as book:
            content = _Workbook(book).read(data.count(_TEXT_OBJECT))
    except Unreadable:
        raise
    except Exception as error:  # xlrd raises errors of every kind on a damaged file.
        if "encrypted" in str(error):
            raise Unreadable("it is encrypted; save it as .xlsx without a password") from error
        raise Unreadable("it is corrupt, or not an Excel workbook") from error
    return [compose(content)]


class _Workbook:
    def __init__(self, book: Any) -> None:
        self._book, self._content, self._count = book, Content(), 0
        self._colours = {index: rgb and Colour(*rgb) for index, rgb in book.colour_map.items()}
        self._styles = [self._style(cell_format) for cell_format in book.xf_list]

    def read(self, text_objects: int) -> Content:
        for index in range(self._book.nsheets):
            given = self._book.sheet_by_index(index)
            text_objects -= len(given.cell_note_map)
            if given.visibility:
                self._content.report(HIDDEN_SHEETS, given.name)
            else:
                self._read_sheet(given)
            self._book.unload_sheet(index)
        if text_objects > 0:
            self._content.report("text boxes were not read, which saving the file as .xlsx would mend")
        return self._content

    def _read_sheet(self, given: Any) -> None:
        sheet = Sheet(given.name, self._content)
        sheet.merges = [(top + 1, left, bottom, right - 1) for top, bottom, left, right in given.merged_cells]
        rows, columns = given.rowinfo_map.items(), given.colinfo_map.items()
        sheet.hidden_rows = {index + 1 for index, row in rows if row.hidden or row.height / _TWIPS < LEAST_HEIGHT}
        sheet.hidden_columns = {index for index, column in columns if column.hidden or column.width / 256 < LEAST_WIDTH}
        for index, column in given.cell_note_map:
            self._content.report(inline.COMMENTS, sheet.place(index + 1, column))
        for index in range(given.nrows):
            filled = {column: cell for column, cell in enumerate(given.row(index)) if cell.value != ""}
            self._count += len(filled)
            check_cells(self._count)
            for column, cell in filled.items():
                text, omitted = self._value(cell, given.rich_text_runlist_map.get((index, column), []))
                sheet.put(index + 1, column, text, omitted, self._styles[cell.xf_index].font.bold)
        sheet.finish()

    def _value(self, cell: Any, runs: list[tuple[int, int]]) -> tuple[str, str]:
        """Return what a cell shows, and what was left out of it. `runs` has each offset at which the font changes."""
        from xlrd import error_text_from_code

        style, text, number = self._styles[cell.xf_index], cell.value, ""
        if style.hides_value:
            return "", visibility.HIDDEN
        if cell.ctype == _BOOLEAN:
            text = "TRUE" if cell.value else "FALSE"
        elif cell.ctype == _ERROR:
            text = error_text_from_code[cell.value]
        elif cell.ctype != _TEXT:
            number = repr(cell.value)
            text = displayed(number, style.code, bool(self._book.datemode))
        styled = []
        changes = [(0, self._book.xf_list[cell.xf_index].font_index), *runs, (len(text), 0)]
        for (start, index), (end, _) in pairwise(changes):
            font, script = self._font(index), _SCRIPTS.get(self._book.font_list[index].escapement, "")
            colour = format_colour(style.code, number, font.colour, self._colours)
            styled.append((in_font(text[start:end], font.name), script, font._replace(colour=colour)))
        return shown_runs(styled, style.fill)

    def _style(self, cell_format: Any) -> Style:
        given = self._book.format_map.get(cell_format.format_key)
        code = BUILT_IN.get(cell_format.format_key) or (given.format_str if given else None)
        background = cell_format.background
        pattern = self._colours.get(background.pattern_colour_index) or BLACK
        beneath = self._colours.get(background.background_colour_index) or WHITE
        fill = {0: (WHITE,), 1: (pattern,)}.get(background.fill_pattern, (pattern, beneath))
        return Style(code, self._font(cell_format.font_index), fill)

    def _font(self, index: int) -> Font:
        font = self._book.font_list[index]
        colour = self._colours.get(font.colour_index) or (WHITE if font.colour_index == 65 else BLACK)
        return Font(bool(font.struck_out), font.weight >= 600, font.name, colour, font.height / _TWIPS)
