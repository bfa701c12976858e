"""Hyperparameters, lineage, landscapes and unknown kinds in logs that grow, or that are damaged."""

import pytest

from mindview.queries.graphs.pipeline import dataset_graph
from tests.support import SAMPLES, Log, curve, field
from tests.support.writing import LineageLog, experiment, landscape, plugin_value, session


def test_columns_are_the_union_and_may_mix_types(api, tmp_path):
    logged = {"a": {"lr": 0.1, "depth": 3}, "b": {"lr": "cosine", "amp": True}}
    for name, hparams in logged.items():
        log = Log(tmp_path / name)
        log.write(log.summary(0, session(**hparams)))
    log = LineageLog(tmp_path / "c")
    log.write(log.training("SGD"), log.custom("optimizer", "mine"), log.custom("lr", "<auto>"))
    assert {run["name"]: run["hparams"] for run in api(tmp_path)("runs")["runs"]} == logged | {
        "c": {"optimizer": "SGD", "custom.optimizer": "mine", "lr": "<auto>"}
    }


def test_a_sessions_metric_follows_the_run_below_it(api, tmp_path):
    top, trial, below = Log(tmp_path), Log(tmp_path / "trial"), Log(tmp_path / "trial/validation")
    top.write(top.summary(0, experiment(("validation", "loss"))))
    trial.write(trial.summary(0, session(lr=0.5)), curve(0, 9))
    below.write(curve(0, 4))
    get = api(tmp_path)
    assert get("run", run="trial")["run"]["metrics"] == {"validation/loss": 1.0}
    below.append(curve(5, 8))
    get.logs.refresh()
    assert get("run", run="trial")["run"]["metrics"] == {"validation/loss": 2.0}


def test_lineage_arrives_as_the_job_goes_on_and_a_new_training_replaces_it(api, tmp_path):
    log = LineageLog(tmp_path)
    log.write(log.custom("note", "first"))
    get = api(tmp_path)

    def settings():
        get.logs.refresh()
        (run,) = get("runs")["runs"]
        return run["hparams"], run["metrics"]

    assert settings() == ({"note": "first"}, {})
    log.append(log.training("SGD")[:20])
    assert settings() == ({"note": "first"}, {})
    log.append(log.training("SGD")[20:])
    LineageLog(tmp_path, 1).write(log.evaluation('{"Loss": NaN, "top": {"1": 0.5}}'))
    assert settings() == ({"optimizer": "SGD", "note": "first"}, {"Loss": "NaN", "top.1": 0.5})
    LineageLog(tmp_path, 2).write(log.training("Adam"))
    assert settings() == ({"optimizer": "Adam"}, {})
    assert get("status")["warnings"] == []


@pytest.mark.parametrize("body", [field(2, b"{oops"), field(2, b"[1]"), field(2, b"[" * 99_999), b"\x12\x7f"])
def test_a_damaged_lineage_record_loses_only_itself(api, tmp_path, body):
    log = LineageLog(tmp_path)
    log.write(log.training("SGD"), log.evaluation('{"acc": 1}'), log.event(7, field(7, body)))
    overview = api(tmp_path)("run", run=".")
    assert (overview["run"]["hparams"], overview["run"]["metrics"]) == ({"optimizer": "SGD"}, {"acc": 1})
    (warning,) = overview["warnings"]
    assert warning["file"] == log.path.name
    assert "the evaluation lineage at step 7" in warning["message"]


def test_damaged_hyperparameters_lose_only_themselves(api, tmp_path):
    log = Log(tmp_path)
    damaged = plugin_value("_hparams_/experiment", "hparams", b"\x12\x7f")
    log.write(log.summary(3, damaged), log.summary(0, session(lr=0.5)), curve(0, 4))
    overview = api(tmp_path)("run", run=".")
    assert (overview["run"]["hparams"], overview["run"]["metrics"]) == ({"lr": 0.5}, {"loss": 1.0})
    assert "'_hparams_/experiment' at step 3" in overview["warnings"][0]["message"]


def test_the_pipeline_flows_from_source_to_batch(load):
    logs = load(SAMPLES / "mindspore/landscape")
    nodes = dataset_graph(logs, logs.run(".")).nodes
    assert [node.op for node in nodes][-2:] == ["Shuffle", "Batch"]
    assert "MnistDataset" in [node.op for node in nodes[:2]]
    assert [len(node.inputs) for node in nodes] == [0] + [1] * (len(nodes) - 1)


def test_landscapes_keep_their_rows_and_appear_as_they_are_logged(api, tmp_path):
    log = Log(tmp_path, "mindspore")
    log.write(log.summary(0, landscape("landscape_[9]", [0, 1, 2], [5, 6], [1, 2, 3, 4, 5, float("inf")])))
    get = api(tmp_path)
    assert get("landscapes/surface", run=".", tag="landscape_[9]")["z"] == [[1, 2, 3], [4, 5, "Infinity"]]
    for first in 10, 2:
        path = [0, 1], [0, 1], [4, 1]
        value = landscape(f"landscape_[{first}]", [0, 1], [0, 1], [4, 3, 2, 1], [first, first + 1], path)
        log.append(log.summary(0, value))
    get.logs.refresh()
    assert [each["interval"] for each in get("landscapes")["landscapes"]] == [[2, 3], [10, 11], None]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (landscape("bad", [0, 1], [0, 1], [1, 2, 3]), "2 by 2 points has 3 losses"),
        (landscape("bad", [0, float("nan")], [0], [1, 2]), "axes are not finite"),
        (landscape("bad", [0], [0], [1], [1, 2], ([0], [0], [0])), "differ in number"),
        (field(1, b"bad") + field(10, b"\x0a\x7f"), "malformed"),
    ],
)
def test_a_damaged_landscape_loses_only_itself(api, tmp_path, value, cause):
    log = Log(tmp_path, "mindspore")
    log.write(log.summary(4, value, landscape("good", [0], [0], [1])))
    get = api(tmp_path)
    assert [each["tag"] for each in get("landscapes")["landscapes"]] == ["good"]
    assert get("landscapes/surface", 404, run=".", tag="bad")["code"] == "unknown_tag"
    (warning,) = get("status")["warnings"]
    assert "'bad' at step 4" in warning["message"]
    assert cause in warning["message"]


def test_unknown_kinds_are_listed_by_name(api, tmp_path):
    log, other = Log(tmp_path / "tb"), Log(tmp_path / "ms", "mindspore")
    meshes = (log.summary(step, plugin_value("cloud", "mesh") + field(8, b"\x08\x01")) for step in (1, 2))
    log.write(*meshes, log.event(1, field(8, field(1, b"step1") + field(2, bytes(99)))), curve(0, 3))
    other.write(other.summary(1, field(1, b"novel") + field(14, b"?")), other.event(0, field(6, b"")))
    get = api(tmp_path)
    assert {each["kind"]: each["runs"] for each in get("unknown-kinds")["kinds"]} == {
        "mesh": ["tb"],
        "step_statistics": ["tb"],
        "explanation": ["ms"],
        "unknown": ["ms"],
    }
    assert {"tag": "cloud", "kind": "mesh"} in get("tags")["tags"]
    kinds = {each["kind"]: each for each in get("run", run="tb")["kinds"]}
    assert (kinds["scalar"]["known"], kinds["mesh"]["known"]) == (True, False)
    assert kinds["mesh"]["tags"] == [{"tag": "cloud", "steps": 2, "last_step": 2, "last_value": None}]


@pytest.mark.parametrize("route", ["run", "lineage", "landscapes", "embeddings", "embeddings/projection"])
def test_an_unknown_run_is_not_found(api, tmp_path, route):
    assert api(tmp_path)(route, 404, run="../x", name="a")["code"] == "unknown_run"
