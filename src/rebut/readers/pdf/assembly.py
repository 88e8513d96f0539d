"""From pages to a document: paragraphs and tables in reading order, joined where a page's end cut them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from rebut.readers.content import Content, Paragraph, Part
from rebut.readers.pdf.cells import BREAK, PageTable, Span, overlap
from rebut.readers.pdf.items import caption_of, items_of, set_notes_apart
from rebut.readers.pdf.lines import RIGHT_TO_LEFT
from rebut.readers.pdf.margins import PageLines, running_lines, without_page_number
from rebut.readers.pdf.prose import Block, looks_marginal, runs_on
from rebut.readers.pdf.shapes import Page
from rebut.readers.rows import Row, has_figures
from rebut.readers.tables.grids import arrange
from rebut.readers.values import is_units

_CONTINUED = re.compile(r"\bcont(?:inued|'d|d?\.)|fortsetzung|\bsuite\b", re.IGNORECASE)
_FLOATS = re.compile(r"(?:fig(?:ure|\.)|abbildung|chart|table|tabelle) ?\d", re.IGNORECASE)
_LOOK_BACK = 6  # Paragraphs and tables that may stand between the halves of a sentence.


@dataclass
class _Table:
    columns: list[Span]
    rows: list[Row]
    caption: str
    page: int  # Its last.


class DocumentBuilder:
    def __init__(self) -> None:
        self._parts: list[Block | _Table | Paragraph] = []
        self._left_out: list[tuple[str, str]] = []
        self._margins: set[str] = set()
        self._sizes: Counter[float] = Counter()
        self._unread = 0  # How many parts come before the last page that was not read. No sentence runs across it.
        self.heading = ""  # The largest text at the top of the first page.

    def add(self, page_lines: PageLines, neighbours: list[PageLines]) -> None:
        page = page_lines.page
        self._left_out += [(what, f"page {page.number}") for what in dict.fromkeys(page.left_out)]
        if page.scanned:
            self._unread = len(self._parts)
        if not page_lines.lines and not page.sideways:
            self._parts.append(Paragraph("", f"page {page.number}", "blank"))
            return
        running = running_lines(page_lines, neighbours)
        lines = [line for line in page_lines.lines if line not in running]
        for line in lines:
            self._sizes[round(line.size, 1)] += len(line.words)
        table = self._open_table(page)
        items = items_of(page, lines, table.columns if table else [])
        items, notes = set_notes_apart(items, page, max(self._sizes, key=lambda size: self._sizes[size], default=0))
        if page.number == 1:
            self.heading = _title_of(items)
        opens_page = True
        for index, item in enumerate(items):
            if isinstance(item, PageTable):
                # A line of units that recurs in the margin speaks of each table on its page.
                caption = caption_of(item, items[:index], items[index + 1 : index + 2])
                self._add_table(item, page, ", ".join(filter(None, [caption, *filter(is_units, running.values())])))
                continue
            item.marginal = (
                item.last in page_lines.edges and item.first in page_lines.edges and looks_marginal(item, not index)
            )
            self._add_block(item, opens_page)
            opens_page &= not (_is_body(item) or item.marginal)
        self._parts += notes
        if page.scanned:
            self._unread = len(self._parts)
        # What recurs in the margins is kept once, for it may say "draft" or give the units.
        for text in [*map(without_page_number, running.values()), *(word.text for word in page.sideways)]:
            if text and text not in self._margins:
                self._margins.add(text)
                self._parts.append(Paragraph(text, page.location))

    def _add_block(self, block: Block, opens_page: bool) -> None:
        start = max(self._unread, len(self._parts) - 30)
        recent = [part for part in self._parts[start:] if isinstance(part, _Table) or _is_body(part)]
        last = recent[-1] if recent else None
        opens_column = opens_page or (
            isinstance(last, Block) and last.last.base > block.first.base + 5 * block.first.size
        )
        if _is_body(block) and (opens_column or block.text[0].islower()):
            for distance, part in enumerate(reversed(recent[-_LOOK_BACK:])):
                if not isinstance(part, Block):
                    continue
                is_adjacent = opens_column and not distance
                if runs_on(part, block) and (is_adjacent or (part.full and block.text[0].islower())):
                    part.extend(block)
                    return
                if abs(part.last.size - block.first.size) < 0.5:
                    break
        self._parts.append(block)

    def _open_table(self, page: Page) -> _Table | None:
        """Find the table that the page before ended with, ignoring a line such as "continued overleaf"."""
        for part in reversed(self._parts[-20:]):
            if isinstance(part, _Table):
                return part if part.page == page.number - 1 else None
            if isinstance(part, Block) and part.kind != "note" and not _may_interrupt(part):
                break
        return None

    def _add_table(self, grid: PageTable, page: Page, caption: str) -> None:
        rows = grid.rows(page.location)
        if sum(bool(RIGHT_TO_LEFT.search(line.text)) for line in grid.lines if line.text[:1].isalpha()) > len(rows) / 2:
            rows = [Row(row.cells[::-1], row.location, bold=row.bold) if _is_unmerged(row) else row for row in rows]
        table = self._open_table(page)
        if table and _is_same_shape(table.columns, grid.columns):
            pairs = zip(table.rows[:4], rows, strict=False)
            repeated = len(
                list(takewhile(lambda pair: pair[0].cells == pair[1].cells and not has_figures(pair[0]), pairs))
            )
            if repeated or not _names_columns(rows[0], table.rows[-1]):
                table.rows += rows[repeated:]
                table.page = page.number
                return
        self._parts.append(_Table(grid.columns, rows, caption, page.number))

    def content(self) -> Content:
        texts = [part.text for part in self._parts if isinstance(part, Block) and "-" in part.text]
        compounds = {word.strip('.,;:()"“”') for text in texts for word in text.lower().split() if "-" in word}
        parts: list[Part] = []
        for part in self._parts:
            if isinstance(part, _Table):
                for row in part.rows:
                    row.cells = [_mended(cell, compounds) if isinstance(cell, str) else cell for cell in row.cells]
                caption = _mended(part.caption, compounds)
                parts += arrange(part.rows, caption)
            elif isinstance(part, Block):
                turns = [(len(_mended(part.text[:at], compounds, part.text[at:])), place) for at, place in part.turns]
                kind = "heading" if part.is_bold_title else part.kind
                parts.append(Paragraph(_mended(part.text, compounds), part.location, kind, turns))
            else:
                parts.append(part)
        return Content(parts, left_out=self._left_out)


def _title_of(items: list[Block | PageTable]) -> str:
    """Join the lines in the largest type above the first sentence or table, since a cover's title may be in parts.

    If there are none, take the largest heading near the top.
    """
    headings = [item for item in items if isinstance(item, Block) and item.kind == "heading"]
    cover = list(takewhile(lambda item: item in headings or (isinstance(item, Block) and not item.finished), items))
    parts = [heading for heading in headings if heading in cover]
    if not parts:
        near_top = [heading for heading in headings if heading in items[:6]]
        parts = sorted(near_top, key=lambda heading: -heading.first.size)[:1]
    largest = max((part.first.size for part in parts), default=0)
    return " ".join(part.text.replace(BREAK, "-") for part in parts if part.first.size > 0.98 * largest)


def _is_body(item: Block | PageTable | _Table | Paragraph) -> bool:
    return isinstance(item, Block) and item.kind != "note" and not item.marginal and not _FLOATS.match(item.text)


def _may_interrupt(block: Block) -> bool:
    return len(block.text) < 100 and (bool(_CONTINUED.search(block.text)) or is_units(block.text))


def _is_same_shape(columns: list[Span], others: list[Span]) -> bool:
    """Say whether two tables' columns line up, allowing for the different margins of facing pages."""
    shift = others[0][0] - columns[0][0]
    return len(columns) == len(others) and all(
        overlap((x + shift, y + shift), span) > 0 for (x, y), span in zip(columns, others, strict=True)
    )


def _names_columns(row: Row, last: Row) -> bool:
    return (row.bold and not has_figures(row)) or (has_figures(last) and not has_figures(row) and all(row.cells[1:]))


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
