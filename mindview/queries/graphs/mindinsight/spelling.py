"""Spell a node's name, type and attributes as MindInsight does."""

import re
from typing import NamedTuple

from google.protobuf import text_format

from mindview.graphs.model import NO_TENSOR, Node, Tensor
from mindview.proto import anf_pb2
from mindview.queries.graphs.mindinsight.datatypes import (
    NAMES,
    TENSOR,
    TUPLE,
    UNDEFINED,
    name_of_dtype,
    name_of_number,
)

MAX_ATTRIBUTE_BYTES = 1024
UNKNOWN_SIZE, UNKNOWN_RANK = -1, -2

_DYNAMIC_FLAGS = "input_is_dynamic_shape", "output_is_dynamic_shape"
_PLUMBING = "Load", "TupleGetItem", "MakeTuple", "UpdateState"
_SUMMARY_OPERATOR = re.compile(r"\[:(scalar|image|histogram|tensor)\]$", re.IGNORECASE)
_TYPE_FIELD = re.compile(r"^( *(?:dtype|data_type|elem_type): )(-?\d+)\n", re.MULTILINE)


class Output(NamedTuple):
    """What every edge from a node says, whichever of its outputs the edge takes."""

    shapes: list[list[int]]
    data_type: str

    @property
    def dynamic(self) -> bool:
        return any(UNKNOWN_SIZE in shape or UNKNOWN_RANK in shape for shape in self.shapes)


def place_of(node: Node) -> tuple[str, str]:
    """An operator's scope and label. A summary operator is named after its tag, so it gets another."""
    raw = node.raw
    if isinstance(raw, anf_pb2.Node) and _SUMMARY_OPERATOR.search(raw.full_name):
        return raw.scope, f"{node.op}-op{raw.name}"
    return node.scope, node.label


def is_training_only(node: Node) -> bool:
    if isinstance(raw := node.raw, anf_pb2.Node):
        name = raw.full_name
        return name.startswith("Gradients") or "optimizer" in name or "opt" in raw.instance_name
    return node.role in ("gradient", "optimizer")


def is_plumbing(node: Node) -> bool:
    return node.op in _PLUMBING if isinstance(node.raw, anf_pb2.Node) else node.plumbing


def is_flagged_dynamic(node: Node) -> bool:
    attributes = node.raw.attribute if isinstance(node.raw, anf_pb2.Node) else ()
    return any(each.key in _DYNAMIC_FLAGS and each.value.bool_val for each in attributes)


def output_number(node: Node) -> int:
    return node.raw.output_i if isinstance(node.raw, anf_pb2.Node) else 0


def output_of(node: Node) -> Output:
    match node.raw:
        case anf_pb2.Node(output_type=logged) | anf_pb2.Parameter(type=logged):
            return Output(_shapes(logged), _type_name(logged))
        case anf_pb2.NamedValue(value=value):
            return Output([list(value.tensor_val.dims) if value.dtype == TENSOR else []], "")
    tensors = node.outputs
    names = [_tensor_name(tensor) for tensor in tensors] or [UNDEFINED]
    return Output([_dims(tensor) for tensor in tensors], f"DT_TUPLE{names}" if names[1:] else names[0])


def attributes_of(node: Node) -> dict[str, str]:
    match node.raw:
        case anf_pb2.Node(attribute=attributes):
            return {each.key: text for each in attributes if (text := _text(each.value)) is not None}
        case anf_pb2.NamedValue(key=key, value=value):
            text = _text(value)
            return {key: f"dtype: {name_of_number(value.dtype)}" if text is None else text}
        case anf_pb2.Parameter():
            output = output_of(node)
            return {"type": output.data_type, "shape": str(output.shapes)}
    return dict(node.attrs)


def _text(value: anf_pb2.Value) -> str | None:
    def name_type(field: re.Match[str]) -> str:
        return f"{field[1]}{NAMES[int(field[2])]}\n" if int(field[2]) in NAMES else ""

    if value.ByteSize() > MAX_ATTRIBUTE_BYTES:
        return None
    return _TYPE_FIELD.sub(name_type, text_format.MessageToString(value))


def _shapes(logged: anf_pb2.Type) -> list[list[int]]:
    if logged.HasField("data_type") and logged.data_type in NAMES.keys() - {TENSOR, TUPLE}:
        return [[]]
    if logged.HasField("tensor_type"):
        return [[dim.size for dim in logged.tensor_type.shape.dim]]
    return [shape for element in logged.sequence_type.elem_types for shape in _shapes(element)]


def _type_name(logged: anf_pb2.Type) -> str:
    if logged.data_type == TENSOR:
        return f"DT_TENSOR[{name_of_number(logged.tensor_type.elem_type)}]"
    if logged.data_type == TUPLE:
        return f"DT_TUPLE{[_type_name(element) for element in logged.sequence_type.elem_types]}"
    return name_of_number(logged.data_type)


def _tensor_name(tensor: Tensor) -> str:
    return UNDEFINED if tensor.dtype == NO_TENSOR else f"DT_TENSOR[{name_of_dtype(tensor.dtype)}]"


def _dims(tensor: Tensor) -> list[int]:
    if tensor.unranked:
        return [UNKNOWN_RANK]
    return [dim if isinstance(dim, int) else UNKNOWN_SIZE for dim in tensor.shape or ()]
