"""A sum that a claim rests on: its inputs, its result, whether that meets a requirement, and what would turn it."""

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from rebut.case.arithmetic import Expression, NoValue

_COMPARISONS = {
    "<": (operator.lt, "under"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "over"),
    ">=": (operator.ge, "at least"),
}
_DOUBLINGS = 30  # How far from its value an input's break-even is looked for.
_HALVINGS = 60


Comparison = Literal["<", "<=", ">", ">="]
Take = Literal["value", "sum", "average", "count"]


class Input(BaseModel):
    name: str
    value: float
    origin: str = Field(default="", description="Where the value comes from, in words.")
    cites: list[str] = Field(default=[], description="Ids among the claim's evidence. Empty for the user's own words.")
    take: Take = Field(default="value", description="Whether it is one figure, or was worked out from a column.")
    column: str = ""
    where: str = Field(default="", description="The text that chose the rows of that column.")
    break_even: float | None = Field(
        default=None, description="The value at which the result would equal the limit, if no other input changed."
    )


class Requirement(BaseModel):
    """What the result must be, such as at most 25,000."""

    comparison: Comparison
    limit: float


class Calculation(BaseModel):
    label: str = Field(default="", description="What the result is, with its unit.")
    expression: str = Field(description="Arithmetic over the inputs' names.")
    inputs: list[Input] = []
    result: float
    requirement: Requirement | None = None
    met: bool | None = Field(
        default=None, description="Whether the result meets the requirement. Null if there is none."
    )
    working: str = Field(default="", description="All of this as plain text.")


def calculate(
    label: str, expression: str, inputs: Sequence[Input], requirement: Requirement | None, tied: Collection[str] = ()
) -> Calculation:
    """Work out an expression and each input's break-even value. Raise `NoValue` if it has no value.

    `tied` names the inputs that cannot change without changing another, and so have no break-even value.
    """
    parsed, values = Expression(expression), {given.name: decimal(given.value) for given in inputs}
    result = parsed.value(values)
    found = Calculation(label=label, expression=parsed.text, result=float(result), requirement=requirement)
    found.inputs = [given.model_copy(update={"break_even": None}) for given in inputs]
    if requirement:
        limit = decimal(requirement.limit)
        found.met = _COMPARISONS[requirement.comparison][0](result, limit)
        for given in found.inputs:
            if given.name not in tied:
                given.break_even = _break_even(parsed, values, given.name, limit)
    found.working = " ".join([f"{equation(found)}.", *_origins(found), *filter(None, [verdict(found)])])
    return found


def what_if(calculation: Calculation, values: Mapping[str, float]) -> Calculation:
    """Rework a calculation with some inputs changed, by name. Raise `NoValue` for a name that it does not have."""
    if unknown := values.keys() - {given.name for given in calculation.inputs}:
        raise NoValue(f"The calculation has no input called {min(unknown)}.")
    inputs = [
        Input(name=given.name, value=values[given.name], origin=f"supposed, in place of {shown(given.value)}")
        if values.get(given.name, given.value) != given.value
        else given
        for given in calculation.inputs
    ]
    return calculate(calculation.label, calculation.expression, inputs, calculation.requirement)


def equation(calculation: Calculation) -> str:
    """Write a calculation on one line with the usual signs, as in "Cost in £ = rent * 3 = 90 * 3 = 270"."""
    values = {
        given.name: f"({shown(given.value)})" if given.value < 0 else shown(given.value) for given in calculation.inputs
    }
    filled = re.sub(r"[^\W\d]\w*", lambda name: values.get(name.group(), name.group()), calculation.expression)
    steps = [calculation.label, calculation.expression, filled, shown(calculation.result)]
    line = " = ".join(dict.fromkeys(filter(None, steps)))
    return re.sub(r" ?\* ?", " × ", line.replace("**", "^").replace(" - ", " − ")).replace("_", " ")


def verdict(calculation: Calculation) -> str:
    """Say whether the requirement is met, and at which value of each input it would just be. Empty if there is none."""
    if not (requirement := calculation.requirement):
        return ""
    needed = f"{_COMPARISONS[requirement.comparison][1]} {shown(requirement.limit)}"
    gap = shown(float(margin(calculation)))
    said = f"That {'meets' if calculation.met else 'misses'} the requirement of {needed} by {gap}."
    turning = [given for given in calculation.inputs if given.name != calculation.expression]
    turns = [f"{_spaced(given)} at {shown(given.break_even)}" for given in turning if given.break_even is not None]
    return f"{said} It would just reach that limit with {', or with '.join(turns)}." if turns else said


def margin(calculation: Calculation) -> Decimal:
    assert calculation.requirement
    return abs(decimal(calculation.result) - decimal(calculation.requirement.limit))


def decimal(value: float) -> Decimal:
    return Decimal(repr(value))


def shown(value: float) -> str:
    """Write a number with grouped thousands, and two decimals or four significant digits, whichever is more."""
    places = max(2, 3 - decimal(value).adjusted())
    return f"{value + 0.0:,.{places}f}".rstrip("0").rstrip(".")


def _spaced(given: Input) -> str:
    return given.name.replace("_", " ")


def _origins(calculation: Calculation) -> list[str]:
    listed = "; ".join(f"{_spaced(given)} is {given.origin}" for given in calculation.inputs if given.origin)
    return [f"Here {listed}."] if listed else []


def _break_even(expression: Expression, values: Mapping[str, Decimal], name: str, limit: Decimal) -> float | None:
    """Find the nearest value of one input, of the same sign, at which the result equals the limit."""

    def excess(value: Decimal) -> Decimal:
        return expression.value({**values, name: value}) - limit

    now, roots = values[name], []
    away = [(now or 1) * Decimal(2) ** n for n in range(1 if now else 0, _DOUBLINGS)]
    back = [*(now / Decimal(2) ** n for n in range(1, _DOUBLINGS)), Decimal(0)]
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
