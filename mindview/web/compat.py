"""What the MindInsight and TensorBoard layers share. Each is imported by the first request for it."""

import functools
from importlib import import_module
from typing import Any

import msgspec
import numpy as np
from flask import Flask, Response
from numpy.typing import NDArray

from mindview.queries.download import Download
from mindview.queries.folder import Logs

LAYERS = {"/v1/mindinsight": "mindview.web.mindinsight.routes", "/data": "mindview.web.tensorboard.routes"}
METHODS = "GET", "POST", "PUT", "PATCH", "DELETE"  # A layer refuses a method in its own words.
SEE_DOCS = "The routes that MindView serves, and what replaces the others, are in docs/switching.md."


def add_compatible_routes(app: Flask, logs: Logs) -> None:
    def answer(module: str, route: str = "") -> Response:
        response: Response = import_module(module).answer(logs, route)
        return response

    for root, module in LAYERS.items():
        view = functools.partial(answer, module)
        for rule in (f"{root}/", f"{root}/<path:route>"):
            app.add_url_rule(rule, module, view, methods=METHODS)


def with_nonfinite_as_text(values: NDArray[Any], nan: str, infinity: str) -> Any:
    """An array as nested lists, with these words for the numbers that JSON lacks."""
    if np.isfinite(values).all():
        return values.tolist()
    cells = values.astype(object)
    cells[np.isnan(values)], cells[values == np.inf], cells[values == -np.inf] = nan, infinity, f"-{infinity}"
    return cells.tolist()


def plain_json(answer: object) -> Download:
    """For long answers of plain values: far quicker than `to_json`, but a non-finite number becomes null."""
    return Download(msgspec.json.encode(answer), "application/json")
