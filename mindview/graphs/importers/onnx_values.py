"""Spell ONNX's types, stored tensors and attributes."""

from collections.abc import Sequence
from typing import Any

from mindview.graphs.importers.readable import Verbatim, halves, show, show_tensor, tensor_of
from mindview.graphs.model import Dim, Tensor
from mindview.proto import onnx_pb2

DTYPES = {
    1: "float32", 2: "uint8", 3: "int8", 4: "uint16", 5: "int16", 6: "int32", 7: "int64", 8: "string",
    9: "bool", 10: "float16", 11: "float64", 12: "uint32", 13: "uint64", 14: "complex64", 15: "complex128",
    16: "bfloat16", 17: "float8_e4m3fn", 18: "float8_e4m3fnuz", 19: "float8_e5m2", 20: "float8_e5m2fnuz",
    21: "uint4", 22: "int4", 23: "float4_e2m1fn", 24: "float8_e8m0fnu", 25: "uint2", 26: "int2",
    27: "float6_e2m3fn", 28: "float6_e3m2fn",
}  # fmt: skip

_CONTAINERS = {"sequence_type": "sequence of ", "optional_type": "optional "}
_EMPTY_VALUES: dict[int, Any] = {1: 0.0, 2: 0, 3: "", 6: [], 7: [], 8: []}  # By attribute type.
_NO_NAMES = "", "?", "-1", "None"  # What exporters call every open size alike.


def dtype_of(number: int) -> str:
    return DTYPES.get(number, f"type {number}" if number else "")


def declared(proto: onnx_pb2.Type) -> Tensor:
    """The type in a ValueInfo. A container is part of the dtype, and the shape is that of its elements."""
    prefix = ""
    while (kind := proto.WhichOneof("value")) in (*_CONTAINERS, "map_type"):
        if kind == "map_type":
            prefix += f"map from {dtype_of(proto.map_type.key_type)} to "
            proto = proto.map_type.value_type
        else:
            prefix += _CONTAINERS[kind]
            proto = getattr(proto, kind).elem_type
    if kind == "opaque_type":
        name = ".".join(filter(None, (proto.opaque_type.domain, proto.opaque_type.name)))
        return Tensor(f"{prefix}opaque {show(name)}".strip())
    tensor = proto.tensor_type
    if kind == "sparse_tensor_type":
        prefix, tensor = f"{prefix}sparse ", proto.sparse_tensor_type
    shape = tuple(map(_dim, tensor.shape.dim[:])) if tensor.HasField("shape") else None
    return Tensor(prefix + dtype_of(tensor.elem_type), shape)


def _dim(dim: onnx_pb2.Type.Dim) -> Dim:
    size = dim.dim_value
    if size > 0 or (size == 0 and dim.HasField("dim_value")):
        return size
    name = dim.dim_param
    return None if name in _NO_NAMES or "unk__" in name else name  # Inference numbers those it cannot tell.


def stored(proto: onnx_pb2.Tensor | onnx_pb2.Sparse) -> Tensor:
    if isinstance(proto, onnx_pb2.Sparse):
        return tensor_of(f"sparse {dtype_of(proto.values.data_type)}", proto.dims[:])
    return tensor_of(dtype_of(proto.data_type), proto.dims[:])


def show_stored(proto: onnx_pb2.Tensor | onnx_pb2.Sparse) -> Verbatim:
    tensor = stored(proto)
    if isinstance(proto, onnx_pb2.Sparse):
        return Verbatim(f"{tensor}: {show_stored(proto.values)} at {show_stored(proto.indices)}")
    if proto.skipped.HasField("checksum"):
        return Verbatim(f"{tensor} #{proto.skipped.checksum:08x}")
    raw = proto.raw_data or (halves(proto.int32_data) if tensor.dtype.endswith("float16") else b"")
    lists: tuple[Sequence[Any], ...] = (
        proto.float_data, proto.int64_data, proto.int32_data, proto.double_data, proto.uint64_data,
        proto.string_data,
    )  # fmt: skip
    return show_tensor(tensor, raw, next(filter(None, lists), ()))


def show_attribute(attribute: onnx_pb2.Attribute) -> str:
    return show(_plain(attribute))


def _plain(attribute: onnx_pb2.Attribute) -> Any:
    for field, content in attribute.ListFields():
        match field.name:
            case "f" | "i" | "s":
                return content
            case "floats" | "ints" | "strings":
                return content[:]
            case "t" | "sparse_tensor":
                return show_stored(content)
            case "tensors" | "sparse_tensors":
                return [show_stored(tensor) for tensor in content]
            case "tp":
                return str(declared(content))
            case "type_protos":
                return [Verbatim(declared(each)) for each in content]
            case "g" | "graphs":
                return "subgraph"
            case "ref_attr_name":
                return f"the caller's {content}"
    return _EMPTY_VALUES.get(attribute.type)
