"""Parse a filter such as `lr < 1e-3 and val/accuracy > 0.9` into a test of a run. Nothing is run as code.

either     = both {"or" both}
both       = single {"and" single}
single     = "not" single | "(" either ")" | "has" "(" operand ")" | operand {comparison}
comparison = ("<" | "<=" | ">" | ">=" | "==" | "!=") operand | ("~" | "!~") text
           | ["not"] "contains" constant | ["not"] "in" "(" constant {"," constant} ")"
operand    = constant | name | source "(" name ")" | "at" "(" name "," ("min" | "max") "(" name ")" ")"
source     = "last" | "min" | "max" | "min_step" | "max_step" | "hparam" | "run"
"""

import difflib
import functools
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, cast, get_args

from mindview.analysis.cells import Cell, Column, Source, as_number, as_text, order
from mindview.analysis.filter_tokens import FilterError, Token, quote_name, tokens
from mindview.errors import MindViewError
from mindview.patterns import compile_pattern

MAX_FILTER_CHARS = 2_000
MAX_FILTER_DEPTH = 32

Row = Callable[[Column], Cell]
Test = Callable[[Row], bool]

_ORDERS: dict[str, Collection[int]] = {"<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1], "==": [0], "!=": [0]}
_BRACKETS = {"(": ")", "[": "]"}
_BARE_SOURCES: tuple[Source, ...] = "hparam", "last", "run"  # Where a plain name is looked for, in order.


def parse_filter(text: str, names: Mapping[Source, Collection[str]], *, complete: bool = True) -> Test:
    """Raises FilterError. While `names` is not yet complete, an unknown name is a value that runs lack."""
    return _Parser(text, names, complete).whole()


def parse_column(text: str, names: Mapping[Source, Collection[str]], *, complete: bool = True) -> Column:
    """A column as a filter spells it, such as `min(val_loss)`. Raises FilterError."""
    parser = _Parser(text, names, complete)
    column = parser.need_column(parser.operand())
    if parser.next.kind != "end":
        raise parser.unexpected("one column")
    return column


class _Operand(NamedTuple):
    token: Token
    column: Column | None
    constant: Cell = None

    def read(self, row: Row) -> Cell:
        return row(self.column) if self.column else self.constant


def _holds(subject: _Operand, check: Callable[[Cell, Row], bool], negated: bool = False) -> Test:
    """A run that lacks the value fails either way. Of labels, one that passes the check is enough."""

    def test(row: Row) -> bool:
        cell = subject.read(row)
        if isinstance(cell, tuple):
            return any(check(label, row) for label in cell) != negated
        return cell is not None and check(cell, row) != negated

    return test


def _compared(left: _Operand, sign: str, right: _Operand) -> Test:
    def check(cell: Cell, row: Row) -> bool:
        other = right.read(row)
        return any(
            order(cell, each) in _ORDERS[sign] for each in (other if isinstance(other, tuple) else [other])
        )

    holds = _holds(left, check, negated=sign == "!=")
    return lambda row: right.read(row) is not None and holds(row)


def _all(tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else lambda row: all(test(row) for test in tests)


class _Parser:
    def __init__(self, text: str, names: Mapping[Source, Collection[str]], complete: bool) -> None:
        if len(text) > MAX_FILTER_CHARS:
            reason = f"A filter can have {MAX_FILTER_CHARS:,} characters at most."
            raise FilterError(reason, MAX_FILTER_CHARS, len(text))
        self.text, self.names, self.complete = text, names, complete
        self.tokens = list(tokens(text))
        self.position = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, *signs: str) -> str | None:
        return self.take().value if self.next.kind == "sign" and self.next.value in signs else None

    def expect(self, *signs: str) -> str:
        if sign := self.accept(*signs):
            return sign
        raise self.unexpected(" or ".join(f"“{sign}”" for sign in signs))

    def unexpected(self, wanted: str) -> FilterError:
        _, _, start, end = self.next
        found = f"found “{self.text[start:end]}”" if end > start else "the filter ends"
        return FilterError(f"Expected {wanted}, but {found}.", start, end)

    def call(self, *functions: str) -> str | None:
        """Take a function's name and its opening bracket."""
        if self.next.kind == "name" and (function := self.next.value.lower()) in functions:
            self.take()
            if self.accept("("):
                return function
            self.position -= 1
        return None

    def whole(self) -> Test:
        test = self.either(0) if len(self.tokens) > 1 else lambda _: True
        if self.next.kind != "end":
            raise self.unexpected("“and” or “or”")
        return test

    def either(self, depth: int) -> Test:
        tests = [self.both(depth)]
        while self.accept("or"):
            tests.append(self.both(depth))
        return tests[0] if len(tests) == 1 else lambda row: any(test(row) for test in tests)

    def both(self, depth: int) -> Test:
        tests = [self.single(depth)]
        while self.accept("and"):
            tests.append(self.single(depth))
        return _all(tests)

    def single(self, depth: int) -> Test:
        if depth > MAX_FILTER_DEPTH:
            reason = f"Brackets and “not” can be nested {MAX_FILTER_DEPTH} deep at most."
            raise FilterError(reason, self.next.start, self.next.end)
        if self.accept("not"):
            opposite = self.single(depth + 1)
            return lambda row: not opposite(row)
        if self.accept("("):
            test = self.either(depth + 1)
            self.expect(")")
            return test
        if self.call("has"):
            subject = self.operand()
            self.expect(")")
            return lambda row: subject.read(row) not in (None, "", ())
        return self.comparison()

    def comparison(self) -> Test:
        left = self.operand()
        tests = []
        while sign := self.accept(*_ORDERS):  # Chains too, as in 0 < lr < 1.
            right = self.operand(compared=True)
            if not right.column:
                self.need_column(left)
            tests.append(_compared(left, sign, right))
            left = right
        if tests:
            return _all(tests)
        self.need_column(left)
        if sign := self.accept("~", "!~"):
            return _holds(left, self.pattern(), negated=sign == "!~")
        negated = bool(self.accept("not"))
        if sign := self.expect("in", "contains") if negated else self.accept("in", "contains"):
            return _holds(left, self.choices() if sign == "in" else self.part(), negated)
        if self.next.kind not in ("sign", "end"):
            raise self.unexpected("a comparison such as “<” or “==”")
        return _holds(left, lambda cell, _: bool(cell) and as_number(cell) != 0)

    def pattern(self) -> Callable[[Cell, Row], bool]:
        token = self.literal()
        try:
            pattern = compile_pattern(token.value)
        except MindViewError as error:
            raise FilterError(str(error), token.start, token.end) from error
        return lambda cell, _: bool(pattern.search(as_text(cell)))

    def part(self) -> Callable[[Cell, Row], bool]:
        part = self.literal().value.casefold()
        return lambda cell, _: part in as_text(cell).casefold()

    def choices(self) -> Callable[[Cell, Row], bool]:
        closing = _BRACKETS[self.expect(*_BRACKETS)]
        choices = [self.constant()]
        while self.expect(",", closing) == ",":
            choices.append(self.constant())
        # Runs share few values, so a long list is searched once for each value, not for each run.
        listed = functools.cache(lambda cell: any(order(cell, choice) == 0 for choice in choices))
        return lambda cell, _: listed(cell)

    def literal(self) -> Token:
        if self.next.kind not in ("number", "text"):
            raise self.unexpected("a number, or text in quotes")
        return self.take()

    def constant(self) -> Cell:
        token = self.literal()
        return as_number(token.value) if token.kind == "number" else token.value

    def operand(self, *, compared: bool = False) -> _Operand:
        token = self.next
        if source := self.call(*get_args(Source)):
            return _Operand(token, self.called(cast(Source, source)))
        if token.kind == "name":
            return _Operand(token, self.column(self.take(), _BARE_SOURCES, maybe_text=compared))
        if token.kind in ("sign", "end"):
            raise self.unexpected("a value" if compared else "a column's name")
        return _Operand(token, None, self.constant())

    def called(self, source: Source) -> Column:
        if self.next.kind in ("sign", "end"):
            raise self.unexpected("a name")
        name, step = self.take(), ""
        if source == "at":
            self.expect(",")
            if not (best := self.call("min", "max")):
                raise self.unexpected("min(…) or max(…)")
            step = f"@{self.called(cast(Source, best))}"
        self.expect(")")
        known = self.column(name, (source if source in _BARE_SOURCES else "last",))
        return Column(source, known.name + step)

    def column(self, token: Token, sources: tuple[Source, ...], *, maybe_text: bool = False) -> Column:
        for source in sources:
            if token.value in self.names[source] or (source == "last" and token.value.startswith("=")):
                return Column(source, token.value)
        if not self.complete and sources != ("run",):
            return Column(sources[0], token.value)
        known = [name for source in sources for name in self.names[source]]
        spaced = [name for name in known if " " in name and self.text.startswith(name, token.start)]
        reason = f"There is no column named “{token.value}”."
        if similar := spaced or difflib.get_close_matches(token.value, known, 1):
            reason += f" Did you mean {quote_name(similar[0])}?"
        if maybe_text:
            reason += f' Text goes in quotes: "{token.value}".'
        raise FilterError(reason, token.start, token.end)

    def need_column(self, operand: _Operand) -> Column:
        if not operand.column:
            _, value, start, end = operand.token
            raise FilterError(f"This is a value. To name a column, write `{value}`.", start, end)
        return operand.column
