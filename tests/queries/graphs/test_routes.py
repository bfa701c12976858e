"""The graph routes, on the samples and on logs that change."""

import shutil
import threading

import pytest

from mindview.graphs.read import read_file
from mindview.graphs.shapes import onnx_inference
from mindview.proto import onnx_pb2
from tests.support import SAMPLES, Log, field
from tests.support.models import graphdef


class Graphs:
    def __init__(self, client):
        self.client = client

    def listed(self):
        return self.client.get("/api/v1/graphs").json

    def id(self, name):
        return next(graph["id"] for graph in self.listed()["graphs"] if name in graph["name"])

    def ask(self, route, name, status=200, /, **parameters):
        answer = self.client.get(f"/api/v1/graphs/{route}", query_string={"id": self.id(name), **parameters})
        assert answer.status_code == status, answer.text
        return answer.json if answer.is_json else answer.text

    def boxes(self, name, **parameters):
        return self.ask("layout", name, **parameters)["picture"]["boxes"]

    def titles(self, name, **parameters):
        return [box["title"] for box in self.boxes(name, **parameters) if not box["open"]]


@pytest.fixture
def graphs(client):
    return lambda path: Graphs(client(SAMPLES / path))


@pytest.mark.parametrize(
    ("path", "name", "titles"),
    [
        ("graphs", "cnn.onnx", "input Conv blocks GlobalAveragePool Flatten Gemm output"),
        ("graphs", "frozen_cnn", "image conv1 conv2 AddV2 MaxPool Reshape classifier"),
        (
            "mindspore/diverged",
            "Graph",
            "inputs0 inputs1 output _loss_fn-MSELoss 0-Dense 1-LeakyReLU 2-Dense",
        ),
        (
            "mindspore/mindir",
            "lenet",
            "x output Conv2D ReLU MaxPool Conv2D ReLU MaxPool Flatten fc1-Dense ReLU fc2-Dense",
        ),
    ],
)
def test_a_graph_opens_on_its_layers(graphs, path, name, titles):
    assert sorted(graphs(path).titles(name)) == sorted(titles.split())


def test_the_first_view_does_not_wait_for_the_shapes_that_the_file_lacks(graphs, monkeypatch):
    may_infer, run_child = threading.Event(), onnx_inference._run_child
    monkeypatch.setattr(onnx_inference, "_run_child", lambda *given: may_infer.wait(60) and run_child(*given))
    api = graphs("graphs/cnn.onnx")
    assert api.ask("layout", "cnn")["inferring"]
    assert api.ask("scope", "cnn", wait=False)["cost"]["at_least"] == ["flops"]
    may_infer.set()
    view = api.ask("layout", "cnn", wait=True)
    assert (view, view["inferring"]) == (api.ask("layout", "cnn"), False)
    arrows = view["picture"]["arrows"]
    assert [arrow["caption"]["text"] for arrow in arrows][-3:] == ["1×6×1×1", "1×6", "1×3"]


def test_details_count_parameters_and_link_neighbours(graphs):
    api = graphs("graphs/cnn.onnx")
    conv = api.ask("node", "cnn", name="/stem/Conv")
    assert conv["attributes"]["kernel_shape"] == "[3, 3]"
    assert [link["name"] for link in conv["inputs"]["nodes"]] == ["input", "stem.weight", "stem.bias"]
    assert [link["op"] for link in conv["inputs"]["nodes"]] == ["Input", "Parameter", "Parameter"]
    assert conv["parameters"] == 6 * 9 + 6
    blocks = next(box for box in api.boxes("cnn") if box["title"] == "blocks")
    scope = api.ask("scope", "cnn", group=blocks["id"])
    assert scope["parameters"] == 2 * (6 * 6 * 9 + 6)
    assert [link["name"] for link in scope["inputs"]["nodes"]] == ["/stem/Conv"]


def test_search_opens_the_path_to_a_hidden_node(graphs):
    api = graphs("mindspore/diverged")
    assert api.ask("search", "Graph", q="^matmul$", regex=True)["count"] > 2
    hit = api.ask("search", "Graph", q="gradients")["hits"][0]
    assert hit["hidden"]
    view = api.ask("layout", "Graph", node=hit["name"])
    assert "gradients" in view["show"]
    assert [box["name"] for box in view["picture"]["boxes"] if box["id"] == view["selected"]] == [hit["name"]]
    assert api.ask("search", "Graph", 400, q="(", regex=True)["error"]["code"] == "bad_regex"


@pytest.mark.parametrize(
    ("trace", "lit"),
    [("upstream", "input Conv blocks GlobalAveragePool Flatten"), ("downstream", "Flatten Gemm output")],
)
def test_trace(graphs, trace, lit):
    boxes = graphs("graphs/cnn.onnx").boxes("cnn", node="/Flatten", trace=trace)
    assert [box["title"] for box in boxes if box["marks"].get("lit")] == lit.split()


def test_a_group_fills_the_picture_with_its_neighbours_outside(graphs):
    api = graphs("graphs/mixed.onnx")
    select = next(box for box in api.boxes("mixed") if box["title"] == "select")
    view = api.ask("layout", "mixed", root=select["id"])
    assert view["trail"] == [{"id": select["id"], "title": "select"}]
    assert [box["kind"] for box in view["picture"]["boxes"]].count("outside") == 2


@pytest.mark.parametrize("bad", ["", "s", "n99999", "f1-1", "n²", "p-1", "n" + "9" * 40])
def test_ids_that_name_nothing_are_ignored(graphs, bad):
    api = graphs("graphs/mixed.onnx")
    assert api.titles("mixed", root=bad, open=bad, group=bad, node=bad) == api.titles("mixed")


def test_the_shape_overlay_on_static_dynamic_and_mixed_graphs(graphs):
    api = graphs("graphs")

    def dynamic(name, **parameters):
        return [
            box["title"] for box in api.boxes(name, shapes=True, **parameters) if "dynamic" in box["marks"]
        ]

    assert dynamic("cnn.onnx") == []
    assert dynamic("mixed") == ["select"]
    assert "Softmax" in dynamic("transformer_block.onnx")
    assert dynamic("transformer_block.onnx", input_shape="input:2,16,32") == []
    picture = api.ask("layout", "mixed", shapes=True, open="all")["picture"]
    assert [box["title"] for box in picture["boxes"] if "cause" in box["marks"] and not box["open"]] == [
        "NonZero"
    ]
    assert any("boundary" in arrow["marks"] for arrow in picture["arrows"])
    assert "| Applicable |" in api.ask("shapes/text", "mixed", format="markdown")
    assert "nothing" in api.ask("shapes", "mixed", 400, input_shape="nothing:1")["error"]["message"]


def test_a_diff_marks_both_sides(client, tmp_path):
    first, last = ("x", "Placeholder"), ("y", "Softmax")
    (tmp_path / "old.pb").write_bytes(graphdef(first, ("f", "MatMul"), ("act", "Relu"), last))
    (tmp_path / "new.pb").write_bytes(graphdef(first, ("n", "LRN"), ("f", "MatMul"), ("act", "Elu"), last))
    api = Graphs(client(tmp_path))
    old, new = api.id("old"), api.id("new")
    diff = api.ask("diff", "old", before=old, after=new)
    assert (diff["added"], diff["removed"], diff["changed"]) == (["n"], [], ["act"])

    def marks(name, **other):
        return {box["name"]: list(box["marks"]) for box in api.boxes(name, **other) if box["marks"]}

    assert marks("new", before=old) == {"n": ["added"], "act": ["changed"]}
    assert marks("old", after=new) == {"act": ["changed"]}


def test_a_newer_graph_replaces_the_older_under_the_same_id(client, tmp_path):
    log = Log(tmp_path)
    log.write(log.event(0, field(4, graphdef(("a", "Relu")))))
    api = Graphs(client(tmp_path))
    listed = api.listed()
    assert api.titles("Graph") == ["Relu"]
    log.append([(1, 0.5)], log.event(1, field(4, graphdef(("a", "Tanh")))))
    api.client.logs.refresh()
    assert api.titles("Graph") == ["Tanh"]
    assert api.listed() == listed
    later = Log(tmp_path, later=1)
    later.write(later.event(0, field(4, graphdef(("a", "Elu")))))
    api.client.logs.refresh()
    assert api.titles("Graph") == ["Elu"]


def test_bad_files_are_named_and_lose_nothing_else(client, tmp_path):
    Log(tmp_path).write([(1, 0.5)])
    (tmp_path / "notes.pb").write_text("Nothing like a graph.")
    whole = (SAMPLES / "graphs" / "cnn.onnx").read_bytes()
    (tmp_path / "cut.onnx").write_bytes(whole[:2000])
    api = Graphs(client(tmp_path))
    assert "notes.pb is not a model graph" in api.listed()["unreadable"][0]["message"]
    assert "cut.onnx" in api.ask("layout", "cut", 400)["error"]["message"]
    assert api.client.get("/api/v1/scalars?tag=loss").json["series"][0]["values"] == [0.5]
    assert api.client.get("/api/v1/graphs/layout?id=nothing").status_code == 404
    shutil.copy(SAMPLES / "graphs" / "cnn.onnx", tmp_path / "cut.onnx")
    api.client.logs.refresh()
    assert "Gemm" in api.titles("cut")


def test_a_data_pipeline_is_one_more_graph(graphs):
    titles = graphs("mindspore/sweep_adam_lr0.01").titles("Dataset pipeline")
    assert (titles[1], titles[-1]) == ("MnistDataset", "Batch")


def test_an_absurd_weight_is_still_drawn(client, tmp_path):
    model = onnx_pb2.Model(ir_version=8)
    model.graph.node.add(name="f", op_type="MatMul", input=["w"], output=["y"])
    model.graph.initializer.add(name="w", data_type=1, dims=[2**62] * 20)
    (tmp_path / "absurd.onnx").write_bytes(model.SerializeToString())
    api = Graphs(client(tmp_path))
    assert api.titles("absurd") == ["MatMul"]
    assert api.ask("node", "absurd", name="w")["parameters"] == api.ask("scope", "absurd")["parameters"] > 0


@pytest.mark.parametrize("path", ["model.onnx", "model.pt2", "add_graph"])
def test_a_model_opens_on_its_layers_whose_costs_add_up(graphs, path):
    api = graphs(f"models/gpt2/{path}")
    boxes = api.boxes("", costs=True, fold=False)
    blocks = [box for box in boxes if box["title"] in ("h.0", "h.1", "GPT2Block[0]", "GPT2Block[1]")]
    assert [(box["open"], box["cost"]["flops"]) for box in blocks] == [(False, 245_760)] * 2
    assert len(boxes) < 20
    table = api.ask("layers", "")
    assert sum(box["cost"]["flops"] for box in boxes if not box["open"]) == table["total"]["flops"] == 565_248
    for parent in {layer["parent"] for layer in table["layers"]}:
        whole = next((layer["cost"] for layer in table["layers"] if layer["id"] == parent), table["total"])
        members = [layer["cost"] for layer in table["layers"] if layer["parent"] == parent]
        assert all(sum(cost[key] for cost in members) == whole[key] for key in ("weights", "flops"))
    assert api.ask("scope", "", group=blocks[0]["id"], fold=False)["cost"] == blocks[0]["cost"]


def test_a_size_is_fixed_by_its_name_in_every_answer(graphs):
    api, fixed = graphs("models/mixed.pt2"), {"input_shape": "s77=3"}
    assert api.ask("layout", "")["open_sizes"] == ["s77"]
    assert api.ask("summary", "")["at_least"] == {"flops": 80}
    assert api.ask("summary", "", **fixed)["flops"] == api.ask("layers", "", **fixed)["total"]["flops"] == 240
    assert api.ask("node", "", name="reshape", **fixed)["tensors"] == ["float32[6]"]
    assert "at least 1" in api.ask("layers", "", 400, input_shape="s77=0")["error"]["message"]


def test_search_takes_several_words_and_the_names_of_tensors(graphs):
    api = graphs("models/gpt2/model.pt2")

    def hits(q, **more):
        return [(hit["name"], hit["tensor"]) for hit in api.ask("search", "", q=q, **more)["hits"]]

    assert hits("h.1  SOFTMAX") == hits("softmax h.1") == [("softmax_1", "")]
    assert hits("getitem_4") == hits("^getitem_4$", regex=True) == [("split_1", "getitem_4")]


def test_an_empty_trace_hides_no_graph(client, tmp_path):
    metadata = field(9, field(1, field(1, b"graph_run_metadata")))
    trace = field(5, field(1, field(1, b"batch_2") + field(8, b"\x08\x07" + field(8, b"")) + metadata))
    log = Log(tmp_path)
    log.write(log.event(0, field(4, graphdef(("a", "Relu")))), log.event(2, trace))
    assert [graph["name"] for graph in Graphs(client(tmp_path)).listed()["graphs"]] == ["Graph"]
    assert read_file(log.path).op_types == {"Relu": 1}


def test_text_graphs_are_listed_and_other_messages_are_passed_over(client, tmp_path):
    (tmp_path / "graph.pbtxt").write_text('node { name: "x" op: "Relu" }')
    (tmp_path / "label_map.pbtxt").write_text('item { id: 1 name: "cat" }')
    (tmp_path / "memory_usage_0.pb").write_bytes(field(1, b"\x08\x01\x10\x80\x04") + b"\x10\x80\x08")
    listed = Graphs(client(tmp_path)).listed()
    assert ([graph["name"] for graph in listed["graphs"]], listed["unreadable"]) == (["graph.pbtxt"], [])
