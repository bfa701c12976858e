"""What is known about operator types. ONNX, TensorFlow, MindSpore and GE mostly share their names."""

import re

from mindview.graphs.model import Graph, Node

READS_A_SHAPE = frozenset({
    "Shape", "ShapeN", "Size", "Rank", "TensorShape", "DynamicShape",
    "aten::size", "aten::dim", "aten::numel", "aten::sym_size",
})  # fmt: skip
is_loop = re.compile(
    r"(Stateless|_)?While|Loop|Scan|For|SequenceMap|higher_order::(while_loop|scan|map_impl)"
).fullmatch
is_branch = re.compile(r"(Stateless|_)?(If|Case)|(Ref)?Merge|higher_order::cond").fullmatch

_DATA_DEPENDENT = re.compile(
    r"NonZero\w*|Unique(V2|WithCounts\w*|Consecutive|Dim|2)?|(Batch|BatchMultiClass)?NonMaxSuppression\w*"
    r"|Compress|MaskedSelect\w*|BooleanMask|DynamicPartition|DynamicStitch|ListDiff|SetDiff1d|(Dense)?Bincount"
    r"|(Sparse)?Segment(Sum|Mean|Max|Min|Prod)|SparseFillEmptyRows|DenseToSparse\w*|CTC\w*Decoder|RaggedRange"
    r"|StringSplit\w*|StringNormalizer|ImageDecoder|Decode(Jpeg|Png|Image|Gif|Bmp|Raw|Wav)"
    r"|aten::(nonzero\w*|argwhere|masked_select|_?unique\w*|bincount)|torchvision::nms"
).fullmatch

_KEEPS_THE_BATCH = re.compile(
    r"\w*Conv\w*|\w+Pool\w*|\w*BatchNorm\w*|BatchMatMul\w*|BiasAdd|Add\w*|Sub|Mul|RealDiv|Maximum|Minimum|Pow"
    r"|\w*(Relu6?|[Ee]lu)|Sigmoid|Tanh|Erfc?|Exp|Neg|(Sq|Rsq)rt|Square\w*|\w*Softmax|Softplus|Identity|Cast|Mean"
    r"|Squeeze|ExpandDims|Resize\w+|StopGradient"
).fullmatch

# The inputs whose values, and not only whose shapes, decide the shape of the output.
_SHAPE_ARGUMENTS = {
    **dict.fromkeys(("ConstantOfShape", "Fill", "FillV2", "Empty", "Zeros", "Ones"), (0,)),
    **dict.fromkeys(("RandomUniform", "RandomStandardNormal", "TruncatedNormal"), (0,)),
    **dict.fromkeys(("Reshape", "Expand", "BroadcastTo", "Tile", "OneHot", "TopK", "TopKV2"), (1,)),
    **dict.fromkeys(("Pad", "PadV2", "PadV3", "MirrorPad", "Squeeze", "Unsqueeze", "ExpandDims"), (1,)),
    **dict.fromkeys(("Upsample", "ResizeBilinear", "ResizeBilinearV2", "ResizeBicubic", "SplitV"), (1,)),
    **dict.fromkeys(("ResizeNearestNeighbor", "ResizeNearestNeighborV2", "CenterCropPad"), (1,)),
    **dict.fromkeys(("ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceProd", "Sum", "Mean"), (1,)),
    **dict.fromkeys(("Slice", "ScatterNd", "LinSpace", "UnsortedSegmentSum", "MaxUnpool"), (2,)),
    **dict.fromkeys(("StridedSlice", "Resize"), (1, 2, 3)),
    "Range": (0, 1, 2),
}
_ONNX_SHAPE_ARGUMENTS = _SHAPE_ARGUMENTS | {"Slice": (1, 2, 3, 4), "Split": (1,), "SplitToSequence": (1,)}


def is_data_dependent(node: Node) -> bool:
    """Whether the size of its output depends on the data. TensorFlow's `Where` is ONNX's `NonZero`."""
    return bool(_DATA_DEPENDENT(node.op)) or (node.op == "Where" and len(node.inputs) == 1)


def keeps_the_batch(node: Node) -> bool:
    """Whether an open first size of this TensorFlow operator's output is that of its input."""
    if node.op == "MatMul":
        return node.attrs.get("transpose_a") != "true"
    return bool(_KEEPS_THE_BATCH(node.op))


def is_traced(graph: Graph, node: Node) -> bool:
    """PyTorch's `add_graph` records the sizes of one run."""
    return graph.format == "graphdef" and node.op.startswith("aten::")


def shape_arguments(format: str, op: str) -> tuple[int, ...]:
    return (_ONNX_SHAPE_ARGUMENTS if format == "onnx" else _SHAPE_ARGUMENTS).get(op, ())
