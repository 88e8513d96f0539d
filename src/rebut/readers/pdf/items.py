"""The paragraphs, tables and notes of one page, in reading order."""

import re
from itertools import pairwise

from rebut.readers.pdf.cells import PageTable, Span, overlap
from rebut.readers.pdf.lines import columns_of, in_column_order, levels
from rebut.readers.pdf.prose import Block, blocks_of
from rebut.readers.pdf.ruled import ruled_tables
from rebut.readers.pdf.scripts import read_scripts
from rebut.readers.pdf.shapes import Line, Page
from rebut.readers.pdf.unruled import unruled_tables
from rebut.readers.values import closing_units, is_caption

_UNITS = re.compile(r"\(.*\)|\D*(?:\b(?:thousands|millions|billions)\b|000s?\b)\D*", re.IGNORECASE)


def items_of(page: Page, lines: list[Line], carried: list[Span]) -> list[Block | PageTable]:
    """Find a page's paragraphs and tables in reading order.

    `carried` has the columns of a table that ended the page before.
    """
    lines, notes = read_scripts(lines)
    grids, lines = ruled_tables(page, lines)
    ordered: list[Line | PageTable] = []
    for column in columns_of(in_column_order(lines)):
        found, rest = unruled_tables(column, page.across, [] if ordered else carried)
        grids += found
        ordered += _labels_with_values(rest)
    for grid in sorted(grids, key=lambda grid: grid.lines[0].base):
        ordered.insert(_place_of(grid, ordered), grid)
    items: list[Block | PageTable] = []
    run: list[Line] = []
    for item in ordered:
        if isinstance(item, Line):
            run.append(item)
        else:
            items += [*blocks_of(run, notes, page.location), item]
            run = []
    return [*items, *blocks_of(run, notes, page.location)]


def set_notes_apart(
    items: list[Block | PageTable], page: Page, usual: float
) -> tuple[list[Block | PageTable], list[Block]]:
    """Separate the footnotes, which have a mark or are below all other text in smaller type than `usual`.

    Larger type is a heading.
    """
    blocks = [item for item in items if isinstance(item, Block)]
    body = [block for block in blocks if block.first.size > 0.9 * usual]
    for block in blocks:
        if block.first.size <= 0.9 * usual and block.first.base > page.box.top + 0.7 * page.box.height:
            above = [other.last.base < block.first.base for other in body if other.first.overlaps(block.first)]
            block.kind = "note" if above and all(above) else block.kind
        elif block.kind != "note" and len(block.text) < 200 and block.first.size > 1.15 * usual:
            block.kind = "heading"
    notes = [block for block in blocks if block.kind == "note"]
    return [item for item in items if isinstance(item, PageTable) or item.kind != "note"], notes


def _labels_with_values(lines: list[Line]) -> list[Line]:
    """Move each of a form's values to the label on its left, since values are often drawn after all of the labels."""
    if not any(line.words[-1].text.endswith((":", "?")) for line in lines):
        return lines
    moved: dict[Line, Line] = {}
    for level in levels(lines):
        for label, value in pairwise(level):
            if label.text.endswith((":", "?")) and len(label.text) < 80 and not value.text.endswith(":"):
                moved[label] = value
    values = set(moved.values())
    return [Line(line.words + moved[line].words) if line in moved else line for line in lines if line not in values]


def _place_of(grid: PageTable, items: list[Line | PageTable]) -> int:
    """Place a table after the text that was drawn just before it, if that is close above, or else the nearest above."""
    top, span = min(line.base for line in grid.lines), (grid.columns[0][0], grid.columns[-1][1])
    lasts = [item if isinstance(item, Line) else item.lines[-1] for item in items]
    above = [index for index, line in enumerate(lasts) if line.base < top]
    first = min(line.order for line in grid.lines)
    earlier = [index for index, line in enumerate(lasts) if line.order < first]
    drawn = max(earlier, key=lambda index: lasts[index].order, default=None)
    if drawn is not None and drawn in above and top - lasts[drawn].base < 6 * lasts[drawn].size:
        return drawn + 1
    over = [index for index in above if overlap(span, (lasts[index].left, lasts[index].right)) > 0]
    return max(over or above, key=lambda index: (round(lasts[index].base), index), default=-1) + 1


def caption_of(grid: PageTable, before: list[Block | PageTable], after: list[Block | PageTable]) -> str:
    """Find the title and the units just above a table, or a numbered caption just below it."""
    edge = min(line.base for line in grid.lines)
    found: list[str] = []
    has_title = False
    for block in reversed(before[-4:]):
        if not isinstance(block, Block) or not 0 < edge - block.last.base < 6 * block.last.size:
            break
        if not block.first.bold and (has_title or edge - block.last.base > 4.5 * block.last.size):
            break  # Only a title in bold may stand further off, or go on over several lines.
        units = len(block.text) < 100 and _UNITS.fullmatch(block.text) and not is_caption(block.text)
        is_prose = block.finished or (block.full and block.first is not block.last and not block.first.bold)
        titles = len(block.text) < 100 and not is_prose
        if units or titles or (is_caption(block.text) and len(block.text) < 300):
            found.insert(0, block.text.rstrip(":."))
        elif closing_units(block.text):
            found.insert(0, closing_units(block.text))
        if not (units or (titles and block.first.bold)):
            break
        has_title |= not units
        edge = block.first.base
    for block in after:
        near = isinstance(block, Block) and block.first.base - grid.lines[-1].base < 3.5 * block.first.size
        if isinstance(block, Block) and near and is_caption(block.text) and not any(map(is_caption, found)):
            return block.text.rstrip(":.")
    return ", ".join(found)
