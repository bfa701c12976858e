"""Small graphs and files for the tests of the graph view."""

from mindview.graphs.model import Edge, Graph, Node
from mindview.proto import graphdef_pb2

AWKWARD_NAMES = [
    '"]; evil -> graph; //',
    "<script>alert(1)</script>",
    "<b>&amp;\\N{x|y}",
    "line\nbreak\x01\x1b",
    "层 😀 \u202eright",
    "long" * 400,
]


def chain(names, ops=("Relu",)):
    """Each node feeds the next. A name's path is its scope, and the types go round."""
    nodes = [
        Node(name, ops[index % len(ops)], name.rpartition("/")[0], (Edge(index - 1),) if index else ())
        for index, name in enumerate(names)
    ]
    return Graph("chain", "graphdef", nodes)


def graphdef(*nodes):
    """A serialised chain of (name, type) pairs."""
    graph = graphdef_pb2.Graph()
    for index, (name, op) in enumerate(nodes):
        graph.node.add(name=name, op=op, input=[nodes[index - 1][0]] if index else [])
    return graph.SerializeToString()
