"""Work out the types that an ONNX file leaves out, and say where that ends."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import DecodeError

from mindview.errors import BadInput
from mindview.graphs.importers import onnx
from mindview.graphs.importers.onnx_values import declared
from mindview.graphs.model import CONTROL, Graph, Tensor
from mindview.graphs.shapes.input_shapes import open_sizes
from mindview.graphs.shapes.operators import is_data_dependent
from mindview.graphs.shapes.report import Stop
from mindview.proto import onnx_pb2

MAX_INFERENCE_SECONDS = 120  # For each pass.
PASSES = (), ("--symbolic",)

_MADE_UP = re.compile(r"_dim_[0-9]+$").search
_MISFIT = re.compile(
    r"\(op_type:(\w+)(?:, node name: (.*?))?\): \[ShapeInferenceError\] (?!Data size|Cannot parse)(.*)"
)

Outputs = list[tuple[Tensor, ...]]  # By node.


class Inferred(NamedTuple):
    outputs: Outputs
    standard_ops: frozenset[str] = frozenset()
    stops: Sequence[Stop] = ()
    failure: str = ""  # Why a whole pass gave no answer.


def has_gaps(tensors: Sequence[Tensor]) -> bool:
    return any(tensor.shape is None or None in tensor.shape for tensor in tensors)


def infer_onnx(graph: Graph, fixed: Mapping[int, Tensor]) -> Inferred:
    """ONNX's own inference is quick, and enough for most static models. The symbolic one fills its gaps."""
    chosen = set(open_sizes(graph, graph.tensor))

    def meant(tensor: Tensor) -> Tensor:
        """Without the names that an exporter makes up for sizes that it cannot tell, as in `Gemmy_dim_0`."""
        if not (tensor.shape and tensor.dynamic):
            return tensor
        made_up = [isinstance(dim, str) and dim not in chosen and _MADE_UP(dim) for dim in tensor.shape]
        return Tensor(
            tensor.dtype, tuple(None if no else dim for dim, no in zip(tensor.shape, made_up, strict=True))
        )

    model = _prepared(graph, fixed, meant).SerializeToString()
    outputs = [
        (fixed[at],) if at in fixed else tuple(map(meant, node.outputs))
        for at, node in enumerate(graph.nodes)
    ]
    standard_ops: list[str] = []
    reasons, failure = dict[str, str](), ""
    for options in PASSES:
        try:
            standard_ops, failures, complaint, found = _run_child(model, options)
            if len(found) != len(outputs):
                raise BadInput("it changed the model.")
            outputs = [tuple(map(_merged, old, new)) or old for old, new in zip(outputs, found, strict=True)]
            failure, reasons = "", failures | _misfits(graph, found, complaint) | reasons
        except BadInput as error:
            failure = str(error)
            if error.code == "too_slow":
                break
        if not failure and not _may_gain(graph, outputs):
            break
    for index, node in enumerate(graph.nodes):
        if is_data_dependent(node) and node.output(0).dynamic and not fixed:
            outputs[index] = node.outputs  # Only a file that contradicts itself lets inference fix these.
    stops = list(_stops(graph, outputs, reasons, standard_ops)) if standard_ops else []
    return Inferred(outputs, frozenset(standard_ops), stops, failure)


def _misfits(graph: Graph, found: Outputs, complaint: str) -> dict[str, str]:
    """What ONNX's own inference holds against operators that were given shapes, by their first outputs."""
    reasons = {(op, name): reason for op, name, reason in _MISFIT.findall(complaint)[::-1]}
    return {
        node.raw.output[0]: reason
        for node, tensors in zip(graph.nodes, found, strict=True)
        if node.kind == "operator" and tensors and (reason := reasons.get((node.op, node.raw.name)))
        if node.raw.name
        or tensors[0].shape is None  # Of unnamed operators, only the result tells which is meant.
        if all(tensor.shape is not None for edge in node.inputs for tensor in found[edge.node])
    }


def _may_gain(graph: Graph, outputs: Outputs) -> bool:
    """Whether a rank is missing, or a size that does not depend on the data."""
    from_data: set[int] = set()
    for index, node in enumerate(graph.nodes):
        if is_data_dependent(node) or any(edge.node in from_data for edge in node.inputs):
            from_data.add(index)
            if any(tensor.shape is None for tensor in outputs[index]):
                return True
        elif has_gaps(outputs[index]):
            return True
    return False


def _merged(old: Tensor, new: Tensor) -> Tensor:
    """A number is better than a name, and a name better than nothing."""
    if old.shape is None or new.shape is None or len(old.shape) != len(new.shape):
        return Tensor(old.dtype or new.dtype, new.shape if old.shape is None else old.shape)
    pairs = zip(old.shape, new.shape, strict=True)
    shape = tuple(b if a is None or (isinstance(a, str) and isinstance(b, int)) else a for a, b in pairs)
    return Tensor(old.dtype or new.dtype, shape)


def _stops(
    graph: Graph, outputs: Outputs, reasons: Mapping[str, str], standard_ops: Sequence[str]
) -> Iterator[Stop]:
    """The operators that were given shapes and gave none, and those whose inputs do not fit."""

    def is_ranked(node: int, output: int) -> bool:
        return output == CONTROL or output >= len(outputs[node]) or outputs[node][output].shape is not None

    for index, node in enumerate(graph.nodes):
        if (
            node.kind != "operator"
            or not node.raw.output
            or not all(is_ranked(e.node, e.output) for e in node.inputs)
        ):
            continue
        tensor = outputs[index][0]
        if reason := reasons.get(node.raw.output[0]):
            yield Stop(node.name, node.op, " ".join(reason.split())[:300].rstrip("."))
        elif tensor.shape is None and " " not in tensor.dtype:  # A container need not have one shape.
            is_known = node.op in standard_ops and node.raw.domain in ("", "ai.onnx")
            reason = (
                "its rank does not follow from its inputs' shapes" if is_known else "no rule gives its shape"
            )
            yield Stop(node.name, node.op, reason)


def _prepared(graph: Graph, fixed: Mapping[int, Tensor], meant: Callable[[Tensor], Tensor]) -> onnx_pb2.Model:
    model = onnx_pb2.Model()
    model.CopyFrom(graph.raw)
    for info in *model.graph.value_info, *model.graph.input, *model.graph.output:
        if info.type.tensor_type.HasField("shape"):
            for dim, size in zip(
                info.type.tensor_type.shape.dim, meant(declared(info.type)).shape or (), strict=True
            ):
                if size is None:  # Such a name would hide a better one, or make unrelated sizes equal.
                    dim.Clear()
    shapes = {graph.nodes[index].port: tensor.shape or () for index, tensor in fixed.items()}
    for port in model.graph.input:
        if port.name in shapes and port.type.HasField("tensor_type"):
            shape = port.type.tensor_type.shape
            shape.Clear()
            for size in shapes[port.name]:
                shape.dim.add(**{"dim_value" if isinstance(size, int) else "dim_param": size})
    # Inference stops at the first operator of a domain that the model does not import.
    imported = {opset.domain for opset in model.opset_import} | {"", "ai.onnx"}
    for domain in {node.raw.domain for node in graph.nodes if node.listed} - imported:
        model.opset_import.add(domain=domain, version=1)
    return model


def _run_child(model: bytes, options: Sequence[str]) -> tuple[list[str], dict[str, str], str, Outputs]:
    # By path, since -m would let files in the working folder hide modules.
    command = [sys.executable, str(Path(__file__).with_name("onnx_child.py")), *options]
    try:
        done = subprocess.run(
            command, input=model, capture_output=True, timeout=MAX_INFERENCE_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise BadInput(f"it took over {MAX_INFERENCE_SECONDS} seconds.", "too_slow") from None
    except OSError as error:
        raise BadInput(f"it could not start ({error.strerror}).") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:300]
        raise BadInput(said if done.returncode > 0 and said else "it crashed.")
    line, _, content = done.stdout.partition(b"\n")
    try:
        standard_ops, failures, complaint = json.loads(line)
        inferred = onnx.build(onnx_pb2.Model.FromString(content))
    except (DecodeError, ValueError) as error:
        raise BadInput("its answer is damaged.") from error
    return standard_ops, dict(failures), complaint, [node.outputs for node in inferred.nodes]
