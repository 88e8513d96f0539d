"""One input of a calculation as a model writes it, and the search for its value in the sources."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from pydantic import Field, field_validator

from rebut.case.arithmetic import NoValue
from rebut.case.calculations import Input, Query, Take, row_in_words
from rebut.case.claims import Evidence
from rebut.case.units import SCALE_NAMES, Unit, convert, decimal, parse_unit, same_currency, shown
from rebut.clerk.checks.citations import Citations
from rebut.clerk.numbers.match import FigureCheck, check_figures, check_input, gives
from rebut.clerk.numbers.sources import Backing, SourceFigure, source_path
from rebut.clerk.numbers.tables import row_at
from rebut.clerk.queries.columns import column_sql
from rebut.clerk.queries.tables import QueryTable
from rebut.engine.replies import Reply
from rebut.text import counted, one_line, shorten, words

# Numbers that need no source: small counts, the calendar, and changes of scale.
CONSTANTS = {*range(13), 24, 30, 52, 60, 100, 360, 365, 10**3, 10**6, 10**9}
_OF_THE_TABLE = ", a row of the table that was used"


class Term(Reply):
    name: str = Field(description="In plain words, such as yearly_rent.")
    cite: str = Field(description='The id of a sentence, cell, claim or result, or "user".')
    value: float | None = Field(default=None, description="As it is printed. Null if code works it out.")
    unit: str = ""
    take: Take = "value"
    column: str = ""
    where: str = ""
    sql: str = ""

    @field_validator("where", mode="before")
    @classmethod
    def _joined(cls, where: object) -> object:
        return "; ".join(map(str, where)) if isinstance(where, list) else where


@dataclass
class TracedInput:
    """An input, with the text that gives it and what code could not settle about it."""

    input: Input
    evidence: list[Evidence]
    doubts: list[str] = field(default_factory=list)
    has_known_scale: bool = True


def is_given(number: Decimal, known: Sequence[SourceFigure]) -> bool:
    """Tell whether a bare number may be computed with."""
    return abs(number) in CONSTANTS or any(gives(given, number) for given in known)


def query_tables(sql: str, citations: Citations) -> Query:
    from rebut.clerk.queries.running import run_query

    return run_query(sql, lambda name: _table(name, citations), lambda number: is_given(number, citations.user_figures))


def from_text(name: str, term: Term, sentences: list[Evidence], citations: Citations) -> TracedInput:
    """Find a single figure in these sentences or, if there are none, in the user's words."""
    if term.value is None:
        raise NoValue(f"Its input {name} has no value.")
    known, value = citations.figures(sentences) if sentences else citations.user_figures, decimal(term.value)
    check = _check_in_any_scale(name, value, known, term.column)
    if check.missing:
        raise NoValue(f"{'The cited text' if sentences else 'The user'} does not give {shown(term.value)}, for {name}.")
    if check.faults:
        raise NoValue(f"Its input {name} is wrong. {check.faults[0]}")
    source, unit, doubts = check.matched[0], parse_unit(term.unit), check.doubts
    if not term.unit or source.units.percent:
        unit = _unit_of(source, value)
    elif unit.currency or unit.scale > 1:
        doubts += _check_unit(name, value, unit, source)
    elif source.figure.scaled:  # It is 4.2 "tonnes", from "4.2 million tonnes".
        unit = unit._replace(scale=_unit_of(source, value).scale)
    given = Input(name=name, value=term.value, unit=str(unit), origin="from the user's words")
    if sentences:
        giving = next(sentence for sentence in sentences if source in citations.figures([sentence]))
        given.origin, given.cites = f"from {source_path(giving)}, {giving.location}", [giving.id]
    is_plain_number = source.units.scale == 1 and not source.units.other_scales
    return TracedInput(given, sentences, doubts, has_known_scale=bool(given.unit) or is_plain_number)


def _check_in_any_scale(name: str, value: Decimal, known: Sequence[SourceFigure], column: str) -> FigureCheck:
    """Check an input. It may be given in full from text that states no scale, which leaves a doubt."""
    check = check_input(name, value, known, column)
    if not check.missing:
        return check
    for scale, word in SCALE_NAMES.items():
        if possible := [given for given in known if scale in given.units.other_scales and gives(given, value / scale)]:
            check = check_input(name, value / scale, possible, column)
            check.doubts.append(f"{name} is taken in {word}s, but code cannot tell the scale of its source.")
            break
    return check


def _check_unit(name: str, value: Decimal, unit: Unit, source: SourceFigure) -> list[str]:
    """Raise `NoValue` if the source contradicts an input's currency or scale, and return any doubts."""
    said = f"{unit.currency} {abs(value.normalize()):,f} {SCALE_NAMES.get(unit.scale, '')}"
    check = check_figures(said, Backing([source]))
    if check.faults:
        raise NoValue(f"Its input {name} is wrong. {check.faults[0]}")
    return check.doubts if source.value >= 0 else []  # A sign that differs is in doubt already.


def from_column(name: str, term: Term, row: Evidence, citations: Citations) -> TracedInput:
    """Sum, average or count a column of the cited row's table, in full units."""
    table = _table(row.id, citations)
    query = query_tables(column_sql(term.take, term.column, term.where, table, row.id), citations)
    found = from_query(name, term.model_copy(update={"column": ""}), query, citations)
    given, unit = found.input, parse_unit(found.input.unit)
    given.unit = str(unit._replace(scale=1))
    given.value = convert(given.value, str(unit), given.unit)
    given.take, given.column, given.where = term.take, term.column, term.where
    counted_thing = f"“{table.column(term.column).name}”" if term.column else "the rows"
    given.origin = f"the {term.take} of {counted_thing}" + (f" with “{term.where}”" if term.where else "")
    return found


def from_query(name: str, term: Term, query: Query, citations: Citations) -> TracedInput:
    """Take a figure from the first row of a query's result: in the named column, or else the last that has one."""
    cells = query.rows[0] if query.rows else []
    numeric = [index for index, cell in enumerate(cells) if isinstance(cell, float)]
    chosen = [index for index in numeric if words(query.columns[index]) == words(term.column)]
    chosen = chosen or [index for index in numeric if cells[index] == term.value]
    if not chosen and term.column and numeric[1:]:
        raise NoValue(
            f'The result has no figure under "{shorten(term.column, 40)}". It has: {", ".join(query.columns)}.'
        )
    if not numeric:
        raise NoValue(f"Its query gives no figure. {query.working}")
    index = (chosen or numeric)[-1]
    unit, doubts = _declared_unit(name, term.unit, query.units[index])
    query = query.model_copy(update={"units": [*query.units[:index], unit, *query.units[index + 1 :]]})
    given = Input(name=name, value=cells[index], unit=unit, column=query.columns[index])
    return _with_query(given, query, citations, doubts)


def count_of_rows(name: str, query: Query, citations: Citations) -> TracedInput:
    """Make an input of a result that has no figure, so that it can be cited and checked again like any other."""
    return _with_query(Input(name=name, value=len(query.rows)), query, citations, [])


def _with_query(given: Input, query: Query, citations: Citations, doubts: list[str]) -> TracedInput:
    given.query, given.cites = query, query.tables
    given.origin = f"from the query {one_line(query.sql)}"
    if len(query.columns) > 1 or len(query.rows) != 1 or not given.column:
        rows = [f"({row_in_words(query, row)})" for row in query.rows]
        given.origin += f", which gives {', '.join(rows) if rows else counted(0, 'row')}"
    evidence = []
    for row in (citations.shown.sentences[row_id] for row_id in query.tables):
        location = row.location.removesuffix(_OF_THE_TABLE) + _OF_THE_TABLE
        evidence.append(row.model_copy(update={"location": location, "columns": []}))
    return TracedInput(given, evidence, doubts, has_known_scale=bool(given.unit) or given.column == "Count")


def _declared_unit(name: str, declared: str, stated: str) -> tuple[str, list[str]]:
    """Fill in, from what the speaker says, whatever a table does not state of its unit."""
    said, known = parse_unit(declared), parse_unit(stated)
    if said.currency and known.currency and not same_currency(said.currency, known.currency):
        raise NoValue(f"Its input {name} is in {known.currency}, not in {said.currency}.")
    scale = known.scale if known.scale > 1 else said.scale
    unit = Unit(known.currency or said.currency, scale, known.rest or said.rest)
    if (unit.currency, unit.scale) == (known.currency, known.scale):
        return str(unit), []
    return str(unit), [f"{name} is taken to be in {unit}, but code cannot tell that from its table."]


def _unit_of(source: SourceFigure, value: Decimal) -> Unit:
    """Return the unit in which a value stands for a source's figure, if the source leaves no doubt of it."""
    units = source.units
    if units.percent:
        return Unit(rest="%" if abs(value) == abs(source.value) else "")
    if not (value and units.certain) or (units.other_scales and units.scale == 1):
        return Unit()
    scale = int(abs(source.full / value))
    return Unit(parse_unit(units.currency).currency, scale) if scale == 1 or scale in SCALE_NAMES else Unit()


def _table(row_id: str, citations: Citations) -> QueryTable:
    if (row := citations.shown.sentences.get(row_id)) is None:
        raise NoValue(f'"{shorten(row_id, 40)}" is no row that you were shown. Name a table by a row: FROM "S12.3".')
    document = citations.document(row)
    if (place := row_at(document, row.start)) is None:
        raise NoValue(f"{row_id} is no row of a table's body.")
    key, prepared = (row.source, place[0].rows[0].start), citations.shown.tables
    if key not in prepared:
        prepared[key] = QueryTable(place[0], document, source_path(row))
    return prepared[key]
