"""Mark each node static, dynamic or unknown, and find where the dynamism starts.

Recorded shapes come first. Where a shape is open, the walk asks why: an open shape that follows only from
fixed inputs and constants is static, even if no inference here can give its sizes.
"""

from collections.abc import Sequence
from enum import IntEnum

from mindview.graphs.model import CONTROL, NO_TENSOR, Edge, Graph, Node, Tensor
from mindview.graphs.shapes import operators
from mindview.graphs.shapes.ge_marks import forced_reason, is_true
from mindview.graphs.shapes.infer import Types
from mindview.graphs.shapes.report import Cause, Mark
from mindview.graphs.walk import sources_first


class Known(IntEnum):
    """When a shape or a value is known. What follows from several things is known as late as the last."""

    RECORDED = 0
    DERIVED = 1  # At compile time, though the file leaves it open.
    UNCLEAR = 2
    WITH_SHAPES = 3  # Once the shapes of a run are.
    WITH_DATA = 4  # For values only.


_MARKS: dict[Known, Mark] = {
    Known.RECORDED: "static",
    Known.DERIVED: "static",
    Known.UNCLEAR: "unknown",
    Known.WITH_SHAPES: "dynamic",
}
_SHAPELESS = (NO_TENSOR, "resource")
_FROM_DATA = "the size of its output depends on the values in its input"


class Marking:
    """With `split_already`, `_is_unknown_shape` is the result of GE's split and not a cause of it."""

    def __init__(self, graph: Graph, types: Types, split_already: bool) -> None:
        self.graph, self.types, self.nodes = graph, types, graph.nodes
        count = len(graph.nodes)
        self.causes: dict[int, Cause] = {}
        self.derived = 0  # How many operators are static without sizes to show.
        self._shapes: list[Sequence[Known]] = [()] * count
        self._unlisted = [Known.RECORDED] * count  # For outputs that the file does not list.
        self._values = [Known.RECORDED] * count
        self._levels = [Known.RECORDED] * count
        self._owners = {owner for subgraph in graph.subgraphs for owner in subgraph.owners}
        feeds = self._feeds()
        for index in sources_first([[edge.node for edge in edges] for edges in feeds]):
            self._visit(index, feeds[index])
        self.marks = [_MARKS[level] for level in self._levels]
        if graph.format.startswith("ge_"):
            self._apply_ge_attributes(split_already)
        self._mark_owners()

    def _feeds(self) -> list[Sequence[Edge]]:
        """Data edges. A subgraph's results feed its owner, and all owners feed a shared one's inputs."""
        feeds: list[Sequence[Edge]] = []
        shared: dict[int, list[Edge]] = {}
        for index, node in enumerate(self.nodes):
            edges = [edge for edge in node.inputs if edge.output != CONTROL]
            if index in self._owners:
                results = (edge.node for edge in node.inputs if edge.output == CONTROL)
                edges += [Edge(result) for result in results if self.nodes[result].kind == "output"]
            elif node.kind == "input" and node.subgraph and not edges:
                if node.subgraph not in shared:
                    given = (self.nodes[owner].inputs for owner in self.graph.subgraphs[node.subgraph].owners)
                    shared[node.subgraph] = [
                        edge for each in given for edge in each if edge.output != CONTROL
                    ]
                edges = shared[node.subgraph]
            feeds.append(edges)
        return feeds

    def _visit(self, index: int, edges: Sequence[Edge]) -> None:
        node, tensors = self.nodes[index], self.types.outputs[index]
        given = value = Known.RECORDED
        for edge in edges:
            shapes = self._shapes[edge.node]
            given = max(
                given, shapes[edge.output] if edge.output < len(shapes) else self._unlisted[edge.node]
            )
            value = max(value, self._values[edge.node])

        if node.kind in ("constant", "parameter"):
            own = [Known.RECORDED] * (len(tensors) + 1)
        elif node.kind == "input" and not node.subgraph:
            own, value = [self._input(index, tensor) for tensor in (*tensors, Tensor())], Known.WITH_DATA
        else:
            own = [self._output(index, tensor, edges, given, value) for tensor in tensors]
            own.append(max(own) if own else self._output(index, Tensor(), edges, given, value))
            if node.op in operators.READS_A_SHAPE:
                value = given
            elif node.op.startswith("Random") or (node.kind == "input" and self._in_a_loop(node)):
                value = Known.WITH_DATA
        *self._shapes[index], self._unlisted[index] = own
        self._values[index] = value
        self._levels[index] = max(given, *(own[:-1] or own))
        self.derived += node.kind == "operator" and Known.DERIVED in own and any(t.dynamic for t in tensors)

    def _input(self, index: int, tensor: Tensor) -> Known:
        if tensor.dynamic:
            node = self.nodes[index]
            reason = f"its shape is {tensor.shape_text}" if tensor.shape else "it accepts any shape"
            self.causes[index] = Cause(node.name, node.op, "input", reason)
            return Known.WITH_SHAPES
        if tensor.shape is None:
            return Known.UNCLEAR
        return Known.DERIVED if index in self.types.fixed else Known.RECORDED

    def _output(self, index: int, tensor: Tensor, edges: Sequence[Edge], given: Known, value: Known) -> Known:
        node, is_open = self.nodes[index], tensor.dynamic
        traced = operators.is_traced(self.graph, node)
        if tensor.dtype in _SHAPELESS or (tensor.shape is not None and not is_open and not traced):
            return Known.RECORDED
        if value > Known.DERIVED and operators.is_data_dependent(node):
            return self._cause(index, _FROM_DATA)
        if traced and tensor.shape is not None:
            return Known.RECORDED
        if node.op in operators.READS_A_SHAPE and not is_open:
            return Known.RECORDED
        positions = operators.shape_arguments(self.graph.format, node.op)
        arguments = [edges[position].node for position in positions if position < len(edges)]
        for argument in arguments:
            if self._values[argument] == Known.WITH_DATA:
                source = self.nodes[argument].name
                return self._cause(index, f"its output shape depends on the values of {source}")
            given = max(given, self._values[argument])

        if node.kind == "output" or (node.kind == "input" and not tensor.shape and edges):
            return given
        if self.graph.format == "onnx" and node.listed:
            # The tables in `operators` cover the standard: other shapes follow from those of the inputs.
            standard = node.op in self.types.standard_ops and node.raw.domain in ("", "ai.onnx")
            if standard and not (operators.is_loop(node.op) or operators.is_branch(node.op)):
                return max(given, Known.DERIVED)
            if is_open and given == Known.UNCLEAR:
                return given
        if not is_open:
            # MindSpore leaves out the shapes in a tuple.
            return given if node.plumbing or (tensor.dtype and self.graph.format == "anf") else Known.UNCLEAR
        if given in (Known.DERIVED, Known.WITH_SHAPES):
            return given
        if operators.is_loop(node.op) or operators.is_branch(node.op):
            return self._cause(index, "its output shape depends on which branch runs, or how often")
        reason = f"the file gives it the open shape {tensor.shape_text}, which none of its inputs explains"
        self.causes[index] = Cause(node.name, node.op, "other", reason)
        return Known.WITH_SHAPES

    def _cause(self, index: int, reason: str) -> Known:
        self.causes[index] = Cause(self.nodes[index].name, self.nodes[index].op, "data_dependent", reason)
        return Known.WITH_SHAPES

    def _in_a_loop(self, node: Node) -> bool:
        owners = self.graph.subgraphs[node.subgraph].owners
        return not owners or bool(operators.is_loop(self.nodes[owners[0]].op))

    def _apply_ge_attributes(self, split_already: bool) -> None:
        marked = [index for index, mark in enumerate(self.marks) if mark == "dynamic"]
        working = [self.nodes[index] for index in marked if self.nodes[index].kind == "operator"]
        if working and all(is_true(node.attrs, "_op_no_tiling") for node in working):
            self.causes.clear()  # GE runs these in a static model, with buffers for the largest size.
            for index in marked:
                self.marks[index] = "static"
        for index, node in enumerate(self.nodes):
            if node.kind != "operator" or self.marks[index] == "dynamic":
                continue
            if reason := forced_reason(node.attrs, split_already):
                self.marks[index] = "dynamic"
                self.causes[index] = Cause(node.name, node.op, "forced", reason)
            elif split_already and not self.types.fixed and is_true(node.attrs, "_is_unknown_shape"):
                self.marks[index] = "dynamic"

    def _mark_owners(self) -> None:
        """A node is dynamic if its subgraph holds a dynamic one. A shared subgraph must hold the cause."""
        subgraphs = self.graph.subgraphs
        pending = [
            index for index, mark in enumerate(self.marks) if mark == "dynamic" and self.nodes[index].subgraph
        ]
        done = set()
        for index in pending:
            node = self.nodes[index]
            owners = subgraphs[node.subgraph].owners
            counts = node.kind == "operator" and (
                len(owners) == 1 or index in self.causes or index in self._owners
            )
            if counts and node.subgraph not in done:
                done.add(node.subgraph)
                pending += owners
                for owner in owners:
                    self.marks[owner] = "dynamic"
