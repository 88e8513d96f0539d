"""The figures that a source gives, each with the scale, currency and year that its headings lend it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from rebut.case.claims import Evidence, column_index
from rebut.case.sources import file_name
from rebut.case.units import USUAL_SCALES, decimal, parse_unit
from rebut.clerk.numbers.headings import StatedUnits, stated_scales, years_in
from rebut.clerk.numbers.parse import DURATIONS, Figure, Kind, find_figures, fold
from rebut.clerk.numbers.tables import Headings, headings_of, position_of, row_at, rows_around
from rebut.readers.document import Document, Table, TableRow
from rebut.readers.values import kind_of
from rebut.text import has_english_words, looks_english, words

NEARBY = 250  # Characters on each side of a cited sentence that the clerk's reader is shown.
_SAMPLE = 2_000  # Characters of a document from which its language and its way of writing numbers are told.
_SEARCHED = 2_000_000  # Characters of a document in which its years and its notes on units are looked for.
_TELLING_LENGTH = 8  # Words. A shorter English text may have none of the commonest ones.
_FOOTNOTE_MARK = re.compile(r"(?<=[\d%)]) ?(?:\((?:\d|[a-z])\)|\[\w\]|[*†‡]+)+$")
_ENDS_AS_PROSE = re.compile(r"[.!?。][\"”’)]?\s*$")
PLACE_WORD = r"\b(?:page|slide|line|row)s?"
_PLACE_NUMBER = re.compile(rf"{PLACE_WORD} \d+(?:–\d+)?|, [A-Z]{{1,3}}\d+(?::[A-Z]{{1,3}}\d+)?$")
_ANY_SCALE = frozenset(USUAL_SCALES)


@dataclass(frozen=True)
class SourceFigure:
    """A figure that a source or a calculation gives. The fields from `column` on are set for a table's cell."""

    figure: Figure
    units: StatedUnits = field(default_factory=StatedUnits)
    is_calculated: bool = False
    column: int | None = None
    heading: str = ""  # Of its column.
    label: str = ""  # Of its row.
    years: frozenset[int] = frozenset()
    other_headings: tuple[str, ...] = ()
    other_years: frozenset[int] = frozenset()  # Those that head the table's other columns or rows.

    @property
    def value(self) -> Decimal:
        """Return the number as it is printed."""
        return self.figure.values[0]

    @property
    def full(self) -> Decimal:
        return self.value * self.units.scale


@dataclass
class Backing:
    """All that may vouch for the figures of a claim."""

    cited: list[SourceFigure]
    background: list[SourceFigure] = field(default_factory=list)  # The user's words, names of files, and headings.
    nearby: list[SourceFigure] = field(default_factory=list)  # Not cited, but shown to the clerk's reader.
    texts: set[str] = field(default_factory=set)  # Of the cited documents, whole.
    is_foreign: bool = False  # A cited sentence may hold numbers in words that code cannot read.

    def mentions_year(self, year: int) -> bool:
        return any(year in _years_of(text) for text in self.texts)


def backing_of(cited: Iterable[tuple[Document, Evidence]], user_words: Iterable[str] = ()) -> Backing:
    """Collect what these sentences and rows give, with what stands around them and what the user typed."""
    backing = Backing([], [figure for text in user_words for figure in figures_in(text)])
    for document, evidence in cited:
        backing.cited += figures_at(document, evidence)
        backing.background += names_of(document, evidence)
        backing.texts.add(document.text)
        if place := row_at(document, evidence.start):
            backing.nearby += _around_row(document, *place)
        else:
            around = document.text[max(0, evidence.start - NEARBY) : evidence.end + NEARBY]
            backing.nearby += figures_in(around, document.text[:_SAMPLE])
        if not place or any(kind_of(cell) == "text" for cell in place[1].cells[1:]):
            backing.is_foreign |= not looks_english(evidence.quote) or _is_foreign(
                document.text[max(0, evidence.end - _SAMPLE) : evidence.end + NEARBY]
            )
    return backing


def _is_foreign(text: str) -> bool:
    return not looks_english(text) or (len(words(text)) >= _TELLING_LENGTH and not has_english_words(text))


def figures_at(document: Document, evidence: Evidence) -> list[SourceFigure]:
    """Read the figures of a sentence, of a table's row, or of that row's cited cells."""
    place = row_at(document, evidence.start)
    if place is None or not any(place[1].cells):
        return list(_in_sentence(evidence.quote, document.text[:_SAMPLE], _scales_of(document.text)))
    table, row = place
    columns = [column for column in map(column_index, evidence.columns) if column < len(row.cells)]
    return _in_cells(document, table, row, columns or range(len(row.cells)))


def cell_figure(document: Document, table: Table, row: TableRow, column: int) -> SourceFigure | None:
    """Read a cell that is one figure, with what its headings say of it."""
    cell = _FOOTNOTE_MARK.sub("", row.cells[column])
    found = find_figures(cell, _sample(document, table, column))
    if len(found) != 1 or found[0].spelt:
        return None
    figure = found[0]
    if kind_of(cell) != "figure" and re.search(r"[^\W\d]", cell[: figure.start] + cell[figure.end :]):
        return None
    if figure.bracketed and figure.values[0] > 0 and not figure.is_year:
        figure = figure.times(-1)
    headings = headings_of(document, table)
    units = headings.units(row, column)
    if figure.kind in ("percent", "duration"):
        units = StatedUnits(percent=figure.kind == "percent")
    elif figure.scaled:
        units = StatedUnits(currency=figure.currency or units.currency)
    elif figure.currency:
        units = replace(units, currency=figure.currency, percent=False)
    if 1 in units.other_scales and figure.step <= Decimal("0.01"):  # It may be one of the amounts that are excepted.
        units = replace(units, certain=False)

    above, beside = " / ".join(headings.above(row, column)), " / ".join(headings.beside(row, column))
    others = [other for other, text in enumerate(row.cells) if other != column and (other or kind_of(text) == "figure")]
    other_headings = tuple(" / ".join(headings.above(row, other)) for other in others)
    years = years_in(above) | years_in(beside)
    other_years = years_in(" | ".join(other_headings)) | (headings.row_years if years_in(beside) else frozenset())
    return SourceFigure(figure, units, False, column, above, beside, years, other_headings, other_years - years)


def column_units(document: Document, table: Table, column: int) -> StatedUnits:
    return headings_of(document, table).units(None, column)


@lru_cache(maxsize=8_192)
def figures_in(text: str, within: str = "") -> tuple[SourceFigure, ...]:
    """Read the figures of some text. `within` is a sample of its document."""
    return tuple(
        SourceFigure(figure, StatedUnits(currency=figure.currency, percent=figure.kind == "percent"))
        for figure in find_figures(text, within)
    )


def figures_with_open_scale(text: str) -> tuple[SourceFigure, ...]:
    """Read the figures of a text whose tables are not at hand. Any scale that it states may be meant for any."""
    return _in_sentence(f"{text}.", "", _scales_of(text))


def calculated(value: float, unit_text: str) -> SourceFigure:
    """Make a figure of one of a calculation's values. With no unit, any scale that a claim gives it is a doubt."""
    unit, number = parse_unit(unit_text), decimal(value)
    noun = unit.rest.lower().removesuffix("s")
    kind: Kind = "plain"
    if unit.currency:
        kind = "money"
    elif unit.rest == "%":
        kind = "percent"
    elif noun in DURATIONS and unit.scale == 1:
        kind = "duration"
    figure = Figure(f"{number:,f}", 0, 0, (number,), kind=kind, noun=noun if kind == "duration" else "")
    units = StatedUnits(unit.scale, unit.currency, percent=kind == "percent")
    return SourceFigure(figure, units if unit_text else StatedUnits(other_scales=_ANY_SCALE), is_calculated=True)


def names_of(document: Document, evidence: Evidence) -> list[SourceFigure]:
    """List the figures that name a sentence's place: in its file's path, title and date, and in a row's headings."""
    place_name = _PLACE_NUMBER.sub("", evidence.location)  # What is left may be a sheet's name or a clause's number.
    found = [*labels(f"{source_path(evidence)} | {document.date} | {place_name}"), *figures_in(document.title)]
    if place := row_at(document, evidence.start):
        table, row = place
        headings = headings_of(document, table)
        above = [text for column in range(len(row.cells)) for text in headings.above(row, column)]
        found += figures_in(" | ".join([*headings.general, *above, row.section]))
        # A row's sentence also has any amount that a merged cell shares with the row above.
        printed = fold(" | ".join(row.cells))
        found += [given for given in figures_in(evidence.quote) if given.figure.written not in printed]
    return found


@lru_cache(maxsize=4_096)  # Each check of a ruling reads the name of every source.
def labels(name: str) -> tuple[SourceFigure, ...]:
    """Read the figures in a path or a date as labels, which name things and give no amount."""
    return tuple(SourceFigure(replace(figure, kind="label")) for figure in find_figures(name.replace("_", " ")))


def source_path(evidence: Evidence) -> str:
    return evidence.path or file_name(evidence.source)


def _in_cells(document: Document, table: Table, row: TableRow, columns: Sequence[int]) -> list[SourceFigure]:
    headings = headings_of(document, table)
    return [figure for column in columns if row.cells[column] for figure in _in_cell(headings, row.start, column)]


@lru_cache(maxsize=32_768)  # Each check of a ruling reads every row that the judge was shown.
def _in_cell(headings: Headings, start: int, column: int) -> tuple[SourceFigure, ...]:
    document, table = headings.document, headings.table
    row = table.rows[position_of(table, start)]
    if (column or kind_of(row.cells[0]) == "figure") and (figure := cell_figure(document, table, row, column)):
        return (figure,)
    return _in_sentence(row.cells[column], document.text[:_SAMPLE], frozenset())


def _around_row(document: Document, table: Table, row: TableRow) -> list[SourceFigure]:
    prose = " | ".join([headings_of(document, table).lead_in[-NEARBY:], *table.notes])
    rows = (_in_cells(document, table, near, range(len(near.cells))) for near in rows_around(table, row))
    return [*figures_in(prose), *(figure for figures in rows for figure in figures)]


@lru_cache(maxsize=8_192)
def _in_sentence(text: str, within: str, stated: frozenset[int]) -> tuple[SourceFigure, ...]:
    """Read a sentence's figures. A report may state their scale once, far away, so the `stated` ones stay open.

    A line that does not end as prose may be the row of a table that was not recognised. Its scale is open, and
    "341 185" in it may be two figures.
    """
    found = list(figures_in(text, within))
    if not _ENDS_AS_PROSE.search(text):
        stated |= _ANY_SCALE
        spaced = [given.figure.written for given in found if re.search(r"\d \d", given.figure.written)]
        found += figures_in(" | ".join(spaced).replace(" ", " | "), within)
    return tuple(
        given
        if given.figure.scaled or given.figure.kind not in ("plain", "money")
        else replace(given, units=replace(given.units, other_scales=stated))
        for given in found
    )


def _sample(document: Document, table: Table, column: int) -> str:
    return " ".join([*(row.cells[column] for row in table.rows[:20]), document.text[:_SAMPLE]])


@lru_cache(maxsize=16)
def _scales_of(text: str) -> frozenset[int]:
    return frozenset(factor for _, factor in stated_scales.__wrapped__(text[:_SEARCHED]))


@lru_cache(maxsize=16)
def _years_of(text: str) -> frozenset[int]:
    return years_in.__wrapped__(text[:_SEARCHED])
