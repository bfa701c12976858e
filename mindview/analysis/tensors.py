"""Describe an array: its statistics, its histogram, and the cells of a slice."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mindview.analysis.slicing import default_slice, parse_slice, to_numpy
from mindview.errors import BadInput, TooLarge
from mindview.jsonify import Float, Floats, Ints

MAX_SLICE_CELLS = 512 * 512
WINDOW_CELLS = 32_768
WINDOW_COLUMNS = 256
MAX_CELL_CHARACTERS = 200
HISTOGRAM_BINS = 40
CHUNK_ELEMENTS = 1 << 20  # Bounds the copies that are made of a large tensor.
EXACT_INTEGERS = 2**53  # Beyond this, a JavaScript number rounds.


class TensorStatistics(Struct, frozen=True, gc=False):
    """`min` to `std` are of the finite values, and null without any. Complex numbers count by magnitude."""

    count: int
    min: Float | None
    max: Float | None
    mean: Float | None
    std: Float | None
    sum: Float  # Of all values, so it can be non-finite.
    zero_count: int
    negative_count: int  # Finite values only, as is the next.
    positive_count: int
    nan_count: int
    pos_inf_count: int
    neg_inf_count: int

    @property
    def nonfinite_count(self) -> int:
        return self.nan_count + self.pos_inf_count + self.neg_inf_count


class TensorHistogram(Struct, frozen=True):
    edges: Floats
    counts: Ints


class SliceAxis(Struct, frozen=True):
    """Where a slice lies on one axis of its tensor."""

    start: int
    step: int
    size: int
    kept: bool  # False for an axis that one index has dropped.


class TensorSlice(Struct, frozen=True):
    slice: str  # As asked for, or the default.
    shape: list[int]
    axes: list[SliceAxis]
    values: Floats  # Flat, in row-major order.
    texts: list[str] | None  # The same cells, where numbers cannot say them: strings, complex, huge integers.
    statistics: TensorStatistics | None


def take_slice(values: NDArray[Any], text: str = "") -> TensorSlice:
    """An empty text gives the first matrix. Raises BadInput or TooLarge."""
    text = text.strip() or default_slice(values.shape, MAX_SLICE_CELLS)
    index = parse_slice(text, values.shape)
    cells = values[(*to_numpy(index), ...)]
    if cells.size > MAX_SLICE_CELLS:
        raise TooLarge(
            f"The slice has {cells.size:,} values, and the limit is {MAX_SLICE_CELLS:,}. "
            f"Narrow it, as in '{default_slice(values.shape, MAX_SLICE_CELLS)}', or skip values with '::4'."
        )
    axes = [
        SliceAxis(part, 1, 1, False)
        if isinstance(part, int)
        else SliceAxis(part.start, part.step, len(part), True)
        for part in index
    ]
    flat = cells.ravel()
    numbers = np.zeros(len(flat)) if _is_text(flat) else _real(flat)
    return TensorSlice(text, list(cells.shape), axes, numbers, _texts(flat), statistics(flat))


def difference(values: NDArray[Any], other: NDArray[Any]) -> NDArray[Any]:
    if _is_text(values) or _is_text(other):
        raise BadInput("Tensors of strings have no difference.")
    if values.shape != other.shape:
        raise BadInput(f"The shapes {list(values.shape)} and {list(other.shape)} differ.", "shapes_differ")
    with np.errstate(all="ignore"):
        if values.dtype.kind in "iu" and values.dtype == other.dtype:
            # Subtracting before widening keeps the small change of a huge integer.
            distance = (np.maximum(values, other) - np.minimum(values, other)).astype(f"u{values.itemsize}")
            return np.asarray(np.where(values < other, -1.0, 1.0) * distance)
        return np.asarray(np.subtract(values, other, dtype=np.result_type(values, other, np.float64)))


@np.errstate(all="ignore")
def statistics(values: NDArray[Any]) -> TensorStatistics | None:
    """Strings have none."""
    if _is_text(values):
        return None
    low, high, total = math.inf, -math.inf, 0.0
    counts = np.zeros(6, np.int64)
    for chunk in _chunks(values):
        finite = chunk[np.isfinite(chunk)]
        low, high = float(finite.min(initial=low)), float(finite.max(initial=high))
        total += float(chunk.sum())
        tests = finite == 0, finite < 0, finite > 0, np.isnan(chunk), chunk == np.inf, chunk == -np.inf
        counts += [np.count_nonzero(test) for test in tests]
    if low > high:
        return TensorStatistics(values.size, None, None, None, None, total, *counts.tolist())
    # A power of two scales exactly, and keeps the squares of an exploded tensor from overflowing.
    scale, count = math.ldexp(0.5, math.frexp(max(-low, high))[1]), int(counts[:3].sum())
    mean = sum(float((chunk / scale).sum()) for chunk in _finite_chunks(values)) / count
    squares = sum(float(np.square(chunk / scale - mean).sum()) for chunk in _finite_chunks(values))
    std = math.sqrt(squares / count) * scale
    return TensorStatistics(values.size, low, high, mean * scale, std, total, *counts.tolist())


def histogram(values: NDArray[Any], summary: TensorStatistics | None) -> TensorHistogram:
    """Even bins over the finite values, whose statistics are `summary`."""
    if summary is None or summary.min is None or summary.max is None:
        return TensorHistogram(np.empty(0), np.empty(0, np.int64))
    edges = even_edges(summary.min, summary.max, HISTOGRAM_BINS)
    if len(edges) == 1:
        edges = edges.repeat(2)
    return TensorHistogram(edges, count_between(values, edges))


def count_between(values: NDArray[Any], edges: NDArray[np.float64]) -> NDArray[np.int64]:
    """How many finite values each bin holds."""
    return np.asarray(np.sum([np.histogram(chunk, edges)[0] for chunk in _finite_chunks(values)], axis=0))


def even_edges(low: float, high: float, bins: int) -> NDArray[np.float64]:
    """Like `linspace`, but safe up to the largest doubles. Edges that round to one number are merged."""
    share = np.linspace(0, 1, bins + 1)
    with np.errstate(over="ignore"):
        return np.unique(np.clip(low * (1 - share) + high * share, low, high))


def _is_text(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "OSU"


def _real(values: NDArray[Any]) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        return (np.abs(values) if values.dtype.kind == "c" else values).astype(np.float64)


def _chunks(values: NDArray[Any]) -> Iterator[NDArray[np.float64]]:
    flat = values.reshape(-1)
    return (_real(flat[start : start + CHUNK_ELEMENTS]) for start in range(0, len(flat), CHUNK_ELEMENTS))


def _finite_chunks(values: NDArray[Any]) -> Iterator[NDArray[np.float64]]:
    return (chunk[np.isfinite(chunk)] for chunk in _chunks(values))


def _texts(flat: NDArray[Any]) -> list[str] | None:
    if _is_text(flat):
        cut = (cell[:MAX_CELL_CHARACTERS] for cell in flat.tolist())
        return [cell.decode(errors="replace") if isinstance(cell, bytes) else cell for cell in cut]
    huge = flat.dtype.kind in "iu" and (np.abs(_real(flat)) >= EXACT_INTEGERS).any()
    return [str(cell).strip("()") for cell in flat] if huge or flat.dtype.kind == "c" else None


def slice_around(shape: tuple[int, ...], centre: tuple[int, ...]) -> str:
    """All of a small tensor, or the part of a large one around an element."""
    parts, room = [], WINDOW_CELLS
    for axis in reversed(range(len(shape))):
        size, rows = shape[axis], max(int(np.prod(shape[:axis])), 1)
        length = min(size, max(room // rows, WINDOW_COLUMNS) if axis == len(shape) - 1 else room)
        start = min(max(centre[axis] - length // 2, 0), size - length)
        parts.append(":" if length == size else str(start) if length == 1 else f"{start}:{start + length}")
        room //= max(length, 1)
    return ", ".join(reversed(parts))
