"""Pick the points that a chart needs with NumPy: the twin of extremes.h."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def extremes(values: NDArray[np.float64], smoothed: NDArray[np.float64], most: int, /) -> bytes:
    """Positions as int64. The lines are contiguous, and `smoothed` may be empty."""
    lines = [line for line in (values, smoothed) if len(line)]
    count, finite = len(values), np.isfinite(values)
    width = -(-count // max(1, most // (2 + 2 * len(lines) + (not finite.all()))))
    starts = np.arange(0, count, width)
    ranked: list[Any] = [
        _best(np.where(np.isfinite(line), line, worst), width, choose)
        for line in lines
        for worst, choose in ((-np.inf, np.argmax), (np.inf, np.argmin))
    ]
    if not finite.all():
        ranked.insert(2, _best(finite, width, np.argmin))
    picks = [starts + offsets for offsets in [*ranked, width - 1, 0][:most]]
    return np.unique(np.minimum(picks, count - 1)).astype(np.int64).tobytes()


def _best(values: NDArray[Any], width: int, choose: Callable[..., Any]) -> NDArray[np.intp]:
    """The chosen offset within each bucket. The last bucket may be short."""
    whole = len(values) // width * width
    offsets: NDArray[np.intp] = choose(values[:whole].reshape(-1, width), axis=1)
    return np.append(offsets, choose(values[whole:])) if whole < len(values) else offsets
