"""Sizes that are formulas of named ones, such as `2*batch` or `(height - 1)//2 + 1`."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

MAX_FORMULA_CHARS = 2_000

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, power: base**power if abs(power) <= 8 and abs(base) < 1 << 64 else None,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "floor": math.floor,
    "ceiling": math.ceil,
    "trunc": math.trunc,
    "min": min,
    "max": max,
    "mod": operator.mod,
}
_SYMPY_OPERATORS: dict[str, type[ast.operator]] = {
    **dict.fromkeys(("FloorDiv", "CleanDiv"), ast.FloorDiv),
    **dict.fromkeys(("Mod", "PythonMod"), ast.Mod),
    **dict.fromkeys(("Pow", "PowByNatural"), ast.Pow),
    **dict.fromkeys(("Rational", "IntTrueDiv", "FloatTrueDiv"), ast.Div),
    "Add": ast.Add,
    "Mul": ast.Mult,
}
_SYMPY_FUNCTIONS = {"TruncToInt": "trunc", "FloorToInt": "floor", "CeilToInt": "ceiling"}
_UNREADABLE = SyntaxError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError


def evaluate(formula: str, sizes: Mapping[str, int]) -> int | None:
    """None unless every name in it has a size. Nothing of the text is run."""

    def value(term: ast.expr) -> Any:
        match term:
            case ast.Constant(int() | float() as number):
                return Fraction(number)
            case ast.Name(name):
                return Fraction(sizes[name])
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name.lower()](*map(value, arguments))
        raise ValueError

    if formula in sizes:
        return sizes[formula]
    try:
        result = value(_parse(formula))
        return int(result) if 0 <= result < 1 << 63 and result == int(result) else None
    except _UNREADABLE:
        return None


def from_sympy(text: str) -> str | None:
    """`Mul(Integer(2), Symbol('s0', integer=True))` gives `2*s0`."""

    def plain(term: ast.expr) -> ast.expr:
        match term:
            case ast.Call(ast.Name("Symbol"), [ast.Constant(str(name))]):
                return ast.Name(name)
            case ast.Call(ast.Name("Float"), [ast.Constant(str(number))]):
                return ast.Constant(float(number))
            case ast.Call(ast.Name("Integer" | "ToFloat"), [number]):
                return plain(number)
            case ast.Call(ast.Name(name), arguments) if name in _SYMPY_OPERATORS:
                return reduce(lambda a, b: ast.BinOp(a, _SYMPY_OPERATORS[name](), b), map(plain, arguments))
            case ast.Call(ast.Name(name), arguments):
                return ast.Call(ast.Name(_SYMPY_FUNCTIONS.get(name, name)), list(map(plain, arguments)), [])
        return term

    try:
        written = ast.unparse(plain(_parse(text)))
    except _UNREADABLE:
        return None
    return written.replace("+ -", "- ").replace(" * ", "*").replace(" // ", "//").replace(" ** ", "**")


def _parse(text: str) -> ast.expr:
    if len(text) > MAX_FORMULA_CHARS or "\\" in text:
        raise ValueError
    return ast.parse(text.strip(), mode="eval").body
