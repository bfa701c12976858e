"""Many groups of runs at once, each as a mean with a band, along any x axis."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from mindview.analysis.align import NO_POINTS, Values
from mindview.errors import BadInput
from mindview.jsonify import Floats, Ints
from mindview.logs.folder import Logs
from mindview.queries.curves.aggregate import CHART_ALIGNED_VALUES, Aggregate, combine, place, smoothed
from mindview.queries.curves.scalars import Axis, MaxPoints, MaxTotal, Smoothing, share
from mindview.store.run import Run
from mindview.store.series import Points

# Alignment works on whole numbers, so another axis is cut into this many parts.
GRID_PARTS = 2**52

Names = Annotated[Sequence[str], Meta(min_length=1)]


class GroupSeries(Struct, frozen=True):
    group: str
    tag: str
    x: Floats
    mean: Floats
    std: Floats
    min: Floats
    max: Floats
    count: Ints


class GroupSeriesList(Struct, frozen=True):
    series: list[GroupSeries]


def groups(
    logs: Logs,
    tag: Names,
    run: Names,
    group: Annotated[Sequence[str], Meta(description="The name of each run's group, in the order of `run`.")],
    max_points: MaxPoints = 1000,
    max_total: MaxTotal | None = None,
    smoothing: Smoothing = 0,
    x: Axis = "step",
    x_tag: str | None = None,
    x_min: float | None = None,
    x_max: float | None = None,
    all_writes: bool = False,
) -> GroupSeriesList:
    """Each group's mean, sample deviation and range. Its runs are aligned on the x axis, or on `x_tag`."""
    if len(group) != len(run):
        raise BadInput(f"Give one group for each run, not {len(group)} for {len(run)}.", "bad_parameter")
    group_of = dict(zip(run, group, strict=True))
    members: dict[tuple[str, str], list[Run]] = {}
    for each in logs.runs(run):
        for name in dict.fromkeys(tag):
            if each.has(name, "scalar"):
                members.setdefault((group_of[each.name], name), []).append(each)
    most = share(max_points, max_total, len(members))
    budget = CHART_ALIGNED_VALUES // max(1, len(members))
    found, read = [], partial(logs.scalars, all_writes=all_writes)
    for (label, name), runs in members.items():
        series = {each: smoothed(points, smoothing) for each in runs if (points := read(each, name))}
        if x == "step" and x_tag is None:
            spread = combine(list(series.values()), most, x_min, x_max, budget)
            positions = spread.steps.astype(np.float64)
        else:
            placed = [
                _along(points, _clock(points, x) if x_tag is None else read(each, x_tag) or NO_POINTS)
                for each, points in series.items()
            ]
            positions, spread = _combine_along(placed, most, (x_min, x_max), budget)
        if len(positions):
            found.append(
                GroupSeries(
                    label, name, positions, spread.mean, spread.std, spread.min, spread.max, spread.count
                )
            )
    return GroupSeriesList(found)


@np.errstate(all="ignore")
def _clock(points: Points, x: Axis) -> Points:
    return points._replace(values=points.wall_times - (points.wall_times[:1] if x == "relative" else 0))


def _along(points: Points, axis: Points) -> tuple[Values, Points]:
    """The points that have a place on the axis, and their places."""
    positions, kept = place(points, axis)
    return positions, points.take(kept)


@np.errstate(all="ignore")
def _combine_along(
    placed: Sequence[tuple[Values, Points]],
    most: int | None,
    window: tuple[float | None, float | None],
    budget: int,
) -> tuple[Values, Aggregate]:
    """Each run is taken in order of x. Of its points at one x, the latest counts."""
    everywhere = np.unique(np.concatenate([np.empty(0), *(positions for positions, _ in placed)]))
    low, high = everywhere[[0, -1]] if len(everywhere) else np.zeros(2)
    part = max(high / GRID_PARTS - low / GRID_PARTS, np.finfo(float).tiny)

    def on_grid(positions: Values) -> Values:
        return np.asarray((positions / 2 - low / 2) / part)

    series = []
    for positions, points in placed:
        steps, latest = np.unique(on_grid(positions[::-1]).astype(np.int64), return_index=True)
        series.append(points.take(len(positions) - 1 - latest)._replace(steps=steps))
    first, last = (None if end is None else float(on_grid(np.array(end))) for end in window)
    spread = combine(series, most, first, last, budget)
    return everywhere[on_grid(everywhere).astype(np.int64).searchsorted(spread.steps)], spread
