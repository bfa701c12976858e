"""MLflow's SQLite store, such as `mlflow.db`."""

import math
import sys
from collections import defaultdict

import numpy as np

from mindview.readers.records import Facts
from mindview.readers.settings import text
from mindview.readers.trackers import mlflow
from mindview.readers.trackers.database import Database, DatabaseReader, DatabaseRun, Spans
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.points import PointBuffer
from mindview.readers.trackers.sqlite import Rows

# SQLite lets any column hold any type. A row that is not valid gets no tag, and a NaN no value.
_IS_VALID = "typeof(key) = 'text' AND typeof(step) = 'integer' AND typeof(value) = 'real'"
_COLUMNS = (2, np.int64), (3, np.float64), (4, np.float64)
_RUNS = """
    SELECT CAST(run_uuid AS TEXT), r.name, status, start_time, end_time, experiment_id, e.name
    FROM runs r JOIN experiments e USING (experiment_id)
    WHERE r.lifecycle_stage IS NOT 'deleted' AND e.lifecycle_stage IS NOT 'deleted'
"""
_TEXTS = "CAST(key AS TEXT), CAST(coalesce(value, '') AS TEXT)"


class MlflowDatabase(DatabaseReader):
    point_columns = (
        f"CASE WHEN {_IS_VALID} THEN key END, step, CAST(coalesce(timestamp, 0) AS REAL),"
        " CASE WHEN NOT is_nan THEN value END"
    )
    signature = b"run_uuid"

    def run_column(self, database: Database) -> str | None:
        return "run_uuid" if {"run_uuid", "key", "step", "is_nan"} <= database.columns("metrics") else None

    def runs(self, database: Database, spans: Spans) -> dict[str, DatabaseRun]:
        tags: dict[str, dict[str, str]] = defaultdict(dict)
        for run, key, value in database.rows(
            f"SELECT run_uuid, {_TEXTS} FROM tags WHERE key NOT LIKE '%.history'"
        ):
            tags[run][key] = value
        last_rows, parameters = (
            database.last_rows("timestamp, value", spans),
            database.spans("params", "run_uuid"),
        )
        found = {}
        for run, name, status, start, end, experiment_id, experiment in database.rows(_RUNS):
            facts = mlflow.with_tags(mlflow.run_facts(run, name, status, start), tags[run])
            last = last_rows.get(run, (None,))
            found[run] = DatabaseRun(
                f"{experiment_id}/{run}",
                updated(facts, {"Experiment": str(experiment)}),
                max(map(mlflow.seconds, (start, end, last[0]))),
                spans.get(run, (0, 0)),
                (last, parameters.get(run)),
            )
        return found

    def with_settings(self, database: Database, key: str, facts: Facts) -> Facts:
        logged = database.rows(f"SELECT {_TEXTS} FROM params WHERE run_uuid = ? AND key IS NOT NULL", key)
        return updated(facts, settings={text(name): mlflow.parameter(value) for name, value in logged})

    def add(self, points: PointBuffer, rows: Rows) -> list[int]:
        by_tag: dict[str | None, Rows] = defaultdict(list)
        for row in rows:
            by_tag[row[1]].append(row)
        invalid = [row[0] for row in by_tag.pop(None, ())]
        for tag, own in by_tag.items():
            steps, milliseconds, values = (np.array([row[at] for row in own], kind) for at, kind in _COLUMNS)
            values[np.abs(values) == sys.float_info.max] *= math.inf  # As MLflow stores the infinities.
            points.extend(str(tag), (steps, milliseconds / 1000, values))
        return invalid
