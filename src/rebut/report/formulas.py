"""A calculation's arithmetic as a spreadsheet formula."""

import ast
from collections.abc import Mapping

from rebut.case.arithmetic import Expression, arguments_of

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # How tightly each binds.
_OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Mult: ("*", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
    ast.Pow: ("^", _POWER),
}


def formula(expression: Expression, cells: Mapping[str, str]) -> str:
    """Write an expression with each name replaced by its cell. Nothing but numbers is copied from its text."""
    return "=" + _operand(expression.tree, cells, _SUM)


def _operand(node: ast.AST, cells: Mapping[str, str], least: int) -> str:
    text, binding = _written(node, cells)
    return text if binding >= least else f"({text})"


def _written(node: ast.AST, cells: Mapping[str, str]) -> tuple[str, int]:
    match node:
        case ast.Constant(value=int() | float() as number):
            return repr(number).upper(), _ATOM
        case ast.Name(name):
            return cells[name], _ATOM
        case ast.UnaryOp(sign, operand):  # A spreadsheet reads -2^2 as 4.
            return ("-" if isinstance(sign, ast.USub) else "") + _operand(operand, cells, _ATOM), _SUM
        case ast.BinOp(left, ast.Mod(), right):  # MOD would take the divisor's sign, and we take the dividend's.
            dividend, divisor = _operand(left, cells, _ATOM), _operand(right, cells, _ATOM)
            return f"{dividend}-{divisor}*TRUNC({dividend}/{divisor})", _SUM
        case ast.BinOp(left, operator, right):
            symbol, binding = _OPERATORS[type(operator)]
            return _operand(left, cells, binding) + symbol + _operand(right, cells, binding + 1), binding
        case ast.Call(ast.Name(name)):
            arguments = [_operand(argument, cells, _SUM) for argument in arguments_of(node)]
            if name == "round" and len(arguments) == 1:
                arguments.append("0")
            return f"{name.upper()}({','.join(arguments) or '0'})", _ATOM
    raise ValueError("Only an expression that has a value can be written as a formula.")
