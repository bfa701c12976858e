"""Tensors: each step's statistics or histogram, or the values of a slice."""

import re
from collections.abc import Sequence

from flask import request

from mindview.errors import NotFound, TooLarge
from mindview.queries.folder import Logs
from mindview.queries.graphs.mindinsight.datatypes import name_of_dtype
from mindview.queries.summaries import tensors as queries
from mindview.queries.summaries.common_bins import describe_tensor, on_common_bins
from mindview.queries.summaries.items import ItemSeries
from mindview.queries.summaries.tensors import TensorStatistics
from mindview.web.compat import plain_json, with_nonfinite_as_text
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.mindinsight.folders import series_of
from mindview.web.mindinsight.parameters import integer, missing, one_of, required

MAX_VALUES = 100_000
MAX_RANGES = 2

_DIMS = re.compile(r"\[([-+\d\s:,]*)\]")
_NO_VALUES = TensorStatistics(0, None, None, None, None, 0, 0, 0, 0, 0, 0, 0)


def tensors(logs: Logs) -> object:
    for name in ("train_id", "tag"):
        if name not in request.args:
            raise missing(name)
    found = []
    for train_id in dict.fromkeys(request.args.getlist("train_id")):
        for tag in dict.fromkeys(request.args.getlist("tag")):
            series = series_of(logs, train_id, tag, "tensor", Code.NO_TENSOR)
            detail = one_of("detail", request.args.get("detail", "stats"), DETAILS)
            found.append({"train_id": train_id, "tag": tag, "values": DETAILS[detail](logs, *series)})
    return plain_json({"tensors": found})


def _steps(logs: Logs, run: str, tag: str) -> list[object]:
    items = queries.tensors(logs, run, tag).items
    if "detail" not in request.args:
        return [_entry(item) for item in items]
    return [_entry(item, statistics=_statistics(item.statistics, item.statistics)) for item in items]


def _histograms(logs: Logs, run: str, tag: str) -> list[object]:
    series = ItemSeries(logs, run, tag, "tensor")
    found = list(series.summarised(series.items, describe_tensor))
    binned = on_common_bins([spread for _, (*_, spread) in found])
    return [
        _entry(
            queries.TensorItem(item.step, item.wall_time, dtype, shape, whole),
            histogram_buckets=rows,
            statistics=_statistics(whole, whole),
        )
        for (item, (dtype, shape, whole, _)), rows in zip(found, binned, strict=True)
    ]


def _slice(logs: Logs, run: str, tag: str) -> list[object]:
    required("step")
    parts = _parts_of(required("dims"))
    try:
        tensor = queries.tensor_slice(logs, run, tag, integer("step"), ",".join(parts))
    except NotFound as error:
        raise Refusal(Code.NO_STEP, str(error)) from None
    except TooLarge:
        raise _too_large() from None
    cells = tensor.selection
    if len(parts) != len(tensor.shape):
        raise Refusal(Code.WRONG_VALUE, f"'dims' needs one entry for each axis of {list(tensor.shape)}.")
    if len(cells.values) > MAX_VALUES:
        raise _too_large()
    data = with_nonfinite_as_text(cells.values.reshape(cells.shape), "NAN", "INF")
    return [_entry(tensor, data=data, statistics=_statistics(cells.statistics, tensor.statistics))]


DETAILS = {"stats": _steps, "histogram": _histograms, "data": _slice}


def _parts_of(dims: str) -> Sequence[str]:
    match = _DIMS.fullmatch(dims.strip())
    parts = match[1].split(",") if match and match[1] else []
    if not match or not all(map(str.strip, parts)) or sum(":" in part for part in parts) > MAX_RANGES:
        message = f"'dims' must look like [0,1:3,:], with an entry an axis and {MAX_RANGES} ranges at most."
        raise Refusal(Code.WRONG_VALUE, message)
    return parts


def _too_large() -> Refusal:
    return Refusal(Code.SLICE_TOO_LARGE, f"A slice can have {MAX_VALUES:,} values at most.")


def _entry(tensor: queries.TensorItem | queries.TensorValues, **details: object) -> object:
    value = {"dims": tensor.shape, "data_type": name_of_dtype(tensor.dtype), **details}
    return {"step": tensor.step, "wall_time": tensor.wall_time, "value": value}


def _statistics(part: TensorStatistics | None, whole: TensorStatistics | None) -> dict[str, float]:
    whole = whole or _NO_VALUES
    signs = {"zero": whole.zero_count, "neg_zero": whole.negative_count, "pos_zero": whole.positive_count}
    overall = _figures(whole) | {f"{sign}_count": float(count) for sign, count in signs.items()}
    return _figures(part or _NO_VALUES) | {f"overall_{name}": value for name, value in overall.items()}


def _figures(of: TensorStatistics) -> dict[str, float]:
    return {
        "min": of.min or 0.0,
        "max": of.max or 0.0,
        "avg": of.mean or 0.0,
        "count": of.count,
        "nan_count": of.nan_count,
        "neg_inf_count": of.neg_inf_count,
        "pos_inf_count": of.pos_inf_count,
    }
