"""Compile users' regular expressions so that matching takes linear time, whatever the pattern."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic_core import SchemaError, SchemaValidator, core_schema

from mindview.errors import BadInput, TooLarge

MAX_PATTERN_CHARS = 1_000


class Pattern(NamedTuple):
    search: Callable[[str], bool]
    match: Callable[[str], bool]  # At the start of the text.


def compile_pattern(pattern: str, *, ignore_case: bool = False) -> Pattern:
    """This is Rust's engine, as pydantic-core ships it with wheels for every platform."""
    if len(pattern) > MAX_PATTERN_CHARS:
        raise TooLarge(f"A regular expression can have {MAX_PATTERN_CHARS:,} characters at most.")
    try:
        flags = "(?i)" if ignore_case else ""
        return Pattern(_test(flags + pattern), _test(f"{flags}^(?:{pattern})"))
    except (SchemaError, UnicodeError) as error:
        reason = str(error).rpartition("rror: ")[2].rstrip(".")
        reason = "its repetitions multiply to too many" if "size limit" in reason else reason
        raise BadInput(f"{pattern!r} is not a valid regular expression: {reason}.", "bad_regex") from error


def _test(pattern: str) -> Callable[[str], bool]:
    return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
