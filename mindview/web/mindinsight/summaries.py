"""Scalars, images and histograms."""

import math

from flask import request
from msgspec import Struct

from mindview.errors import BadInput, NotFound
from mindview.queries.curves import scalars as scalar_queries
from mindview.queries.folder import Logs
from mindview.queries.summaries import histograms as histogram_queries
from mindview.queries.summaries import media
from mindview.queries.summaries.common_bins import Spread, on_common_bins
from mindview.web.compat import plain_json
from mindview.web.mindinsight.errors import Code, Refusal
from mindview.web.mindinsight.folders import series_of
from mindview.web.mindinsight.parameters import find_run, integer, required, stored_tag

LAST_STEP = -1


class Point(Struct, frozen=True, gc=False):
    step: int
    wall_time: float
    value: float


def scalar_metadata(logs: Logs) -> object:
    run, tag = series_of(logs, required("train_id"), required("tag"), "scalar", Code.NO_SCALAR)
    return plain_json({"metadatas": _points(logs, run, tag)})


def scalars(logs: Logs) -> object:
    found = [
        {"train_id": train_id, "tag": tag, "values": _points(logs, run.name, stored)}
        for train_id in dict.fromkeys(request.args.getlist("train_id"))
        if (run := find_run(logs, train_id))
        for tag in dict.fromkeys(request.args.getlist("tag"))
        if (stored := stored_tag(run, tag, "scalar")) is not None
    ]
    return plain_json({"scalars": found})


def _points(logs: Logs, run: str, tag: str) -> object:
    return scalar_queries.rows(logs, run, tag, lambda points: list(map(Point, *(c.tolist() for c in points))))


def image_metadata(logs: Logs) -> object:
    run, tag = series_of(logs, required("train_id"), required("tag"), "image", Code.NO_IMAGE)
    return {
        "metadatas": [
            {"step": image.step, "wall_time": image.wall_time, "width": image.width, "height": image.height}
            for image in media.images(logs, run, tag).items
            if image.index == 0
        ]
    }


def single_image(logs: Logs) -> object:
    train_id, shown_tag, _ = required("train_id"), required("tag"), required("step")
    step = integer("step")
    run, tag = series_of(logs, train_id, shown_tag, "image", Code.NO_IMAGE)
    try:
        return media.image_data(logs, run, tag, None if step == LAST_STEP else step)
    except (NotFound, BadInput) as error:
        raise Refusal(Code.NO_IMAGE, str(error)) from None


def histograms(logs: Logs) -> object:
    train_id, tag = required("train_id"), required("tag")
    series = series_of(logs, train_id, tag, "histogram", Code.NO_HISTOGRAM)
    items = histogram_queries.histograms(logs, *series).items
    binned = on_common_bins([_spread(item) for item in items])
    steps = [
        {"step": item.step, "wall_time": item.wall_time, "buckets": rows}
        for item, rows in zip(items, binned, strict=True)
    ]
    return plain_json({"train_id": train_id, "tag": tag, "histograms": steps})


def _spread(item: histogram_queries.HistogramItem) -> Spread:
    low, high, edges = item.min, item.max, item.buckets[:, :2]
    if low is None or high is None or not (math.isfinite(low) and math.isfinite(high)):
        low, high = (edges.min(), edges.max()) if edges.size else (0, 0)
    return Spread(low, high, item.buckets)
