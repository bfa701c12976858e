"""The operator sets at which an ONNX operator began to compute something else from the same node."""

from bisect import bisect_right

from mindview.proto import onnx_pb2

# Other new versions only admit more types, or show in a node's attributes and inputs.
_NEW_MEANINGS = {
    **dict.fromkeys(("Softmax", "LogSoftmax", "Hardmax"), (13,)),  # Along one axis, not all from it on.
    **dict.fromkeys(("MaxPool", "AveragePool", "LpPool"), (22,)),  # No window starts in the padding.
    **dict.fromkeys(("BatchNormalization", "Dropout"), (7,)),  # No longer in training mode by default.
    "ConvTranspose": (11,),  # The side that automatic padding goes to.
    "DFT": (20,),  # The default axis.
    "GroupNormalization": (21,),  # A scale for each channel, not each group.
    "Resize": (11,),  # Coordinates and rounding.
    "RoiAlign": (16,),  # Coordinates are shifted by half a pixel.
    "Scan": (9,),  # No batch axis.
}


def definition(node: onnx_pb2.Node, opset: int) -> str:
    """Which of its meanings the node has, or nothing if it has only one."""
    changes = _NEW_MEANINGS.get(node.op_type)
    if not changes or not _is_affected(node):
        return ""
    passed = bisect_right(changes, opset)
    return f"as from opset {changes[passed - 1]}" if passed else f"as before opset {changes[0]}"


def _is_affected(node: onnx_pb2.Node) -> bool:
    given = {attribute.name: attribute for attribute in node.attribute}
    if node.op_type.endswith("max"):
        return "axis" not in given or given["axis"].i != -1
    if node.op_type.endswith("Pool"):
        return "ceil_mode" in given and bool(given["ceil_mode"].i)
    if node.op_type == "ConvTranspose":
        return "output_shape" in given or ("auto_pad" in given and given["auto_pad"].s.startswith(b"SAME"))
    return True
