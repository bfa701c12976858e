"""MindInsight's view of graphs that the recording lacks: dynamic shapes, clashes and other formats."""

import shutil

import pytest

from mindview.proto import anf_pb2
from tests.support import SAMPLES, Log, field

GRAPHS = "/v1/mindinsight/datavisual/graphs"


def anf(*operators):
    """Each operator is a full name, its output's shape, then its inputs: "x" or earlier operators from 1."""
    graph = anf_pb2.Graph(parameters=[{"name": "x", "type": tensor([4])}])
    for number, (name, shape, *inputs) in enumerate(operators, 1):
        scope, _, label = name.rpartition("/")
        node = graph.node.add(name=str(number), full_name=name, scope=scope, output_type=tensor(shape))
        node.op_type = label.partition("-")[0]
        node.input.extend(anf_pb2.Node.Input(name=str(source)) for source in inputs)
    return graph.SerializeToString()


def tensor(shape):
    return {"data_type": 14, "tensor_type": {"elem_type": 11, "shape": {"dim": [{"size": n} for n in shape]}}}


@pytest.fixture
def ask(tmp_path, client):
    """`ask(graph)` logs the graph and gives a function for its nodes by name."""

    def ask(graph):
        log = Log(tmp_path, "mindspore")
        log.write(log.event(0, field(4, graph)))
        http = client(tmp_path)

        def nodes(route="nodes", **query):
            [found] = http.get(f"{GRAPHS}/{route}", query_string={"train_id": "./", **query}).json.values()
            return {node["name"]: node for node in found}

        return nodes

    return ask


@pytest.mark.parametrize(
    ("shapes", "dynamic"),
    [([[4], [4], [4]], ""), ([[-1], [-1], [-2]], "abcd"), ([[4], [-1, 3], [4]], "bc")],
    ids=["static", "dynamic", "mixed"],
)
def test_both_ends_of_an_edge_with_an_unknown_size_are_dynamic(ask, shapes, dynamic):
    chain = zip("abcd", [*shapes, [4]], ["x", 1, 2, 3], strict=True)
    nodes = ask(anf(*((f"Net/{scope}/Neg-op0", shape, source) for scope, shape, source in chain)))
    scopes = nodes(name="Net")
    assert "".join(name[-1] for name, node in scopes.items() if node["is_dynamic_shape_node"]) == dynamic
    assert scopes["Net/c"]["input"]["Net/b/Neg-op0"]["shape"] == [shapes[1]]
    assert not nodes()["Net"]["is_dynamic_shape_node"]  # No edge crosses its border.


def test_an_operator_named_like_a_scope_gets_brackets(ask):
    nodes = ask(anf(("Net/Add", [4], "x"), ("Net/Add/Neg-op0", [4], 1)))
    assert set(nodes(name="Net")) == {"Net/(Add)", "Net/Add", "Net/x"}
    assert list(nodes(name="Net/Add")["Net/Add/Neg-op0"]["input"]) == ["Net/(Add)"]


def test_operators_that_meet_in_one_scope_when_optimized_are_all_kept(ask):
    names = [f"Net/{cell}-ReLU/ReLU-op{number}" for cell in "ab" for number in (0, 1)]
    nodes = ask(anf(*((name, [4], source or "x") for source, name in enumerate(names))))
    found = nodes(name="Net", mode="optimize")
    assert set(found) == {"Net/x", "Net/ReLU-op0", "Net/ReLU-op1", "Net/(ReLU-op0)", "Net/(ReLU-op1)"}


def test_a_newer_graph_replaces_the_older_one(tmp_path, client):
    old, new = Log(tmp_path, "mindspore"), Log(tmp_path, "mindspore", later=9)
    old.write(old.event(0, field(4, anf(("Old/Neg-op0", [4], "x")))))
    http = client(tmp_path)
    assert http.get(f"{GRAPHS}/nodes?train_id=./").json["nodes"][0]["name"] == "Old"
    new.write(new.event(0, field(4, anf(("New/Neg-op0", [4], "x")))))
    http.logs.refresh()
    assert http.get(f"{GRAPHS}/nodes?train_id=./").json["nodes"][0]["name"] == "New"


def test_a_damaged_graph_is_refused_by_name(tmp_path, client):
    whole = (SAMPLES / "mindspore" / "graph_pb" / "ms_output.pb").read_bytes()
    (tmp_path / "cut.pb").write_bytes(whole[:2000])
    reply = client(tmp_path).get(f"{GRAPHS}/nodes?train_id=./")
    assert (reply.status_code, reply.json["error_code"]) == (400, "5054500C")
    assert "cut.pb" in reply.json["error_msg"]


@pytest.mark.parametrize(
    "sample", ["graphs/mixed.onnx", "graphs/frozen_cnn.pb", "mindspore/mindir/lenet.mindir"]
)
def test_other_formats_have_edges_that_both_ends_agree_on(tmp_path, client, sample):
    shutil.copy(SAMPLES / sample, tmp_path)
    http = client(tmp_path)
    for mode in ("normal", "optimize"):
        nodes = http.get(f"{GRAPHS}/nodes/all?train_id=./&mode={mode}").json["all_nodes_detail"]
        edges = {(source, node["name"]) for node in nodes for source in node["input"]}
        assert edges == {(node["name"], user) for node in nodes for user in node["output"]}
        assert len(edges) > 5
