"""A calculator. It reads an expression as a tree of numbers, and runs no code."""

import ast
import operator
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from typing import Any

from rebut.tools.tool import ToolError

_LONGEST = 2_000  # Characters.
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "round": lambda value, places=0: value.quantize(Decimal(10) ** -int(places), ROUND_HALF_UP),
    "sqrt": Decimal.sqrt,
    "sum": lambda *values: sum(values),
}


def calculate(expression: str) -> str:
    """Work out arithmetic on numbers, with + - * / % ** and brackets, and abs, min, max, round, sqrt and sum."""
    text = " ".join(expression.replace("^", "**").replace("×", "*").split())
    if len(text) > _LONGEST:
        raise ToolError(f"The expression is over {_LONGEST:,} characters.")
    try:
        with localcontext(Context(prec=28, Emax=99, Emin=-99)):
            return f"{Decimal(_value(ast.parse(text, mode='eval').body, text)).normalize():f}"
    except DecimalException:
        raise ToolError("It has no value: it divides by zero, or is too large or not a real number.") from None
    except (SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
        raise ToolError("That is not arithmetic. Use plain numbers, with no names, units or separators.") from None


def _value(node: ast.AST, text: str) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return +Decimal(ast.get_source_segment(text, node) or "")
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, text), _value(right, text))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand, text))
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            listed = [item for each in arguments for item in (each.elts if isinstance(each, ast.List) else [each])]
            return _FUNCTIONS[name](*(_value(each, text) for each in listed))
    raise ValueError
