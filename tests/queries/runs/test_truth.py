"""Hyperparameters, lineage, landscapes and embeddings of the samples, against truth.json."""

import json

import numpy as np
import pytest

from tests.support import FORMATS, SAMPLES

TRUTH = {fmt: json.loads((SAMPLES / fmt / "truth.json").read_text()) for fmt in FORMATS}


def close(values):
    """A float32 is served as its shortest decimal."""
    return {key: pytest.approx(v, rel=1e-7) if isinstance(v, float) else v for key, v in values.items()}


@pytest.mark.parametrize("fmt", FORMATS)
def test_hparams_and_metrics(api, fmt):
    get = api(SAMPLES / fmt)
    runs = {run["name"]: run for run in get("runs")["runs"]}
    assert runs.keys() == TRUTH[fmt]["runs"].keys()
    for name, truth in TRUTH[fmt]["runs"].items():
        assert runs[name]["hparams"] == close(truth["hparams"]), name
        if fmt == "mindspore":
            assert runs[name]["metrics"] == truth["metrics"], name
        assert get("run", run=name)["run"] == runs[name]
    assert get("unknown-kinds")["kinds"] == []
    assert get("status")["warnings"] == []


def test_a_sessions_metrics_are_its_declared_scalars(api):
    runs = {run["name"]: run["metrics"] for run in api(SAMPLES / "tensorboard")("runs")["runs"]}
    for name, truth in TRUTH["tensorboard"]["runs"].items():
        declared = [tag for tag in truth["scalars"] if tag.startswith("hparam/") or "tuning" in name]
        assert runs[name] == {tag: truth["scalars"][tag][-1][1] for tag in declared}, name


def stages(stage):
    return [name for child in stage["children"] for name in stages(child)] + [stage["parameters"]["op_type"]]


def test_lineage(api):
    get = api(SAMPLES / "mindspore")
    for name, truth in TRUTH["mindspore"]["runs"].items():
        lineage = get("lineage", run=name)
        training, evaluation = lineage["training"] or {}, lineage["evaluation"] or {}
        found = {key: training.get(key) for key in ("network", "loss", "model_size")}
        for prefix, record in ("train", training), ("valid", evaluation):
            found |= {f"{prefix}_{key}": record.get(key) for key in ("dataset_path", "dataset_size")}
        expected = dict(truth.get("lineage", {}))
        assert (stages(lineage["pipeline"]) if lineage["pipeline"] else None) == expected.pop(
            "pipeline", None
        )
        assert {key: value for key, value in found.items() if value is not None} == close(expected), name


def test_landscapes(api):
    get = api(SAMPLES / "mindspore")
    truth = {
        (run, tag): landscape
        for run, held in TRUTH["mindspore"]["runs"].items()
        for tag, landscape in held.get("landscapes", {}).items()
    }
    listed = get("landscapes")["landscapes"]
    assert [(each["run"], each["tag"]) for each in listed] == list(truth)
    assert [each["interval"] for each in listed] == [[1, 4], [5, 8], None]
    for (run, tag), expected in truth.items():
        surface = get("landscapes/surface", run=run, tag=tag)
        losses, path = np.array(surface["z"]), surface["path"] or {"intervals": [], "z": []}
        assert losses.shape == (len(surface["y"]), len(surface["x"]))
        assert expected == {
            "shape": list(losses.shape),
            "min": losses.min(),
            "max": losses.max(),
            "intervals": path["intervals"],
            "path_loss": path["z"],
            "decomposition": surface["decomposition"],
            "unit": surface["unit"],
        }


def test_embeddings(api):
    get = api(SAMPLES / "tensorboard")
    truth = TRUTH["tensorboard"]["embeddings"]
    listed = get("embeddings")["embeddings"]
    assert [(each["run"], each["name"]) for each in listed] == [(r, name) for r in truth for name in truth[r]]
    for each in listed:
        which = {"run": each["run"], "name": each["name"]}
        if each["run"] == "tf2/custom_loop":
            error = get("embeddings/projection", 400, **which)
            assert error == {"code": "in_checkpoint", "message": each["problem"]}
            assert "TensorFlow checkpoint, which MindView cannot read" in each["problem"]
            continue
        projection = get("embeddings/projection", **which)
        assert projection["shape"] == truth[each["run"]][each["name"]]
        assert (each["problem"], projection["warnings"]) == (None, [])
        assert {len(column["values"]) for column in projection["columns"]} == {projection["shape"][0]}


def test_an_overview_has_the_runs_tags_and_files(api):
    folder, truth = SAMPLES / "tensorboard/torch/cnn", TRUTH["tensorboard"]["runs"]["torch/cnn"]
    overview = api(SAMPLES / "tensorboard")("run", run="torch/cnn")
    kinds = {each["kind"]: each for each in overview["kinds"]}
    assert overview["points"] == sum(map(len, truth["scalars"].values()))
    for kind, key in (
        ("scalar", "scalars"),
        ("image", "images"),
        ("histogram", "histograms"),
        ("text", "text"),
    ):
        assert kinds[kind]["count"] == len(truth[key])
    for tag in kinds["scalar"]["tags"]:
        points = truth["scalars"][tag["tag"]]
        assert [tag["steps"], tag["last_step"], tag["last_value"]] == [len(points), *points[-1]]
    assert [tag["tag"] for tag in kinds["embedding"]["tags"]] == ["features:00300", "logits:00300"]
    sizes = {file.name: file.stat().st_size for file in folder.iterdir() if file.is_file()}
    assert {file["name"]: file["size"] for file in overview["files"]} == sizes
