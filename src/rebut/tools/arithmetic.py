"""A calculator."""

from rebut.case.arithmetic import Expression, NoValue
from rebut.tools.tool import ToolError


def calculate(expression: str) -> str:
    """Work out arithmetic on numbers, with + - * / % ** and brackets, and abs, min, max, round, sqrt and sum."""
    try:
        return f"{Expression(expression).value({}):f}"
    except NoValue as error:
        raise ToolError(str(error)) from None
