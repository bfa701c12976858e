"""Find ranks among a few values in many places at once, where NumPy would sort each place on its own."""

import functools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

MAX_VALUES = 7
# Batcher's sorting network. Without the swaps that reach past them, it also sorts fewer values.
_SWAPS = (
    *((0, 1), (2, 3), (4, 5)),
    *((0, 2), (1, 3), (4, 6), (1, 2), (5, 6)),
    *((0, 4), (1, 5), (2, 6), (2, 4), (3, 5), (1, 2), (3, 4), (5, 6)),
)


@functools.cache
def _steps(count: int, ranks: tuple[int, ...]) -> list[tuple[int, int, bool, bool]]:
    """The swaps that these ranks depend on, and whether each must give its lower and its higher value."""
    needed, steps = {rank % count for rank in ranks}, []
    for low, high in reversed(_SWAPS):
        if high < count and needed & {low, high}:
            steps.append((low, high, low in needed, high in needed))
            needed |= {low, high}
    return steps[::-1]


def ranks_across(arrays: Iterable[NDArray[np.float64]], *ranks: int) -> list[NDArray[np.float64]]:
    """For each rank, its value among those that have the same place in these arrays. NaN comes last."""
    ordered = list(arrays)
    for low, high, lower, higher in _steps(len(ordered), ranks):
        one, other = ordered[low], ordered[high]
        if lower:
            ordered[low] = np.fmin(one, other)
        if higher:
            ordered[high] = np.maximum(one, other)
    return [ordered[rank] for rank in ranks]
