"""Loss landscapes."""

import zlib
from collections.abc import Iterator
from typing import Any

from flask import request

from mindview.queries.compatible import Landscape, TrainingPath
from mindview.queries.folder import Logs, Run
from mindview.queries.summaries import landscapes as queries
from mindview.web.mindinsight.errors import Code
from mindview.web.mindinsight.folders import job_run
from mindview.web.mindinsight.lineage import model_of
from mindview.web.mindinsight.parameters import required


def intervals(logs: Logs) -> object:
    surfaces = _surfaces(logs, job_run(logs, required("train_id")))
    paths = sorted((each.path for each in surfaces if each.path), key=lambda path: path.intervals[0])
    return {
        "intervals": [{"id": _id(path), "value": [path.intervals[0], path.intervals[-1]]} for path in paths]
    }


def landscapes(logs: Logs) -> object:
    train_ids = dict.fromkeys(request.args.getlist("train_id"))
    return {"landscapes": [{"train_id": train_id, **_landscape(logs, train_id)} for train_id in train_ids]}


def _landscape(logs: Logs, train_id: str) -> dict[str, object]:
    if not train_id.startswith("./"):
        return {"error_code": Code.WRONG_VALUE.value}
    run = job_run(logs, train_id)
    if not (found := next(filter(_is_wanted, _surfaces(logs, run)), None)):
        return {"error_code": Code.NO_LANDSCAPE.value}
    model = model_of(logs, run, {run.name: run}) or {}
    metadata = {
        "decomposition": found.decomposition,
        "unit": found.unit,
        "step_per_epoch": found.steps_per_epoch,
        "network": model.get("network"),
        "optimizer": model.get("optimizer"),
        "metric": model.get("metric", {}),
        "learning_rate": _scientific(model.get("learning_rate")),
        "loss": _scientific(model.get("loss")),
    }
    return {
        "points": {"x": found.x, "y": found.y, "z": found.z},
        "convergence_point": found.convergence_point or (0, 0, 0),
        "metadata": metadata,
        **({"path": found.path} if found.path else {}),
    }


def _surfaces(logs: Logs, run: Run) -> Iterator[Landscape]:
    summaries = queries.landscapes(logs, [run.name]).landscapes if run.files else []
    return (queries.surface(logs, run.name, tag) for tag in sorted(summary.tag for summary in summaries))


def _is_wanted(landscape: Landscape) -> bool:
    kind = request.args.get("type", "interval")
    if not landscape.path:
        return kind == "final"
    return kind == "interval" and request.args.get("interval_id") == _id(landscape.path)


def _id(path: TrainingPath) -> str:
    """The same in every run with these checkpoints, as one id asks for several runs."""
    return str(zlib.crc32(str(path.intervals).encode()))


def _scientific(number: Any) -> str | None:
    return None if number is None else f"{number:e}"
