"""Series combined by step: many runs into a mean with a band, or one tag against another."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from mindview.analysis import align
from mindview.errors import TooLarge
from mindview.jsonify import Floats, Ints
from mindview.logs.folder import Logs
from mindview.queries.curves.sampling import MIN_EXACT_POINTS, Sampler, partner
from mindview.queries.curves.scalars import (
    AllLines,
    LineFacts,
    MaxPoints,
    MaxRuns,
    MaxTotal,
    Reading,
    Smoothing,
    choose,
    newest,
    share,
)
from mindview.readers.points import Points
from mindview.store import reduction
from mindview.store.drawing import EXACT_POINTS
from mindview.store.lines import Line

MAX_ALIGNED_VALUES = 200_000_000  # Runs times distinct steps.
CHART_ALIGNED_VALUES = 20_000_000  # With `max_points`, steps are thinned beforehand to stay near this.


class Aggregate(Struct, frozen=True):
    steps: Ints
    mean: Floats
    std: Floats
    min: Floats
    max: Floats
    count: Ints  # How many runs have a finite value at each step.
    replaced: int  # Points of these runs that resumes set aside.
    approximate: bool  # A very long series was reduced before it was aligned.


class SeriesAgainst(LineFacts, frozen=True):
    approximate: bool  # It or its axis is very long, and was reduced before they were aligned.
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
    read_as: Reading = "auto",
) -> Aggregate:
    """The mean, sample deviation and range of a tag over runs, at every step that any of them has."""
    chosen = choose(logs, logs.runs(run), [tag], "writes" if all_writes else read_as)
    sampler = Sampler(len(chosen), max_points, smoothing)
    series = [sampler.within(each.line, *step_range(each.line, x_min, x_max)).shown for each in chosen]
    steps, spread = combine(series, max_points, x_min, x_max)
    return Aggregate(steps, *spread, sum(each.replaced for each in chosen), sampler.approximate)


def step_range(line: Line, low: float | None, high: float | None) -> tuple[float | None, float | None]:
    """The steps of a line that can bear on a range. Any may where they do not rise."""
    return (low, high) if line.order == "step" and line.count > MIN_EXACT_POINTS else (None, None)


def combine(
    series: Sequence[Points],
    max_points: int | None,
    x_min: float | None,
    x_max: float | None,
    budget: int = CHART_ALIGNED_VALUES,
) -> tuple[align.Steps, align.Spread]:
    merged = [align.by_step(points) for points in series]
    series = [mean for mean, _, _ in merged]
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
    spread = spread_at(merged, steps)
    if max_points is None or len(steps) <= max_points:
        return steps, spread
    lines = (spread.max, spread.min, spread.mean)[:max_points]
    kept = np.unique(np.concatenate([reduction.extremes(line, max_points // len(lines)) for line in lines]))
    return steps[kept], align.Spread._make(column[kept] for column in spread)


def spread_at(merged: Sequence[tuple[Points, Points, Points]], steps: align.Steps) -> align.Spread:
    """A run's writes at one step count as their mean, but the range covers them all."""
    spread = align.spread([mean for mean, _, _ in merged], steps)
    if ends := [end for mean, low, high in merged if low is not mean for end in (low, high)]:
        wider = align.spread(ends, steps)
        return spread._replace(min=np.fmin(spread.min, wider.min), max=np.fmax(spread.max, wider.max))
    return spread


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
    all_lines: AllLines = False,
    read_as: Reading = "auto",
) -> SeriesAgainstList:
    """Each tag's points in their order, with `x_tag` at the same step as x. The range is one of x."""
    found, read_as = [], "writes" if all_writes else read_as
    runs, omitted = newest(
        [each for each in logs.runs(run) if each.has(x_tag, "scalar")], tag, max_runs, keep_run
    )
    chosen = choose(logs, runs, tag, read_as, all_lines)
    max_points = share(max_points, max_total, len(chosen))
    sampler = Sampler(1, max_points, smoothing)
    for each in chosen:
        sampler.approximate = False
        x, drawn = sampler.against(
            each.line, partner(each.run.lines(x_tag, read_as), each.line), x_min, x_max
        )
        facts = each.facts(drawn.smoothing_error)
        if each.line.count <= EXACT_POINTS:
            facts["count"] = len(x)
        visible = reduction.window(x, x_min, x_max)
        x, drawn = x[visible], drawn.take(visible)
        if max_points is not None:
            kept = reduction.extremes(drawn.points.values, max_points, drawn.smoothed)
            x, drawn = x[kept], drawn.take(kept)
        columns = facts | drawn.points._asdict()
        found.append(SeriesAgainst(**columns, x=x, smoothed=drawn.smoothed, approximate=sampler.approximate))
    return SeriesAgainstList(found, omitted)
