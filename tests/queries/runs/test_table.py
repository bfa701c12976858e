"""The runs table over the API: on the samples, on growing logs, and on bad requests."""

import math

import numpy as np
import pytest

from mindview.store.run import Run
from tests.support import SAMPLES, Log, curve
from tests.support.sweeps import write_run

TABLE = "/api/v1/table"


def rows(api, *columns, **body):
    answer = api.post(TABLE, json={"column": columns, **body}).json
    return {run: [each["cells"][row] for each in answer["columns"]] for row, run in enumerate(answer["runs"])}


@pytest.mark.parametrize("folder", ["tensorboard", "mindspore"])
def test_cells_agree_with_the_runs_and_their_curves(client, folder):
    api = client(SAMPLES / folder)
    runs, columns = api.get("/api/v1/runs").json["runs"], api.get(f"{TABLE}/columns").json
    names = [hparam["name"] for hparam in columns["hparams"]]
    assert any(hparam["differs"] for hparam in columns["hparams"])
    assert rows(api, *(f"hparam:{name}" for name in names)) == {
        run["name"]: [run["hparams"].get(name) for name in names] for run in runs
    }
    for metric in columns["metrics"]:
        cells = rows(api, f"last:{metric}", f"min:{metric}", f"max:{metric}")
        for run in runs:
            points = api.logs.run(run["name"]).scalars(metric)
            found = np.array(cells[run["name"]], float)
            if points:
                values = [value for value in points.values if not math.isnan(value)] or [math.nan]
                np.testing.assert_equal(found, [points.values[-1], min(values), max(values)])
            else:
                np.testing.assert_equal(found[0], float(run["metrics"].get(metric, "NaN")))


def test_cells_follow_growing_logs_and_only_those_asked_for_are_computed(client, tmp_path, monkeypatch):
    log = Log(tmp_path / "a")
    log.write(log.scalars(curve(0, 4), *(f"tag {number}" for number in range(300)), "loss"))
    Log(tmp_path / "b").write([(0, math.nan)])
    api, read = client(tmp_path), []
    lines = Run.lines
    monkeypatch.setattr(Run, "lines", lambda run, tag: read.append((run.name, tag)) or lines(run, tag))
    assert len(api.get(f"{TABLE}/columns").json["metrics"]) == 301
    for _ in range(2):
        assert rows(api, "last:loss", "min:loss", "max:loss") == {"a": [1, 0, 1], "b": ["NaN"] * 3}
    assert read == [("a", "loss"), ("b", "loss")]
    log.append([(5, math.inf), (6, math.nan)])
    api.logs.refresh()
    assert rows(api, "last:loss", "min:loss", "max:loss", filter="`tag 7` == 1") == {
        "a": ["NaN", 0, "Infinity"]
    }


def test_common_metrics_are_those_of_the_sweep(client, tmp_path):
    for name in "abc":
        Log(tmp_path / name).write(curve(0, 1))
    api = client(tmp_path)
    assert api.get(f"{TABLE}/columns").json["common_metrics"] == ["loss"]
    for number, tags in enumerate([["accuracy"], ["accuracy"], ["accuracy", "rare"]]):
        write_run(tmp_path / f"trial {number}", {"lr": number}, dict.fromkeys(tags, curve(0, 1)))
    api.logs.refresh()
    assert api.get(f"{TABLE}/columns").json["common_metrics"] == ["accuracy"]


def test_notes_are_columns_too(client):
    api = client(SAMPLES / "mindspore")
    api.put("/api/v1/notes", json={"run": ["resumed"], "labels": ["best"], "text": "Keep it", "mark": 2})
    assert rows(api, "run:labels", "run:mark", filter="labels == 'best' and notes contains 'keep'") == {
        "resumed": [["best"], 2]
    }


def test_importance_on_a_small_sweep_comes_with_a_caution(client):
    api = client(SAMPLES / "mindspore")
    body = {"metric": "last:Accuracy", "filter": "name ~ '^sweep'"}
    answer = api.post(f"{TABLE}/importance", json=body).json
    assert answer["runs"] == 4
    assert "Too few runs" in answer["caution"]
    rates, accuracies = zip(*rows(api, "hparam:learning_rate", body["metric"], **body).values(), strict=True)
    correlations = {effect["hparam"]: effect["correlation"] for effect in answer["effects"]}
    assert correlations["learning_rate"] == pytest.approx(np.corrcoef(rates, accuracies)[0, 1])
    assert correlations["optimizer"] is None


def test_bad_requests(client):
    api = client(SAMPLES / "mindspore")
    for query in (
        "?column=loss",
        "?column=run:memo",
        "/importance?metric=run:name",
        "?" + "column=last:x&" * 101,
    ):
        assert api.get(TABLE + query).json["error"]["code"] == "bad_parameter"
    assert api.get(f"{TABLE}?run=nope").status_code == 404
    error = api.get(f"{TABLE}?filter=name == )").json["error"]
    assert (error["code"], "character 9" in error["message"]) == ("bad_filter", True)
    problem = api.get(f"{TABLE}/check-filter?filter=name == )").json["problem"]
    assert (problem["start"], problem["end"]) == (8, 9)
    assert api.get(f"{TABLE}/check-filter?filter=hidden").json == {"problem": None}
