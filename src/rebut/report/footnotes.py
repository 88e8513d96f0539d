"""Numbering the evidence that paragraphs and cells rest on, and finding the place to list it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rebut.case.claims import Evidence
from rebut.record.blocks import Block, Heading, Table, Text


@dataclass(frozen=True)
class Notes:
    """The list of footnotes. The first is number 1."""

    type: ClassVar[str] = "notes"
    evidence: list[Evidence]


class Footnotes:
    """Numbered evidence. `parts` is the blocks, with the notes at the start of the appendix or else at the end."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        blocks = list(blocks)
        cited = {_place(quotation): quotation for block in blocks for quotation in _cited(block)}
        self._numbers = {place: number for number, place in enumerate(cited, 1)}
        at = len(before_appendix(blocks)) + 1
        notes: list[Block | Notes] = [Heading(text="Evidence"), Notes(list(cited.values()))] if cited else []
        self.parts = [*blocks[:at], *notes, *blocks[at:]]

    def numbers(self, evidence: Iterable[Evidence]) -> list[int]:
        return sorted({self._numbers[_place(quotation)] for quotation in evidence})

    def mark(self, evidence: Iterable[Evidence]) -> str:
        """Write a footnote mark such as "[1,7]". Brackets keep it apart from a figure before it."""
        spans = ("–".join(map(str, dict.fromkeys(span))) for span in self.spans(evidence))
        return f"[{listed}]" if (listed := ",".join(spans)) else ""

    def spans(self, evidence: Iterable[Evidence]) -> list[tuple[int, int]]:
        """Return the first and last of each run of consecutive footnote numbers."""
        spans: list[tuple[int, int]] = []
        for number in self.numbers(evidence):
            if spans and spans[-1][1] == number - 1:
                spans[-1] = (spans[-1][0], number)
            else:
                spans.append((number, number))
        return spans


def before_appendix(blocks: Sequence[Block]) -> list[Block]:
    starts = (n for n, block in enumerate(blocks) if isinstance(block, Heading) and block.appendix)
    return list(blocks[: next(starts, None)])


def cells(table: Table) -> Iterator[list[tuple[str, list[Evidence]]]]:
    """Yield each row of a table as its cells with their evidence."""
    for n, row in enumerate(table.rows):
        cited = table.evidence[n] if table.evidence and n < len(table.evidence) else []
        yield [(cell, cited[column] if column < len(cited) else []) for column, cell in enumerate(row)]


def _cited(block: Block) -> list[Evidence]:
    if isinstance(block, Table):
        return [quotation for row in cells(block) for _, evidence in row for quotation in evidence]
    return block.evidence if isinstance(block, Text) else []


def _place(evidence: Evidence) -> tuple[str, int, str]:
    return evidence.source, evidence.start, evidence.quote
