"""Parse an expression over curves, such as `exp(eval/loss)`, into a function. Nothing is run as code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("-" | "+") signed | single [("^" | "**") signed]
single  = tag | "`" tag "`" | number | "step" | function "(" sum {"," sum} ")" | "(" sum ")"

Tags hold slashes, hyphens and spaces, so the longest known tag at each place wins.
"""

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from mindview.errors import BadInput

MAX_EXPRESSION_CHARS = 500
MAX_EXPRESSION_DEPTH = 32

Evaluate = Callable[[Mapping[str, Any], Any], Any]  # From each tag's values, and their steps.

_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    **{name: (1, getattr(np, name)) for name in ("exp", "log", "log2", "log10", "sqrt", "abs")},
    "ln": (1, np.log),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
    "cummin": (1, lambda values: np.fmin.accumulate(np.atleast_1d(values))),
    "cummax": (1, lambda values: np.fmax.accumulate(np.atleast_1d(values))),
}
_SUMS = {"+": np.add, **dict.fromkeys("-−–", np.subtract)}
_PRODUCTS = {**dict.fromkeys("*×·", np.multiply), **dict.fromkeys("/÷", np.divide)}
_BLANK = re.compile(r"[\s\ufeff\u200b]*")
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(?!\w)", re.ASCII | re.IGNORECASE)
_CALL = re.compile(r"(\w+)\s*\(")
_STEP = re.compile(r"step(?!\w)")
_NAME = re.compile(r"\w[\w./]*")
_QUOTED = re.compile("`([^`]*)`|\"([^\"]*)\"|'([^']*)'|“([^”]*)”")
_PIECE = re.compile(r"\w+|.")


class ExpressionError(BadInput):
    code = "bad_expression"

    def __init__(self, reason: str, start: int, end: int) -> None:
        super().__init__(f"In the expression, at character {start + 1}: {reason}")
        self.reason, self.start, self.end = reason, start, end


class UnknownTag(ExpressionError):
    def __init__(self, name: str, start: int, end: int) -> None:
        super().__init__(f"There is no scalar tag named “{name}”.", start, end)
        self.name = name

    def hint(self, tags: Collection[str]) -> str:
        return "".join(f" Did you mean {tag}?" for tag in difflib.get_close_matches(self.name, tags, 1))


class Expression(NamedTuple):
    tags: list[str]
    evaluate: Evaluate


def parse_expression(text: str, is_tag: Callable[[str], bool]) -> Expression:
    """Raises ExpressionError."""
    if len(text) > MAX_EXPRESSION_CHARS:
        reason = f"An expression can have {MAX_EXPRESSION_CHARS} characters at most."
        raise ExpressionError(reason, MAX_EXPRESSION_CHARS, len(text))
    parser = _Parser(text, is_tag)
    evaluate = parser.sum(0)
    if parser.position < len(text):
        raise parser.unexpected("an operator such as “+”")
    if not parser.tags:
        raise ExpressionError("An expression needs at least one tag.", 0, len(text))
    return Expression(list(parser.tags), evaluate)


def _applied(function: Callable[..., Any], *operands: Evaluate) -> Evaluate:
    return lambda values, steps: function(*[operand(values, steps) for operand in operands])


class _Parser:
    def __init__(self, text: str, is_tag: Callable[[str], bool]) -> None:
        self.text, self.is_tag = text, is_tag
        self.tags: dict[str, None] = {}
        self.move_to(0)

    def move_to(self, position: int) -> None:
        blank = _BLANK.match(self.text, position)
        self.position: int = blank.end() if blank else position

    def accept(self, *signs: str) -> str | None:
        sign = next((sign for sign in signs if self.text.startswith(sign, self.position)), None)
        if sign:
            self.move_to(self.position + len(sign))
        return sign

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise self.unexpected(f"“{sign}”")

    def unexpected(self, wanted: str) -> ExpressionError:
        piece = _PIECE.match(self.text, self.position)
        found = f"found “{piece[0]}”" if piece else "the expression ends"
        return ExpressionError(
            f"Expected {wanted}, but {found}.", self.position, piece.end() if piece else self.position
        )

    def sum(self, depth: int) -> Evaluate:
        left = self.product(depth)
        while sign := self.accept(*_SUMS):
            left = _applied(_SUMS[sign], left, self.product(depth))
        return left

    def product(self, depth: int) -> Evaluate:
        left = self.signed(depth)
        while sign := self.accept(*_PRODUCTS):
            left = _applied(_PRODUCTS[sign], left, self.signed(depth))
        return left

    def signed(self, depth: int) -> Evaluate:
        if depth > MAX_EXPRESSION_DEPTH:
            reason = f"An expression can be nested {MAX_EXPRESSION_DEPTH} deep at most."
            raise ExpressionError(reason, self.position, self.position + 1)
        if sign := self.accept(*_SUMS):
            return _applied(np.positive if sign == "+" else np.negative, self.signed(depth + 1))
        base = self.single(depth)
        return _applied(np.power, base, self.signed(depth + 1)) if self.accept("^", "**") else base

    def single(self, depth: int) -> Evaluate:
        text, start = self.text, self.position
        ends = [piece.end() for piece in _PIECE.finditer(text, start)]
        end = next((end for end in reversed(ends) if self.is_tag(text[start:end])), start)
        if (call := _CALL.match(text, start)) and end < call.end():
            return self.call(call, depth)
        if (number := _NUMBER.match(text, start)) and end <= number.end():
            self.move_to(number.end())
            constant = np.float64(number[0])
            return lambda values, steps: constant
        if end > start:
            return self.tag(text[start:end], end)
        if quoted := _QUOTED.match(text, start):
            return self.tag(quoted[0][1:-1], quoted.end())
        if step := _STEP.match(text, start):
            self.move_to(step.end())
            return lambda values, steps: steps.astype(np.float64)
        if name := _NAME.match(text, start):
            raise UnknownTag(name[0], *name.span())
        if not self.accept("("):
            raise self.unexpected("a tag, a number or a function")
        inner = self.sum(depth + 1)
        self.expect(")")
        return inner

    def tag(self, name: str, end: int) -> Evaluate:
        if not self.is_tag(name):
            raise UnknownTag(name, self.position, end)
        self.tags[name] = None
        self.move_to(end)
        return lambda values, steps: values[name]

    def call(self, call: re.Match[str], depth: int) -> Evaluate:
        if call[1].lower() not in _FUNCTIONS:
            reason = f"There is no function named “{call[1]}”. There are {', '.join(sorted(_FUNCTIONS))}."
            raise ExpressionError(reason, *call.span(1))
        count, function = _FUNCTIONS[call[1].lower()]
        self.move_to(call.end())
        operands = [self.sum(depth + 1)]
        while len(operands) < count:
            self.expect(",")
            operands.append(self.sum(depth + 1))
        self.expect(")")
        return _applied(function, *operands)
