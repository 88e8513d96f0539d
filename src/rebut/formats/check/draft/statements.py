"""Cutting a draft into the statements that can be checked: whole sentences, and the cells of its tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from rebut.case.units import SCALE_NAMES, USUAL_SCALES
from rebut.clerk.meaning.notes import is_prose, plain
from rebut.clerk.meaning.statements import leans_on_context
from rebut.clerk.numbers.compare import hedge_of
from rebut.clerk.numbers.headings import currencies_in, stated_scales
from rebut.clerk.numbers.match import stated_figures
from rebut.clerk.numbers.parse import Figure, find_figures, fold, without_figures
from rebut.clerk.numbers.sources import cell_figure
from rebut.clerk.numbers.tables import headings_of
from rebut.readers.document import Document, Table, TableRow
from rebut.sources.passages import passages
from rebut.sources.sentences import Span

_BULLET = re.compile(r"(?P<dot>[-*+•>])\s+|(?:\d{1,2}[.)])\s+")
_ENDS_SENTENCE = re.compile(r"[.!。！][\"”’')\]]*$")
_NOTE = re.compile(r"\s*\([^()]*\)")
_REPORTED = re.compile(
    r"(?:(?!n(?:o|ot|ever) |No)\w+ ){1,4}(?:shows?|showed|finds?|found|reports?|reported|states?|says?) that "
)
_LONGEST_QUOTATION = 6  # Sentences.
_DAYS = 31
# With no model to tell a view from a fact, these words spare a sentence from being called false. They can fail none.
_VIEW = re.compile(
    r"\b(?:should|ought|(?:recommend|propos|suggest)(?:e?s?|ed|ation|al)|(?:I|we) (?:think|believe|feel|expect|hope|ask"
    r"|advise|would|could|must|need)|(?:my|our) (?:view|opinion|advice|target|aim)|is asked to|let us|if|suppose)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cell:
    table: int  # Its position among the draft's tables.
    column: int
    label: str  # Of its row.
    value: Decimal | None  # In full, if it is one figure.


@dataclass(frozen=True)
class Statement:
    number: int
    text: str
    start: int
    end: int
    location: str
    context: str = ""  # What it may be about without saying so: its heading, its caption or the sentence before.
    cell: Cell | None = None
    is_item: bool = False  # Of a list, and so no title even without a full stop.
    asserted: str = ""  # Of a cell: its text without the numbers in its headings, which are names.

    @property
    def wording(self) -> str:
        """Return what it asserts, without an opening such as "The survey found that"."""
        opening = _REPORTED.match(self.text)
        return self.asserted or self.text[opening.end() if opening else 0 :]

    @cached_property
    def figures(self) -> list[Figure]:
        return stated_figures(self.wording)

    @cached_property
    def folded(self) -> str:
        """Return its wording in the form in which the clerk compares figures."""
        return fold(self.wording)

    @property
    def years(self) -> set[int]:
        return {int(figure.values[0]) for figure in self.figures if figure.is_year}

    def is_bound(self, figure: Figure) -> bool:
        """Say whether one of its figures is only a limit, as in "over 300"."""
        hedge = hedge_of(figure, self.folded)
        return bool(hedge and hedge["bound"])

    @property
    def has_amount(self) -> bool:
        return any(map(is_amount, self.figures))

    @property
    def may_be_view(self) -> bool:
        """Say whether it reads like an opinion, a recommendation or a title."""
        is_title = not (_ENDS_SENTENCE.search(self.text) or self.has_amount or self.is_item)
        return not self.cell and (is_title or bool(_VIEW.search(self.text)))


def is_amount(figure: Figure) -> bool:
    """Say whether a figure cannot be part of a date."""
    return figure.kind in ("money", "percent") or (figure.values[0] > _DAYS and not figure.is_year)


def statements_of(draft: Document) -> list[Statement]:
    """List a draft's statements in reading order, numbered from 1."""
    cells = [cell for position in range(len(draft.tables)) for cell in _cells(draft, position)]
    in_order = sorted([*_sentences(draft), *cells], key=lambda statement: statement.start)
    return [replace(statement, number=number) for number, statement in enumerate(in_order, 1)]


def _sentences(draft: Document) -> Iterator[Statement]:
    before = ""
    for start, end in _whole_sentences(draft):
        if bullet := _BULLET.match(draft.text, start, end):
            start = bullet.end()
        text = plain(draft.text[start:end])
        context = f"{_heading_above(draft, start)} {before if leans_on_context(text) else ''}".strip()
        statement = Statement(
            0, text, start, end, draft.locate(start, end), context, is_item=bool(bullet and bullet["dot"])
        )
        if not text.endswith(("?", ":")) and (is_prose(text) or statement.has_amount):
            yield statement
        before = text


def _whole_sentences(draft: Document) -> list[Span]:
    """List the sentences outside headings and tables. A question stays with its answer, and a quotation stays whole."""
    rows = [(row.start, row.end) for table in draft.tables for row in (*table.heading, *table.rows)]
    skipped = {offset for start, end in (*rows, *draft.headings) for offset in range(start, end)}
    spans: list[Span] = []
    joined = 0
    for start, end in (span for passage in passages(draft) for span in passage):
        if end - 1 in skipped or draft.text.startswith("#", start):
            continue
        while start in skipped:  # A plain text's heading may run into the line below it.
            start += 1
        start = end - len(draft.text[start:end].lstrip())
        if spans and joined < _LONGEST_QUOTATION and _goes_on(draft.text, spans[-1], start):
            spans[-1], joined = (spans[-1][0], end), joined + 1
        else:
            spans.append((start, end))
            joined = 0
    return spans


def _goes_on(text: str, span: Span, next_start: int) -> bool:
    sentence, gap = text[span[0] : span[1]], text[span[1] : next_start]
    is_open = sentence.count("“") > sentence.count("”") or sentence.count('"') % 2 == 1
    return not gap.strip() and gap.count("\n") < 2 and (is_open or sentence.endswith("?"))


def _heading_above(draft: Document, offset: int) -> str:
    return next((plain(draft.text[start:end]) for start, end in reversed(draft.headings) if end <= offset), "")


def _cells(draft: Document, position: int) -> Iterator[Statement]:
    table = draft.tables[position]
    headings = headings_of(draft, table)
    context = f"{_heading_above(draft, table.rows[0].start)} {table.caption}".strip()
    for row in table.rows:
        if row in headings.inner_heading(replace(row, start=row.start + 1)):
            continue
        for column, (start, end) in draft.cell_spans(table, row).items():
            label = " ".join(headings.beside(row, column))
            if not column and (any(row.cells[1:]) or not _ENDS_SENTENCE.search(row.cells[0])):
                continue  # It names its row.
            said, value = _with_units(draft, table, row, column)
            names = [label, *headings.above(row, column)] if column else []
            name = ", ".join(filter(None, map(_without_units, names)))
            text = asserted = said
            if name:
                numbers = [figure for figure in find_figures(name) if not figure.is_year]
                text, asserted = f"{name}: {said}", f"{without_figures(name, numbers)}: {said}"
            cell = Cell(position, column, label, value)
            yield Statement(0, text, start, end, table.address(row, column), context, cell, asserted=asserted)


def _with_units(draft: Document, table: Table, row: TableRow, column: int) -> tuple[str, Decimal | None]:
    """Write a cell with the currency, scale or percent sign that its headings lend it, and give its value in full."""
    said, given = plain(row.cells[column]), cell_figure(draft, table, row, column)
    if given is None or given.figure.is_year:
        return said, None
    if given.units.percent and given.figure.kind != "percent":
        return f"{said}%", given.value
    headings = headings_of(draft, table)
    names = [*headings.general, *headings.above(row, column), *headings.beside(row, column), headings.note]
    # A sign that is only printed in other rows may not be meant for this one, which may count something else.
    if given.units.currency and not given.figure.currency and currencies_in(" | ".join(names)):
        said = f"{given.units.currency}{' ' if len(given.units.currency) > 1 else ''}{said}"
    if given.units.scale in USUAL_SCALES:
        said = f"{said} {SCALE_NAMES[given.units.scale]}"
    return said, given.full


def _without_units(heading: str) -> str:
    """Drop the notes in brackets that state a scale, or are as short as "(£)"."""
    shorter = _NOTE.sub(lambda note: "" if stated_scales(note[0]) or len(note[0]) < 6 else note[0], heading)
    return plain(shorter)
