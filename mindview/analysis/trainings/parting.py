"""Find the step where two curves part."""

import numpy as np

from mindview.analysis.align import Values, resample
from mindview.readers.points import Points

SAME = 1e-6  # Relative. One writer keeps 32 bits of a value, and another 64.
VISIBLE = 0.01  # Of the curves' range.
NOISE_FACTOR = 4
NOISE_POINTS = 8  # Fewer say nothing of the noise.
WINDOWS = 25


def side_by_side(a: Points, b: Points) -> tuple[Points, Values]:
    """The sparser curve where both have points, and the other's values at its steps. Steps must rise."""
    sparse, dense = sorted(
        (a, b), key=lambda each: len(each.steps) / (int(each.steps[-1]) - int(each.steps[0]) + 1)
    )
    within, values = resample(dense, sparse.steps)
    return sparse.take(within), values


@np.errstate(all="ignore")
def parting(a: Values, b: Values) -> int | None:
    """The position of the first value that differs, if the curves began as one.

    Otherwise, where a gap opens that lasts, and that their noise does not explain.
    """
    same = np.isclose(a, b, rtol=SAME, atol=0, equal_nan=True)
    if same.all():
        return None
    if first := int(same.argmin()):
        return first
    broken = np.flatnonzero(~same & ~(np.isfinite(a) & np.isfinite(b)))
    end = int(broken[0]) if len(broken) else len(a)
    opened = _lasting_gap(np.nan_to_num(a[:end]), np.nan_to_num(b[:end])) if end else None
    return end if opened is None and end < len(a) else opened


def _lasting_gap(a: Values, b: Values) -> int | None:
    gap, width = a - b, max(min(2, len(a)), len(a) // WINDOWS)
    # Second differences leave out a gap's trend. Of normal noise, their median size is 1.65 deviations.
    noise = float(np.median(np.abs(np.diff(gap, 2)))) / 1.65 if len(gap) >= NOISE_POINTS else 0.0
    low, high = np.percentile([a, b], [5, 95])
    means = np.diff(np.cumsum(np.append(0, gap))[np.arange(0, len(gap) + 1, width)]) / width
    apart = np.abs(means) > max(NOISE_FACTOR * noise / np.sqrt(width), VISIBLE * (high - low))
    lasting = np.flatnonzero(apart & np.append(apart[1:], True))
    if not len(lasting):
        return None
    # The gap opens where the sum of its excess over a floor is least.
    mean, end = means[lasting[0]], (lasting[0] + 1) * width
    excess = gap[:end] * np.sign(mean) - abs(mean) / 2
    return int(np.cumsum(np.append(0, excess[:-1])).argmin())
