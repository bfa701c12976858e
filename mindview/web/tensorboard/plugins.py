"""The tags and data of the scalars, images, histograms and text plugins."""

import csv
import io
from collections.abc import Iterable
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from flask import request

from mindview.errors import BadInput, NotFound
from mindview.jsonify import Streamed
from mindview.queries.curves import scalars as scalar_queries
from mindview.queries.curves.captions import scalar_captions
from mindview.queries.download import Download
from mindview.queries.folder import Logs, Run, loaded_run, loaded_runs
from mindview.queries.summaries import histograms as histogram_queries
from mindview.queries.summaries import media
from mindview.queries.summaries import text as text_queries
from mindview.queries.summaries.items import ItemSeries
from mindview.web.compat import plain_json, with_nonfinite_as_text
from mindview.web.tensorboard.markup import to_html, to_table


def tags(logs: Logs, kind: str) -> object:
    found = {run: names for run in loaded_runs(logs) if (names := run.tags(kind))}
    return {
        run.name: names if kind == "text" else {tag: _about(logs, run, tag, kind) for tag in names}
        for run, names in found.items()
    }


def _about(logs: Logs, run: Run, tag: str, kind: str) -> dict[str, object]:
    if kind == "scalar":
        caption = scalar_captions(logs, run)[tag]
    else:
        caption = ItemSeries(logs, run.name, tag, kind).caption()
    about: dict[str, object] = {
        "displayName": caption.display_name,
        "description": to_html(caption.description),
    }
    if kind == "image":
        about["samples"] = max(
            (image.index + 1 for image in media.images(logs, run.name, tag).items), default=0
        )
    return about


def scalars(logs: Logs) -> object:
    if "run" not in request.args or "tag" not in request.args:
        raise BadInput("Give both run and tag.")
    run, tag = _series(logs, "scalar")
    if request.args.get("format") != "csv":
        return plain_json(_points(logs, run, tag, "NaN", "Infinity"))
    rows = _points(logs, run, tag, "nan", "inf")
    batches = chain([[("Wall time", "Step", "Value")]], [rows] if isinstance(rows, list) else rows.batches())
    body = map(_csv, batches)
    return Download(b"".join(body) if isinstance(rows, list) else body, "text/csv; charset=utf-8")


def _csv(rows: Iterable[Any]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    return table.getvalue().encode()


def scalars_of_runs(logs: Logs) -> object:
    if len(request.form.getlist("tag")) != 1:
        raise BadInput("Give exactly one tag.")
    tag, runs = request.form["tag"], (loaded_run(logs, name) for name in request.form.getlist("runs"))
    having = dict.fromkeys(run.name for run in runs if run and run.has(tag, "scalar"))
    return plain_json({run: _points(logs, run, tag, "NaN", "Infinity") for run in having})


def _points(logs: Logs, run: str, tag: str, nan: str, infinity: str) -> list[Any] | Streamed:
    def convert(points: Any) -> list[Any]:
        values = with_nonfinite_as_text(points.values, nan, infinity)
        return list(zip(points.wall_times.tolist(), points.steps.tolist(), values, strict=True))

    return scalar_queries.rows(logs, run, tag, convert)


def images(logs: Logs) -> object:
    sample = _integer("sample", 0)
    return [
        {"wall_time": image.wall_time, "step": image.step, "query": urlencode(image.url.params)}
        for image in media.images(logs, *_series(logs, "image")).items
        if image.index == sample
    ]


def image_data(logs: Logs) -> object:
    if not {"run", "tag", "step"} <= request.args.keys() or (index := _integer("index", 0)) < 0:
        raise BadInput("Ask with the `query` of an image that /data/plugin/images/images lists.")
    write = request.args.get("write", "")
    return media.image_data(logs, *_series(logs, "image"), _integer("step", 0), index, write)


def histograms(logs: Logs) -> object:
    items = histogram_queries.histograms(logs, *_series(logs, "histogram")).items
    return plain_json([(item.wall_time, item.step, item.buckets.tolist()) for item in items])


def text(logs: Logs) -> object:
    try:
        series = ItemSeries(logs, *_series(logs, "text"), "text")
    except NotFound:
        return []
    markdown = request.args.get("markdown") != "false"

    def render(text: str, cells: list[list[str]] | None) -> str:
        return to_html(text, markdown) if cells is None else to_table(cells, markdown)

    return [
        {"wall_time": item.wall_time, "step": item.step, "text": render(*logged)}
        for item, logged in text_queries.as_logged(series)
    ]


def _series(logs: Logs, kind: str) -> tuple[str, str]:
    name, tag = request.args.get("run", ""), request.args.get("tag", "")
    if not (run := loaded_run(logs, name)) or not run.has(tag, kind):
        raise NotFound(f"There is no {kind} {tag!r} in a run named {name!r}.")
    return name, tag


def _integer(name: str, default: int) -> int:
    try:
        return int(request.args.get(name, default))
    except ValueError:
        raise BadInput(f"The parameter {name!r} must be an integer.") from None
