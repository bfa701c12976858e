"""Weights, their bytes and FLOPs are what the framework counts, or say that they are a lower bound."""

import json
import zipfile

import numpy as np
import onnx
import pytest
from onnx.numpy_helper import from_array

from mindview.errors import BadInput
from mindview.graphs.read import read_file
from mindview.graphs.view.explorer import Explorer
from mindview.queries.graphs.summary import summarise
from tests.support import SAMPLES
from tests.support.makers import onnx_model, read

MODELS = SAMPLES / "models"
TRUTH = json.loads((MODELS / "truth.json").read_text())


def sample(pattern, *shapes):
    return summarise(Explorer(read_file(next(MODELS.glob(pattern)))), shapes)


def counted(folder, text, producer="", external=False, **stored):
    model = onnx_model(text)
    model.producer_name = producer
    model.graph.initializer.extend(from_array(array, name) for name, array in stored.items())
    onnx.save(model, folder / "model.onnx", save_as_external_data=external, location="data")
    return summarise(Explorer(read_file(folder / "model.onnx")))


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


@pytest.mark.parametrize("form", ["model.onnx", "model.pt2", "add_graph/*"])
@pytest.mark.parametrize("model", TRUTH)
def test_pytorchs_own_counts(model, form):
    summary, weights = sample(f"{model}/{form}"), TRUTH[model]["weights"]
    assert summary.flops == TRUTH[model]["flops"]
    if (model, form) == ("gpt2", "add_graph/*"):  # No trace tells the rows of an embedding.
        assert (summary.weights, summary.at_least["weights"]) == (None, weights - (96 + 32) * 24)
    elif (model, form) == ("gpt2", "model.onnx"):  # The exporter kept 16 of 32 positions.
        assert summary.weights == weights - 16 * 24
    else:
        assert summary.weights == weights
    assert summary.weight_bytes == (None if "add_graph" in form else 4 * summary.weights)


def test_open_sizes_give_a_lower_bound_until_they_are_fixed():
    summary = sample("open_image.pt2")
    assert (summary.weights, summary.flops, list(summary.at_least)) == (5_766, None, ["flops"])
    assert sample("open_image.pt2", "x:2,3,32,32").flops == 3_039_392


def test_an_exported_program_with_tied_weights_a_buffer_and_branches():
    summary = sample("mixed.pt2")
    assert (summary.weights, summary.subgraphs) == (20 + 4 + 10 + 10, 2)
    assert summary.outputs == {"reshape": "float32[2*s77]", "nonzero": "int64[u0, 2]"}


def test_an_exported_program_has_its_modules_as_scopes_and_its_arguments_by_name():
    conv = next(node for node in read_file(MODELS / "cnn/model.pt2").nodes if node.name == "conv2d_1")
    assert (conv.op, conv.scope, conv.attrs["padding"]) == ("aten::conv2d", "1/0", "[1, 1]")
    assert "conv.py:565" in conv.source


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no exported program"), ("{", "JSONDecodeError"), ("{}", "graph_module")]
)
def test_an_archive_without_a_program_is_explained(tmp_path, content, message):
    with zipfile.ZipFile(tmp_path / "m.pt2", "w") as archive:
        archive.writestr("m/models/model.json" if content else "m/data/weights/model.pt", content or "")
    with pytest.raises(BadInput, match=rf"m\.pt2 .*{message}"):
        read_file(tmp_path / "m.pt2")


def test_a_trace_names_the_settings_of_its_operators():
    graph = read_file(next(MODELS.glob("cnn/add_graph/*")))
    pool, conv = (next(n for n in graph.nodes if op in n.op) for op in ("max_pool2d", "convolution"))
    assert {key: conv.attrs[key] for key in ("stride", "padding", "groups", "transposed")} == {
        "stride": "[1, 1]", "padding": "[1, 1]", "groups": "1", "transposed": "false"
    }  # fmt: skip
    assert [graph.tensor(edge.node, 0).shape for edge in conv.inputs] == [(1, 3, 32, 32), (8, 3, 3, 3), (8,)]
    assert (pool.attrs["kernel_size"], sum(graph.op_types.values())) == ("[2, 2]", 44)


def test_keras_attention_and_bidirectional_layers():
    assert sample("keras_attention/*").weights == 139_202
    attention, lstm = 20 * (4 * 64 * 256 + 2 * 20 * 256), 2 * 20 * 4 * 64 * 128
    assert sample("keras_attention/*", "input_layer:3,20").flops == 2 * 3 * (attention + lstm + 128 * 2)


def test_keras_without_recorded_shapes_and_with_a_custom_layer(tmp_path):
    def summary(*layers):
        entries = [{"class_name": op, "config": {"name": op.lower(), **config}} for op, config in layers]
        model = {"class_name": "Sequential", "config": {"name": "net", "layers": entries}}
        return summarise(Explorer(read(tmp_path, json.dumps(model).encode())))

    window = {"padding": "valid", "strides": [2, 2]}
    layers = [
        ("Conv2D", {"batch_input_shape": [1, 29, 29, 1], "filters": 4, "kernel_size": [3, 3], **window}),
        ("MaxPooling2D", {"pool_size": [2, 2], **window}),
        ("Flatten", {}),
        ("Dense", {"units": 10}),
    ]
    assert (summary(*layers).weights, summary(*layers).flops) == (40 + 1970, 2 * (36 * 14 * 14 + 1960))
    custom = summary(*layers, ("Mine", {}))
    assert (custom.weights, custom.at_least["weights"]) == (None, 2010)
    assert "how many weights are in Mine" in custom.notes[0]


def test_weights_in_constant_nodes_count_and_settings_do_not(tmp_path):
    text = """net (float[1, 1, 2, 2] x) => (float[1, 1, 4, 1] y) {
        scales = Constant<value = float[4] {1, 1, 2, 2}>()
        w = Constant<value = float[4, 1] {0.1, 0.2, 0.3, 0.4}>()
        large = Resize(x, , scales)
        y = MatMul(large, w)
    }"""
    summary = counted(tmp_path, text)
    assert (summary.weights, summary.weight_bytes, summary.flops) == (4, 16, 32)


@pytest.mark.parametrize("shut", [-np.inf, np.finfo(np.float32).min, -1e4, 1])
def test_a_mask_is_no_weight_but_a_fresh_bias_is(tmp_path, shut):
    text = "net (float[64, 64] x) => (float[64, 64] y) { a = Add(x, m)  b = Add(a, bias)  y = Softmax(b) }"
    mask = np.triu(np.full((64, 64), shut, np.float32), 1)
    assert counted(tmp_path, text, m=mask, bias=np.zeros(64, np.float32)).weights == 64


TIED = "net (int64[5] ids) => (float[5, 200] y) { h = Gather(table, ids)  y = MatMul(h, val_1) }"


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize(("seed", "weights"), [(0, 3200), (1, 6400)])
def test_a_copy_of_a_tied_weight_is_told_by_its_values(tmp_path, external, seed, weights):
    stored = {"table": noise(200, 16), "val_1": noise(200, 16, seed=seed).T.copy()}
    assert counted(tmp_path, TIED, external=external, **stored).weights == weights


def test_a_possible_copy_whose_values_are_missing_makes_a_lower_bound(tmp_path):
    counted(tmp_path, TIED, external=True, table=noise(200, 16), val_1=noise(16, 200))
    (tmp_path / "data").unlink()
    summary = summarise(Explorer(read_file(tmp_path / "model.onnx")))
    assert (summary.weights, summary.at_least["weights"]) == (None, 3200)


def test_quantised_weights_count_without_their_scales(tmp_path):
    text = "net (float[2, 16] x) => (float[2, 32] y) { w = DequantizeLinear(q, s, z)  y = MatMul(x, w) }"
    summary = counted(tmp_path, text, q=noise(16, 32).astype(np.int8), s=noise(32), z=np.zeros(32, np.int8))
    assert (summary.weights, summary.weight_bytes) == (512, 512)


def test_running_statistics_are_no_weights_to_pytorch(tmp_path):
    text = "net (float[2, 16] x) => (float[2, 16] y) { y = BatchNormalization(x, a, b, c, d) }"
    stored = {name: noise(16, seed=seed) for seed, name in enumerate("abcd")}
    assert [counted(tmp_path, text, producer, **stored).weights for producer in ("pytorch", "tf")] == [32, 64]


@pytest.mark.parametrize(
    ("inputs", "output", "operator", "multiply_adds"),
    [
        ("[5, 2] a, float[5, 3] b", "[2, 3]", "Gemm<transA = 1>(a, b)", 30),
        ("[1, 4, 8] a, float[6, 2, 3] b", "[1, 6, 6]", "Conv<group = 2>(a, b)", 36 * 6),
        ("[1, 4, 8] a, float[4, 2, 3] b", "[1, 2, 17]", "ConvTranspose<strides = [2]>(a, b)", 24 * 8),
        ("[7, 2, 3] a, float[3, 5] b", "[7, 2, 5]", 'Einsum<equation = "...j,jk->...k">(a, b)', 210),
        ("[7, 2, 3] a, float[1, 8, 3] b, float[1, 8, 2] c", "[7, 1, 2, 2]", "LSTM(a, b, c)", 14 * 40),
        ("[2, 3, 5, 4] a, float[2, 3, 7, 4] b", "[2, 3, 5, 4]", "Attention(a, b, b)", 2 * 120 * 7),
    ],
)
def test_each_kind_of_product(tmp_path, inputs, output, operator, multiply_adds):
    summary = counted(tmp_path, f"net (float{inputs}) => (float{output} y) {{ y = {operator} }}")
    assert summary.flops == 2 * multiply_adds


def test_a_choice_counts_as_its_cheapest_branch(tmp_path):
    text = """net (float[4, 4] x, bool flag) => (float[4, 4] y) { y = If(flag) <
        then_branch = a () => (float[4, 4] p) { once = MatMul(x, x)  p = MatMul(once, x) },
        else_branch = b () => (float[4, 4] q) { q = MatMul(x, x) }
    > }"""
    assert counted(tmp_path, text).at_least == {"flops": 128}


def test_the_command_prints_the_table_of_layers(run_cli):
    code, output, _ = run_cli("graph", MODELS / "cnn/model.pt2", "--layers")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert (code, lines[-1]) == (0, "3 aten::linear float32[1, 10] 10.2k 41 kB 20.5 kFLOPs")
    assert "FLOPs 1,052,672" in lines
    assert "at least 16,800" in run_cli("graph", next(MODELS.glob("gpt2/add_graph/*")))[1]
