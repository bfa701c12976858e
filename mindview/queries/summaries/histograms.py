"""Histograms as they were logged, or on one axis for drawing."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict
from numpy.typing import NDArray

from mindview.analysis import histograms as analysis
from mindview.jsonify import Float, Floats
from mindview.logs.folder import Logs
from mindview.queries.summaries.items import AllWrites, ItemSeries, Limit, Offset, Step
from mindview.readers.values.histograms import Histogram, decode_histogram

MAX_DRAWN_STEPS = 1_000
MAX_BINS = 201

_BUCKET = {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}
Buckets = Annotated[
    NDArray[np.float64],
    Meta(
        description="Left edge, right edge and count.", extra_json_schema={"type": "array", "items": _BUCKET}
    ),
]


class HistogramItem(Struct, frozen=True):
    """`count` includes non-finite values. Their own counts are null where the format does not log them."""

    step: int
    wall_time: Float
    count: int
    min: Float | None
    max: Float | None
    sum: Float | None
    nan_count: int | None
    pos_inf_count: int | None
    neg_inf_count: int | None
    buckets: Buckets


class HistogramList(Struct, frozen=True):
    items: list[HistogramItem]


class BinnedStep(Struct, frozen=True):
    step: int
    wall_time: Float
    count: int
    min: Float | None
    max: Float | None
    nan_count: int | None
    pos_inf_count: int | None
    neg_inf_count: int | None
    faulty: bool  # Has non-finite values, counted or not.
    counts: Floats
    below: Float  # The values outside the edges.
    above: Float
    percentiles: Floats


class BinnedHistograms(Struct, frozen=True):
    edges: Floats
    percentiles: Floats
    items: list[BinnedStep]
    total: int  # Steps in the range, however few are sent.
    clipped: int  # Those of them that reach beyond the edges.
    first_nonfinite_step: int | None
    first_clipped_step: int | None


def histograms(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    offset: Offset = 0,
    limit: Limit | None = None,
    all_writes: AllWrites = False,
) -> HistogramList:
    """A tag's histograms, with the buckets that were logged."""
    series = ItemSeries(logs, run, tag, "histogram", all_writes=all_writes)
    found = series.decoded(series.select(step, offset, limit), decode_histogram)
    return HistogramList([HistogramItem(item.step, item.wall_time, **asdict(each)) for item, each in found])


def binned(
    logs: Logs,
    run: str,
    tag: str,
    step_min: int | None = None,
    step_max: int | None = None,
    max_items: Annotated[int, Meta(ge=5, le=MAX_DRAWN_STEPS)] = 100,
    bins: Annotated[int, Meta(ge=1, le=MAX_BINS, description="Rounded up to an odd number.")] = 41,
    full_range: Annotated[bool, Meta(description="Let exploded steps stretch the range.")] = False,
    all_writes: AllWrites = False,
) -> BinnedHistograms:
    """A tag's histograms on common bins, with percentiles.

    Of more than `max_items` steps, evenly spaced ones are sent, with the widest and the first non-finite one.
    """
    series = ItemSeries(logs, run, tag, "histogram", all_writes=all_writes)
    wanted = [
        item
        for item in series.items
        if (step_min is None or item.step >= step_min) and (step_max is None or item.step <= step_max)
    ]
    outlines = list(series.summarised(wanted, _outline))
    lows, highs, faults = np.array([outline for _, outline in outlines]).reshape(-1, 3).T
    faulty = faults > 0
    low, high = analysis.common_range(lows, highs, keep_outliers=full_range)
    edges = analysis.bin_edges(low, high, bins)
    drawn = {
        outlines[at][0]: bool(faulty[at]) for at in analysis.steps_to_draw(lows, highs, faulty, max_items)
    }
    items = []
    for item, each in series.decoded(list(drawn), _tightened):
        counts = analysis.rebin(each.buckets, edges)
        logged = each.count, each.min, each.max, each.nan_count, each.pos_inf_count, each.neg_inf_count
        spread = counts[1:-1], float(counts[0]), float(counts[-1]), analysis.percentiles(each.buckets)
        items.append(BinnedStep(item.step, item.wall_time, *logged, drawn[item], *spread))
    clipped = (lows < low) | (highs > high)
    firsts = (outlines[each.argmax()][0].step if each.any() else None for each in (faulty, clipped))
    return BinnedHistograms(edges, analysis.PERCENTILES, items, len(outlines), int(clipped.sum()), *firsts)


def _tightened(payload: bytes, log_format: str) -> Histogram:
    """Buckets can reach beyond the values in them: MindSpore gives a constant a wide one."""
    each = decode_histogram(payload, log_format)
    if each.min is not None and each.max is not None and -np.inf < each.min <= each.max < np.inf:
        each.buckets[:, :2] = each.buckets[:, :2].clip(each.min, each.max)
    return each


def _outline(payload: bytes, log_format: str) -> tuple[float, float, bool]:
    """A histogram's extent, and whether it has non-finite values."""
    each = _tightened(payload, log_format)
    counted = each.nan_count or each.pos_inf_count or each.neg_inf_count
    implied = not np.isfinite([each.min or 0, each.max or 0]).all()
    return *analysis.extent(each.buckets), bool(counted or implied)
