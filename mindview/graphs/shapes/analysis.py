"""Analyse a graph's shapes: types, marks, the split and the scenario table."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from mindview.bulk import no_collection
from mindview.graphs.model import CONTROL, NO_TENSOR, Edge, Graph, Tensor
from mindview.graphs.shapes import ge_marks
from mindview.graphs.shapes.infer import Types, infer
from mindview.graphs.shapes.input_shapes import Sizes, top_inputs
from mindview.graphs.shapes.marks import Marking
from mindview.graphs.shapes.operators import is_traced
from mindview.graphs.shapes.report import Boundary, Input, Mark, Part, Report
from mindview.graphs.shapes.scenarios import GraphFacts, input_shape, scenarios
from mindview.graphs.shapes.split import MIN_STATIC_OPS, Group, split_by_marks, split_by_rule
from mindview.graphs.shapes.units import NONE, Units
from mindview.wording import plural

Outputs = Sequence[tuple[Tensor, ...]]


class Analysis(Struct, frozen=True):
    """The lists go by a node's index."""

    report: Report
    marks: list[Mark]
    parts: list[int]  # An index in `report.subgraphs`, or -1 for a node that stays outside them.
    outputs: Outputs

    def tensor(self, node: int, output: int) -> Tensor:
        return _tensor(self.outputs, Edge(node, output))


def analyse(
    graph: Graph, shapes: Mapping[str, Sizes] | None = None, min_static_ops: int = MIN_STATIC_OPS
) -> Analysis:
    return analyse_types(graph, infer(graph, shapes), min_static_ops)


@no_collection()
def analyse_types(graph: Graph, types: Types, min_static_ops: int) -> Analysis:
    partitions = ge_marks.partitions(graph)
    split_already = bool(partitions) or ge_marks.root_is_dynamic(graph)
    # GE's marks answer for the inputs and the limit that it had.
    by_marks = split_already and not types.fixed and min_static_ops == MIN_STATIC_OPS
    marking, units = Marking(graph, types, split_already), Units(graph, partitions)
    marks = marking.marks
    groups = split_by_marks(units, partitions) if by_marks else split_by_rule(units, marks, min_static_ops)

    # A TensorFlow trace also holds the eager operators that ran beside the function.
    counted = [
        index not in units.callers and not (graph.format == "graphdef" and node.subgraph and unit == NONE)
        for index, (node, unit) in enumerate(zip(graph.nodes, units.unit_of, strict=True))
    ]
    counts: dict[Mark, int] = {"static": 0, "dynamic": 0, "unknown": 0}
    for index, node in enumerate(graph.nodes):
        counts[marks[index]] += node.kind == "operator" and counted[index]
    inputs = []
    for index, node in top_inputs(graph).items():
        tensor = _tensor(types.outputs, Edge(index))
        if tensor.dtype != NO_TENSOR:
            shape = None if tensor.shape is None else list(tensor.shape)
            inputs.append(Input(node.port_name, tensor.dtype, shape, marks[index]))
    parts = _parts(units, groups)
    boundaries = _boundaries(units, parts, types.outputs)
    causes = sorted(
        (cause for index, cause in sorted(marking.causes.items()) if counted[index]),
        key=lambda cause: cause.kind != "input",
    )
    trains = any(
        node.role == "gradient" or (node.role == "optimizer" and node.kind == "operator")
        for node in graph.nodes
    )
    limit = None if by_marks else min_static_ops
    facts = GraphFacts(counts, inputs, causes, groups, len(boundaries), limit, bool(types.fixed), trains)
    if facts.has_no_shapes and not by_marks:
        groups, boundaries, parts = [], [], [NONE] * len(parts)
    subgraphs = [
        Part(
            group.name,
            group.kind != "unknow",
            [graph.nodes[unit].name for unit in group.units if graph.nodes[unit].listed],
            group.reason,
        )
        for group in groups
    ]
    notes = types.notes + _notes(graph, facts, marking.derived, split_already and not by_marks)
    report = Report(
        scenarios(facts),
        subgraphs,
        boundaries,
        "marks" if by_marks else "rule",
        counts,
        inputs,
        causes,
        input_shape(inputs),
        notes,
        list(types.stops),
    )
    return Analysis(report, marks, parts, types.outputs)


def _tensor(outputs: Outputs, edge: Edge) -> Tensor:
    tensors = outputs[edge.node]
    return tensors[edge.output] if 0 <= edge.output < len(tensors) else Tensor()


def _parts(units: Units, groups: Sequence[Group]) -> list[int]:
    """A node in a branch is where its owner is. The ports and caller of a partition are in it."""
    nodes = units.graph.nodes
    numbers = {unit: number for number, group in enumerate(groups) for unit in group.units}
    parts = [numbers.get(unit, NONE) for unit in units.unit_of]
    inside = {nodes[unit].subgraph: number for unit, number in numbers.items() if nodes[unit].subgraph}
    for index, node in enumerate(nodes if inside else ()):
        if parts[index] == NONE:
            parts[index] = inside.get(units.callers.get(index, node.subgraph), NONE)
    return parts


def _boundaries(units: Units, parts: Sequence[int], outputs: Outputs) -> list[Boundary]:
    nodes = units.graph.nodes
    takers: dict[tuple[Edge, int], dict[str, None]] = {}
    for index, edge in units.crossings():
        crosses = parts[edge.node] not in (NONE, parts[index]) and parts[index] != NONE
        if (
            crosses
            and edge.output != CONTROL
            and nodes[edge.node].listed
            and _tensor(outputs, edge).dtype != NO_TENSOR
        ):
            takers.setdefault((edge, parts[index]), {})[nodes[index].name] = None
    found = []
    for (edge, target), names in takers.items():
        node = nodes[edge.node]
        tensor = next(iter(node.tensor_names[edge.output :]), f"{node.name}:{edge.output}")
        found.append(
            Boundary(tensor, str(_tensor(outputs, edge)), node.name, list(names), parts[edge.node], target)
        )
    return sorted(found, key=lambda boundary: (boundary.source, boundary.target))


def _notes(graph: Graph, facts: GraphFacts, derived: int, marks_set_aside: bool) -> list[str]:
    notes = []
    if marks_set_aside:
        notes.append(
            "GE's own split was made for other inputs or another limit, so the rule was applied anew."
        )
    if derived:
        notes.append(
            f"The shapes of {plural(derived, 'operator')} follow from fixed inputs and constants, so they "
            "count as static, though their sizes were not worked out."
        )
    if facts.counts["unknown"] and facts.dynamic and facts.min_static_ops is not None:
        notes.append("The split takes operators with unknown shapes to be dynamic.")
    if any(is_traced(graph, node) for node in graph.nodes):
        notes.append(
            "A PyTorch trace records the shapes of one run. Export to ONNX to see which of them can vary."
        )
    return notes
