"""Summaries of consecutive points, from which a long series is drawn and measured without being read."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MARK = np.dtype([("position", "<i8"), ("step", "<i8"), ("wall_time", "<f8"), ("value", "<f8")])
# The lowest and highest are of the finite values, and `bad` is the first other. The first point stands in
# for any that a page lacks.
MARKS = "first", "last", "low", "high", "bad"
PAGE = np.dtype(
    [
        *[(name, "<i8") for name in ("crc", "count", "finite")],
        ("sum", "<f8"),  # Of the finite values.
        *[(name, "<i8") for name in ("min_step", "max_step")],
        *[(name, "<f8") for name in ("min_time", "max_time")],
        *[(name, MARK) for name in MARKS],
    ]
)

Pages = NDArray[np.void]


def shifted(summaries: bytearray, by: Any) -> Pages:
    """Add a number to all positions in place, or one to those of each page."""
    words = np.frombuffer(summaries, np.int64).reshape(-1, PAGE.itemsize // 8)
    stride = MARK.itemsize // 8
    words[:, -len(MARKS) * stride :: stride] += np.reshape(by, (-1, 1))
    return np.frombuffer(summaries, PAGE)


@np.errstate(all="ignore")
def merge(pages: Pages, starts: NDArray[np.intp]) -> Pages:
    """One summary for each group of pages, from one of `starts` up to the next."""
    if len(starts) == len(pages):
        return pages
    merged = np.zeros(len(starts), PAGE)
    for name in "count", "finite", "sum":
        merged[name] = np.add.reduceat(pages[name], starts)
    for name, reduce in ("min", np.minimum), ("max", np.maximum):
        for field in f"{name}_step", f"{name}_time":
            merged[field] = reduce.reduceat(pages[field], starts)
    finite = pages["finite"].copy()
    chosen = (
        starts,
        np.append(starts[1:], len(pages)) - 1,
        _first_highest(np.where(finite, -pages["low"]["value"], -np.inf), starts),
        _first_highest(np.where(finite, pages["high"]["value"], -np.inf), starts),
        _first_highest(finite < pages["count"], starts),
    )
    for name, which in zip(MARKS, chosen, strict=True):
        merged[name] = pages[name][which]
    return merged


def _first_highest(values: NDArray[Any], starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each group first has its highest value. There must be no NaN."""
    highest = np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(values)))
    found = np.flatnonzero(values == highest)
    return found[found.searchsorted(starts)]
