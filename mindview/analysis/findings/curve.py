"""Summarise series in blocks, so that the rules cost the same whatever their length.

The functions here work along the last axis, on one series or on a row for each of many.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.ranks import MAX_VALUES, ranks_across
from mindview.lazy import cached_property
from mindview.readers.points import Points

BLOCKS = 200
MIN_BLOCK_POINTS = 5
MAX_BLOCK_POINTS = 501
SHORT_POINTS = 60  # With fewer, blocks are too coarse for a trend.
MAD_TO_SIGMA = 1.4826
MANY_WINDOWS = 500  # So many windows of a few values are quicker to sort side by side.

Values = NDArray[np.float64]


def stacked(rows: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """NumPy is slow along a short axis, so the longer one is made the contiguous one."""
    table = np.array(rows)
    return np.asfortranarray(table) if len(rows) > len(rows[0]) else table


def medians(values: NDArray[Any]) -> Any:
    """Several times faster than `np.median` on short arrays."""
    count = values.shape[-1]
    if count <= MAX_VALUES and values.size >= MANY_WINDOWS * count:
        low, high = ranks_across(np.moveaxis(values, -1, 0), (count - 1) // 2, count // 2)
        return low / 2 + high / 2
    ordered = values.copy()
    ordered.sort()
    if values.ndim == 1:  # An ellipsis would give arrays, on which arithmetic is slow.
        return ordered[(count - 1) // 2] / 2 + ordered[count // 2] / 2
    return ordered[..., (count - 1) // 2] / 2 + ordered[..., count // 2] / 2


def median(values: NDArray[Any]) -> float:
    return float(medians(values))


def noise_of(values: Values) -> Any:
    """The standard deviation around the trend, unmoved by outliers."""
    if values.shape[-1] < 3:
        return 0.0
    return MAD_TO_SIGMA * medians(np.abs(values[..., 2:] - 2 * values[..., 1:-1] + values[..., :-2])) / 6**0.5


def running_median(values: Values, first: int, last: int, extra: int = 0) -> Values:
    """For each position i, the median from i + first to i + last, an odd number. The ends repeat."""
    count, width = values.shape[-1] + extra, last - first + 1
    if width <= MAX_VALUES and values.size >= MANY_WINDOWS:
        padded = values.T.take(np.arange(first, count + last), axis=0, mode="clip")
        return ranks_across([padded[at : at + count] for at in range(width)], width // 2)[0].T
    positions = np.arange(count)[:, None] + np.arange(first, last + 1)
    windows = values.take(positions, axis=-1, mode="clip")
    windows.sort()
    return windows[..., (last - first) // 2]


def medians_beside(values: Values, width: int) -> tuple[Values, Values]:
    """For each position, the medians of the `width` values before it and after it, from one sort."""
    both = running_median(values, -width, -1, width + 1)
    return both[..., : values.shape[-1]], both[..., width + 1 :]


def _unsorted_blocks(values: Values, width: int) -> Values:
    if extra := values.shape[-1] % width:
        values = np.concatenate([values[..., :-extra], values[..., -width:]], axis=-1)
    return values.reshape(*values.shape[:-1], -1, width)


def in_blocks(values: Values, width: int, *ranks: int) -> list[Values]:
    """The value of each rank in blocks of `width`. The last overlaps the one before, so none is left out."""
    blocks = _unsorted_blocks(values, width)
    if width <= MAX_VALUES and values.size >= MANY_WINDOWS * width:
        return ranks_across(np.moveaxis(blocks, -1, 0), *ranks)
    blocks = np.sort(blocks)
    return [blocks[..., rank] for rank in ranks]


def leaps(values: Values, width: int) -> Values:
    """The greatest rise from one value to the next in each block, or 0."""
    rises = np.empty_like(values)
    rises[..., 0] = 0
    np.subtract(values[..., 1:], values[..., :-1], out=rises[..., 1:])
    greatest: Values = functools.reduce(np.maximum, np.moveaxis(_unsorted_blocks(rises, width), -1, 0))
    return np.maximum(greatest, 0)


class _Blocks:
    """At least MIN_BLOCK_POINTS finite values, with the median and the maximum of each block of them."""

    def __init__(self, values: Values) -> None:
        self.values, self.count = values, int(values.shape[-1])
        self.width = min(max(self.count // BLOCKS, MIN_BLOCK_POINTS), MAX_BLOCK_POINTS) | 1
        self.levels, self.peaks = in_blocks(values, self.width, self.width // 2, -1)
        self.positive = values.min(axis=-1) >= 0

    @cached_property
    def start(self) -> Any:
        """Where the series began. The first block's median misses a fall that is over in a few points."""
        level, first = self.levels[..., 0], self.values[..., 0]
        noise = noise_of(self.values[..., : max(self.width, 50)])
        steady = np.maximum(level, medians(self.values[..., :3]) - noise)
        return np.where(first - level > 3 * noise, first, steady)[()]

    @cached_property
    def trend(self) -> tuple[Values, int]:
        """The series without its noise, and how many points each value stands for."""
        if self.count < SHORT_POINTS:
            return running_median(self.values, -1, 1), 1
        reach = max(1, self.levels.shape[-1] // 50)
        return running_median(self.levels, -reach, reach), self.width

    def tail(self, share: float, at_least: int = 3) -> Values:
        return self.values[..., -max(at_least, int(self.count * share)) :]


class Stack(_Blocks):
    """Series of one length, a row for each. Calling NumPy costs more than a short series does."""

    def __init__(self, series: Sequence[Points], values: Values) -> None:
        super().__init__(values)
        self.series = series


class Curve(_Blocks):
    def __init__(self, points: Points) -> None:
        super().__init__(points.values)
        self.points, self.steps = points, points.steps

    def nearest(self, level: float, start: int, stop: int) -> int:
        """The position of the logged value that best stands for a level, which a sentence can quote."""
        start = min(max(0, start), self.count - 1)
        return start + int(np.abs(self.values[start : max(stop, start + 1)] - level).argmin())

    def ending(self, level: float, points: int) -> int:
        """The last position, unless its value is far from the level at which the series ends."""
        if abs(self.values[-1] - level) <= abs(level) / 10 or self.values[-1] > level > self.values[-3]:
            return self.count - 1
        return self.nearest(level, self.count - max(3, points), self.count)

    def step(self, position: int) -> int:
        return int(self.steps[position])


def finite(points: Points) -> Points:
    return points if (mask := np.isfinite(points.values)).all() else points.take(mask)


def curve_of(points: Points) -> Curve | None:
    points = finite(points)
    return Curve(points) if len(points.steps) >= MIN_BLOCK_POINTS else None
