"""Many groups of runs at once, each as a mean with a band, along any x axis."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from mindview.analysis import align
from mindview.analysis.align import Spread, Values
from mindview.errors import BadInput
from mindview.jsonify import Floats, Ints
from mindview.logs.folder import Logs
from mindview.queries.curves.aggregate import CHART_ALIGNED_VALUES, combine, spread_at, step_range
from mindview.queries.curves.sampling import MIN_EXACT_POINTS, Sampler, partner
from mindview.queries.curves.scalars import Chosen, MaxPoints, MaxTotal, Reading, Smoothing, choose, share
from mindview.store.drawing import Drawn
from mindview.store.lines import Axis, Line, Order

# Alignment works on whole numbers, so another axis is cut into this many parts.
GRID_PARTS = 2**52

Names = Annotated[Sequence[str], Meta(min_length=1)]


class RawSpread(Struct, frozen=True):
    mean: Floats
    std: Floats
    min: Floats
    max: Floats


class GroupSeries(Struct, frozen=True):
    group: str
    tag: str
    x: Floats
    mean: Floats
    std: Floats
    min: Floats
    max: Floats
    count: Ints
    raw: RawSpread | None  # With smoothing, the same of the logged values.
    points: int  # Of its longest line.
    order: Order  # "write" if steps cannot order one of its lines.
    replaced: int
    approximate: bool  # A very long line was reduced before it was aligned.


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
    read_as: Reading = "auto",
) -> GroupSeriesList:
    """Each group's mean, sample deviation and range. Its runs are aligned on the x axis, or on `x_tag`."""
    if len(group) != len(run):
        raise BadInput(f"Give one group for each run, not {len(group)} for {len(run)}.", "bad_parameter")
    group_of = {logs.run(name).name: label for name, label in zip(run, group, strict=True)}
    read_as = "writes" if all_writes else read_as
    chosen = choose(logs, logs.runs(run), tag, read_as)
    members: dict[tuple[str, str], list[Chosen]] = {}
    for each in chosen:
        members.setdefault((group_of[each.run.name], each.tag), []).append(each)
    most = share(max_points, max_total, len(members))
    budget = CHART_ALIGNED_VALUES // max(1, len(members))
    found = []
    for (label, name), own in members.items():
        sampler = Sampler(len(own), most, smoothing)
        if x == "step" and x_tag is None:
            series = [sampler.within(each.line, *step_range(each.line, x_min, x_max)) for each in own]
            steps, spread = combine([drawn.shown for drawn in series], most, x_min, x_max, budget)
            positions = steps.astype(np.float64)
        else:
            placed = [
                _along(sampler, each.line, x, x_min, x_max)
                if x_tag is None
                else sampler.against(
                    each.line, partner(each.run.lines(x_tag, read_as), each.line), x_min, x_max
                )
                for each in own
            ]
            grid = _Grid([places for places, _ in placed])
            series = [grid.snap(*each) for each in placed]
            window = grid.step_of(x_min), grid.step_of(x_max)
            steps, spread = combine([drawn.shown for drawn in series], most, *window, budget)
            positions = grid.places_of(steps)
        raw = spread_at([align.by_step(drawn.points) for drawn in series], steps) if smoothing else None
        found.append(_describe(label, name, own, positions, spread, raw, sampler.approximate))
    return GroupSeriesList(found)


def _describe(
    label: str,
    tag: str,
    own: Sequence[Chosen],
    x: Values,
    spread: Spread,
    raw: Spread | None,
    approximate: bool,
) -> GroupSeries:
    return GroupSeries(
        label,
        tag,
        x,
        *spread,
        RawSpread(*raw[:4]) if raw else None,
        max(each.line.count for each in own),
        "write" if any(each.line.order == "write" for each in own) else "step",
        sum(each.replaced for each in own),
        approximate,
    )


@np.errstate(all="ignore")
def _along(
    sampler: Sampler, line: Line, x: Axis, low: float | None, high: float | None
) -> tuple[Values, Drawn]:
    """The points that have a place in time or in the order written, and their places."""
    drawn = sampler.within(line, *((low, high) if line.count > MIN_EXACT_POINTS else (None, None)), x)
    origin = line.first_time if x == "relative" else 0
    places = drawn.positions.astype(np.float64) if x == "write" else drawn.points.wall_times - origin
    finite = np.flatnonzero(np.isfinite(places))
    return places[finite], drawn.take(finite)


class _Grid:
    """Whole numbers that stand for places on another axis."""

    def __init__(self, places: Sequence[Values]) -> None:
        self._places = np.unique(np.concatenate(places))
        self._low, high = self._places[[0, -1]] if len(self._places) else np.zeros(2)
        self._part = max(high / GRID_PARTS - self._low / GRID_PARTS, np.finfo(float).tiny)

    def snap(self, places: Values, drawn: Drawn) -> Drawn:
        """A run is taken in order of x. Of its points at one x, the latest counts."""
        steps, latest = np.unique(self._scale(places[::-1]).astype(np.int64), return_index=True)
        drawn = drawn.take(len(places) - 1 - latest)
        return drawn._replace(points=drawn.points._replace(steps=steps))

    def step_of(self, place: float | None) -> float | None:
        return None if place is None else float(self._scale(np.array(place)))

    def places_of(self, steps: align.Steps) -> Values:
        return self._places[self._scale(self._places).astype(np.int64).searchsorted(steps)]

    @np.errstate(all="ignore")
    def _scale(self, places: Values) -> Values:
        return np.asarray((places / 2 - self._low / 2) / self._part)
