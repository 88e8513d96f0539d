"""A sum that a claim rests on: its inputs, steps and result, whether that meets a limit, and what would turn it."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.arithmetic import Expression, NoValue
from rebut.case.units import amount, decimal, parse_unit, shown, written
from rebut.text import capitalised, listed, words

COMPARISONS = {
    "<": (operator.lt, "under"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "over"),
    ">=": (operator.ge, "at least"),
}
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_SMALL_COUNT = 12
_DOUBLINGS = 30  # How far from its value an input's break-even is looked for.
_HALVINGS = 60


Comparison = Literal["<", "<=", ">", ">="]
Take = Literal["value", "sum", "average", "count"]


class Query(BaseModel):
    """SQL over stored tables, and what it gave."""

    sql: str = Field(description="It names each table by the id of one of its rows.")
    tables: list[str] = Field(description="Those ids, which are among the claim's evidence.")
    columns: list[str]
    units: list[str] = Field(description="Of each column. Empty where it is not known.")
    rows: list[list[str | float | None]] = Field(description="The rows of its result that are cited.")
    working: str = Field(description="The rows that it used, and those that it left out.")


class Quantity(BaseModel):
    name: str = Field(description="What expressions call it.")
    label: str = Field(default="", description="What a reader calls it.")
    value: float
    unit: str = Field(default="", description='Such as "$ million", "%" or "times". Empty if it is not known.')

    @property
    def words(self) -> str:
        return self.label or self.name.replace("_", " ")


class Input(Quantity):
    origin: str = Field(default="", description="Where the value comes from, in words.")
    cites: list[str] = Field(default=[], description="Ids among the claim's evidence. Empty for the user's own words.")
    take: Take = Field(default="value", description="Whether it is one figure, or was worked out from a column.")
    column: str = Field(default="", description="The column of the table, or else of the query's result.")
    where: str = Field(default="", description="The conditions that chose the rows of that column.")
    query: Query | None = Field(default=None, description="Set if it was worked out from a table.")
    break_even: float | None = Field(
        default=None, description="The value at which the result would equal the limit, if no other input changed."
    )

    @property
    def is_small_count(self) -> bool:
        """Tell whether it is a small whole number from the user, such as three years."""
        return not self.cites and abs(self.value) <= _SMALL_COUNT and self.value % 1 == 0 and "%" not in self.unit


class Step(Quantity):
    expression: str = Field(description="Arithmetic over the names of the inputs and of earlier steps.")


class Requirement(BaseModel):
    """What the result must be, such as at most 25,000. The limit is in the result's unit."""

    comparison: Comparison
    limit: float


class Calculation(BaseModel):
    label: str = Field(default="", description="What the result is.")
    unit: str = ""
    expression: str = Field(description="Arithmetic over the names of the inputs and the steps.")
    inputs: list[Input] = []
    steps: list[Step] = []
    result: float
    requirement: Requirement | None = None
    met: bool | None = Field(
        default=None, description="Whether the result meets the requirement. Null if there is none."
    )
    uses: list[str] = Field(default=[], description="The claims whose calculations were copied in as inputs and steps.")
    working: str = Field(default="", description="All of this as plain text.")

    @property
    def figure(self) -> str:
        """Write the result with its unit."""
        return written(self.result, self.unit, apart_from=self.requirement.limit if self.requirement else None)

    @property
    def expressions(self) -> list[Expression]:
        """Parse the expressions of its steps, and last its own."""
        return [*(Expression(step.expression) for step in self.steps), Expression(self.expression)]

    @property
    def spellings(self) -> list[str]:
        """List the ways in which its result and steps may have been written, so that they can be found in prose."""
        values = [(self.result, self.unit), *((step.value, step.unit) for step in self.steps)]
        return list(dict.fromkeys(text for value, unit in values for text in (shown(value), amount(value, unit))))


def calculate(draft: Calculation, tied: Collection[str] = ()) -> Calculation:
    """Work out a draft's steps, result and break-even values. Raise `NoValue` if it has no value.

    `tied` names the inputs that cannot change without changing another, and so have no break-even value.
    """
    found, evaluate = draft.model_copy(deep=True), evaluator(draft)
    given = {item.name: decimal(item.value) for item in found.inputs}
    values, result = evaluate(given)
    found.result = float(result)
    for step in found.steps:
        step.value = float(values[step.name])
    for item in found.inputs:
        item.break_even = None
    if requirement := found.requirement:
        limit = decimal(requirement.limit)
        found.met = COMPARISONS[requirement.comparison][0](result, limit)
        used = {name for expression in found.expressions for name in expression.names}
        for item in found.inputs:
            if item.name in used and item.name not in tied:
                item.break_even = _break_even(evaluate, given, item.name, limit)
    found.working = " ".join(filter(None, [f"{equation(found)}.", *_origins(found), verdict(found)]))
    return found


Evaluator = Callable[[Mapping[str, Decimal]], tuple[dict[str, Decimal], Decimal]]


def evaluator(calculation: Calculation) -> Evaluator:
    """Return a function from the inputs' values to those of the inputs and steps, and the result."""
    *steps, last = calculation.expressions

    def evaluate(inputs: Mapping[str, Decimal]) -> tuple[dict[str, Decimal], Decimal]:
        values = dict(inputs)
        for step, expression in zip(calculation.steps, steps, strict=True):
            values[step.name] = expression.value(values)
        return values, last.value(values)

    return evaluate


def what_if(calculation: Calculation, values: Mapping[str, float]) -> Calculation:
    """Rework a calculation with some inputs changed, by name or label. Raise `NoValue` for an unknown one."""
    inputs = {given.name: given for given in calculation.inputs}
    for name, value in values.items():
        named = (given for given in calculation.inputs if words(name) in (words(given.name), words(given.label)))
        if (given := next(named, None)) is None:
            raise NoValue(f"The calculation has no input called {name}.")
        # For an input of 96 in "£ thousand", a person may suppose either 150 or 150,000.
        scale = parse_unit(given.unit).scale
        is_in_full = scale > 1 and abs(value) > abs(given.value) * scale**0.5
        supposed = value / scale if is_in_full else value
        if supposed != given.value:
            origin = f"supposed, in place of {written(given.value, given.unit, exact=True)}"
            inputs[given.name] = Input(
                **given.model_dump(include={"name", "label", "unit"}), value=supposed, origin=origin
            )
    return calculate(calculation.model_copy(update={"inputs": list(inputs.values())}))


def equation(calculation: Calculation) -> str:
    """Write each step and then the result with the usual signs, in words and then in figures."""
    figures = {given.name: written(given.value, given.unit, exact=True) for given in calculation.inputs}
    figures |= {step.name: written(step.value, step.unit) for step in calculation.steps}
    labels = {quantity.name: quantity.words for quantity in (*calculation.inputs, *calculation.steps)}
    bracketed = {name: f"({figure})" if figure.startswith("−") else figure for name, figure in figures.items()}

    def line(label: str, expression: str, figure: str) -> str:
        signs = re.sub(r" ?\* ?", " × ", expression.replace("**", "^"))
        signs = re.sub(r"(?<=[\w)])(?<!\de) ?([-+/]) ?", r" \1 ", signs).replace(" - ", " − ")
        if expression in labels:
            return f"{capitalised(label or labels[expression])} = {figure}"
        forms = [renamed(signs, labels), renamed(signs, bracketed)]
        return " = ".join(dict.fromkeys(filter(None, [capitalised(label), *forms, figure])))

    lines = [line(step.words, step.expression, figures[step.name]) for step in calculation.steps]
    return ". ".join(dict.fromkeys([*lines, line(calculation.label, calculation.expression, calculation.figure)]))


def against_limit(calculation: Calculation) -> str:
    """Say whether the requirement is met, and by how much. Empty if there is none."""
    if not (requirement := calculation.requirement):
        return ""
    unit = calculation.unit
    needed = f"{COMPARISONS[requirement.comparison][1]} {written(requirement.limit, unit, exact=True)}"
    gap = written(
        float(margin(calculation)), "percentage points" if parse_unit(unit).rest == "%" else unit, apart_from=0
    )
    return f"That {'meets' if calculation.met else 'misses'} the requirement of {needed} by {gap}."


def verdict(calculation: Calculation) -> str:
    """Say whether the requirement is met, and at which value of each input it would just be. Empty if there is none."""
    said = against_limit(calculation)
    turns = [
        f"{given.words} at {written(given.break_even, given.unit, apart_from=given.value)}"
        for given in calculation.inputs
        if given.break_even is not None and given.name != calculation.expression
    ]
    return f"{said} It would just reach that limit with {', or with '.join(turns)}." if turns else said


def margin(calculation: Calculation) -> Decimal:
    assert calculation.requirement
    return abs(decimal(calculation.result) - decimal(calculation.requirement.limit))


def row_in_words(query: Query, row: list[str | float | None]) -> str:
    """Write a row of a query's result, as in "Depot: Leeds; Count: 346"."""
    cells = [
        written(cell, unit, exact=True) if isinstance(cell, float) else cell or "empty"
        for cell, unit in zip(row, query.units, strict=True)
    ]
    return "; ".join(f"{column}: {cell}" for column, cell in zip(query.columns, cells, strict=True))


def renamed(expression: str, names: Mapping[str, str]) -> str:
    return _NAME.sub(lambda name: names.get(name[0], name[0]), expression)


def _origins(calculation: Calculation) -> list[str]:
    by_origin: dict[str, list[str]] = {}
    for given in calculation.inputs:
        if given.origin:
            by_origin.setdefault(given.origin, []).append(given.words)
    origins = "; ".join(
        f"{listed(names)} {'are' if len(names) > 1 else 'is'} {origin}" for origin, names in by_origin.items()
    )
    queries = [given.query.working for given in calculation.inputs if given.query]
    return [f"Here {origins}.", *dict.fromkeys(queries)] if origins else []


def _break_even(evaluate: Evaluator, values: Mapping[str, Decimal], name: str, limit: Decimal) -> float | None:
    """Find the nearest value of one input, of the same sign, at which the result equals the limit."""

    def excess(value: Decimal) -> Decimal:
        return evaluate({**values, name: value})[1] - limit

    now, roots = values[name], []
    away = [(now or 1) * Decimal(2) ** power for power in range(1 if now else 0, _DOUBLINGS)]
    back = [*(now / Decimal(2) ** power for power in range(1, _DOUBLINGS)), Decimal(0)]
    for path in (away, back):
        with suppress(NoValue, StopIteration):
            low, high = next(pair for pair in pairwise([now, *path]) if excess(pair[0]) * excess(pair[1]) <= 0)
            root = _bisect(excess, low, high)
            if abs(excess(root)) <= (abs(limit) + abs(excess(now))) / 10**6:  # A jump across the limit is no root.
                roots.append(root)
    return float(f"{min(roots, key=lambda root: abs(root - now)):.12g}") if roots else None


def _bisect(excess: Callable[[Decimal], Decimal], low: Decimal, high: Decimal) -> Decimal:
    at_low = excess(low)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) * at_low > 0 else (low, middle)
    return high if at_low else low
