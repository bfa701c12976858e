"""Gather the values of logged rows into series."""

import json
import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from mindview.readers.log_format import LogFile, Series
from mindview.readers.records import Key
from mindview.readers.settings import text

MAX_TAGS = 20_000
MAX_STEP = 1 << 63
NON_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}


def parse_json(raw: bytes | str) -> Any:
    """JSON as Python writes it, with a bare NaN or Infinity. Raises ValueError."""
    try:
        return orjson.loads(raw)
    except ValueError:
        try:
            return json.loads(raw)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None


def leaves(row: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each value under its keys, joined by dots. An object with a `_type` is one value, such as an image."""
    pending = [("", row)]
    while pending:
        prefix, branch = pending.pop()
        for key, value in branch.items():
            if type(value) is dict and "_type" not in value:
                pending.append((f"{prefix}{key}.", value))
            else:
                yield prefix + key, value


def number(value: object) -> float | None:
    """The number that a JSON value stands for. Truth values, texts and lists stand for none."""
    if type(value) is float:
        return value
    if type(value) is int:
        return float(str(value))  # Unlike float(value), this overflows to infinity.
    return NON_FINITE.get(value) if type(value) is str else None


def numbers(row: Mapping[str, Any]) -> dict[str, float]:
    return {tag: found for tag, value in leaves(row) if (found := number(value)) is not None}


def whole(step: object) -> int | None:
    """A step as the index can hold it."""
    found = step if type(step) is int else int(step) if type(step) is float and step.is_integer() else None
    return found if found is not None and -MAX_STEP <= found < MAX_STEP else None


def all_whole(steps: Any) -> bool:
    """Whether a NumPy array of floats holds only whole numbers, which are small enough to be exact."""
    return bool(((abs(steps) < 2.0**53) & (steps == steps.round())).all())


def _columns() -> Series:
    return array("q"), array("d"), array("d")


class PointBuffer:
    """The points of one batch. A wall time of 0 is none."""

    def __init__(self, file: LogFile) -> None:
        self._file = file
        self._scalars: dict[str, Series] = defaultdict(_columns)
        self._items: dict[Key, Series] = defaultdict(_columns)

    def add(self, step: int, wall_time: float, values: Mapping[str, float]) -> None:
        for tag, value in values.items():
            steps, wall_times, numbers = self._scalars[tag]
            steps.append(step)
            wall_times.append(wall_time)
            numbers.append(value)

    def extend(self, tag: str, series: Series) -> None:
        """From NumPy arrays of 64 bits."""
        for column, more in zip(self._scalars[tag], series, strict=True):
            column.frombytes(more.tobytes())

    def add_item(self, tag: str, kind: str, step: int, wall_time: float, offset: int) -> None:
        for column, value in zip(self._items[tag, kind], (step, wall_time, offset), strict=True):
            column.append(value)

    def take(self) -> dict[Key, Series]:
        """What was added since the last call."""
        gathered = {(tag, "scalar"): columns for tag, columns in self._scalars.items()} | self._items
        self._scalars.clear()
        self._items.clear()
        if max(len(gathered), len(self._file.keys)) > MAX_TAGS:
            raise ValueError(f"it has more than {MAX_TAGS:,} tags")
        return {(text(tag), text(kind)): columns for (tag, kind), columns in gathered.items()}
