"""Calculations in a form that a page can work out again, even on a static site."""

import ast
from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, Field

from rebut.case.arithmetic import NoValue, arguments_of
from rebut.case.claims import Claim
from rebut.case.shared_inputs import shared_inputs


class Operation(BaseModel):
    operator: str = Field(description="A function, or the name of an operator in Python's syntax tree, such as Mult.")
    operands: "list[Operation | float | str]" = Field(description="A string names an input or a step.")


class Formulas(BaseModel):
    """The arithmetic of one claim."""

    steps: list[Operation | float | str]
    result: Operation | float | str
    figures: dict[str, int] = Field(description="By input. Inputs that are one figure share a number in all claims.")


def formulas_of(claims: Sequence[Claim]) -> dict[str, Formulas]:
    """Return the arithmetic of the claims that stand, by their ids."""
    standing = [claim for claim in claims if claim.stands and not claim.stale]
    found = {}
    for claim in standing:
        if claim.calculation:
            with suppress(NoValue):  # An export may have masked a part of the expression.
                *steps, result = (_formula(expression.tree) for expression in claim.calculation.expressions)
                found[claim.id] = Formulas(steps=steps, result=result, figures={})
    for number, group in enumerate(shared_inputs([claim for claim in standing if claim.id in found])):
        for claim_id, name in group:
            found[claim_id].figures[name] = number
    return found


def _formula(node: ast.expr) -> Operation | float | str:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.BinOp(left, operator, right):
            return Operation(operator=type(operator).__name__, operands=[_formula(left), _formula(right)])
        case ast.UnaryOp(operator, operand):
            return Operation(operator=type(operator).__name__, operands=[_formula(operand)])
        case ast.Call(ast.Name(function)):
            return Operation(operator=function, operands=list(map(_formula, arguments_of(node))))
    return ast.unparse(node)
