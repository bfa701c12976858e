"""Make a trace from PyTorch's `add_graph` read like the model: settings get names, and weights get shapes."""

import math
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mindview.graphs.importers.aten import argument_names
from mindview.graphs.importers.builder import MAX_WEIGHTS, Builder
from mindview.graphs.model import FACTS, Dim, Edge, Facts, Node, Tensor

_CONSTANT, _LIST, _ATTRIBUTE = "prim::Constant", "prim::ListConstruct", "prim::GetAttr"
_BUFFERS = "running_mean", "running_var", "num_batches_tracked"
_DTYPES = "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"
_GATES = {"aten::lstm": 4, "aten::gru": 3, "aten::rnn_tanh": 1, "aten::rnn_relu": 1}
_GIVES_SEVERAL = re.compile(
    r"aten::(lstm|lstm_cell|gru|rnn_\w+|max|min|median|topk|sort|(var|std)_mean|adaptive_max_pool\w+"
    r"|\w+_with_indices|_native_multi_head_attention|_pack_padded_sequence|_pad_packed_sequence)"
).fullmatch
_NOTE = "A trace records no weights. They are worked out from the tensors around them, where those tell."

Shape = tuple[Dim, ...]
Weights = dict[str, tuple[Shape, int]]  # By argument: the shape, and the least number of weights in it.


def tidy_trace(builder: Builder) -> None:
    nodes = builder.nodes
    settings = _settings(nodes)
    weights = {index for index, node in enumerate(nodes) if node.op == _ATTRIBUTE}
    for node in nodes:
        node.raw, node.decoder = Facts(node.outputs, node.attrs), FACTS
    for index in weights:
        node, name = nodes[index], nodes[index].attrs.get("name", "")
        node.scope = node.scope.removesuffix(f"/{name}")  # PyTorch makes a scope of each weight.
        builder.adopt(index, "parameter")
        node.more_weights = name not in _BUFFERS
    folded = _join_outputs(nodes)
    for index, node in enumerate(nodes):
        if index not in folded and (names := argument_names(node.op, len(node.inputs))):
            arguments = dict(zip((name.removesuffix("?") for name in names), node.inputs, strict=True))
            folded.update(_name_settings(node, names, settings))
            _shape_weights(nodes, node, arguments, weights)
    _count_once([nodes[index] for index in sorted(weights)])
    folded.update(edge.node for index in folded & settings.keys() for edge in nodes[index].inputs)
    _remove(builder, folded)
    if weights:
        builder.notes.append(_NOTE)


def _join_outputs(nodes: Sequence[Node]) -> set[int]:
    """An operator is written once for each of its outputs. Give all to the first, and return the others."""
    moved: dict[int, Edge] = {}
    first = 0
    for index, node in enumerate(nodes[1:], 1):
        head = nodes[first]
        if _GIVES_SEVERAL(node.op) and (node.op, node.scope, node.inputs) == (
            head.op,
            head.scope,
            head.inputs,
        ):
            moved[index] = Edge(first, index - first)
            outputs = (*map(head.output, range(index - first)), node.output(0))
            head.raw = replace(head.raw, outputs=outputs)
        else:
            first = index
    for node in nodes if moved else ():
        node.inputs = tuple(moved.get(edge.node, edge) for edge in node.inputs)
    return set(moved)


def _settings(nodes: Sequence[Node]) -> dict[int, str | None]:
    """The value of each constant and list of constants. None is an argument that was not given."""
    found = {index: node.attrs.get("value") for index, node in enumerate(nodes) if node.op == _CONSTANT}
    for index, node in enumerate(nodes):
        if node.op == _LIST and all(edge.node in found for edge in node.inputs):
            found[index] = f"[{', '.join(found[edge.node] or 'none' for edge in node.inputs)}]"
    return found


def _name_settings(node: Node, names: Sequence[str], settings: Mapping[int, str | None]) -> list[int]:
    """Turn the constant inputs into attributes, and return their nodes."""
    attrs, given = dict(node.attrs), node.inputs
    for name, edge in zip(names, given, strict=True):
        if (value := settings.get(edge.node)) is None or name == "-":
            continue
        if name.endswith("?"):
            value = {"0": "false", "1": "true"}.get(value, value)
        elif name == "dtype":
            value = {str(number): dtype for number, dtype in enumerate(_DTYPES)}.get(value, value)
        attrs[name.removesuffix("?")] = value
    node.raw = replace(node.raw, attrs=attrs)
    node.inputs = tuple(edge for edge in given if edge.node not in settings)
    return [edge.node for edge in given if edge.node in settings]


def _shape_weights(
    nodes: Sequence[Node], node: Node, arguments: Mapping[str, Edge], weights: set[int]
) -> None:
    source = arguments.get("input") or arguments.get("query")
    given = nodes[source.node].output(source.output).shape if source else None
    try:
        found = _weights_of(node, _fixed(given), _fixed(node.output(0).shape))
    except (LookupError, ValueError, ZeroDivisionError):
        return  # The trace lacks a shape, or computes a setting.
    edges = dict(arguments)
    if "params" in edges:  # Layer by layer and direction by direction: two matrices, and perhaps two biases.
        edges = {str(number): edge for number, edge in enumerate(nodes[edges["params"].node].inputs)}
    for name, (shape, least) in found.items():
        if name in edges and edges[name].node in weights:
            weight = nodes[edges[name].node]
            weight.raw = replace(weight.raw, outputs=(Tensor("", shape),))
            if weight.attrs.get("name") not in _BUFFERS:
                weight.parameters, weight.more_weights = min(max(least, 0), MAX_WEIGHTS), None in shape


def _fixed(shape: Shape | None) -> list[int]:
    return [size for size in shape or () if isinstance(size, int)]


def _weights_of(node: Node, given: list[int], made: list[int]) -> Weights:
    op, attrs = node.op.removeprefix("aten::"), node.attrs
    shapes: dict[str, Sequence[int]] = {}
    if "conv" in op:
        return _convolution_weights(attrs, given, made)
    if op == "embedding":
        return {"weight": ((None, made[-1]), 0)}
    if op == "linear":
        shapes = {"weight": (made[-1], given[-1]), "bias": made[-1:]}
    elif op == "addmm":
        shapes = {"weight": (given[-1], made[-1]), "bias": made[-1:]}
    elif op in ("layer_norm", "rms_norm"):
        shapes = dict.fromkeys(("weight", "bias"), _numbers(attrs["normalized_shape"]))
    elif op.endswith("_norm"):
        shapes = dict.fromkeys(("weight", "bias", "running_mean", "running_var"), (made[1],))
    elif "embed_dim" in attrs:
        size = int(attrs["embed_dim"])
        vectors = "proj_bias", "norm_weight_1", "norm_bias_1", "norm_weight_2", "norm_bias_2", "ffn_bias_2"
        shapes = {"qkv_weight": (3 * size, size), "qkv_bias": (3 * size,), "proj_weight": (size, size)}
        shapes |= dict.fromkeys(vectors, (size,))
    elif node.op in _GATES:
        ways = 1 + (attrs["bidirectional"] == "true")
        hidden = made[-1] // ways
        rows, listed = _GATES[node.op] * hidden, list[Sequence[int]]()
        for layer in range(min(int(attrs["num_layers"]), 1000)):
            own = [(rows, made[-1] if layer else given[-1]), (rows, hidden)]
            listed += [*own, *[(rows,)] * 2 * (attrs["has_biases"] == "true")] * ways
        shapes = {str(number): shape for number, shape in enumerate(listed)}
    return {name: (tuple(shape), math.prod(shape)) for name, shape in shapes.items()}


def _convolution_weights(attrs: Mapping[str, str], given: list[int], made: list[int]) -> Weights:
    """With a stride, several sizes of kernel give the same output. Then the smallest counts."""
    strides, dilations = _numbers(attrs["stride"]), _numbers(attrs["dilation"])
    axes, transposed = len(strides), attrs.get("transposed") == "true"
    wide, narrow = (made, given) if transposed else (given, made)
    paddings = [0] * axes if "valid" in attrs["padding"] else _numbers(attrs["padding"])
    extras = _numbers(attrs["output_padding"]) if transposed else [0] * axes
    kernels = []
    for axis in range(axes):
        if not paddings:  # `same` fits any kernel.
            kernels.append(range(1, 3))
            continue
        span = wide[axis - axes] + 2 * paddings[axis] - 1 - (narrow[axis - axes] - 1) * strides[axis]
        span -= extras[axis]
        shortest = span if transposed else max(span - strides[axis] + 1, 0)
        kernels.append(range(-(-shortest // dilations[axis]) + 1, span // dilations[axis] + 2))
    channels = narrow[-axes - 1], wide[-axes - 1] // int(attrs["groups"])
    shape = (*channels, *(sizes[0] if len(sizes) == 1 else None for sizes in kernels))
    least = math.prod(channels) * math.prod(sizes[0] for sizes in kernels)
    return {"weight": (shape, least), "bias": ((made[-axes - 1],), made[-axes - 1])}


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?[0-9]+", text)]


def _count_once(weights: Sequence[Node]) -> None:
    """A module that is called twice reads its weights twice."""
    seen = set()
    for node in sorted(weights, key=lambda node: node.more_weights):
        if (key := (node.scope, node.attrs.get("name"))) in seen:
            node.parameters, node.more_weights = 0, False
        seen.add(key)


def _remove(builder: Builder, folded: set[int]) -> None:
    """Drop the nodes that have become part of another, unless another node still takes them."""
    nodes = builder.nodes
    for _ in range(2):  # Lists, then their items.
        folded -= {
            edge.node for index, node in enumerate(nodes) if index not in folded for edge in node.inputs
        }
    builder.keep([index for index in range(len(nodes)) if index not in folded])
