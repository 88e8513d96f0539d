"""Finding the part of a document that a reader names: pages, lines, a sheet's rows, a table or a section."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from rebut.readers.document import Document, Table, TableRow
from rebut.sources.sentences import Span
from rebut.text import one_line, shorten

_RANGE = r"(?P<first>\d{1,9})(?:\s*(?:[-–:]|to)\s*(?P<last>\d{1,9}))?"
_PAGES = re.compile(rf"(?:(?:pages?|slides?|pp?\.?)\s*)?{_RANGE}")
_LINES = re.compile(rf"lines?\s*{_RANGE}")
_TABLE = re.compile(r"table\s*(\d{1,9})")
_SHEET = r"(?:(?:sheet )?'?(?P<sheet>.+?)'?(?:!|,? ))?"
_ROWS = re.compile(rf"{_SHEET}rows?\s*{_RANGE}")
_CELLS = re.compile(rf"{_SHEET}\$?[a-z]{{1,3}}\$?(?P<first>\d{{1,9}})(?::\$?[a-z]{{1,3}}\$?(?P<last>\d{{1,9}}))?")
_PAGE_MARK = re.compile(r"(?:page|slide)s? (\d+)")
_LINE_MARK = re.compile(r"line (\d+)")
_SHORTEST_SECTION = 2_000  # Characters. Headings have no levels, so a short section takes in those after it.
_HEADING_LENGTH = 90


def locate(document: Document, place: str) -> list[Span]:
    """Return the spans of text that a place may mean, the likeliest first. There are none if it names nothing."""
    wanted = _plain(place)
    if pages := _PAGES.fullmatch(wanted):
        found = _marked(document, _PAGE_MARK, _numbers(pages))
    elif lines := _LINES.fullmatch(wanted):
        found = _lines(document, _numbers(lines))
    elif table := _TABLE.fullmatch(wanted):
        number = int(table[1])
        found = [span_of(document.tables[number - 1])] if 1 <= number <= len(document.tables) else []
    elif rows := _ROWS.fullmatch(wanted) or _CELLS.fullmatch(wanted):
        found = _rows(document, rows["sheet"], _numbers(rows))
    else:
        found = []
    return found or ([] if pages else _named(document, wanted))


def span_of(table: Table) -> Span:
    return table.rows[0].start, table.rows[-1].end


def page_of(location: str) -> int | None:
    """Return the number of the page or slide on which a location begins."""
    match = _PAGE_MARK.match(location)
    return int(match[1]) if match else None


def heading_at(document: Document, offset: int, *, same_page: bool = False) -> str:
    """Return the last heading at or before an offset, or an empty string. With `same_page`, it must be on that page."""
    count = bisect_right(document.headings, offset, key=lambda span: span[0])
    if not count:
        return ""
    start, end = document.headings[count - 1]
    if same_page and document.marks and page_of(document.locate(start)) != page_of(document.locate(offset)):
        return ""
    return shorten(one_line(document.text[start:end]), _HEADING_LENGTH)


def numbered_row_at(document: Document, offset: int) -> tuple[int, TableRow] | None:
    """Return the table's number, from 1, and the row whose sentence starts at an offset. It may be a heading row."""
    count = bisect_right(document.tables, offset, key=lambda table: table.rows[0].start)
    if count:
        rows = document.tables[count - 1].rows
        row = rows[bisect_right(rows, offset, key=lambda row: row.start) - 1]
        if offset < row.end:
            return count, row
    following = document.tables[count].heading if count < len(document.tables) else []
    return next(((count + 1, row) for row in following if row.start <= offset < row.end), None)


def _numbers(match: re.Match[str]) -> range:
    first, last = sorted((int(match["first"]), int(match["last"] or match["first"])))
    return range(first, last + 1)


def _marked(document: Document, pattern: re.Pattern[str], numbers: range) -> list[Span]:
    """Find the text under the marks, such as "page 3", whose numbers are in a range."""
    ends = [*(offset for offset, _ in document.marks[1:]), len(document.text)]
    return _hull(
        (start, end)
        for (start, name), end in zip(document.marks, ends, strict=False)
        if (match := pattern.match(name)) and int(match[1]) in numbers
    )


def _lines(document: Document, numbers: range) -> list[Span]:
    if document.marks:
        return _marked(document, _LINE_MARK, numbers)
    lines = enumerate(re.finditer(r"^.*$", document.text, re.MULTILINE), 1)
    return _hull(line.span() for number, line in lines if number in numbers)


def _rows(document: Document, sheet: str | None, numbers: range) -> list[Span]:
    """Find rows by their numbers, in the named sheet or else in each sheet."""
    by_sheet: dict[str, list[Span]] = {}
    for table in document.tables:
        if sheet is None or _plain(table.sheet) == sheet:
            rows = [row for position, row in enumerate(table.rows, 1) if (row.number or position) in numbers]
            by_sheet.setdefault(table.sheet, []).extend((row.start, row.end) for row in rows)
    return [span for rows in by_sheet.values() for span in _hull(rows)]


def _named(document: Document, wanted: str) -> list[Span]:
    """Find the sheets, tables and sections of a name. Those that only have it as a part of theirs come last.

    Spaces do not count, since a PDF may split a word.
    """
    sheet = wanted.removeprefix("sheet ")
    if sheets := _hull(span_of(table) for table in document.tables if table.sheet and _plain(table.sheet) == sheet):
        return sheets
    titled = [(_plain(table.caption), span_of(table)) for table in document.tables]
    titled += [(_plain(document.text[start:end]), _section(document, start)) for start, end in document.headings]
    titled, name = [(title.replace(" ", ""), span) for title, span in titled], wanted.replace(" ", "")
    tests: list[Callable[[str], bool]] = [
        lambda title: title == name,
        lambda title: title.startswith(name),
        lambda title: f",{name}" in title,  # A caption joins its lines with commas.
        lambda title: name in title,
    ]
    return list(dict.fromkeys(span for test in tests for title, span in titled if name and test(title)))


def _section(document: Document, start: int) -> Span:
    later = bisect_right(document.headings, start + _SHORTEST_SECTION, key=lambda span: span[0])
    return start, document.headings[later][0] if later < len(document.headings) else len(document.text)


def _hull(spans: Iterable[Span]) -> list[Span]:
    """Return the one span that covers all of these, or none if there are none."""
    found = list(spans)
    return [(found[0][0], found[-1][1])] if found else []


def _plain(name: str) -> str:
    return one_line(name).casefold().replace("’", "'").strip(' "#….').removeprefix("section ")
