"""A run's workings as a workbook: the options, the inputs with their sources, and each calculation as a live formula.

All text is written as a string, so that a spreadsheet never takes it for a formula or a link.
"""

import io
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from rebut.case.arithmetic import Expression
from rebut.case.calculations import COMPARISONS, Calculation, Input, renamed
from rebut.case.claims import Claim, Evidence
from rebut.case.question import Criterion
from rebut.case.rulings import Answered, Assessment
from rebut.case.shared_inputs import input_identity, quotations_for
from rebut.case.units import decimal
from rebut.errors import InputError
from rebut.record.results import Result
from rebut.report.formulas import formula
from rebut.text import capitalised, printable, shorten

MET, FAILED = "Met", "Failed"
_LONGEST_TEXT = 32_000  # Characters. A cell holds little more.
_DIGITS = 12  # A result is compared with its limit to this many, since a spreadsheet's arithmetic is not decimal.
_STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "title": {"bold": True, "font_size": 14},
    "bold": {"bold": True},
    "header": {"bold": True, "bg_color": "#E8EAED", "bottom": 1},
    "input": {"font_color": "#0000FF", "bg_color": "#FFF9E5"},
}


class _Workings(Answered):
    """The fields of a result that a workbook shows. A format may have only some of them."""

    claims: list[Claim] = []
    assessments: list[Assessment] = []
    conditions: list[str] = []


@dataclass(frozen=True)
class _Cell:
    value: str | float = ""  # For a formula, what it comes to now. A preview shows that without recalculating.
    style: str = "text"
    formula: str = ""


def render(result: Result, dateline: str) -> bytes:
    fields = {name: value for name, value in result if name in _Workings.model_fields}
    fields["claims"] = [claim for claim in fields.get("claims", []) if isinstance(claim, Claim)]
    workings = _Workings.model_construct(**fields)
    worked = [claim for claim in workings.claims if claim.stands and claim.calculation]
    if not (worked or workings.assessments):
        raise InputError("This run has no table of options and no calculation, so a workbook would be empty.")
    with Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        options = _Sheet(book, "Options", [36, *[44] * max(2, len(workings.options))])
        inputs = _Inputs(_Sheet(book, "Inputs", [36, 16, 16, 16, 30, 24, 90]))
        calculations = _Calculations(_Sheet(book, "Calculations", [40, 26, 16, 14, 10, 16, 13, 50, 60]), inputs)
        names = {option.id: option.text for option in workings.options}
        for claim in worked:
            calculations.add(claim, names.get(claim.option or "", ""))
        _write_heading(options, result, workings, dateline)
        _write_table(options, workings, calculations)
    return data.getvalue()


class _Sheet:
    """A sheet that is written from the top, a row at a time."""

    def __init__(self, book: Any, name: str, widths: Sequence[int]) -> None:
        self._book, self._sheet, self._widths = book, book.add_worksheet(name), widths
        self._row = 0
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        failed = book.add_format({"bg_color": "#FCE8E6", "font_color": "#A50E0E"})
        rule = {"type": "cell", "criteria": "==", "value": f'"{FAILED}"', "format": failed}
        self._sheet.conditional_format(0, 0, 9_999, len(widths) - 1, rule)

    def next_cell(self, column: int, *, from_elsewhere: bool = False) -> str:
        """Return the address of a cell of the row that will be added next."""
        address: str = xl_rowcol_to_cell(self._row, column)
        return f"{self._sheet.name}!{address}" if from_elsewhere else address

    def add_header(self, *titles: str) -> None:
        if not self._row:
            self._sheet.freeze_panes(1, 0)
        self.add(*(_Cell(title, "header") for title in titles))

    def add(self, *cells: _Cell | str) -> None:
        for column, given in enumerate(cells):
            cell = _Cell(given) if isinstance(given, str) else given
            if cell.formula:
                self._sheet.write_formula(self._row, column, cell.formula, self._format(cell), cell.value)
            elif not isinstance(cell.value, str):
                self._sheet.write_number(self._row, column, cell.value, self._format(cell))
            elif cell.value:
                self._sheet.write_string(self._row, column, _plain(cell.value), self._format(cell))
        self._row += 1

    def add_paragraph(self, text: str, style: str = "text") -> None:
        """Add text across the whole sheet. A spreadsheet does not fit a merged row's height by itself."""
        self._sheet.merge_range(self._row, 0, self._row, len(self._widths) - 1, "", self._format(_Cell(text, style)))
        size = _STYLES[style].get("font_size", 11)
        lines = 1 + len(text) * size // (11 * sum(self._widths))
        self._sheet.set_row(self._row, 1.45 * size * lines)
        self.add(_Cell(text, style))

    def _format(self, cell: _Cell) -> Any:
        style = {"valign": "top", "text_wrap": True, "indent": int(isinstance(cell.value, str)), **_STYLES[cell.style]}
        if not isinstance(cell.value, str) and abs(cell.value) >= 1_000:
            style["num_format"] = "#,##0" if cell.value == round(cell.value) else "#,##0.00"
        return self._book.add_format(style)


def _plain(text: str) -> str:
    plain = shorten(printable(text), _LONGEST_TEXT)
    return f"{plain} " if plain.startswith("<r>") else plain  # XlsxWriter would copy <r>…</r> into the file as XML.


class _Inputs:
    """The sheet of inputs. A figure that several calculations use has one cell, so that changing it moves them all."""

    def __init__(self, sheet: _Sheet) -> None:
        self._sheet = sheet
        self._cells: dict[Hashable, tuple[str, float]] = {}  # The address, and the value that stands there.
        sheet.add_header("Input", "Value", "Unit", "As found", "File", "Place", "Quotation")

    def cell_for(self, given: Input, claim: Claim) -> str:
        identity = input_identity(given, claim.evidence, claim.option or claim.side)
        return self._cell(identity, given, quotations_for(given, claim.evidence))

    def limit_cell(self, calculation: Calculation, claim: Claim) -> str:
        assert calculation.requirement
        comparison, limit = calculation.requirement.comparison, calculation.requirement.limit
        label = f"Limit on {calculation.label or 'the result'} ({COMPARISONS[comparison][1]})"
        given = Input(name="", label=label, value=limit, unit=calculation.unit, origin="The requirement")
        return self._cell((claim.criterion, comparison, limit, calculation.unit), given, [])

    def _cell(self, key: Hashable, given: Input, cited: Sequence[Evidence]) -> str:
        """Return an input's cell, times a factor if the cell has the figure with another sign or scale."""
        if key not in self._cells:
            self._cells[key] = self._sheet.next_cell(1, from_elsewhere=True), given.value
            quoted = "\n".join(quotation.quote for quotation in cited)
            if given.query or given.take != "value" or not cited:  # No one sentence gives it.
                quoted = f"{capitalised(given.origin)}. {given.query.working if given.query else ''}".strip(" .")
            self._sheet.add(
                capitalised(given.words),
                _Cell(given.value, "input"),
                given.unit,
                _Cell(given.value),
                "\n".join(dict.fromkeys(quotation.path or quotation.source for quotation in cited)),
                "\n".join(dict.fromkeys(quotation.location for quotation in cited)),
                quoted,
            )
        address, value = self._cells[key]
        return address if value == given.value else f"({address}*{decimal(given.value) / decimal(value):f})"


class _Calculations:
    def __init__(self, sheet: _Sheet, inputs: _Inputs) -> None:
        self._sheet, self._inputs = sheet, inputs
        self.tests: dict[str, str] = {}  # By a claim's id, the cell that says whether its requirement is met.
        sheet.add_header(
            "Calculation", "Option", "Result", "Unit", "Must be", "Limit", "Requirement", "In words", "The claim"
        )

    def add(self, claim: Claim, option: str) -> None:
        calculation, sheet = claim.calculation, self._sheet
        assert calculation
        cells = {given.name: self._inputs.cell_for(given, claim) for given in calculation.inputs}
        labels = {part.name: part.words for part in (*calculation.inputs, *calculation.steps)}
        for step in calculation.steps:
            value = _Cell(step.value, formula=formula(Expression(step.expression), cells))
            cells[step.name] = sheet.next_cell(2)
            sheet.add(capitalised(step.words), option, value, step.unit, "", "", "", renamed(step.expression, labels))
        sheet.add(
            _Cell(capitalised(calculation.label or "Result"), "bold"),
            option,
            _Cell(calculation.result, "bold", formula(Expression(calculation.expression), cells)),
            calculation.unit,
            *self._test(calculation, claim),
            renamed(calculation.expression, labels),
            claim.text if claim.status == "supported" else f"{claim.text} (unchecked)",
        )
        sheet.add()

    def _test(self, calculation: Calculation, claim: Claim) -> list[_Cell]:
        """Return the cells that compare a result with its limit."""
        if not (requirement := calculation.requirement):
            return [_Cell()] * 3
        result, limit = self._sheet.next_cell(2), self._sheet.next_cell(5)
        places = _DIGITS - decimal(requirement.limit).adjusted()
        test = f'=IF(ROUND({result},{places}){requirement.comparison}{limit},"{MET}","{FAILED}")'
        self.tests[claim.id] = self._sheet.next_cell(6, from_elsewhere=True)
        return [
            _Cell(COMPARISONS[requirement.comparison][1]),
            _Cell(requirement.limit, formula=f"={self._inputs.limit_cell(calculation, claim)}"),
            _Cell(MET if calculation.met else FAILED, "bold", test),
        ]


def _write_heading(sheet: _Sheet, result: Result, workings: _Workings, dateline: str) -> None:
    sheet.add_paragraph(result.question, "title")
    sheet.add_paragraph(dateline)
    sheet.add_paragraph(result.summary, "bold")
    for condition in workings.conditions:
        sheet.add_paragraph(f"Condition: {condition}")
    sheet.add_paragraph(
        "Change a blue value on the Inputs sheet, and the calculations follow, with each requirement that rests on "
        "one. The answer and the findings stay as they were ruled."
    )
    sheet.add()


def _write_table(sheet: _Sheet, workings: _Workings, calculations: _Calculations) -> None:
    assessed = {(cell.option, cell.criterion): cell for cell in workings.assessments}
    if not assessed:
        return
    names = [
        f"{option.text} (chosen)" if option.text == workings.choice else option.text for option in workings.options
    ]
    sheet.add_header("Criterion", *names)
    for criterion in workings.criteria:
        cells = [assessed.get((option.id, criterion.id)) for option in workings.options]
        if any(cells):
            title = f"Must: {criterion.text}" if criterion.kind == "requirement" else criterion.text
            ratings = [_rating(cell, criterion, workings.claims, calculations) if cell else _Cell() for cell in cells]
            sheet.add(_Cell(title, "bold"), *ratings)
            sheet.add("As ruled", *(cell.finding if cell else "" for cell in cells))


def _rating(cell: Assessment, criterion: Criterion, claims: Sequence[Claim], calculations: _Calculations) -> _Cell:
    """Return a cell of the table. It follows its calculations, if they give the rating that the judge gave."""
    if criterion.kind != "requirement" or cell.rating == "unknown":
        return _Cell(cell.rating.capitalize(), "bold")
    ruled = MET if cell.rating == "meets" else FAILED
    tested = [claim for claim in claims if claim.id in calculations.tests]
    own = [claim for claim in tested if (claim.option, claim.criterion) == (cell.option, cell.criterion)]
    cited = [claim for claim in tested if claim.id in cell.claims and claim.option in (None, cell.option)]
    deciding = [claim for claim in own if claim in cited] or cited or own
    are_met = all(claim.calculation and claim.calculation.met for claim in deciding)
    if not deciding or are_met != (ruled == MET):
        return _Cell(ruled, "bold")
    tests = ",".join(f'{calculations.tests[claim.id]}="{MET}"' for claim in deciding)
    return _Cell(ruled, "bold", f'=IF(AND({tests}),"{MET}","{FAILED}")')
