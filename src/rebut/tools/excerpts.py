"""Sentences of the sources as a tool shows them: under their file, place and heading, and with tables as grids."""

from collections.abc import Mapping

from rebut.case.claims import Evidence, column_letter
from rebut.clerk.numbers.tables import headings_of
from rebut.clerk.search.source_search import Dossier
from rebut.readers.document import Document, Table, TableRow
from rebut.sources.places import heading_at, numbered_row_at, page_of
from rebut.text import counted, estimate_tokens, one_line, shorten

_LONGEST_GRID_ROW = 2_000  # Characters. A longer row is easier to read as its sentence, which names each value.
_NOTE_LENGTH = 500


def tokens_of(result: str) -> int:
    """Estimate the tokens of a tool's result, whose ids and figures take more of them than prose does."""
    return estimate_tokens(result, 3.2)


class Excerpts:
    """The lines of one result. Each sentence that gets in becomes citable."""

    def __init__(self, documents: Mapping[str, Document], dossier: Dossier, room: int) -> None:
        self.lines: list[str] = []
        self._documents, self._dossier = documents, dossier
        self._room = room  # Tokens.
        self._last: Evidence | None = None
        self._table: Table | None = None  # The one whose head was shown last.

    def say(self, line: str) -> None:
        """Add a line of Rebut's own, whatever room is left."""
        self.lines.append(one_line(line))
        self._room -= tokens_of(line)

    def add(self, sentence: Evidence) -> bool:
        """Show a sentence, and say whether there was room for it. There always is for the first."""
        document = self._documents[sentence.source]
        number, row = numbered_row_at(document, sentence.start) or (0, None)
        table = document.tables[number - 1] if row else None
        lines = []
        if not self._goes_on(sentence, document, table):
            lines.append(_origin(sentence, document, table))
        if table and table is not self._table:
            lines += _head(document, table, number)
        if not (table and row):
            lines.append(f"[{sentence.id}] {sentence.quote}")
        elif row not in table.heading:
            lines.append(f"[{sentence.id}] {_grid_row(table, row) or sentence.quote}")
        if self._last and sum(map(tokens_of, lines)) > self._room:
            return False
        for line in lines:
            self.say(line)
        self._last, self._table = sentence, table
        self._dossier.note([sentence])
        return True

    def add_notes(self) -> None:
        """Show the notes under the table whose row came last."""
        for note in self._table.notes if self._table else []:
            self.say(f"Under the table: {shorten(note, _NOTE_LENGTH)}")

    def _goes_on(self, sentence: Evidence, document: Document, table: Table | None) -> bool:
        """Say whether a sentence is on the last one's page, and either follows it or is in its table."""
        last = self._last
        if not last or last.source != sentence.source or page_of(last.location) != page_of(sentence.location):
            return False
        if table and table is self._table:
            return True
        return 0 <= sentence.start - last.end < 100 and not document.text[last.end : sentence.start].strip()


def place_of(location: str) -> str:
    """Shorten a location to its page if it has one, and otherwise to its line or cells."""
    return location.partition(", under ")[0].partition(", row ")[0]


def table_title(table: Table, number: int) -> str:
    pages = [page_of(row.location) for row in (table.rows[0], table.rows[-1])]
    extent = f", pages {pages[0]} to {pages[1]}" if pages[0] != pages[1] else ""
    caption = f": {table.caption}" if table.caption else ""
    return f"Table {number} ({counted(len(table.rows), 'row')}{extent}){caption}"


def _origin(sentence: Evidence, document: Document, table: Table | None) -> str:
    """Say where a sentence is. A table's caption says more than a heading on an earlier page, which may be over."""
    parts = [sentence.path or sentence.source, place_of(sentence.location)]
    heading = heading_at(document, sentence.start, same_page=bool(table and table.caption))
    if heading:
        parts.append(f'under "{heading}"')
    return f"From {', '.join(parts)}:"


def _head(document: Document, table: Table, number: int) -> list[str]:
    """Write what stands above a table's rows: its title, a letter for each column, and its heading rows."""
    letters = [column_letter(index) for index in range(len(table.columns))]
    lines = [table_title(table, number)]
    if (units := headings_of(document, table).note) and units not in table.caption:
        lines.append(f"Units, as stated near the table: {units}")
    lines.append(f"Columns: {' | '.join(letters)}")
    if table.letters and table.letters != letters:
        lines.append(f"In the sheet these are: {' | '.join(table.letters)}")
    headings = [row.cells for row in table.heading] or [table.columns]
    lines += [f"Heading: {_cells(cells)}" for cells in headings if any(cells)]
    if table.hidden_rows:
        lines.append(f"It has {counted(len(table.hidden_rows), 'hidden row')}, which cannot be shown.")
    return lines


def _grid_row(table: Table, row: TableRow) -> str:
    """Write a row's cells. Return an empty string if it has too much text for a grid, or only goes on from above."""
    text = _cells(row.cells)
    if not any(row.cells) or len(text) > _LONGEST_GRID_ROW:
        return ""
    return f"(row {row.number}) {text}" if table.sheet and row.number else text


def _cells(cells: list[str]) -> str:
    return " | ".join(cell.replace("|", "¦") for cell in cells)
