"""Tell an ONNX model's weights from the other tensors that it stores: settings, masks, scales and copies."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import BinaryIO, NamedTuple

from mindview.graphs.importers.builder import MAX_WEIGHTS, Builder
from mindview.graphs.importers.onnx_data import END_NUMBERS, TensorData
from mindview.graphs.importers.onnx_values import stored
from mindview.graphs.model import Node, bits_of
from mindview.proto import onnx_pb2
from mindview.wording import listing

_SMALL = 8  # Up to this many numbers can be a list of settings.
_MASKED = -1e4  # The least that exporters add to shut a position out.
_NO_WEIGHTS = "int64", "bool", "string"

# The inputs at which a tensor only sets an operator up.
_SETTINGS = {
    **dict.fromkeys(("QuantizeLinear", "DequantizeLinear", "Clip", "Upsample", "Dropout"), (1, 2)),
    **dict.fromkeys(("Resize", "Pad", "Slice", "Tile", "OneHot", "NonMaxSuppression"), (1, 2, 3, 4)),
    **dict.fromkeys(("MatMulInteger", "ConvInteger", "MatMulNBits", "DynamicQuantizeMatMul"), (2, 3)),
    **dict.fromkeys(("QLinearConv", "QLinearMatMul", "QLinearAdd", "QLinearMul"), (1, 2, 4, 5, 6, 7)),
    **dict.fromkeys(("LSTM", "GRU", "RNN"), (4, 5, 6)),
    "QGemm": (1, 2, 4, 5, 7, 8),
    "Pow": (1,),
    "Gather": (1,),
}  # fmt: skip
_OF_A_QUANTISER = re.compile(r"(.*)_(scales?|zero_points?)").fullmatch
_TAKES_WEIGHTS = re.compile(r"Conv|Gemm|MatMul|Einsum|Normalization|PRelu|^Gather$|LSTM|GRU|RNN").search
_NAMED_BY_EXPORTER = re.compile(r"onnx::|val_\d|\d+(_quantized)?$|/|.*(_transposed|_output_\d)").match

Stored = onnx_pb2.Tensor | onnx_pb2.Sparse


class Use(NamedTuple):
    user: Node
    position: int


def sort_stored(builder: Builder, tensors: Mapping[int, Stored], file: BinaryIO, by_torch: bool) -> None:
    """Make each of these nodes a weight or a constant, and count the weights as the framework does."""
    nodes, data = builder.nodes, TensorData(file)
    uses = _uses(nodes, tensors)
    masks, weights, names = [], {}, {nodes[index].name for index in tensors}
    for index, proto in tensors.items():
        node = nodes[index]
        is_scale = (match := _OF_A_QUANTISER(node.name)) and f"{match[1]}_quantized" in names
        is_weight = not is_scale and _may_be_weights(node, uses[index])
        if is_weight and isinstance(proto, onnx_pb2.Tensor):
            if _is_mask(proto, uses[index], data) or _is_rotary_table(proto, uses[index], data):
                is_weight = False
                masks.append(node.name)
            elif by_torch and node.listed and len(data.distinct(proto)) == 1:  # Such as a first state.
                is_weight = False
        builder.adopt(index, "parameter" if is_weight else "constant")
        if isinstance(proto, onnx_pb2.Sparse):
            values, indices = stored(proto.values), stored(proto.indices)
            size = values.size * bits_of(values.dtype) // 8 + indices.size * 8
            node.weight_bytes = is_weight * min(size, MAX_WEIGHTS)
        elif is_weight:
            weights[index] = proto
            _count_packed(node, uses[index])
        else:
            data.note_checksum(proto)
    if masks:
        builder.notes.append(f"Taken for masks or position tables, and not counted: {listing(masks)}.")
    if by_torch:
        _count_as_torch(builder, weights, uses, data)
    matrices = {
        at: each for at, each in weights.items() if len(each.dims) == 2 and min(each.dims) > 1 and uses[at]
    }
    _drop_copies(builder, matrices, uses, data)


def _uses(nodes: Sequence[Node], tensors: Mapping[int, Stored]) -> dict[int, list[Use]]:
    """An `Identity` is looked through."""
    uses: dict[int, list[Use]] = defaultdict(list)
    sources = {index: index for index in tensors}
    for index, node in enumerate(nodes if tensors else ()):
        for number, edge in enumerate(node.inputs):
            if edge.node in sources and node.op == "Identity":
                sources[index] = sources[edge.node]
            elif edge.node in sources and node.listed:
                given = [position for position, name in enumerate(node.raw.input) if name]
                uses[sources[edge.node]].append(Use(node, given[number]))
    return uses


def _may_be_weights(node: Node, uses: Sequence[Use]) -> bool:
    tensor = node.output(0)
    if not tensor.shape or tensor.dtype in _NO_WEIGHTS:
        return False
    if uses and all(position in _SETTINGS.get(user.op, ()) for user, position in uses):
        return False
    if tensor.size <= _SMALL and (node.listed or tensor.dtype == "int32"):
        is_bias = tensor.dtype != "int32" and tensor.size > 1 and len(tensor.shape) == 1
        return any(_TAKES_WEIGHTS(user.op) or (is_bias and user.op == "Add") for user, _ in uses)
    return True


def _is_mask(proto: onnx_pb2.Tensor, uses: Sequence[Use], data: TensorData) -> bool:
    """It only keeps or shuts out. One that keeps all cannot be told from a fresh weight, but by its name."""
    if len(proto.dims) < 2 or not uses or any(_TAKES_WEIGHTS(user.op) for user, _ in uses):
        return False
    distinct = data.distinct(proto)
    if not all(value in (0, 1) or value <= _MASKED for value in distinct):
        return False
    return len(distinct) == 2 or (len(distinct) == 1 and (len(proto.dims) > 3 or "mask" in proto.name))


def _is_rotary_table(proto: onnx_pb2.Tensor, uses: Sequence[Use], data: TensorData) -> bool:
    """Sines or cosines, whose first row is that of the angle 0."""
    if len(proto.dims) < 2 or proto.dims[-2] < 2 or not uses:
        return False
    if not all(user.op == "Mul" or ("Rotary" in user.op and position) for user, position in uses):
        return False
    first_row = set(data.numbers(proto, 0, min(proto.dims[-1], END_NUMBERS)))
    distinct = data.distinct(proto)
    return first_row in ({0}, {1}) and len(distinct) > 2 and max(map(abs, distinct)) <= 1


def _count_packed(node: Node, uses: Sequence[Use]) -> None:
    for user, position in uses:
        if user.op == "MatMulNBits" and position == 1:  # Several weights are in each byte.
            sizes = {attribute.name: attribute.i for attribute in user.raw.attribute}
            node.parameters = min(abs(sizes.get("K", 0) * sizes.get("N", 0)), MAX_WEIGHTS)


def _count_as_torch(
    builder: Builder, weights: Mapping[int, onnx_pb2.Tensor], uses: Mapping[int, list[Use]], data: TensorData
) -> None:
    """Running statistics are no weights to PyTorch, and its exporters store equal weights only once."""
    fresh, shared = [], []
    for index, proto in weights.items():
        node = builder.nodes[index]
        layers = {(user.scope, at) for user, at in uses[index] if user.op != "BatchNormalization" or at < 3}
        if uses[index] and not layers:
            node.parameters = node.weight_bytes = 0
        elif len(layers) > 1 and len(proto.dims) == 1 and data.distinct(proto) in ([0], [1]):
            node.parameters, node.weight_bytes = (
                node.parameters * len(layers),
                node.weight_bytes * len(layers),
            )
            fresh.append(node.name)
        elif len(layers) > 1 and not any(user.op == "Gather" for user, _ in uses[index]):
            shared.append(node)
    if fresh:
        builder.notes.append(
            f"Untrained, and so counted once for each layer that has them: {listing(fresh)}."
        )
    if fresh and shared:
        builder.notes.append(
            f"Either tied or only equal, and counted once: {listing([each.name for each in shared])}."
        )
        for node in shared:
            node.more_weights = True


def _drop_copies(
    builder: Builder, matrices: Mapping[int, onnx_pb2.Tensor], uses: Mapping[int, list[Use]], data: TensorData
) -> None:
    """An exporter writes a tied weight a second time for its second use, mostly transposed."""
    nodes = builder.nodes
    by_shape = defaultdict(list)
    for index, proto in matrices.items():
        by_shape[tuple(proto.dims)].append(index)
    tables = {index for index in matrices if any(user.op == "Gather" for user, _ in uses[index])}
    for index in sorted(matrices, key=lambda index: index not in tables):
        original, (rows, columns) = nodes[index], matrices[index].dims
        if not original.parameters or (index not in tables and _NAMED_BY_EXPORTER(original.name)):
            continue
        own = data.sample(matrices[index], transposed=False)
        # Fresh layers can be clones of each other, so the very same matrix is a copy only of an embedding.
        for transposed in (True, False) if index in tables else (True,):
            others = by_shape[(columns, rows) if transposed else (rows, columns)]
            for other in others:
                copy = nodes[other]
                if other == index or not copy.parameters:
                    continue
                theirs = data.sample(matrices[other], transposed)
                if own and own == theirs and len(set(own)) > len(own) // 4:
                    builder.notes.append(f"{copy.name} is a copy of {original.name}, so it counts once.")
                    copy.parameters = copy.weight_bytes = 0
                elif (
                    index in tables
                    and other not in tables
                    and rows > columns
                    and transposed
                    and len(others) == 1
                    and not (own and theirs and "float" in copy.output(0).dtype)
                ):
                    builder.notes.append(
                        f"{copy.name} is left out, as it may be a copy of {original.name}: "
                        "their values are quantised or not at hand."
                    )
                    copy.parameters, copy.weight_bytes, copy.more_weights = 0, 0, True
