"""Numbering the quotations and workings that paragraphs and cells rest on, and finding the place to list them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from rebut.case.claims import Evidence
from rebut.record.blocks import Block, Claims, Heading, Quotes, Table, Text, Working

Note = Evidence | Working
T = TypeVar("T")


@dataclass(frozen=True)
class Notes:
    """The list of footnotes. The first is number 1."""

    type: ClassVar[str] = "notes"
    notes: list[Note]


class Footnotes:
    """Numbered notes. `parts` is the blocks, with the notes at the start of the appendix or else at the end."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        blocks = list(blocks)
        cited = {_identity(note): note for block in blocks for note in notes_of(block)}
        self._numbers = {identity: number for number, identity in enumerate(cited, 1)}
        at = len(before_appendix(blocks)) + 1
        notes: list[Block | Notes] = [Heading(text="Evidence"), Notes(list(cited.values()))] if cited else []
        self.parts = [*blocks[:at], *notes, *blocks[at:]]

    def numbers(self, notes: Iterable[Note]) -> list[int]:
        return sorted({self._numbers[_identity(note)] for note in notes})

    def mark(self, notes: Iterable[Note]) -> str:
        """Write a footnote mark such as "[1,7]". Brackets keep it apart from a figure before it."""
        spans = ("–".join(map(str, dict.fromkeys(span))) for span in self.spans(notes))
        return f"[{listed}]" if (listed := ",".join(spans)) else ""

    def spans(self, notes: Iterable[Note]) -> list[tuple[int, int]]:
        """Return the first and last of each run of consecutive footnote numbers."""
        spans: list[tuple[int, int]] = []
        for number in self.numbers(notes):
            if spans and spans[-1][1] == number - 1:
                spans[-1] = (spans[-1][0], number)
            else:
                spans.append((number, number))
        return spans


def before_appendix(blocks: Sequence[Block]) -> list[Block]:
    starts = (n for n, block in enumerate(blocks) if isinstance(block, Heading) and block.appendix)
    return list(blocks[: next(starts, None)])


def cells(table: Table) -> Iterator[list[tuple[str, list[Note]]]]:
    """Yield each row of a table as its cells with their notes."""
    for n, row in enumerate(table.rows):
        yield [
            (cell, _notes(_at(table.evidence, n, column), _at(table.workings, n, column)))
            for column, cell in enumerate(row)
        ]


def notes_of(block: Block) -> list[Note]:
    if isinstance(block, Table):
        return [note for row in cells(block) for _, notes in row for note in notes]
    return _notes(block.evidence, block.workings) if isinstance(block, Text) else []


def change_quotations(block: Block, change: Callable[[Evidence, float | None], Evidence]) -> None:
    """Change every quotation of a block in place. `change` is also given the value, where it gives a sum's input."""
    lists: list[list[Evidence]] = []
    workings: list[Working] = []
    if isinstance(block, Claims):
        lists = [claim.evidence for claim in block.claims]
    elif isinstance(block, Quotes):
        lists = [block.evidence]
    elif isinstance(block, Text):
        lists, workings = [block.evidence], block.workings
    elif isinstance(block, Table):
        lists = [cell for row in block.evidence or [] for cell in row]
        workings = [working for row in block.workings or [] for cell in row for working in cell]
    for evidence in (*lists, *(working.evidence for working in workings)):
        evidence[:] = [change(quotation, None) for quotation in evidence]
    for given in (given for working in workings for given in working.inputs):
        given.evidence = [change(quotation, given.value) for quotation in given.evidence]


def _at(grid: list[list[list[T]]] | None, row: int, column: int) -> list[T]:
    return grid[row][column] if grid and row < len(grid) and column < len(grid[row]) else []


def _notes(evidence: Sequence[Evidence], workings: Sequence[Working]) -> list[Note]:
    """List the workings, and then the quotations that none of them gives."""
    given = {_identity(quotation) for working in workings for quotation in working.evidence}
    return [*workings, *(quotation for quotation in evidence if _identity(quotation) not in given)]


def _identity(note: Note) -> Hashable:
    if isinstance(note, Working):
        return note.text, *(given.text for given in note.inputs), *map(_identity, note.evidence)
    return note.source, note.start, note.quote, note.location
