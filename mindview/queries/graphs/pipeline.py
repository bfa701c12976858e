"""Draw a MindSpore run's dataset pipeline as a graph."""

import json
from collections.abc import Sequence

from mindview.graphs.model import Edge, Facts, Graph, Node
from mindview.logs.folder import Logs
from mindview.queries.runs.lineage import lineage_of
from mindview.readers.lineage import Parameters, Stage
from mindview.readers.settings import text
from mindview.store.run import Run


def dataset_graph(logs: Logs, run: Run) -> Graph | None:
    """The dataset pipeline in the order that data flows: a node per stage, sampler and transform."""
    record = lineage_of(logs, run)
    if not record or not record.pipeline:
        return None
    nodes: list[Node] = []
    uses: dict[str, int] = {}

    def add(op: object, parameters: Parameters, inputs: Sequence[int]) -> int:
        op = str(op).replace("/", "∕")  # In a node's name, a slash would open a scope.
        uses[op] = uses.get(op, 0) + 1
        name = op if uses[op] == 1 else f"{op} ({uses[op]})"
        nodes.append(Node(name, op, inputs=tuple(map(Edge, inputs)), raw=Facts(attrs=_attrs(parameters))))
        return len(nodes) - 1

    def add_stage(stage: Stage) -> int:
        inputs = [add_stage(child) for child in stage.children]
        if stage.sampler:
            inputs.append(add(stage.sampler.get("sampler_name") or "Sampler", stage.sampler, ()))
        # A Map stage is drawn as its transforms, each with the stage's own settings.
        for operation in stage.operations:
            op = operation.get("tensor_op_name") or operation.get("tensor_op_module") or "Transform"
            inputs = [add(op, stage.parameters | operation, inputs)]
        if stage.operations and stage.parameters.get("op_type") == "Map":
            return inputs[0]
        return add(stage.parameters.get("op_type") or "Stage", stage.parameters, inputs)

    add_stage(record.pipeline)
    return Graph("Dataset pipeline", "dataset", nodes, op_types=uses)


def _attrs(parameters: Parameters) -> dict[str, str]:
    attrs: dict[str, str] = {}
    for name, value in parameters.items():
        if name == "tensor_op_params":
            attrs |= _transform_attrs(value)
        elif name not in ("tensor_op_name", "sampler_name"):
            shown = f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)
            attrs["stage" if name == "op_type" else name] = shown
    return attrs


def _transform_attrs(logged: object) -> dict[str, str]:
    try:
        items = json.loads(str(logged or "{}")).items()
    except (ValueError, AttributeError, RecursionError):
        return {"parameters": str(logged)}
    return {text(name): text(value) if isinstance(value, str) else json.dumps(value) for name, value in items}
