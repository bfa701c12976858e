"""Series combined by step: many runs into a mean with a band, or one tag against another."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from mindview.analysis import align
from mindview.errors import TooLarge
from mindview.jsonify import Float, Floats, Ints
from mindview.logs.folder import Logs
from mindview.queries.curves.scalars import (
    MaxPoints,
    MaxRuns,
    MaxTotal,
    Smoothing,
    count_series,
    newest,
    share,
)
from mindview.store import reduction
from mindview.store.series import Points

MAX_ALIGNED_VALUES = 200_000_000  # Runs times distinct steps.
CHART_ALIGNED_VALUES = 20_000_000  # With `max_points`, steps are thinned beforehand to stay near this.


class Aggregate(Struct, frozen=True):
    steps: Ints
    mean: Floats
    std: Floats
    min: Floats
    max: Floats
    count: Ints  # How many runs have a finite value at each step.


class SeriesAgainst(Struct, frozen=True):
    run: str
    tag: str
    count: int
    first_wall_time: Float
    x: Floats
    steps: Ints
    wall_times: Floats
    values: Floats
    smoothed: Floats | None


class SeriesAgainstList(Struct, frozen=True):
    series: list[SeriesAgainst]
    omitted_runs: int  # By `max_runs`.


def aggregate(
    logs: Logs,
    tag: str,
    run: Sequence[str] = (),
    max_points: MaxPoints | None = None,
    smoothing: Smoothing = 0,
    x_min: float | None = None,
    x_max: float | None = None,
    all_writes: bool = False,
) -> Aggregate:
    """The mean, sample deviation and range of a tag over runs, at every step that any of them has."""
    found = (logs.scalars(each, tag, all_writes=all_writes) for each in logs.runs(run))
    return combine(
        [smoothed(points, smoothing) for points in found if points is not None], max_points, x_min, x_max
    )


def smoothed(points: Points, weight: float) -> Points:
    return points._replace(values=reduction.smooth(points.values, weight)) if weight else points


def combine(
    series: Sequence[Points],
    max_points: int | None,
    x_min: float | None,
    x_max: float | None,
    budget: int = CHART_ALIGNED_VALUES,
) -> Aggregate:
    """Where a series' steps go back, as those of every write do, each rising part counts by itself."""
    series = [part for points in series for part in _rising_parts(points)]
    steps = align.all_steps(series)
    steps = steps[reduction.window(steps, x_min, x_max)]
    size = len(series) * len(steps)
    if max_points is not None and size > max(budget, 2 * sum(len(p.steps) for p in series)):
        steps = _thin(steps, series, max(max_points, budget // len(series)))
    elif size > MAX_ALIGNED_VALUES:
        raise TooLarge(
            f"Aligning {len(series):,} runs on {len(steps):,} steps takes more than {MAX_ALIGNED_VALUES:,} "
            "values. Pass max_points, or name fewer runs."
        )
    spread = align.spread(series, steps)
    if max_points is None or len(steps) <= max_points:
        return Aggregate(steps, *spread)
    lines = (spread.max, spread.min, spread.mean)[:max_points]
    kept = np.unique(np.concatenate([reduction.extremes(line, max_points // len(lines)) for line in lines]))
    return Aggregate(steps[kept], *(column[kept] for column in spread))


def _rising_parts(points: Points) -> list[Points]:
    starts = np.flatnonzero(points.steps[1:] <= points.steps[:-1]) + 1
    return [points.take(slice(*ends)) for ends in pairwise([0, *starts, None])]


def _thin(steps: align.Steps, series: Sequence[Points], count: int) -> align.Steps:
    """About `count` of the steps: half evenly spread, and half where the runs have their extremes."""
    kept = [steps[np.linspace(0, len(steps) - 1, count // 2 + 2).astype(np.intp)]]
    for points in series:
        shown = points.take((points.steps >= steps[0]) & (points.steps <= steps[-1]))
        kept.append(shown.steps[reduction.extremes(shown.values, max(2, count // 2 // len(series)))])
    return np.unique(np.concatenate(kept))


def against(
    logs: Logs,
    tag: Annotated[Sequence[str], Meta(min_length=1)],
    x_tag: str,
    run: Sequence[str] = (),
    max_points: MaxPoints | None = None,
    smoothing: Smoothing = 0,
    x_min: float | None = None,
    x_max: float | None = None,
    max_total: MaxTotal | None = None,
    max_runs: MaxRuns | None = None,
    keep_run: str | None = None,
    all_writes: bool = False,
) -> SeriesAgainstList:
    """Each tag's points in step order, with `x_tag` at the same step as x. The range is one of x."""
    found = []
    runs, omitted = newest(
        [each for each in logs.runs(run) if each.has(x_tag, "scalar")], tag, max_runs, keep_run
    )
    max_points = share(max_points, max_total, count_series(runs, tag))
    for each in runs:
        if (axis := logs.scalars(each, x_tag, all_writes=all_writes)) is None:
            continue
        for name in dict.fromkeys(tag):
            if (points := logs.scalars(each, name, all_writes=all_writes)) is None:
                continue
            x, kept = place(points, axis)
            count, visible = len(x), reduction.window(x, x_min, x_max)
            x, kept = x[visible], kept[visible]
            if max_points is not None:
                extremes = reduction.extremes(points.values[kept], max_points)
                x, kept = x[extremes], kept[extremes]
            smooth = smoothed(points, smoothing).values[kept] if smoothing else None
            began = float(points.wall_times[0]) if count else 0.0
            found.append(SeriesAgainst(each.name, name, count, began, x, *points.take(kept), smooth))
    return SeriesAgainstList(found, omitted)


def place(points: Points, axis: Points) -> tuple[align.Values, NDArray[np.intp]]:
    """The axis's value at each step where it has a finite one, and which of the points those are."""
    x = axis.values
    if not np.array_equal(axis.steps, points.steps):  # Else they were written together, and pair up.
        _, latest = np.unique(axis.steps[::-1], return_index=True)
        steps, order = np.unique(points.steps, return_inverse=True)
        within, values = align.resample(axis.take(len(x) - 1 - latest), steps)
        x = np.full(len(steps), np.nan)
        x[within] = values
        x = x[order]
    placed = np.flatnonzero(np.isfinite(x))
    return x[placed], placed
