"""How strongly each numeric hyperparameter correlates with each target."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mindview.queries.compatible import pearson
from mindview.queries.folder import Logs
from mindview.queries.summaries.common_bins import edges_over, rows_of
from mindview.web.mindinsight.filters import Filter, Record
from mindview.web.mindinsight.lineage import records
from mindview.web.mindinsight.parameters import json_body

TARGET_BINS = 5
MIN_RUNS = 3
NOT_ALL_NUMBERS, TOO_FEW_RUNS, UNDEFINED = 1, 2, 3  # Values of `reason_code`.
TUNABLE = "learning_rate", "epoch", "batch_size"

Column = list[float | None]


def targets(logs: Logs) -> object:
    wanted = Filter(json_body())
    rows = wanted.select(records(logs))[wanted.page]
    custom = _group(rows, "user_defined", "[U]")
    hparams = _numeric({name: [row.value(name) for row in rows] for name in TUNABLE} | custom)
    goals = _numeric(_group(rows, "metric", "[M]") | {"loss": [row.value("loss") for row in rows]})
    return {
        "metadata": {
            "train_ids": [row.summary_dir for row in rows],
            "possible_hyper_parameters": [{"name": name, "data": data} for name, data in hparams.items()],
            "unrecognized_params": [
                {"name": name, "unselected": True, "reason_code": NOT_ALL_NUMBERS}
                for name in custom
                if name not in hparams
            ],
        },
        "targets": [_target(name, goals[name], hparams) for name in sorted(goals)],
    }


def _group(rows: Sequence[Record], group: str, prefix: str) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row.model_lineage[group])
    return {prefix + name: [row.model_lineage[group].get(name) for row in rows] for name in names}


def _numeric(columns: dict[str, list[Any]]) -> dict[str, Column]:
    """The columns that hold numbers and nothing else. A number that is not finite counts as missing."""
    numeric = {}
    for name, cells in columns.items():
        cells = [math.nan if str(cell).lower() in ("nan", "inf") else cell for cell in cells]
        if (types := set(map(type, cells)) - {type(None)}) and types <= {int, float}:
            numeric[name] = [cell if cell is not None and math.isfinite(cell) else None for cell in cells]
    return numeric


def _target(name: str, data: Column, hparams: dict[str, Column]) -> object:
    known = np.array([cell for cell in data if cell is not None], float)
    edges = edges_over(min(known, default=0), max(known, default=0), TARGET_BINS)
    effects = [{"name": hparam, **_importance(column, data)} for hparam, column in hparams.items()]
    effects.sort(key=lambda effect: (-effect["importance"], effect["name"].startswith("["), effect["name"]))
    buckets = rows_of(edges, np.histogram(known, edges)[0].astype(float).tolist())
    return {"name": name, "data": data, "buckets": buckets, "hyper_parameters": effects}


def _importance(hparam: Column, target: Column) -> dict[str, Any]:
    if sum(None not in pair for pair in zip(hparam, target, strict=True)) < MIN_RUNS:
        return {"importance": 0, "reason_code": TOO_FEW_RUNS}
    if (correlation := pearson(hparam, target)) is None:
        return {"importance": 0, "reason_code": UNDEFINED}
    return {"importance": abs(correlation)}
