"""Scalar series, whole or reduced for a chart."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from mindview.jsonify import Float, Floats, Ints
from mindview.logs.folder import Logs
from mindview.store import reduction
from mindview.store.run import Run

Axis = Literal["step", "relative", "wall_time"]
MaxPoints = Annotated[int, Meta(ge=1, description="At most this many points a series, with its extremes.")]
MaxTotal = Annotated[
    int,
    Meta(ge=1, description="About this many points over all series, though each keeps a couple of dozen."),
]
MaxRuns = Annotated[int, Meta(ge=1, description="Only this many runs, the newest, and `keep_run` too.")]
Smoothing = Annotated[float, Meta(ge=0, lt=1, description="The weight of a debiased moving average.")]

MIN_SHARE = 24  # Of `max_total`: with fewer points, a curve loses its shape.


class Series(Struct, frozen=True):
    run: str
    tag: str
    count: int  # Of the whole series, however few points are sent.
    replaced: int
    first_wall_time: Float
    steps: Ints
    wall_times: Floats
    values: Floats
    smoothed: Floats | None


class SeriesList(Struct, frozen=True):
    series: list[Series]
    omitted_runs: int  # By `max_runs`.


@np.errstate(invalid="ignore", over="ignore")  # Wall times can be infinite.
def series(
    logs: Logs,
    tag: Annotated[Sequence[str], Meta(min_length=1)],
    run: Sequence[str] = (),
    max_points: MaxPoints | None = None,
    all_writes: bool = False,
    smoothing: Smoothing = 0,
    x: Axis = "step",
    x_min: float | None = None,
    x_max: float | None = None,
    max_total: MaxTotal | None = None,
    max_runs: MaxRuns | None = None,
    keep_run: str | None = None,
) -> SeriesList:
    """The points of each tag in each run. A range on the x axis includes one point beyond each end."""
    found, tags = [], list(dict.fromkeys(tag))
    runs, omitted = newest(logs.runs(run), tags, max_runs, keep_run)
    max_points = share(max_points, max_total, count_series(runs, tags))
    for each in runs:
        for name in tags:
            points = logs.scalars(each, name, all_writes=all_writes)
            if points is None:
                continue
            count = len(points.steps)
            began = float(points.wall_times[0]) if count else 0.0
            smoothed = reduction.smooth(points.values, smoothing) if smoothing else None
            if x_min is not None or x_max is not None:
                axis = points.steps if x == "step" else points.wall_times - (began if x == "relative" else 0)
                visible = reduction.window(axis, x_min, x_max)
                points, smoothed = points.take(visible), None if smoothed is None else smoothed[visible]
            if max_points is not None:
                kept = reduction.extremes(points.values, max_points)
                points, smoothed = points.take(kept), None if smoothed is None else smoothed[kept]
            found.append(Series(each.name, name, count, each.replaced(name), began, *points, smoothed))
    return SeriesList(found, omitted)


def newest(runs: list[Run], tags: Sequence[str], most: int | None, keep: str | None) -> tuple[list[Run], int]:
    """The latest to start of the runs that have one of the tags, in their order, and how many others do."""
    if most is None:
        return runs, 0
    holders = [run for run in runs if any(run.has(tag, "scalar") for tag in tags)]
    latest = set(sorted(holders, key=lambda run: -run.started)[:most])
    kept = [run for run in holders if run in latest or run.name == keep]
    return kept, len(holders) - len(kept)


def count_series(runs: Sequence[Run], tags: Sequence[str]) -> int:
    return sum(run.has(tag, "scalar") for run in runs for tag in tags)


def share(max_points: int | None, max_total: int | None, series: int) -> int | None:
    """The most points for each of this many series."""
    if max_total is None:
        return max_points
    each = max(MIN_SHARE, max_total // max(1, series))
    return each if max_points is None else min(each, max_points)
