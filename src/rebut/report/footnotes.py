"""Numbering the quotations and workings that paragraphs and cells rest on, and finding the place to list them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from rebut.case.claims import Claim, Evidence
from rebut.record.blocks import Block, Claims, Heading, Quotes, Table, Text, Working, WorkingInput

Note = Evidence | Working
T = TypeVar("T")
Holder = TypeVar("Holder", Claim, Quotes, Text, Working, WorkingInput)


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
    starts = (position for position, block in enumerate(blocks) if isinstance(block, Heading) and block.appendix)
    return list(blocks[: next(starts, None)])


def cells(table: Table) -> Iterator[list[tuple[str, list[Note]]]]:
    """Yield each row of a table as its cells with their notes."""
    for row, texts in enumerate(table.rows):
        yield [
            (text, _notes(_at(table.evidence, row, column), _at(table.workings, row, column)))
            for column, text in enumerate(texts)
        ]


def notes_of(block: Block) -> list[Note]:
    if isinstance(block, Table):
        return [note for row in cells(block) for _, notes in row for note in notes]
    return _notes(block.evidence, block.workings) if isinstance(block, Text) else []


def with_quotations(block: Block, change: Callable[[Evidence, str], Evidence]) -> Block:
    """Copy a block with every quotation changed. `change` is also given the words that the quotation supports."""

    def changed(holder: Holder, words: str, **fields: object) -> Holder:
        evidence = [change(quotation, words) for quotation in holder.evidence]
        return holder.model_copy(update={"evidence": evidence, **fields})

    def reworked(workings: Sequence[Working]) -> list[Working]:
        return [
            changed(working, "", inputs=[changed(given, given.text) for given in working.inputs])
            for working in workings
        ]

    if isinstance(block, Claims):
        return Claims(claims=[changed(claim, claim.text) for claim in block.claims])
    if isinstance(block, Quotes):
        return changed(block, "")
    if isinstance(block, Text):
        return changed(block, block.text, workings=reworked(block.workings))
    if isinstance(block, Table):
        evidence = block.evidence and [
            [[change(quotation, text) for quotation in cited] for text, cited in zip(texts, row, strict=False)]
            for texts, row in zip(block.rows, block.evidence, strict=False)
        ]
        workings = block.workings and [list(map(reworked, row)) for row in block.workings]
        return block.model_copy(update={"evidence": evidence, "workings": workings})
    return block.model_copy()


def _at(grid: list[list[list[T]]] | None, row: int, column: int) -> list[T]:
    return grid[row][column] if grid and row < len(grid) and column < len(grid[row]) else []


def _notes(evidence: Sequence[Evidence], workings: Sequence[Working]) -> list[Note]:
    """List the workings, and then the quotations that none of them gives."""
    given = {_place(quotation) for working in workings for quotation in working.evidence}
    return [*workings, *(quotation for quotation in evidence if _place(quotation) not in given)]


def _identity(note: Note) -> Hashable:
    if isinstance(note, Working):
        return note.text, *(given.text for given in note.inputs), *map(_place, note.evidence)
    return _place(note), note.location  # Two cells of one row are two notes.


def _place(evidence: Evidence) -> tuple[str, int, str]:
    return evidence.source, evidence.start, evidence.quote
