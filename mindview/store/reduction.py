"""Smooth values, and pick the points that a chart needs."""

import numpy as np
from numpy.typing import NDArray

from mindview.readers import scanning

Values = NDArray[np.float64]


class Smoother:
    """The debiased exponential moving average, of values that may come in batches.

    A non-finite value stays as it is, and is not averaged in.
    """

    def __init__(self, weight: float, total: float = 0.0, count: int = 0) -> None:
        self.weight, self.total, self.count = weight, total, count  # Of the finite values so far.

    @np.errstate(all="ignore")
    def __call__(self, values: Values) -> Values:
        finite, weight = np.isfinite(values), self.weight
        sums = (values if finite.all() else values[finite]) * (1 - weight)
        if not len(sums):
            return values
        sums[0] += weight * self.total
        # Each pass doubles the number of earlier values in every sum, until their weight underflows.
        reach, decay = 1, weight
        while reach < len(sums) and decay > 0:
            sums[reach:] += decay * sums[:-reach]
            reach, decay = reach * 2, decay * decay
        self.total = float(sums[-1])
        biased = sums[: max(0, memory(weight, 1e-17) - self.count)]
        biased /= 1 - weight ** np.arange(self.count + 1, self.count + len(biased) + 1)
        self.count += len(sums)
        if len(sums) == len(values):
            return sums
        smoothed = values.copy()
        smoothed[finite] = sums
        return smoothed


def memory(weight: float, share: float) -> int:
    """After how many values all earlier ones together have less than this share of the average."""
    return int(np.log(share) / np.log(weight)) + 1 if weight else 0


def window(x: NDArray[np.number], low: float | None, high: float | None) -> slice:
    """The points between two positions on the x axis, and one beyond each, so that lines reach the edges."""
    above = np.ones(len(x), bool) if low is None else x >= low
    below = np.ones(len(x), bool) if high is None else x <= high
    first = int(above.argmax()) if above.any() else len(x)
    end = len(x) - int(below[::-1].argmax()) if below.any() else 0
    return slice(max(0, first - 1), end + 1)


def extremes(values: Values, max_points: int, smoothed: Values | None = None) -> NDArray[np.intp]:
    """At most `max_points` rising positions, which are these of each bucket, the most important first.

    Its highest, lowest and first non-finite value, the smoothed line's extremes, its last and first.
    A stride would hide a spike of one step. This keeps it at any zoom.
    """
    if len(values) <= max_points:
        return np.arange(len(values))
    raw, smooth = (
        np.ascontiguousarray(line, float) for line in (values, () if smoothed is None else smoothed)
    )
    return np.frombuffer(scanning.extremes(raw, smooth, max_points), np.int64)
