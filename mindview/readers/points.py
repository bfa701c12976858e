"""Points as NumPy columns, and how to get them from a block."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.readers.columns import RawColumns, Row


class Points(NamedTuple):
    steps: NDArray[np.int64]
    wall_times: NDArray[np.float64]
    values: NDArray[np.float64]

    def take(self, which: NDArray[Any] | slice) -> "Points":
        return Points(self.steps[which], self.wall_times[which], self.values[which])

    def to_raw(self) -> RawColumns:
        return self.steps.tobytes(), self.wall_times.tobytes(), self.values.tobytes()


NO_POINTS = Points(np.empty(0, np.int64), np.empty(0), np.empty(0))


def join(parts: Sequence[Points]) -> Points:
    return parts[0] if len(parts) == 1 else Points(*map(np.concatenate, zip(NO_POINTS, *parts, strict=True)))


def even_steps(row: Row, start: int, stop: int) -> NDArray[np.int64]:
    stride = row.stride
    return np.arange(row.first_step + start * stride, row.first_step + (stop - 1) * stride + 1, stride)


def decode(row: Row, columns: bytes, start: int = 0) -> Points:
    """From the three columns of a block, or of the part of it that begins at `start`."""
    _, step_width, value_width = row.widths
    count = len(columns) // (8 + step_width + value_width)
    values = np.frombuffer(columns, np.float32 if row.narrow else np.float64, count, (8 + step_width) * count)
    return Points(
        even_steps(row, start, start + count)
        if row.even
        else np.frombuffer(columns, np.int64, count, 8 * count),
        np.frombuffer(columns, np.float64, count),
        values.astype(np.float64, copy=False),
    )
