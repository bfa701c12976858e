"""What the MindInsight and TensorBoard layers share. Each is imported by the first request for it."""

import functools
from importlib import import_module
from math import inf
from typing import Any

from flask import Flask, Response

from mindview.jsonify import Array, to_plain_json_body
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


def with_nonfinite_as_text(values: Array, nan: str, infinity: str) -> Any:
    """An array as nested lists, with these words for the numbers that JSON lacks."""
    if ((values > -inf) & (values < inf)).all():
        return values.tolist()
    cells = values.astype(object)
    cells[values != values], cells[values == inf], cells[values == -inf] = nan, infinity, f"-{infinity}"
    return cells.tolist()


def plain_json(answer: object) -> Download:
    return Download(to_plain_json_body(answer), "application/json")
