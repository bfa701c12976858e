"""Answer a request below /data, with errors in plain text as TensorBoard gives them."""

from collections.abc import Callable
from functools import partial

from flask import Response, request

from mindview.errors import MindViewError, NotFound, NotReady
from mindview.queries.folder import Logs, loaded_runs
from mindview.queries.runs.status import status
from mindview.web.compat import SEE_DOCS
from mindview.web.routing import respond
from mindview.web.tensorboard import plugins

KINDS = {"scalars": "scalar", "images": "image", "histograms": "histogram", "text": "text"}


def _runs(logs: Logs) -> object:
    """Those with logs, oldest first."""
    logs.wait_until_listed()
    runs = (run for run in logs.runs() if run.format != "graph")
    return [run.name for run in sorted(runs, key=lambda run: (run.started, run.name))]


def _environment(logs: Logs) -> object:
    now = status(logs)
    return {
        "version": now.version,
        "data_location": now.logdir,
        "window_title": "" if now.title == "MindView" else now.title,
        "experiment_name": "",
        "experiment_description": "",
        "creation_time": 0,
    }


def _listing(logs: Logs) -> object:
    kinds = {kind for run in loaded_runs(logs) for kind in run.kinds}
    return {plugin: {"enabled": kind in kinds, "tab_name": plugin} for plugin, kind in KINDS.items()}


ROUTES: dict[str, Callable[[Logs], object]] = {
    "runs": _runs,
    "environment": _environment,
    "logdir": lambda logs: {"logdir": status(logs).logdir},
    "plugins_listing": _listing,
    **{f"plugin/{plugin}/tags": partial(plugins.tags, kind=kind) for plugin, kind in KINDS.items()},
    "plugin/scalars/scalars": plugins.scalars,
    "plugin/scalars/scalars_multirun": plugins.scalars_of_runs,
    "plugin/images/images": plugins.images,
    "plugin/images/individualImage": plugins.image_data,
    "plugin/histograms/histograms": plugins.histograms,
    "plugin/text/text": plugins.text,
}


def answer(logs: Logs, route: str) -> Response:
    if route not in ROUTES:
        return _error(404, f"Not found: MindView lacks this route of TensorBoard. {SEE_DOCS}")
    methods = ("POST",) if route.endswith("_multirun") else ("GET", "HEAD", "POST")
    if request.method not in methods:
        return _error(405, f"This route takes {methods[0]}.", Allow=", ".join(methods))
    try:
        return respond(ROUTES[route](logs))
    except NotFound as error:
        return _error(404, f"Not found: {error}")
    except NotReady as error:
        return _error(503, f"Unavailable: {error}")
    except MindViewError as error:
        return _error(400, f"Invalid argument: {error}")


def _error(code: int, message: str, **headers: str) -> Response:
    return Response(message.encode(errors="replace"), code, headers, content_type="text/plain; charset=utf-8")
