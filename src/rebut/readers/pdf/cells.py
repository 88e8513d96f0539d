"""A table as it was found on one page."""

import re
from dataclasses import dataclass

from rebut.readers.pdf.shapes import Line
from rebut.readers.rows import Cell, Merged, Row
from rebut.readers.text import UNSPACED
from rebut.readers.values import kind_of

Span = tuple[float, float]
Slot = list[Line] | Merged  # The lines of one cell.
BREAK = "\ufffe"  # Stands for a hyphen at the end of a line, until the whole document shows whether it is the word's.
_OPEN_ENDED = re.compile(r"\S[–—/@]$")
_UNSPACED = re.compile(f"[{UNSPACED}，。、；：]")


@dataclass
class PageTable:
    columns: list[Span]
    slots: list[list[Slot]]

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.slots for slot in row if isinstance(slot, list) for line in slot]

    def rows(self, location: str) -> list[Row]:
        found = []
        for row in self.slots:
            lines = [line for slot in row if isinstance(slot, list) for line in slot]
            cells: list[Cell] = [slot if isinstance(slot, Merged) else text_of(slot) for slot in row]
            found.append(Row(cells, location, bold=bool(lines) and all(line.bold for line in lines)))
        return found


def text_of(lines: list[Line]) -> str:
    text = ""
    for line in lines:
        text = joined(text, line.text)
    return text


def joined(text: str, more: str) -> str:
    """Join two lines, marking a hyphen at the break for later."""
    if text.endswith(("-", "\xad")) and text[-2:-1].isalnum():
        return f"{text[:-1]}{BREAK}{more}"
    unspaced = (
        not text or not more or _OPEN_ENDED.search(text[-2:]) or (_UNSPACED.match(text[-1]) and _UNSPACED.match(more))
    )
    return text + more if unspaced else f"{text} {more}"


def is_figure(slot: Slot) -> bool:
    return isinstance(slot, list) and bool(slot) and kind_of(text_of(slot)) in ("figure", "period")


def overlap(span: Span, other: Span) -> float:
    return min(span[1], other[1]) - max(span[0], other[0])
