"""Tables as word processors, decks and web pages draw them: boxes that span, nest and hold paragraphs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from rebut.readers.content import Paragraph, Part, Unreadable, check_cells
from rebut.readers.rows import Cell, Merged, Row, text_of
from rebut.readers.tables.grids import arrange
from rebut.readers.tables.stacks import on_one_line, unstacked
from rebut.readers.values import closing_units, is_caption, is_units

MAX_NESTING = 20
MAX_SPAN = 1_000


@dataclass
class Grid:
    """Cells as they lie, which still await the caption that the text around them may give."""

    rows: list[Row]
    caption: str = ""
    is_form: bool = False


Block = Paragraph | Grid


@dataclass
class CellBox:
    """A cell. `across` and `down` are its span; `joins_above` is Word's way to say that another spans it."""

    blocks: list[Block] = field(default_factory=list)
    across: int = 1
    down: int = 1
    joins_above: bool = False
    header: bool = False
    bold: bool = False


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise Unreadable(f"its tables, boxes or notes are nested more than {MAX_NESTING} deep")


def table(lines: list[list[CellBox]], caption: str = "", location: str = "") -> list[Block]:
    """Convert a table's boxes to blocks.

    One that only lays out a page gives its content in order, and one inside a cell follows the outer one.
    """
    boxes = [box for line in lines for box in line]
    if not any(box.header for box in boxes) and _is_layout(lines):
        return [Paragraph(caption, location), *(block for box in boxes for block in box.blocks)]
    rows: list[Row] = []
    after: list[Block] = []
    grid = _cells(lines)
    for number, (line, cells) in enumerate(zip(lines, grid, strict=True), 1):
        filled = [box for box in line if _text(box)]
        header, bold = (bool(filled) and all(getattr(box, mark) for box in filled) for mark in ("header", "bold"))
        below = grid[number] if number < len(grid) else []
        for column, cell in enumerate(cells[: len(below)]):
            if below[column] is Merged.ABOVE and isinstance(cell, str):  # All its lines also belong to the next row.
                cells[column] = on_one_line(cell)
        for own in unstacked(cells, is_first=number == 1, is_header=header):
            rows.append(Row(_with_signs(own), location and f"{location}, row {number}", header, bold))
        label = next((on_one_line(cell) for cell in cells if cell and isinstance(cell, str)), "")
        for block in (block for box in line for block in box.blocks):
            if isinstance(block, Grid):
                block.caption = ", ".join(filter(None, [caption, label, block.caption]))
            if isinstance(block, Grid) or block.kind == "note":
                after.append(block)
    pairs = [[box.header or box.bold for box in line] for line in lines if len(line) > 1 and _text(line[1])]
    is_form = (
        bool(pairs) and all(pair == [True, False] for pair in pairs) and all(_text(line[0]) for line in lines if line)
    )
    return [Grid(rows, caption, is_form), *after]


def placed(blocks: list[Block]) -> list[Part]:
    """Arrange blocks as parts.

    A table with no caption or units of its own takes them from the paragraphs next to it.
    """
    blocks = [block for block in blocks if isinstance(block, Grid) or block.text.strip()]
    parts: list[Part] = []
    taken = -1  # A caption below a table is not that of the next one.
    for index, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            parts.append(block)
            continue
        above, below = _beside(blocks[max(taken + 1, index - 3) : index][::-1]), _beside(blocks[index + 1 : index + 3])
        named = [near for near in above[:2] if is_caption(near.text)]
        if not named and not block.caption and below and is_caption(below[0].text):
            named, taken = below[:1], index + 1
        leading = [near for near in above[:1] if near.text.rstrip("*_ ").endswith(":") and len(near.text) <= 120]
        heading = [near for near in above if near.kind == "heading"]
        name = block.caption or ", ".join(near.text for near in (named[:1] or heading[:1] + leading))
        units = [near.text for near in above + below[:1] if is_units(near.text)]
        if not units and index and isinstance(before := blocks[index - 1], Paragraph):
            units = [closing_units(before.text)]
        pieces = dict.fromkeys(_bare(piece) for piece in [name, *(unit for unit in units if unit not in name)])
        parts += arrange(block.rows, ", ".join(filter(None, pieces)), is_form=block.is_form)
    return parts


def as_notes(blocks: Iterable[Block], location: str = "") -> list[Block]:
    return [Paragraph(block.text, location, "note") if isinstance(block, Paragraph) else block for block in blocks]


def margin_notes(margins: Iterable[tuple[str, list[Block]]]) -> list[Block]:
    """Give each block of the headers and footers once, since one may say "Draft". `margins` has their locations."""
    found: dict[str, Block] = {}
    for location, blocks in margins:
        for block in as_notes(blocks, location):
            if isinstance(block, Grid):
                found.setdefault(repr(block), block)
            elif re.findall(r"[^\W_]+", block.text.lower()) not in ([], ["page"], ["page", "of"]):
                found.setdefault(block.text, block)
    return list(found.values())


def rejoined(blocks: list[Block]) -> list[Block]:
    """Rejoin sentences that were broken by pressing Enter, as in text pasted from a PDF."""
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Paragraph) and not block.text:
            continue
        last = found[-1] if found else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph) and _runs_on(last, block):
            last.text += f" {block.text}"
        else:
            found.append(block)
    return found


def _runs_on(first: Paragraph, second: Paragraph) -> bool:
    unfinished = len(first.text) > 30 and (first.text[-1].isalnum() or first.text[-1] == ",")
    continues = second.kind == "paragraph" and bool(re.match(r"[a-z]+[ ,]|[a-z]{4}", second.text))
    return first.kind in ("paragraph", "item") and unfinished and continues


def _beside(blocks: list[Block]) -> list[Paragraph]:
    """Collect the short paragraphs that come before another table, or before the far side of a heading."""
    found = []
    for block in blocks:
        if isinstance(block, Grid):
            break
        if len(block.text) <= 300:
            found.append(block)
        if block.kind == "heading":
            break
    return found


def _bare(text: str) -> str:
    return " ".join(text.replace("**", "").split()).lstrip("#*_ ").rstrip(".:*_ ")


def _is_layout(lines: list[list[CellBox]]) -> bool:
    if len(lines) == 1 or all(len(line) <= 1 for line in lines):
        boxes = [box for line in lines for box in line]
        if len(lines) == 1 and len(unstacked([_text(box) for box in boxes], is_first=True)) > 1:
            return False
        return len(lines) > 1 or len(boxes) == 1 or any(_is_long(box) for box in boxes)
    return any(
        len(box.blocks) > 3 and any(isinstance(block, Paragraph) and block.kind == "heading" for block in box.blocks)
        for line in lines
        for box in line
    )


def _is_long(box: CellBox) -> bool:
    return sum(isinstance(block, Grid) or bool(block.text) for block in box.blocks) > 1 or len(_text(box)) > 200


def _cells(lines: list[list[CellBox]]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    covered: dict[int, tuple[int, Merged]] = {}  # For each column, the row at which a span from above ends.
    count = 0
    for number, line in enumerate(lines):
        covered = {column: (end, merged) for column, (end, merged) in covered.items() if end > number}
        cells: list[Cell] = []
        for box in line:
            while len(cells) in covered:
                cells.append(covered[len(cells)][1])
            left = [Merged.LEFT] * (min(box.across, MAX_SPAN) - 1)
            if box.down > 1:
                for column, merged in enumerate([Merged.ABOVE, *left], len(cells)):
                    covered[column] = (number + box.down, merged)
            cells += [Merged.ABOVE if box.joins_above else _text(box), *left]
            check_cells(count + len(cells))
        for column in range(len(cells), max(covered, default=-1) + 1):
            cells.append(covered[column][1] if column in covered else "")
        check_cells(count := count + len(cells))
        rows.append(cells)
    return rows


def _text(box: CellBox) -> str:
    """Give a box's lines, without their bullets."""
    lines = [
        line.removeprefix("• ")
        for block in box.blocks
        if isinstance(block, Paragraph) and block.kind != "note"
        for line in block.text.split("\n")
    ]
    return "\n".join(lines).rstrip()


def _with_signs(cells: list[Cell]) -> list[Cell]:
    """Join signs to their figures. Financial statements align figures by giving "$" and ")" cells of their own."""
    for column in range(1, len(cells) - 1):
        sign, figure = cells[column : column + 2]
        if sign in ("$", "€", "£") and re.match(r"[(-]?\d", text_of(figure)):
            cells[column : column + 2] = [f"{sign}{figure}", ""]
    for column in range(2, len(cells)):
        if cells[column] in (")", "%", ")%"):
            before = column - 2 if cells[column - 1] in ("", Merged.LEFT) else column - 1
            if before and re.fullmatch(r"[$€£(-]*[\d.,]+", text_of(cells[before])):
                cells[before], cells[column] = f"{cells[before]}{cells[column]}", ""
    return cells
