"""Count one operator's FLOPs: two for each multiply-add in a matrix product, a convolution or attention."""

import math
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from mindview.graphs.keras_layers import LayerFacts, measure
from mindview.graphs.model import CONTROL, Edge, Graph, Tensor, TensorOf

Doubt = Literal["", "open", "unknown"]  # Why a count is only a lower bound.

_TRANSPOSES_THE_FIRST = "transA", "transpose_a", "adj_x", "transpose_x1", "adj_x1", "x1_transpose"
# A type with no rule here, whose name says that it multiplies all the same.
_SOUNDS_COSTLY = re.compile(
    r"(?i)attention|matmul|gemm|conv(?!ert)|(?<![a-z])(bi)?linear(?!add|mul|sig|con|glob|av|lea|so|wh)|lstm"
    r"|rnn|gru|transformer|moe$|tensordot|mm$"
).search


class Flops(NamedTuple):
    number: int
    doubt: Doubt


class _Operator:
    """Gives an operator's sizes, with 1 for each that is open. Raises LookupError for a missing shape."""

    def __init__(self, graph: Graph, index: int, tensor_of: TensorOf) -> None:
        self.graph, self.index, self.node, self.tensor_of = graph, index, graph.nodes[index], tensor_of
        self.edges = [edge for edge in self.node.inputs if edge.output != CONTROL]
        self.attrs = self.node.attrs
        self.doubt: Doubt = ""

    def sizes(self, tensor: Tensor) -> list[int]:
        if tensor.shape is None:
            raise LookupError
        if tensor.dynamic:
            self.doubt = self.doubt or "open"
        return [size if isinstance(size, int) else 1 for size in tensor.shape]

    def input(self, position: int) -> list[int]:
        return self.sizes(self._tensor(self.edges[position]))

    def output(self) -> list[int]:
        return self.sizes(self.tensor_of(self.index, 0))

    def weights(self, position: int) -> int:
        """A trace may give only the least number of them."""
        source = self.graph.nodes[self.edges[position].node]
        if source.more_weights and source.parameters:
            self.doubt = "unknown"
            return source.parameters
        return math.prod(self.input(position))

    def matrices(self) -> int:
        """The weights in all the matrices that it is given, also in lists."""
        nodes, total = self.graph.nodes, 0
        for edge in self.edges[1:]:
            for item in nodes[edge.node].inputs if nodes[edge.node].op == "prim::ListConstruct" else [edge]:
                tensor = self._tensor(item)
                if nodes[item.node].kind == "parameter" and tensor.shape is None:
                    self.doubt = "unknown"
                elif nodes[item.node].kind == "parameter" and len(tensor.shape or ()) == 2:
                    total += tensor.size
        return total

    def is_set(self, *names: str) -> bool:
        return any(self.attrs.get(name) in ("1", "true") for name in names)

    def _tensor(self, edge: Edge) -> Tensor:
        return self.tensor_of(edge.node, edge.output)


def _product(op: _Operator, first: int = 0) -> int:
    return math.prod(op.output()) * op.input(first)[-2 if op.is_set(*_TRANSPOSES_THE_FIRST) else -1]


def _convolution(op: _Operator, weight: int = 1, data: int = 0, transposed: bool = False) -> int:
    """Each weight is used once at each place of the output, or if transposed, of the input."""
    sizes = op.input(data) if transposed or op.is_set("transposed") else op.output()
    layout = op.attrs.get("data_format") or op.attrs.get("format", "")
    is_tensorflow = op.graph.format in ("graphdef", "saved_model") and "::" not in op.node.op
    is_last = layout.endswith("C") if layout else is_tensorflow
    del sizes[-1 if is_last else 1 - len(op.input(weight))]
    return math.prod(sizes) * op.weights(weight)


def _transposed_convolution(op: _Operator) -> int:
    is_tensorflows = len(op.input(0)) == 1  # It takes the output's shape first.
    return _convolution(op, data=2 * is_tensorflows, transposed=True)


def _einsum(op: _Operator) -> int:
    terms = op.attrs["equation"].replace(" ", "").partition("->")[0].split(",")
    if op.graph.nodes[op.edges[0].node].op == "prim::ListConstruct":
        op.edges = list(op.graph.nodes[op.edges[0].node].inputs)
    if len(terms) != 2:
        op.doubt = "unknown" if terms[1:] else op.doubt  # It depends on the order of the products.
        return 0
    sizes: dict[str, int] = {}
    for position, term in enumerate(terms):
        before, _, after = term.partition("...")
        shape = op.input(position)
        rest = math.prod(shape[len(before) : len(shape) - len(after)])
        named = [
            *zip(before, shape, strict=False),
            *zip(after[::-1], shape[::-1], strict=False),
            ("...", rest),
        ]
        sizes |= {letter: max(size, sizes.get(letter, 0)) for letter, size in named}
    return math.prod(sizes.values())


def _attention(op: _Operator) -> int:
    """Queries times keys, and the scores times the values, whether or not the heads have their own axis."""
    return (math.prod(op.input(0)) + math.prod(op.output())) * op.input(1)[-2]


def _onnx_attention(op: _Operator) -> int:
    if len(op.input(1)) == 2:  # ONNX Runtime's form projects its input first.
        return math.prod(op.input(0)[:-1]) * op.weights(1) + 2 * math.prod(op.output()) * op.input(0)[-2]
    if len(op.edges) > 4:
        op.doubt = "unknown"  # Cached keys come on top.
    return _attention(op)


def _attention_layer(op: _Operator) -> int:
    """PyTorch's fused layers, which attend to their own input."""
    sizes = op.input(0)
    return math.prod(sizes[:-1]) * (op.matrices() + 2 * sizes[-2] * sizes[-1])


def _recurrent(op: _Operator) -> int:
    return math.prod(op.input(0)[:-1]) * (
        op.matrices() if "::" in op.node.op else op.weights(1) + op.weights(2)
    )


def _keras_layer(op: _Operator) -> int:
    facts: LayerFacts = op.node.raw
    tensors = [op.tensor_of(edge.node, edge.output) for edge in op.edges]
    if not tensors and isinstance(shape := facts.config.get("batch_input_shape"), list):
        tensors = [Tensor("", tuple(shape))]  # An older Sequential has no input layer.
    count = measure(op.node.op, facts.config, [tensor.shape for tensor in tensors]).multiply_adds
    if count is None:
        if not facts.config and not _SOUNDS_COSTLY(op.node.op):
            return 0
        raise LookupError
    if count and facts.calls > 1:
        op.doubt = "unknown"
    elif count and any(tensor.dynamic for tensor in tensors):
        op.doubt = "open"
    return count


_TYPES: dict[str, Callable[[_Operator], int]] = {
    "MatMul MatMulV2 BatchMatMul BatchMatMulV2 BatchMatMulV3 BatchMatMulExt MatMulExt Dense "
    "_FusedMatMul Gemm "
    "FusedGemm QGemm FusedMatMul MatMulInteger QLinearMatMul MatMulNBits MatMulBnb4 DynamicQuantizeMatMul "
    "MatMulIntegerToFloat aten::linear aten::matmul aten::mm aten::bmm aten::mv aten::dot": _product,
    "aten::addmm aten::baddbmm aten::addmv": lambda op: _product(op, 1),
    "Conv FusedConv ConvInteger DeformConv Conv2D Conv3D _FusedConv2D DepthwiseConv2D DepthwiseConv2dNative "
    "aten::conv1d aten::conv2d aten::conv3d aten::convolution aten::_convolution "
    "aten::_convolution_mode": _convolution,
    "QLinearConv": lambda op: _convolution(op, weight=3),
    "ConvTranspose Conv2DTranspose Conv2DBackpropInput Conv3DBackpropInputV2 aten::conv_transpose1d "
    "aten::conv_transpose2d aten::conv_transpose3d": _transposed_convolution,
    "Einsum aten::einsum": _einsum,
    "aten::scaled_dot_product_attention aten::_scaled_dot_product_flash_attention "
    "aten::_scaled_dot_product_flash_attention_for_cpu "
    "aten::_scaled_dot_product_efficient_attention": _attention,
    "Attention MultiHeadAttention GroupQueryAttention": _onnx_attention,
    "aten::_native_multi_head_attention aten::_transformer_encoder_layer_fwd": _attention_layer,
    "LSTM GRU RNN DynamicQuantizeLSTM aten::lstm aten::gru aten::rnn_tanh aten::rnn_relu aten::lstm_cell "
    "aten::gru_cell": _recurrent,
}
_RULES = {op: rule for ops, rule in _TYPES.items() for op in ops.split()}


def may_multiply(format: str, op: str) -> bool:
    return format == "keras" or op in _RULES or bool(_SOUNDS_COSTLY(op))


def flops_of(graph: Graph, index: int, tensor_of: TensorOf) -> Flops:
    op = _Operator(graph, index, tensor_of)
    try:
        count = (_keras_layer if graph.format == "keras" else _RULES[op.node.op])(op)
    except LookupError:
        return Flops(0, "unknown")
    return Flops(2 * max(count, 0), op.doubt)
