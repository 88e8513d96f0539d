"""From cells as they lie to tables with captions and named columns. When in doubt, a value gets no name."""

from collections import Counter
from itertools import pairwise

from rebut.readers.content import Merged, Paragraph, Part, Row, Table
from rebut.readers.outline import SAMPLE, Outline
from rebut.readers.rows import extent, is_label, is_section, repeats_header, text_at, text_of, values_in
from rebut.readers.values import kind_of

_MAX_TITLE_ROWS = 3  # That join a caption.
_MAX_TITLE = 200
_MAX_SECTION = 60  # Characters. A longer label is a note.


def arrange(rows: list[Row], caption: str = "", *, headless: bool = False) -> list[Part]:
    """Make tables of rows, which may be empty, and may hold titles, stacked or repeated headers, section labels and
    further tables.
    """
    grid = Outline(rows)
    if headless:
        return [Table([], grid.rows, caption)]
    if all(len(values_in(row)) == 1 for row in grid.rows) and not any(row.header for row in grid.rows):
        kinds = [kind_of(values_in(row)[0]) for row in grid.rows[:SAMPLE]]
        is_column_of_figures = len(kinds) > 1 and kinds[0] == "text" and "text" not in kinds[1:]
        header_size = 1 if is_column_of_figures else 0
        return [Table(_names(grid.rows[:header_size]), grid.rows[header_size:], caption)]
    parts: list[Part] = []
    start = 0
    while start < len(grid.rows):
        first, top = start, grid.after_titles(start)
        titles = [Paragraph(" ".join(values_in(row)), row.location, "heading") for row in grid.rows[first:top]]
        body = top + grid.header_size(top)
        start = grid.end_of_table(top, body)
        # Below another table, only the last group of lines is a title. The rest are that table's notes.
        own = titles[grid.last_gap(first, top) - first :] if first else titles
        short = [title.text for title in own if len(title.text) <= _MAX_TITLE][-_MAX_TITLE_ROWS:]
        repeated = any(caption.casefold() in title.casefold() for title in short)
        name = ", ".join(dict.fromkeys(filter(None, ["" if repeated else caption, *short])))
        parts += [*titles, *_sections(name, grid.rows[top:body], grid.rows[body:start])]
    return parts


def _sections(caption: str, header: list[Row], rows: list[Row]) -> list[Part]:
    """Split a table at the labels that head groups of rows. Each label joins its group's caption."""
    if not rows:
        return [Paragraph("; ".join(values_in(row)), row.location, "line") for row in header]
    columns = _names(header)
    rows = [row for row in rows if not repeats_header(row, header)]
    firsts = Counter(text_at(row, 0) for row in rows)
    # Otherwise a row with one value is just that, and says nothing of the rows below it.
    grouped = columns[:1] == [""] or (any(map(is_label, rows[:1])) and max(firsts.values()) > 1)
    parts: list[Part] = [table := Table(columns, [], caption)]
    unsaid = header
    for row in rows:
        label = values_in(row)[0]
        heads_group = is_section(row) or row.bold or label.endswith(":") or (grouped and firsts[label] == 1)
        if len(columns) > 1 and is_label(row) and (heads_group or len(label) > _MAX_SECTION):
            section = label.rstrip(":") if len(label) <= _MAX_SECTION else ""
            table = Table(columns, [], ", ".join(filter(None, [caption, section])))
            parts += [Paragraph(label, row.location, "heading"), table]
            continue
        if columns and extent(row) > len(columns):  # A stray separator may have moved any of its values.
            parts, unsaid = ([Table([], unsaid, caption), *parts] if unsaid else parts), []
            if table.columns:
                parts.append(table := Table([], [], table.caption))
        elif table.columns != columns:
            parts.append(table := Table(columns, [], table.caption))
        elif table.caption != caption and label.casefold().startswith(("total", "grand total", "net ")):
            parts.append(table := Table(columns, [], caption))  # It may total more than the last group.
        table.rows.append(row)
    return parts


def _names(header: list[Row]) -> list[str]:
    """Name the columns, joining stacked names from the top down.

    A group's name covers the columns that its cell spans.
    """
    width = max((len(row.cells) for row in header), default=0)
    stacks: list[list[str]] = [[] for _ in range(width)]
    for row, lower in pairwise([*header, None]):
        assert row is not None
        below = values_in(lower) if lower else []
        # Saving as CSV undoes a merge, but names that recur below show where the groups are.
        unmerged = Merged.LEFT not in row.cells and len(set(below)) < len(below)
        name = ""
        for c in range(width):
            cell = row.cells[c] if c < len(row.cells) else ""
            if cell is not Merged.LEFT and not (unmerged and cell == "" and c > 1 and lower and text_at(lower, c)):
                name = text_of(cell)
            stacks[c].append(name)
    return [" / ".join(dict.fromkeys(filter(None, stack))) for stack in stacks]
