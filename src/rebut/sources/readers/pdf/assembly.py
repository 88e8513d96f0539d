"""From pages to a document: paragraphs and tables in reading order, joined where a page's end cut them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile

from rebut.sources.readers.content import Content, Paragraph, Part, Row, Table
from rebut.sources.readers.grids import arrange
from rebut.sources.readers.pdf.cells import BREAK, Grid, Span, overlap
from rebut.sources.readers.pdf.lines import RIGHT_TO_LEFT, columns_of, in_column_order, levels
from rebut.sources.readers.pdf.margins import Sheet, running_lines, without_page_number
from rebut.sources.readers.pdf.prose import Block, blocks_of, runs_on
from rebut.sources.readers.pdf.ruled import ruled_tables
from rebut.sources.readers.pdf.scripts import read_scripts
from rebut.sources.readers.pdf.shapes import Line, Page
from rebut.sources.readers.pdf.unruled import CAPTION, unruled_tables
from rebut.sources.readers.values import kind_of

_CONTINUED = re.compile(r"\bcont(?:inued|'d|d?\.)|fortsetzung|\bsuite\b", re.IGNORECASE)
_UNITS = re.compile(r"\(.*\)|\D*(?:\b(?:thousands|millions|billions)\b|000s?\b)\D*", re.IGNORECASE)
_FLOATS = re.compile(r"(?:fig(?:ure|\.)|abbildung|chart|table|tabelle) ?\d", re.IGNORECASE)
_LOOK_BACK = 6  # Paragraphs and tables that may stand between the halves of a sentence.


@dataclass
class _Table:
    columns: list[Span]
    rows: list[Row]
    caption: str
    page: int  # Its last.
    ruled: bool


class Assembly:
    def __init__(self) -> None:
        self._parts: list[Block | _Table | Paragraph] = []
        self._unplaced: list[tuple[str, str]] = []
        self._margins: set[str] = set()
        self._sizes: Counter[float] = Counter()
        self.heading = ""  # The largest text at the top of the first page.

    def add(self, sheet: Sheet, neighbours: list[Sheet]) -> None:
        page = sheet.page
        self._unplaced += [(what, f"page {page.number}") for what in dict.fromkeys(page.left_out)]
        if not sheet.lines and not page.sideways:
            self._parts.append(Paragraph("", page.location, "blank"))
            return
        running = running_lines(sheet, neighbours)
        items = self._items(page, [line for line in sheet.lines if line not in running])
        notes = self._set_notes_apart(items, page)
        for n, item in enumerate(items):
            if isinstance(item, Grid):
                self._add_table(item, page, items[:n], items[n + 1 : n + 2])
            else:
                self._add_block(item, opens_page=not any(_is_body(each) for each in items[:n]))
        self._parts += notes
        # What recurs in the margins is kept once, for it may say "draft" or give the units.
        for text in [*map(without_page_number, running.values()), *(word.text for word in page.sideways)]:
            if text and text not in self._margins:
                self._margins.add(text)
                self._parts.append(Paragraph(text, page.location))

    def _items(self, page: Page, lines: list[Line]) -> list[Block | Grid]:
        lines, notes = read_scripts(lines)
        for line in lines:
            self._sizes[round(line.size, 1)] += len(line.words)
        grids, lines = ruled_tables(page, lines)
        carried = self._open_table(page)
        left: list[Line] = []
        for column in columns_of(in_column_order(lines)):
            found, rest = unruled_tables(column, page.across, carried.columns if carried and not left else [])
            grids += found
            left += _labels_with_values(rest)
        ordered: list[Line | Grid] = list(left)
        for grid in sorted(grids, key=lambda each: each.lines[0].base):
            ordered.insert(_place_of(grid, ordered), grid)
        items: list[Block | Grid] = []
        run: list[Line] = []
        for each in ordered:
            if isinstance(each, Line):
                run.append(each)
            else:
                items += [*blocks_of(run, notes, page.location), each]
                run = []
        return items + list(blocks_of(run, notes, page.location))

    def _set_notes_apart(self, items: list[Block | Grid], page: Page) -> list[Block]:
        """Takes out the footnotes: marked ones, and small type below all the other text. Marks the headings."""
        blocks = [each for each in items if isinstance(each, Block)]
        usual = max(self._sizes, key=lambda size: self._sizes[size], default=0)
        body = [each for each in blocks if each.first.size > 0.9 * usual]
        for block in blocks:
            above = [each for each in body if each.first.overlaps(block.first)]
            low = block.first.base > page.box.top + 0.7 * page.box.height
            if block not in body and low and above and all(each.last.base < block.first.base for each in above):
                block.kind = "note"
            elif block.kind != "note" and len(block.text) < 200 and block.first.size > 1.15 * usual:
                block.kind = "heading"
        if page.number == 1 and (headings := [each for each in blocks[:6] if each.kind == "heading"]):
            self.heading = max(headings, key=lambda each: each.first.size).text.replace(BREAK, "-")
        items[:] = [each for each in items if isinstance(each, Grid) or each.kind != "note"]
        return [each for each in blocks if each.kind == "note"]

    def _add_block(self, block: Block, opens_page: bool) -> None:
        recent = [each for each in self._parts[-_LOOK_BACK - 20 :] if isinstance(each, _Table) or _is_body(each)]
        last = recent[-1] if recent else None
        opens_column = opens_page or (
            isinstance(last, Block) and last.last.base > block.first.base + 5 * block.first.size
        )
        if _is_body(block) and (opens_column or block.text[0].islower()):
            for distance, part in enumerate(reversed(recent[-_LOOK_BACK:])):
                adjacent = opens_column and not distance
                if (
                    isinstance(part, Block)
                    and runs_on(part, block)
                    and (adjacent or (part.full and block.text[0].islower()))
                ):
                    part.extend(block)
                    return
                if isinstance(part, Block) and abs(part.last.size - block.first.size) < 0.5:
                    break
        self._parts.append(block)

    def _open_table(self, page: Page) -> _Table | None:
        """The table that the page before ended with, but for a line such as "continued overleaf"."""
        for part in reversed(self._parts[-20:]):
            if isinstance(part, _Table):
                return part if part.page == page.number - 1 else None
            if isinstance(part, Block) and part.kind != "note" and not _may_interrupt(part):
                break
        return None

    def _add_table(self, grid: Grid, page: Page, before: list[Block | Grid], after: list[Block | Grid]) -> None:
        rows = grid.rows(page.location)
        if sum(bool(RIGHT_TO_LEFT.search(line.text)) for line in grid.lines if line.text[:1].isalpha()) > len(rows) / 2:
            rows = [Row(row.cells[::-1], row.location, bold=row.bold) if _is_unmerged(row) else row for row in rows]
        table = self._open_table(page)
        if table and _is_same_shape(table.columns, grid.columns):
            pairs = zip(table.rows[:4], rows, strict=False)
            repeated = len(
                list(takewhile(lambda pair: pair[0].cells == pair[1].cells and not _has_figures(pair[0]), pairs))
            )
            if repeated or not _names_columns(rows[0], table.rows[-1]):
                table.rows += rows[repeated:]
                table.page = page.number
                return
        self._parts.append(_Table(grid.columns, rows, _caption(grid, before, after), page.number, grid.ruled))

    def content(self) -> Content:
        texts = [part.text for part in self._parts if isinstance(part, Block) and "-" in part.text]
        compounds = {word.strip('.,;:()"“”') for text in texts for word in text.lower().split() if "-" in word}
        parts: list[Part] = []
        for part in self._parts:
            if isinstance(part, _Table):
                for row in part.rows:
                    row.cells = [_mended(cell, compounds) if isinstance(cell, str) else cell for cell in row.cells]
                caption = _mended(part.caption, compounds)
                parts += [Table([], part.rows, caption)] if _is_glossary(part) else arrange(part.rows, caption)
            elif isinstance(part, Block):
                turns = [(len(_mended(part.text[:at], compounds, part.text[at:])), place) for at, place in part.turns]
                parts.append(Paragraph(_mended(part.text, compounds), part.location, part.kind, turns))
            else:
                parts.append(part)
        return Content(parts, unplaced=self._unplaced)


def _is_body(item: Block | Grid | _Table | Paragraph) -> bool:
    return isinstance(item, Block) and item.kind != "note" and not _FLOATS.match(item.text)


def _is_glossary(table: _Table) -> bool:
    """Two unruled columns of words, with nothing to mark the first row as their names."""
    return (
        len(table.columns) == 2
        and not table.ruled
        and not table.rows[0].bold
        and not any(map(_has_figures, table.rows))
    )


def _may_interrupt(block: Block) -> bool:
    return len(block.text) < 100 and bool(_CONTINUED.search(block.text))


def _labels_with_values(lines: list[Line]) -> list[Line]:
    """A form's values are often drawn after all of its labels. Each goes to the label on its left."""
    if not any(line.words[-1].text.endswith((":", "?")) for line in lines):
        return lines
    moved: dict[Line, Line] = {}
    for level in levels(lines):
        for label, value in pairwise(level):
            if label.text.endswith((":", "?")) and len(label.text) < 80 and not value.text.endswith(":"):
                moved[label] = value
    values = set(moved.values())
    return [Line(line.words + moved[line].words) if line in moved else line for line in lines if line not in values]


def _place_of(grid: Grid, items: list[Line | Grid]) -> int:
    """After the text that is drawn just before it if that is above it, or else after the nearest text above."""
    top, span = min(line.base for line in grid.lines), (grid.columns[0][0], grid.columns[-1][1])
    lasts = [each if isinstance(each, Line) else each.lines[-1] for each in items]
    above = [n for n, line in enumerate(lasts) if line.base < top]
    first = min(line.order for line in grid.lines)
    drawn = max((n for n, line in enumerate(lasts) if line.order < first), key=lambda n: lasts[n].order, default=None)
    if drawn is not None and drawn in above and top - lasts[drawn].base < 6 * lasts[drawn].size:
        return drawn + 1
    over = [n for n in above if overlap(span, (lasts[n].left, lasts[n].right)) > 0]
    return max(over or above, key=lambda n: (round(lasts[n].base), n), default=-1) + 1


def _caption(grid: Grid, before: list[Block | Grid], after: list[Block | Grid]) -> str:
    """The title and the units just above a table, or a numbered caption just below it."""
    edge = min(line.base for line in grid.lines)
    found: list[str] = []
    for block in reversed(before[-2:]):
        if not isinstance(block, Block) or not 0 < edge - block.last.base < 4.5 * block.last.size:
            break
        units = len(block.text) < 100 and _UNITS.fullmatch(block.text) and not CAPTION.match(block.text)
        titles = len(block.text) < 100 and not block.finished and (block.first is block.last or not block.full)
        if units or titles or (CAPTION.match(block.text) and len(block.text) < 300):
            found.insert(0, block.text.rstrip(":."))
        if not units:
            break
        edge = block.first.base
    for block in after:
        near = isinstance(block, Block) and block.first.base - grid.lines[-1].base < 3.5 * block.first.size
        if isinstance(block, Block) and near and CAPTION.match(block.text) and not any(map(CAPTION.match, found)):
            return block.text.rstrip(":.")
    return ", ".join(found)


def _is_same_shape(a: list[Span], b: list[Span]) -> bool:
    """Facing pages may have different margins."""
    shift = b[0][0] - a[0][0]
    return len(a) == len(b) and all(
        overlap((x + shift, y + shift), span) > 0 for (x, y), span in zip(a, b, strict=True)
    )


def _names_columns(row: Row, last: Row) -> bool:
    return (row.bold and not _has_figures(row)) or (_has_figures(last) and not _has_figures(row) and all(row.cells[1:]))


def _has_figures(row: Row) -> bool:
    return any(isinstance(cell, str) and kind_of(cell) == "figure" for cell in row.cells)


def _is_unmerged(row: Row) -> bool:
    return all(isinstance(cell, str) for cell in row.cells)


def _mended(text: str, compounds: set[str], following: str = "") -> str:
    """Keep a hyphen at a line's end only if it looks like the word's own."""
    if BREAK not in text:
        return text
    whole = text + following[:40]

    def mend(match: re.Match[str]) -> str:
        head = re.split(r"\W", whole[max(0, match.start() - 40) : match.start()])[-1]
        tail = re.split(r"\W", whole[match.start() + 1 : match.start() + 40])[0]
        split = head[-1:].isalpha() and tail[:1].islower() and f"{head}-{tail}".lower() not in compounds
        return "" if split else "-"

    return re.sub(BREAK, mend, text)
