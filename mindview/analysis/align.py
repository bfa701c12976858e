"""Bring series with different steps onto common ones: by interpolation, never by extrapolation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.readers.points import NO_POINTS, Points

Steps = NDArray[np.int64]
Values = NDArray[np.float64]


class Spread(NamedTuple):
    """Statistics of the finite values at each step. `std` is NaN for fewer than two, and all are for none."""

    mean: Values
    std: Values
    min: Values
    max: Values
    counts: NDArray[np.int64]


def resample(points: Points, steps: Steps) -> tuple[slice, Values]:
    """Which of the rising `steps` lie within the series, and its values there."""
    own = points.steps
    if np.array_equal(own, steps):
        return slice(None), points.values
    if not len(own):
        return slice(0), points.values
    within = slice(int(steps.searchsorted(own[0])), int(steps.searchsorted(own[-1], side="right")))
    # Offsets stay exact as floats where the steps themselves, such as nanoseconds, would not.
    wanted, known = ((each - own[0]).view(np.uint64) for each in (steps[within], own))
    return within, np.interp(wanted, known, points.values)


def place(points: Points, axis: Points) -> tuple[Values, NDArray[np.intp]]:
    """The axis's value at each step where it has a finite one, and which of the points those are."""
    x = axis.values
    if not np.array_equal(axis.steps, points.steps):  # Else they were written together, and pair up.
        _, latest = np.unique(axis.steps[::-1], return_index=True)
        steps, order = np.unique(points.steps, return_inverse=True)
        within, values = resample(axis.take(len(x) - 1 - latest), steps)
        x = np.full(len(steps), np.nan)
        x[within] = values
        x = x[order]
    placed = np.flatnonzero(np.isfinite(x))
    return x[placed], placed


@np.errstate(all="ignore")
def by_step(points: Points) -> tuple[Points, Points, Points]:
    """The mean, lowest and highest finite write at each step. All are `points` if its steps rise."""
    if (points.steps[1:] > points.steps[:-1]).all():
        return points, points, points
    ordered = points.take(points.steps.argsort(kind="stable"))
    steps, starts = np.unique(ordered.steps, return_index=True)
    finite = np.isfinite(ordered.values)
    values, times = np.where(finite, ordered.values, np.nan), ordered.wall_times[starts]
    mean = np.add.reduceat(np.where(finite, values, 0), starts) / np.add.reduceat(finite, starts)
    low, high = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    return Points(steps, times, mean), Points(steps, times, low), Points(steps, times, high)


def all_steps(series: Sequence[Points]) -> Steps:
    if not series:
        return NO_POINTS.steps
    first = series[0].steps
    others = [points.steps for points in series[1:] if not np.array_equal(points.steps, first)]
    if not others:
        return first
    steps = np.sort(np.concatenate([first, *others]))
    return steps.compress(np.append(True, steps[1:] != steps[:-1]))


@np.errstate(all="ignore")
def spread(series: Sequence[Points], steps: Steps) -> Spread:
    """Welford's method, one series at a time: memory does not grow with their number."""
    counts = np.zeros(len(steps), np.int64)
    mean, squares = np.zeros((2, len(steps)))
    low, high = np.full((2, len(steps)), np.nan)
    for points in series:
        within, values = resample(points, steps)
        finite = np.isfinite(values)
        where: slice | NDArray[np.intp] = within
        if not finite.all():
            where, values = np.flatnonzero(finite) + (within.start or 0), values[finite]
        counts[where] += 1
        distance = values - mean[where]
        mean[where] += distance / counts[where]
        squares[where] += distance * (values - mean[where])
        low[where], high[where] = np.fmin(low[where], values), np.fmax(high[where], values)
    mean[counts == 0] = np.nan
    return Spread(mean, np.where(counts > 1, np.sqrt(squares / (counts - 1)), np.nan), low, high, counts)
