"""Compile users' regular expressions so that matching takes linear time, whatever the pattern."""

from collections.abc import Sequence
from typing import Protocol

import re2

from mindview.errors import BadInput, TooLarge

MAX_PATTERN_CHARS = 1_000


class Match(Protocol):
    def group(self, index: int = 0) -> str: ...
    def groups(self) -> Sequence[str | None]: ...


class Pattern(Protocol):
    def search(self, text: str) -> Match | None: ...
    def match(self, text: str) -> Match | None: ...


def compile_pattern(pattern: str, *, ignore_case: bool = False) -> Pattern:
    if len(pattern) > MAX_PATTERN_CHARS:
        raise TooLarge(f"A regular expression can have {MAX_PATTERN_CHARS:,} characters at most.")
    options = re2.Options()
    options.case_sensitive = not ignore_case
    options.log_errors = False
    try:
        compiled: Pattern = re2.compile(pattern, options)
    except (re2.error, UnicodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise BadInput(f"{pattern!r} is not a valid regular expression: {reason}.", "bad_regex") from error
    return compiled
