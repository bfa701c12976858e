"""Tensors: each step's statistics, and the values of a slice."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from mindview.analysis import tensors as analysis
from mindview.analysis.tensors import TensorHistogram, TensorSlice
from mindview.analysis.tensors import TensorStatistics as TensorStatistics
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.summaries.items import AllWrites, ItemSeries, Limit, Offset, Step
from mindview.readers.values.tensors import decode_tensor

SliceText = Annotated[str, Meta(description="As in NumPy: `0,:,2:10`. The default is the first matrix.")]


class TensorItem(Struct, frozen=True):
    step: int
    wall_time: Float
    dtype: str
    shape: tuple[int, ...]
    statistics: TensorStatistics | None


class TensorList(Struct, frozen=True):
    items: list[TensorItem]


class FirstNonfinite(Struct, frozen=True):
    step: int | None
    index: tuple[int, ...] | None = None  # Of its first such element.
    slice: str | None = None  # One that holds that element.


class TensorValues(Struct, frozen=True):
    """With `against`, the statistics, histogram and values are all of the difference."""

    step: int
    wall_time: Float
    against: int | None
    dtype: str
    shape: tuple[int, ...]
    statistics: TensorStatistics | None  # Of the whole tensor, as is the histogram.
    histogram: TensorHistogram
    selection: TensorSlice


def tensors(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    offset: Offset = 0,
    limit: Limit | None = None,
    all_writes: AllWrites = False,
) -> TensorList:
    """A tag's tensors, with the statistics of each."""
    series = ItemSeries(logs, run, tag, "tensor", all_writes=all_writes)
    found = series.summarised(series.select(step, offset, limit), _describe)
    return TensorList([TensorItem(item.step, item.wall_time, *description) for item, description in found])


def first_nonfinite(logs: Logs, run: str, tag: str, all_writes: AllWrites = False) -> FirstNonfinite:
    """The first step at which a tensor has a NaN or an infinite value."""
    series = ItemSeries(logs, run, tag, "tensor", all_writes=all_writes)
    for item, (_, _, statistics) in series.summarised(series.items, _describe):
        if statistics and statistics.nonfinite_count:
            ((_, (index, around)),) = series.summarised([item], _locate_nonfinite)
            return FirstNonfinite(item.step, index, around)
    return FirstNonfinite(None)


def tensor_slice(
    logs: Logs,
    run: str,
    tag: str,
    step: int | None = None,
    slice: SliceText = "",
    against: Annotated[int, Meta(description="Subtract the tensor at this step.")] | None = None,
    all_writes: AllWrites = False,
) -> TensorValues:
    """The values of a slice of a tensor. With no step, of the last."""
    series = ItemSeries(logs, run, tag, "tensor", all_writes=all_writes)
    item = series.at(step)
    tensor = series.decode(item, decode_tensor)
    values = tensor.values
    if against is not None:
        values = analysis.difference(values, series.decode(series.at(against), decode_tensor).values)
    selection = analysis.take_slice(values, slice)
    statistics = analysis.statistics(values)
    histogram = analysis.histogram(values, statistics)
    return TensorValues(
        item.step, item.wall_time, against, tensor.dtype, values.shape, statistics, histogram, selection
    )


def _describe(payload: bytes, log_format: str) -> tuple[str, tuple[int, ...], TensorStatistics | None]:
    tensor = decode_tensor(payload, log_format)
    return tensor.dtype, tensor.values.shape, analysis.statistics(tensor.values)


def _locate_nonfinite(payload: bytes, log_format: str) -> tuple[tuple[int, ...], str]:
    values = decode_tensor(payload, log_format).values
    index = tuple(map(int, np.unravel_index(np.isfinite(values).argmin(), values.shape)))
    return index, analysis.slice_around(values.shape, index)
