"""Put the histograms of all steps on the same bins, as MindInsight does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mindview.analysis import tensors as analysis
from mindview.analysis.histograms import Doubles, rebin
from mindview.analysis.tensors import TensorStatistics
from mindview.readers.values.tensors import decode_tensor

MAX_BINS = 30
Rows = list[tuple[float, float, float]]  # Left edge, width and count.


class Spread(NamedTuple):
    """One step's finite values."""

    low: float
    high: float
    buckets: Doubles  # Rows of left edge, right edge and count.


def bins_for(count: float) -> int:
    if count <= 10:
        return 1 if not count else 2 if count <= 5 else 3
    return min(math.ceil(count / 10) + 1, MAX_BINS)


def edges_over(low: float, high: float, bins: int) -> Doubles:
    """A single value gets a range of 1. Halves keep the distance of two huge numbers finite."""
    if low >= high:
        low, high = low - 0.5, low + 0.5
    return np.maximum.accumulate(np.linspace(low / 2, high / 2, bins + 1) * 2)


@np.errstate(over="ignore")
def rows_of(edges: Doubles, counts: Sequence[float]) -> Rows:
    return list(zip(edges[:-1].tolist(), np.diff(edges).tolist(), counts, strict=True))


def on_common_bins(steps: Sequence[Spread]) -> list[Rows]:
    filled = [step for step in steps if step.buckets[:, 2].any()]
    edges = edges_over(
        min((step.low for step in filled), default=0),
        max((step.high for step in filled), default=0),
        bins_for(max((step.buckets[:, 2].sum() for step in filled), default=0)),
    )
    return [rows_of(edges, _counts(step.buckets, edges)) for step in steps]


def _counts(buckets: Doubles, edges: Doubles) -> list[int]:
    """Shares are rounded up, but then the smallest are rounded down while the total is above the truth."""
    shares = rebin(buckets, edges)[1:-1].round(6)
    counts = np.ceil(shares)
    excess = int(counts.sum() - round(buckets[:, 2].sum()))
    counts[np.argsort(shares - counts, kind="stable")[: max(excess, 0)]] -= 1
    return [max(int(count), 0) for count in counts]


def describe_tensor(
    payload: bytes, log_format: str
) -> tuple[str, tuple[int, ...], TensorStatistics | None, Spread]:
    tensor = decode_tensor(payload, log_format)
    values, spread = tensor.values, Spread(0, 0, np.empty((0, 3)))
    whole = analysis.statistics(values)
    if whole and whole.min is not None and whole.max is not None:
        edges = edges_over(whole.min, whole.max, bins_for(whole.count - whole.nonfinite_count))
        counts = analysis.count_between(values, edges)
        spread = Spread(whole.min, whole.max, np.column_stack([edges[:-1], edges[1:], counts]))
    return tensor.dtype, values.shape, whole, spread
