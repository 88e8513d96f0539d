"""RTF's tables. The format has only rows, each with the right edge of its cells, and no mark of where a table ends."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from rebut.readers.content import check_cells
from rebut.readers.rtf_groups import Head

_SLACK = 30  # Twentieths of a point. Edges that are nearer than this are one.


@dataclass
class _Cell:
    right: int = 0
    fill: str = ""
    joins_left: bool = False
    joins_above: bool = False
    html: str = ""
    across: int = 1
    down: int = 1


class Table:
    """Collects rows, and writes them as HTML."""

    def __init__(self) -> None:
        self._shapes, self._is_header = [_Cell()], False  # The last shape is the one that is being defined.
        self._rows: list[tuple[list[_Cell], bool]] = []
        self._texts: list[str] = []
        self._blocks: list[tuple[str, bool]] = []

    def define(self, word: str, value: int, head: Head) -> None:
        """Take in a control word that describes the row. It holds for later rows until `trowd` resets it."""
        match word:
            case "trowd":
                self._shapes, self._is_header = [_Cell()], False
            case "trhdr":
                self._is_header = bool(value)
            case "clcbpat":
                self._shapes[-1].fill = head.colour(value or -1)
            case "clmrg":
                self._shapes[-1].joins_left = True
            case "clvmrg":
                self._shapes[-1].joins_above = True
            case "cellx":
                self._shapes[-1].right = value
                self._shapes.append(_Cell())

    def add(self, block: str, *, is_bold: bool) -> None:
        self._blocks.append((block, is_bold))

    def end_cell(self) -> None:
        text = "".join(block for block, _ in self._blocks)
        self._texts.append(f"<b>{text}</b>" if all(is_bold for _, is_bold in self._blocks) else text)
        self._blocks = []

    def end_row(self) -> None:
        cells: list[_Cell] = []
        shapes = self._shapes[:-1]
        for number, text in enumerate(self._texts):
            shape = shapes[number] if number < len(shapes) else _Cell(cells[-1].right + 1_000 if cells else 1_000)
            if shape.joins_left and cells:
                cells[-1].right, cells[-1].html = shape.right, cells[-1].html + text
            else:
                cells.append(replace(shape, html=text))
        self._rows += [(cells, self._is_header)] if cells else []
        self._texts = []

    def close(self) -> str:
        """Return the rows so far as a table, and any text that no cell's end followed. Then start afresh."""
        self.end_row()
        self._find_spans()
        rows = "".join(_row(cells, "th" if is_header else "td") for cells, is_header in self._rows)
        stray = "".join(block for block, _ in self._blocks)
        self._rows, self._blocks = [], []
        return (f"<table>{rows}</table>" if rows else "") + stray

    def _find_spans(self) -> None:
        """Work out how many columns and rows each cell covers. Rows that are equally long need no common edges."""
        edges: list[int] = []
        for edge in sorted({cell.right for cells, _ in self._rows for cell in cells}):
            if not edges or edge > edges[-1] + _SLACK:
                edges.append(edge)
        check_cells(len(edges) * len(self._rows))
        is_regular = len({len(cells) for cells, _ in self._rows}) == 1
        above: dict[int, _Cell] = {}
        for cells, _ in self._rows:
            column, starts = 0, {}
            for cell in cells:
                cell.across = 1 if is_regular else max(1, bisect_left(edges, cell.right - _SLACK) + 1 - column)
                cell.joins_above = cell.joins_above and column in above
                starts[column] = above[column] if cell.joins_above else cell
                starts[column].down += cell.joins_above
                column += cell.across
            above = starts


def _row(cells: list[_Cell], tag: str) -> str:
    written = (
        f'<{tag} colspan="{cell.across}" rowspan="{cell.down}" bgcolor="{cell.fill}">{cell.html}</{tag}>'
        for cell in cells
        if not cell.joins_above
    )
    return f"<tr>{''.join(written)}</tr>"
