"""Grouping, hiding and layout, on graphs made by hand."""

import inspect
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.large_graphs import generate
from mindview.graphs.model import CONTROL, Edge, Graph, Node
from mindview.graphs.view.explorer import Explorer
from mindview.graphs.view.grouping import MAX_PIECES
from mindview.graphs.view.overlays import Overlay
from mindview.graphs.view.scene import compose
from mindview.graphs.view.svg import picture_svg, whole_picture
from mindview.graphs.view.viewpoint import choose
from mindview.graphs.view.wiring import SWITCHES
from tests.support.models import AWKWARD_NAMES, chain


def draw(graph, opened=("auto",), show=(), fold=True, node=None):
    explorer = Explorer(graph)
    tree = explorer.tree(show, fold)
    target = None if node is None else tree.path_to(node)
    return compose(tree, choose(tree, "", opened, target), Overlay(), graph.tensor, explorer.cache)


def links(picture):
    names = {box.id: box.name for box in picture.boxes}
    return {(names[arrow.tail], names[arrow.head]) for arrow in picture.arrows}


def leaves(tree):
    todo, found = [tree.root], []
    for item in todo:
        assert len(tree.members(item)) <= MAX_PIECES
        assert tree.find(item.id)[-1] is item
        todo += tree.members(item)
        found += item.nodes.tolist() * (item.kind == "node")
    return sorted(found)


@st.composite
def graphs(draw):
    """Any wiring, cycles and loops included, under any scopes."""
    count = draw(st.integers(1, 24))
    edges = st.lists(st.builds(Edge, st.integers(0, count - 1), st.sampled_from([0, 1, CONTROL])), max_size=3)
    nodes = st.builds(
        Node,
        name=st.just(""),
        op=st.sampled_from(["Add", "Load", "Shape", "TupleGetItem"]),
        scope=st.lists(st.sampled_from(["a", "a.b", "b"]), max_size=3).map("/".join),
        inputs=edges.map(tuple),
        kind=st.sampled_from(["operator"] * 4 + ["parameter", "constant", "input", "output"]),
        role=st.sampled_from(["model"] * 3 + ["plumbing", "gradient", "optimizer"]),
    )
    made = draw(st.lists(nodes, min_size=count, max_size=count))
    for index, node in enumerate(made):
        node.name = f"node{index}"
    return Graph("any", "graphdef", made)


@settings(max_examples=settings.default.max_examples * 2 // 5)
@given(graphs(), st.sets(st.sampled_from(SWITCHES)))
def test_any_graph_is_drawn_whole_with_no_overlap(graph, show):
    explorer = Explorer(graph)
    tree = explorer.tree(show)
    assert leaves(tree) == tree.shown.nodes.nonzero()[0].tolist()
    for index in range(len(graph.nodes)):
        assert explorer.tree(explorer.switches_to_see(index, show)).shown.hosts[index] >= 0

    picture = draw(graph, ["all"], show)
    boxes = {box.id: box for box in picture.boxes}
    assert sum(not box.open for box in picture.boxes) == tree.shown.nodes.sum()
    assert all(arrow.tail in boxes and arrow.head in boxes for arrow in picture.arrows)
    for box in picture.boxes:
        if outer := boxes.get(box.parent):
            assert outer.x <= box.x <= outer.x + outer.width - box.width
            assert outer.y <= box.y <= outer.y + outer.height - box.height
    for a, b in combinations(picture.boxes, 2):
        apart = a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y
        assert apart or a.parent != b.parent


@pytest.mark.parametrize("kind", ["nested", "flat"])
def test_a_large_graph_falls_into_readable_groups(kind):
    ops = generate(kind, 3_000)
    nodes = [Node(op.name, op.type, op.name.rpartition("/")[0], tuple(map(Edge, op.inputs))) for op in ops]
    graph = Graph(kind, "onnx", nodes)
    assert leaves(Explorer(graph).tree()) == list(range(3_000))
    assert ops[2_000].name in [box.name for box in draw(graph, node=2_000).boxes]


def test_depth_needs_no_recursion():
    graph, limit = chain([f"{'s/' * level}node" for level in range(250)]), sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 120)
    try:
        picture = draw(graph, node=249)
    finally:
        sys.setrecursionlimit(limit)
    assert graph.nodes[-1].name in [box.name for box in picture.boxes]


def test_repeated_layers_fold_unless_one_differs():
    names = [f"layer{layer}/{op}" for layer in range(6) for op in ("dense", "act")]
    graph = chain(["first", *names, "last"], ["MatMul", "Relu"])
    assert [(box.title, box.repeats) for box in draw(graph).boxes][1] == ("layer0 … layer5", 6)
    assert len(draw(graph, fold=False).boxes) == 8
    graph.nodes[-2].op = "Gelu"
    assert [box.title for box in draw(graph).boxes][1:3] == ["layer0 … layer4", "layer5"]


def test_a_flat_graph_is_cut_between_its_residual_blocks():
    nodes = [Node("x", "Input", kind="input")]
    for block in range(30):
        entry = len(nodes) - 1
        for step in range(3):
            inputs = (Edge(len(nodes) - 1), *[Edge(entry)] * (step == 2))
            nodes.append(Node(f"n{len(nodes)}", f"Op{block}_{step}", inputs=inputs))
    picture = draw(Graph("flat", "onnx", nodes))
    assert [box.kind for box in picture.boxes[:2]] == ["value", "part"]
    assert len(picture.arrows) == len(picture.boxes) - 1
    assert not any(arrow.caption for arrow in picture.arrows)  # Several tensors would be counted there.


def test_hidden_nodes_are_bridged_but_invent_no_data_flow():
    nodes = [
        Node("a", "Relu"),
        Node("b", "Relu"),
        Node("w", "Parameter", kind="parameter", parameters=1500),
        Node("state", "UpdateState", inputs=(Edge(1),), role="plumbing"),
        Node("depend", "Depend", inputs=(Edge(0), Edge(3)), role="plumbing"),
        Node("load", "Load", inputs=(Edge(2), Edge(3)), role="plumbing"),
        Node("shape", "Shape", inputs=(Edge(1),)),
        Node("size", "Gather", inputs=(Edge(6),)),
        Node("c", "Reshape", inputs=(Edge(4), Edge(5), Edge(7))),
        Node("grad", "ReluGrad", inputs=(Edge(8),), role="gradient"),
    ]
    graph = Graph("hand", "anf", nodes)
    assert links(draw(graph)) == {("a", "c")}
    assert links(draw(graph, show=["weights"])) == {("a", "c"), ("w", "c")}
    assert links(draw(graph, show=["sizes"])) == {
        ("a", "c"),
        ("b", "shape"),
        ("shape", "size"),
        ("size", "c"),
    }
    assert len(draw(graph, show=SWITCHES).boxes) == len(nodes)
    assert Explorer(graph).tree().parameters[8] == 1500


def test_a_hub_keeps_its_edges_but_not_in_the_layout():
    graph = chain([f"n{index}" for index in range(30)], [f"Op{index}" for index in range(30)])
    for node in graph.nodes[2:]:
        node.inputs += (Edge(0),)
    picture = draw(graph)
    assert len(picture.arrows) == 29 + 28
    assert picture.boxes[0].detached == sum(arrow.detached for arrow in picture.arrows) > 20


def test_any_name_is_text_in_the_svg():
    nodes = [Node(name, name, inputs=(Edge(0),)) for name in AWKWARD_NAMES]
    root = ElementTree.fromstring(
        picture_svg(whole_picture(Explorer(Graph("model", "onnx", nodes))), "<&>\x00")
    )
    texts = [element.text for element in root.iter() if element.tag.endswith("}text")]
    assert set(AWKWARD_NAMES[:3]) < set(texts)
    assert not any(element.tag.endswith(("script", "}b")) for element in root.iter())
