"""A quotation in its surroundings, as far as they may be shown: the text around it, or the cited rows of its table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from rebut.case.claims import Evidence, column_index, column_letter
from rebut.readers.document import Document, Table, TableRow
from rebut.readers.values import kind_of

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_MOST_ROWS = 12  # Of those that are cited, the nearest.


@dataclass(frozen=True)
class Surroundings:
    """A quotation, from `start` to `end`, and the span of its source that may be shown around it."""

    source: str
    document: Document
    start: int
    end: int
    first: int
    last: int


class ExcerptRow(BaseModel):
    cells: list[str]
    section: str
    is_quoted: bool


class Excerpt(BaseModel):
    """The text on each side of a quotation or, if it is a table's row, that table's headings and cited rows."""

    before: str = ""
    after: str = ""
    caption: str = ""
    heading: list[list[str]] = []
    rows: list[ExcerptRow] = []


class Excerpts:
    """Those of a run, by the places of its quotations."""

    def __init__(self, excerpts: Iterable[tuple[Surroundings, Excerpt]] = ()) -> None:
        self._excerpts = {_key(place): excerpt for place, excerpt in excerpts}

    def of(self, evidence: Evidence) -> Excerpt | None:
        return self._excerpts.get((evidence.source, evidence.start, evidence.quote))

    @staticmethod
    def marked(evidence: Evidence) -> list[int]:
        return list(map(column_index, evidence.columns))


def excerpt_of(place: Surroundings, cited: Sequence[Surroundings]) -> Excerpt:
    document, text = place.document, place.document.text
    if not (found := _row_at(document, place.start)):
        before, after = text[place.first : place.start], text[place.end : place.last]
        # A word that the limit of the surroundings cuts in two is left out.
        if text[max(0, place.first - 1) : place.first].strip() and before:
            before = "…" + before.partition(" ")[2]
        if text[place.last : place.last + 1].strip() and after:
            after = after.rpartition(" ")[0] + "…"
        return Excerpt(before=before.lstrip(), after=after.rstrip())
    table, quoted = found
    # A row is shown whole only if it is quoted whole.
    spans = {(other.start, other.end) for other in cited if other.document is document}
    rows = [row for row in table.rows if (row.start, row.end) in spans]
    if quoted not in rows:
        return Excerpt()
    nearest = sorted(rows, key=lambda row: abs(row.start - quoted.start))[:_MOST_ROWS]
    heading = [row.cells for row in table.heading] or [table.columns]
    return Excerpt(
        caption=table.caption,
        heading=[cells for cells in heading if any(cells[1:]) or cells[0] not in table.caption],
        rows=[
            ExcerptRow(cells=row.cells, section=row.section, is_quoted=row is quoted) for row in rows if row in nearest
        ],
    )


def at_its_cell(evidence: Evidence, words: str, document: Document) -> Evidence:
    """Give a quoted row the address of its cited cells, or else of those whose figures the words state."""
    is_current = document.text[evidence.start : evidence.end] == evidence.quote
    if not (is_current and (found := _row_at(document, evidence.start))):
        return evidence
    table, row = found
    cited = [column for column in map(column_index, evidence.columns) if column < len(row.cells)]
    numbers = set(map(_digits, _NUMBER.findall(words)))
    stated = [
        column
        for column in cited or range(len(row.cells))
        if kind_of(row.cells[column]) == "figure" and _digits(row.cells[column]) in numbers
    ]
    if not (columns := stated or cited):
        return evidence
    location = " and ".join(table.address(row, column) for column in columns)
    return evidence.model_copy(update={"location": location, "columns": list(map(column_letter, columns))})


def _digits(number: str) -> str:
    """Return a number's digits without its separators and, unless too few would be left to tell it by, its scale."""
    digits = re.sub(r"\D", "", number)
    return digits.strip("0") if len(digits.strip("0")) > 1 else digits


def _row_at(document: Document, offset: int) -> tuple[Table, TableRow] | None:
    tables = (table for table in document.tables if table.rows[0].start <= offset < table.rows[-1].end)
    return next(((table, row) for table in tables for row in table.rows if row.start <= offset < row.end), None)


def _key(place: Surroundings) -> tuple[str, int, str]:
    return place.source, place.start, place.document.text[place.start : place.end]
