"""Arithmetic in decimals. An expression is read as a tree of numbers and names, and no code is run."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from typing import Any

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
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "round": lambda value, places=0: value.quantize(Decimal(10) ** -int(places), ROUND_HALF_UP),
    "sqrt": Decimal.sqrt,
    "sum": lambda *values: sum(values),
}
_NOT_ARITHMETIC = "That is not arithmetic. Use plain numbers, with no names, units or separators."


class NoValue(Exception):
    """Why an expression cannot be worked out."""


class Expression:
    """+ - * / % ** and brackets, and the `FUNCTIONS`."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.translate({ord("^"): "**", ord("×"): "*", ord("÷"): "/", ord("−"): "-"}).split())
        if len(self.text) > _LONGEST:
            raise NoValue(f"The expression is over {_LONGEST:,} characters.")
        if re.search(r"% ?[-+]", self.text):  # Python would read "rent * 4% + refit" as a remainder.
            raise NoValue("An expression has no per cent sign. Divide by 100 instead.")
        try:
            self.tree = ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise NoValue(_NOT_ARITHMETIC) from None
        nodes = list(ast.walk(self.tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        self.names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
        self.numbers = [
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, int | float)
        ]

    def value(self, names: Mapping[str, Decimal]) -> Decimal:
        try:
            with localcontext(Context(prec=28, Emax=99, Emin=-99)):
                return Decimal(self._value(self.tree, names)).normalize()
        except DecimalException:
            raise NoValue("It has no value: it divides by zero, or is too large or not a real number.") from None
        except (TypeError, ValueError, RecursionError, MemoryError):
            raise NoValue(_NOT_ARITHMETIC) from None

    def _value(self, node: ast.AST, names: Mapping[str, Decimal]) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return +Decimal(self.text.encode()[node.col_offset : node.end_col_offset].decode())
            case ast.Name(name) if name in names:
                return names[name]
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._value(left, names), self._value(right, names))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._value(operand, names))
            case ast.Call(ast.Name(name), _, []) if name in FUNCTIONS:
                return FUNCTIONS[name](*(self._value(argument, names) for argument in arguments_of(node)))
        raise ValueError


def arguments_of(call: ast.Call) -> list[ast.expr]:
    """List a function's arguments, with the items of any list among them."""
    return [
        item for argument in call.args for item in (argument.elts if isinstance(argument, ast.List) else [argument])
    ]
