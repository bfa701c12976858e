"""The cells of the runs table, and how cells of different types compare."""

import math
import struct
from typing import Literal, NamedTuple

Cell = float | str | bool | tuple[str, ...] | None  # None where a run lacks the value; a tuple for labels.
Source = Literal["run", "hparam", "last", "min", "max", "min_step", "max_step", "at"]

_TRUTHS = {"true": 1.0, "false": 0.0}
_FLOAT32_MAX = 3.4e38


class Column(NamedTuple):
    source: Source
    name: str  # For `at`: a metric, `@` and the column whose step counts, as in `accuracy@min:loss`.

    def __str__(self) -> str:
        return f"{self.source}:{self.name}"


def as_number(cell: Cell) -> float | None:
    """Writers often turn hyperparameters into text, so "1e-3" and "True" count as numbers too."""
    if isinstance(cell, str):
        try:
            return float(cell)
        except ValueError:
            return _TRUTHS.get(cell.lower())
    return None if cell is None or isinstance(cell, tuple) else float(cell)


def as_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def difference(cell: Cell, base: Cell) -> float | None:
    """None unless both are numbers. A truth value is none."""
    a, b = (None if as_text(each).lower() in _TRUTHS else as_number(each) for each in (cell, base))
    return None if a is None or b is None else a - b


def order(left: Cell, right: Cell) -> int | None:
    """-1, 0 or 1, or None for cells that have no order: NaN against a number, or text against a number."""
    if isinstance(left, str) and isinstance(right, str):
        return (left > right) - (left < right)
    a, b = as_number(left), as_number(right)
    if a is None or b is None:
        return None
    if math.isnan(a) or math.isnan(b):
        return 0 if math.isnan(a) and math.isnan(b) else None
    return 0 if _is_logged_as(a, b) or _is_logged_as(b, a) else (a > b) - (a < b)


def _is_logged_as(typed: float, logged: float) -> bool:
    """Logs hold 32-bit floats, in which 0.9 is 0.899999976. It must still pass `accuracy >= 0.9`."""
    if abs(typed) > _FLOAT32_MAX or typed.is_integer() or not logged:
        return False
    return bool(struct.unpack("f", struct.pack("f", typed))[0] == logged)
