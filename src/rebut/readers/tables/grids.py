"""From cells as they lie to tables with captions and headings. When in doubt, a value gets no name."""

from collections import Counter
from dataclasses import replace

from rebut.readers.content import Paragraph, Part
from rebut.readers.rows import (
    ArrangedTable,
    Row,
    column_kinds,
    filled_columns,
    has_figures,
    is_banner,
    is_label,
    text_at,
    values_in,
)
from rebut.readers.tables.headers import could_name_words, names_of, renames_figures
from rebut.readers.tables.outline import SAMPLE, Outline, Region
from rebut.readers.values import closing_units, is_units, kind_of

_MAX_HEADING_ROWS = 8  # Of titles, or of a block of references above the first table.
_MAX_TITLE_ROWS = 3  # That join a caption.
_MAX_TITLE = 200
_MAX_SECTION = 60  # Characters. A longer label is a remark.


def arrange(
    rows: list[Row], caption: str = "", *, is_form: bool = False, is_one_table: bool = True, is_csv: bool = False
) -> list[Part]:
    """Make tables of rows, which may be empty, and may hold titles, headers, section labels, notes and further tables.

    `is_one_table` is false for a sheet, where anything may lie below a table. A CSV file should open with a header.
    `is_form` means that the file marks each row as a label and its value.
    """
    grid = Outline(rows, is_one_table=is_one_table, expects_header=is_csv)
    if is_form:
        return [ArrangedTable([], grid.rows, caption, is_form=True)]
    if all(len(values_in(row)) == 1 for row in grid.rows) and not any(row.header for row in grid.rows):
        return [_table(_list_region(grid.rows), [], caption)] if grid.rows else []
    regions = list(grid.regions())
    if len(regions) > 1 and _is_title_block(regions[0], regions[1]):
        first = regions.pop(0)
        regions[0].references = first.header + first.body
        regions[0].titles[:0] = first.titles
    parts: list[Part] = []
    for region in regions:
        # Below another table, only the last group of lines is a title. The rest are that table's notes.
        titles = region.titles
        own = max((index for index, row in enumerate(titles) if row.after_gap), default=0) if parts else 0
        own = max(own, len(titles) - 2 * _MAX_HEADING_ROWS) if region.body else len(titles)
        parts += [Paragraph(_line(row), row.location, "note" if parts else "heading") for row in titles[:own]]
        if region.body:
            parts.append(_table(region, titles[own:], caption))
    return parts


def _list_region(rows: list[Row]) -> Region:
    """Take rows that have one value each. The first names the others if it alone is a word, and all are in a column."""
    first, *others = [kind_of(values_in(row)[0]) for row in rows[:SAMPLE]]
    is_one_column = len({filled_columns(row)[0] for row in rows}) == 1
    if is_one_column and first == "text" and others and "text" not in others:
        return Region([], rows[:1], rows[:1], rows[1:])
    return Region([], [], [], rows)


def _is_title_block(region: Region, following: Region) -> bool:
    """Say whether a few rows above a table only give its references, such as the client and the date."""
    rows = region.header + region.body
    if not following.naming or len(rows) > _MAX_HEADING_ROWS or any(row.header or row.bold for row in region.naming):
        return False
    is_narrower = len(column_kinds(rows)) < len(column_kinds(following.naming))
    return not region.naming or not any(map(has_figures, rows)) or (is_narrower and len(rows) <= _MAX_TITLE_ROWS)


def _line(row: Row) -> str:
    """Give a row's values in order. A label that ends with a colon keeps the value after it."""
    return " | ".join(values_in(row)).replace(": | ", ": ")


def _table(region: Region, titles: list[Row], caption: str) -> ArrangedTable:
    body = [row for row in region.body if not any(row.cells == other.cells for other in region.header)] or region.body
    margin = min(filled_columns(row)[0] for row in region.header + body)
    if margin:
        for row in region.header + body:
            row.cells = row.cells[margin:]
    is_marked = any(row.header or row.bold for row in region.naming)
    for row in region.header:
        row.header = any(row is other for other in region.naming)
    columns = names_of(region.naming)
    above = sorted(region.references + titles, key=lambda row: row.number)
    units = [text for row in above + region.header for text in values_in(row) if is_units(text) and not row.header]
    if columns and is_units(columns[0]) and not has_figures(Row(body[0].cells[:1])) and columns[0].startswith("("):
        units, columns[0] = [*units, columns[0]], ""
    if columns and is_label(body[0]) and is_units(values_in(body[0])[0]) and len(body) > 1:
        units += values_in(body[0])
        region.header.append(body.pop(0))
    _mark_sections(body, columns)
    if columns and columns[0] and not is_marked:
        _withhold_names(body)
    heading = [replace(row, cells=[_line(row)], header=False) for row in above] + region.header
    return ArrangedTable(columns, body, _caption(caption, titles, units), heading, margin=margin)


def _caption(given: str, titles: list[Row], units: list[str]) -> str:
    lines = [values_in(row)[0] for row in titles if len(values_in(row)) == 1]
    short = [line for line in lines if len(line) <= _MAX_TITLE][-_MAX_TITLE_ROWS:]
    # A title with units of its own is that of another table than the one which the given units belong to.
    is_replaced = any(
        given.casefold() in line.casefold() or (closing_units(line) and closing_units(given)) for line in short
    )
    pieces = ["" if is_replaced else given, *short, *(unit for unit in units if unit not in given)]
    return ", ".join(dict.fromkeys(filter(None, pieces)))


def _mark_sections(rows: list[Row], columns: list[str]) -> None:
    """Find the labels that head groups of rows, and give each row its group's."""
    if len(columns) < 2:
        return
    firsts = Counter(text_at(row, 0) for row in rows)
    # Otherwise a row with one value is just that, and says nothing of the rows below it.
    is_grouped = not columns[0] or (is_label(rows[0]) and max(firsts.values()) > 1)
    section = ""
    for row in rows:
        label = values_in(row)[0]
        if is_label(row):
            is_set_off = is_banner(row) or row.bold or label.endswith(":") or len(label) > _MAX_SECTION
            row.is_label = is_set_off or (is_grouped and firsts[label] == 1)
        if row.is_label:
            section = label.rstrip(":") if len(label) <= _MAX_SECTION else ""
        elif row.after_gap or label.casefold().startswith(("total", "grand total", "net ")):
            section = ""  # It may total more than the last group.
        row.section = section


def _withhold_names(rows: list[Row]) -> None:
    """Give the rows as they stand from a row of words on, if that may be the header of another table."""
    usual = column_kinds(rows[:SAMPLE])
    if figures := [column for column, kind in usual.items() if kind == "figure"]:
        worded = [index for index, row in enumerate(rows) if text_at(row, figures[0]).replace(" ", "").isalpha()]
        # A table that often has words there holds values such as "Free" and "Included".
        suspects = [index for index in worded if len(worded) == 1 and renames_figures(rows[index], usual)]
    elif set(usual.values()) == {"text"}:
        suspects = [index for index, row in enumerate(rows) if index and row.after_gap]
    else:
        return
    for index in suspects[:SAMPLE]:
        if index < len(rows) - 1 and could_name_words(rows[index], rows, usual):
            for row in rows[index:]:
                row.nameless = True
            return
