"""The comments on a draft, and the draft as one HTML page that shows them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rebut.readers.document import Document, Table, TableRow
from rebut.report.html import page


@dataclass(frozen=True)
class Comment:
    """What is said of the span of a draft's text from `start` to `end`. With no span, it is about the whole draft."""

    title: str
    lines: list[str]
    kind: str  # "problem", "unknown", "supported" or "omission".
    start: int = 0
    end: int = 0


Piece = tuple[str, Comment | None]  # Some text, and the comment on it.


@dataclass
class _Block:
    """A heading, a paragraph or a table, with the comments that stand beside it."""

    start: int
    tag: str
    rows: list[list[list[Piece]]]  # A paragraph is one row of one cell.
    heading: list[list[str]] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)


def to_html(title: str, draft: Document, summary: str, comments: Sequence[Comment]) -> str:
    """Write the draft's text with each statement marked, under a list of the worst findings. It has no scripts."""
    in_order = sorted((comment for comment in comments if comment.end), key=lambda comment: comment.start)
    blocks = [*_paragraphs(draft, in_order), *(_table(draft, table, in_order) for table in draft.tables)]
    problems = [comment for comment in comments if comment.kind == "problem"]
    return page(
        "draft.html",
        title=title,
        summary=summary,
        problems=[(comment, draft.text[comment.start : comment.end]) for comment in problems],
        omissions=[comment for comment in comments if comment.kind == "omission"],
        blocks=sorted(blocks, key=lambda block: block.start),
    )


def _paragraphs(draft: Document, comments: Sequence[Comment]) -> Iterator[_Block]:
    rows = [(row.start, row.end) for table in draft.tables for row in (*table.heading, *table.rows)]
    position = 0
    for start, end in [*sorted({*rows, *draft.headings}), (len(draft.text), len(draft.text))]:
        for found in re.finditer(r"\S.*?(?=\n\s*\n|\n[ \t]*[-*•] |\s*\Z)", draft.text[position:start], re.DOTALL):
            first, last = position + found.start(), position + found.end()
            own = [comment for comment in comments if comment.start < last and first < comment.end]
            beside = [comment for comment in own if comment.start >= first]
            yield _Block(first, "p", [[list(_pieces(draft.text, first, last, own))]], comments=beside)
        if (start, end) in draft.headings and (start, end) not in rows:
            yield _Block(start, "h3", [[[(draft.text[start:end].lstrip("# "), None)]]])
        position = max(position, end)


def _pieces(text: str, start: int, end: int, comments: Sequence[Comment]) -> Iterator[Piece]:
    for comment in comments:
        yield text[start : max(start, comment.start)], None
        yield text[max(start, comment.start) : min(end, comment.end)], comment
        start = min(end, comment.end)
    yield text[start:end], None


def _table(draft: Document, table: Table, comments: Sequence[Comment]) -> _Block:
    own = [comment for comment in comments if table.rows[0].start <= comment.start < table.rows[-1].end]
    heading = [cells for cells in [row.cells for row in table.heading] or [table.columns] if any(cells)]
    return _Block(table.rows[0].start, "table", [_cells(draft, table, row, own) for row in table.rows], heading, own)


def _cells(draft: Document, table: Table, row: TableRow, comments: Sequence[Comment]) -> list[list[Piece]]:
    by_span = {(comment.start, comment.end): comment for comment in comments}
    spans = draft.cell_spans(table, row)
    return [[(cell, by_span.get(spans.get(column, (0, 0))))] for column, cell in enumerate(row.cells)]
