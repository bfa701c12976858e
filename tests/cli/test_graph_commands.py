"""`mindview graph`, `diff` and `shapes`, and graph files in a served folder."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from tests.support import SAMPLES, Log, curve, field, makers
from tests.support.makers import chain

GRAPHS = json.loads((SAMPLES / "graphs/truth.json").read_text())
RUNS = json.loads((SAMPLES / "mindspore/truth.json").read_text())["runs"]


@pytest.fixture
def run(run_cli):
    def run(*arguments, status=0):
        code, output, _ = run_cli(*arguments)
        assert code == status
        return json.loads(output) if "--json" in arguments else output

    return run


@pytest.mark.parametrize("name", GRAPHS)
def test_graph_counts_the_operators_of_model_files(run, name):
    summary = run("graph", SAMPLES / "graphs" / name, "--json")
    assert {key: summary[key] for key in GRAPHS[name]} == GRAPHS[name]


@pytest.mark.parametrize("name", [name for name, truth in RUNS.items() if truth.get("graph")])
def test_graph_counts_the_nodes_of_mindspore_graphs(run, name):
    (path,) = (
        path for end in ("_MS", ".pb", ".mindir") for path in (SAMPLES / "mindspore" / name).glob(f"*{end}")
    )
    summary = run("graph", path, "--json")
    found = {"ops": summary["ops"], "constants": summary["constants"]}
    # MindSpore calls the network's inputs parameters too.
    assert found | {"parameters": summary["parameters"] + len(summary["inputs"])} == RUNS[name]["graph"]


def test_graph_prints_a_summary_and_draws(run, tmp_path):
    text = run("graph", SAMPLES / "graphs/cnn.onnx", "-o", tmp_path / "cnn.svg")
    assert {"Format     ONNX", "         3 Conv"} <= set(text.splitlines())
    assert "Conv" in "".join(ElementTree.parse(tmp_path / "cnn.svg").getroot().itertext())


def test_diff(run, tmp_path):
    before, after = tmp_path / "a.onnx", tmp_path / "b.onnx"
    before.write_bytes(makers.onnx(chain("Conv", "Relu", "Tanh")))
    ops = chain("Conv", "Dropout", "Relu", "Tanh")
    ops[1].attrs = {"k": 3}
    after.write_bytes(makers.onnx(ops))
    diff = run("diff", before, after, "--json")
    assert (diff["added"], diff["removed"], diff["changed"]) == (["Dropout_2"], [], ["Conv_1"])
    assert run("diff", before, after, "--exit-code", status=1).splitlines()[:3] == [
        "+ Dropout_2  (Dropout)",
        "~ Conv_1  (Conv)",
        "    attribute k: (none) -> 3",
    ]
    assert run("diff", before, before, "--exit-code") == "The graphs are the same.\n"


def test_shapes_in_each_form(run):
    path = SAMPLES / "graphs/frozen_cnn.pb"
    report = run("shapes", path, "--json", "--input-shape", "image:1,12,12,1")
    assert [(row["name"], row["applicable"]) for row in report["scenarios"]] == [
        ("static_shape", True),
        ("dynamic_shape", False),
        ("static_subgraph", False),
        ("offline", True),
        ("online", True),
    ]
    assert set(report["operators"].values()) == {"static"}
    assert "| Static shape | Not Applicable |" in run("shapes", path, "--markdown")
    assert "dynamic  small_cnn/conv1/Relu\n" in run("shapes", path, "--all")


def test_a_file_that_is_no_graph_gets_one_line_and_status_2(run_cli, tmp_path, monkeypatch):
    (tmp_path / "notes.pb").write_text("some notes")
    monkeypatch.chdir(tmp_path)
    code, output, errors = run_cli("graph", "notes.pb", "--json")
    assert (code, output) == (2, "")
    (line,) = errors.splitlines()
    assert line.startswith("mindview: notes.pb is not a model graph")


def test_one_file_is_served_without_its_neighbours(client):
    graphs = client(SAMPLES / "graphs/cnn.onnx").get("/api/v1/graphs").json["graphs"]
    assert [(graph["name"], graph["format"]) for graph in graphs] == [("cnn.onnx", "onnx")]


def test_a_run_loads_beside_a_file_that_is_no_graph(client, tmp_path):
    Log(tmp_path).write(curve(1, 3))
    (tmp_path / "notes.pb").write_text("some notes")
    shutil.copy(SAMPLES / "graphs/frozen_cnn.pb", tmp_path)
    api = client(tmp_path)
    status = api.get("/api/v1/status").json
    assert status["points"] == 3
    assert ["notes.pb is not a model graph" in warning["message"] for warning in status["warnings"]] == [True]
    assert [graph["name"] for graph in api.get("/api/v1/graphs").json["graphs"]] == ["frozen_cnn.pb"]


@pytest.mark.parametrize("format", ["mindspore", "tensorboard"])
def test_a_newer_summary_graph_replaces_the_older(client, tmp_path, format):
    def event(log, kind):
        if format == "tensorboard":
            return log.event(0, field(4, makers.graphdef(chain(kind))))
        return log.event(
            0, field(4, makers.anf_pb2.Model.FromString(makers.anf(chain(kind))).graph.SerializeToString())
        )

    def shown():
        api.logs.refresh()
        (graph,) = api.get("/api/v1/graphs").json["graphs"]
        hits = api.get("/api/v1/graphs/search", query_string={"id": graph["id"], "q": "_1"}).json["hits"]
        return [hit["op"] for hit in hits]

    first, later = Log(tmp_path, format), Log(tmp_path, format, later=60)
    first.write(event(first, "Relu"))
    api = client(tmp_path)
    assert shown() == ["Relu"]
    first.append(event(first, "Tanh"))
    assert shown() == ["Tanh"]
    later.write(event(later, "Gelu"))
    assert shown() == ["Gelu"]
