"""Blocks laid out for print, as styled lines and grids. The DOCX and PDF renderers both draw these."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from rebut.case.claims import Claim, Evidence
from rebut.record.blocks import Block, Claims, Heading, Items, Quotes, Table
from rebut.report import text_plots
from rebut.report.document import claim_tags
from rebut.report.footnotes import Footnotes, Note, Notes, cells, notes_of
from rebut.text import one_line, printable, storable

LineStyle = Literal[
    "title",
    "dateline",
    "answer",
    "heading",
    "appendix",
    "text",
    "item",
    "note",
    "input",
    "claim",
    "detail",
    "quote",
    "plot",
]

# Widths, in characters of a table's type.
_LINE = 95
_BAR = 12
_PADDING = 3
_LONGEST_WORD = 20
_WIDE = 7  # Columns. A table with more is set in smaller type.


@dataclass(frozen=True)
class Span:
    """A `mark` refers to the footnote numbered `note`."""

    text: str
    style: Literal["plain", "bold", "quiet", "mark"] = "plain"
    note: int = 0


@dataclass(frozen=True)
class PrintLine:
    """A paragraph. One of style `note` has that footnote's number."""

    style: LineStyle
    spans: list[Span]
    right_to_left: bool
    note: int = 0


@dataclass(frozen=True)
class PrintGrid:
    """The first row names the columns. `widths` add up to 1.

    The `chosen` column is shaded. `bars` has the length, up to 1, of a bar in the last cell of each row but the first.
    """

    rows: list[list[PrintLine]]
    widths: list[float]
    small: bool
    chosen: int | None = None
    bars: list[float] | None = None


def lay_out(title: str, summary: str, blocks: Iterable[Block], dateline: str = "") -> list[PrintLine | PrintGrid]:
    notes = Footnotes(blocks)
    given: dict[LineStyle, str] = {"dateline": dateline, "answer": summary}
    head = [line("title", one_line(title)), *(line(style, one_line(text)) for style, text in given.items() if text)]
    return [*head, *(piece for part in notes.parts for piece in _pieces(part, notes))]


def line(style: LineStyle, *parts: str | Span, note: int = 0) -> PrintLine:
    given = [Span(part) if isinstance(part, str) else part for part in parts]
    spans = [Span(fit_for_xml(span.text), span.style, span.note) for span in given if span.text]
    body = "".join(span.text for span in spans if span.style == "plain") or "".join(span.text for span in spans)
    direction = next(
        (bidi_class for bidi_class in map(unicodedata.bidirectional, body) if bidi_class in ("L", "R", "AL")), "L"
    )
    return PrintLine(style, spans, direction != "L", note)


def fit_for_xml(text: str) -> str:
    """Take out the characters that a Word file cannot hold."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(storable(text)))


def _pieces(block: Block | Notes, notes: Footnotes) -> Iterator[PrintLine | PrintGrid]:
    if isinstance(block, Heading):
        yield line("appendix" if block.appendix else "heading", one_line(block.text))
    elif isinstance(block, Notes):
        yield from (piece for number, note in enumerate(block.notes, 1) for piece in _note(note, number))
    elif isinstance(block, Claims):
        yield from (piece for claim in block.claims for piece in _claim(claim))
    elif isinstance(block, Quotes):
        yield line("claim", Span(one_line(block.label), "bold"))
        yield from (line("quote", *_quoted(quotation)) for quotation in block.evidence)
    elif isinstance(block, Items):
        yield from (line("item", one_line(item)) for item in block.items)
    elif isinstance(block, Table):
        if plot := text_plots.draw(block):
            yield line("plot", "\n".join(plot))
        if block.columns:
            yield _grid(block, notes)
    else:
        paragraphs = [[Span(text)] for text in re.split(r"\n\s*\n", block.text.strip())]
        if block.label:
            paragraphs[0].insert(0, Span(f"{one_line(block.label)}: ", "bold"))
        paragraphs[-1] += _marks(notes_of(block), notes)
        yield from (line("text", *spans) for spans in paragraphs)


def _note(note: Note, number: int) -> Iterator[PrintLine]:
    if isinstance(note, Evidence):
        yield line("note", *_quoted(note), note=number)
        return
    yield line("note", Span("Working: ", "bold"), one_line(note.text), note=number)
    for given in note.inputs:
        quoted = [span for quotation in given.evidence for span in (Span(": "), *_quoted(quotation))]
        yield line("input", one_line(given.text), *quoted)


def _claim(claim: Claim) -> Iterator[PrintLine]:
    yield line("claim", Span(f"{claim.id}. ", "bold"), one_line(claim.text), Span(f" ({claim_tags(claim)})", "quiet"))
    details = {
        "Working": claim.calculation.working if claim.calculation else "",
        "Argument": claim.reasoning,
        "Clerk": claim.note if claim.failed else "",
    }
    yield from (line("detail", Span(f"{name}: ", "quiet"), one_line(text)) for name, text in details.items() if text)
    yield from (line("quote", *_quoted(quotation)) for quotation in claim.evidence)


def _quoted(evidence: Evidence) -> list[Span]:
    place = one_line(f"{evidence.path or evidence.source}, {evidence.location}")
    return [Span(f"“{one_line(evidence.quote)}”"), Span(f" {place}", "quiet")]


def _marks(cited: list[Note], notes: Footnotes) -> list[Span]:
    return [Span(notes.mark(cited), "mark", notes.numbers(cited)[0])] if cited else []


def _grid(table: Table, notes: Footnotes) -> PrintGrid:
    body = [[line("text", one_line(text), *_marks(cited, notes)) for text, cited in row] for row in cells(table)]
    rows = [[line("text", Span(one_line(name), "bold")) for name in table.columns], *body]
    count = max(map(len, rows))
    rows = [[*row, *[line("text")] * (count - len(row))] for row in rows]
    texts = [["".join(span.text for span in row[column].spans) for row in rows] for column in range(count)]
    return PrintGrid(rows, _widths(texts, has_bars=bool(table.bars)), count > _WIDE, table.chosen, table.bars)


def _widths(columns: list[list[str]], *, has_bars: bool) -> list[float]:
    """Give each column room for its longest word, and share what is left by the length of their texts."""
    longest = [max((len(word) for text in texts for word in text.split()), default=0) for texts in columns]
    least = [_PADDING + min(length, _LONGEST_WORD) for length in longest]
    if has_bars:
        least[-1] += _BAR
    wanted = [max(1, max(map(len, texts)) - length) ** 0.5 for texts, length in zip(columns, longest, strict=True)]
    spare = max(0, _LINE - sum(least))
    needs = [room + spare * share / sum(wanted) for room, share in zip(least, wanted, strict=True)]
    return [need / sum(needs) for need in needs]
