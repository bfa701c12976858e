"""What a Keras layer holds, computes and gives, from its settings and the shapes of its inputs."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import field

from mindview.graphs.model import Facts

Shape = tuple[Any, ...]
Config = Mapping[str, Any]

_GATES = {"LSTM": 4, "GRU": 3, "SimpleRNN": 1}
_CONVOLUTION = re.compile(r"(Depthwise|Separable)?Conv([123])D(Transpose)?").fullmatch
_KEEPS_ITS_SHAPE = re.compile(
    r"Activation|(Leaky|Thresholded)?ReLU|ELU|Softmax|\w*Dropout(\dD)?|GaussianNoise|Masking|Identity|Rescaling"
    r"|UnitNormalization|ActivityRegularization|InputLayer|Random(Flip|Rotation|Zoom|Contrast|Brightness)"
).fullmatch
_MERGES = re.compile(r"Add|Subtract|Multiply|Average|Maximum|Minimum").fullmatch
_HAS_NO_WEIGHTS = re.compile(
    r"Lambda|\w*OpLambda|TensorFlowOpLayer|Resizing|CenterCrop|Random\w+|CategoryEncoding|Hashing"
    r"|Discretization|TextVectorization|\w+Lookup|(Adaptive)\w+Pooling\dD"
).fullmatch
_UNREADABLE = LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError


class LayerFacts(Facts, frozen=True):
    config: Config = field(default_factory=dict)
    calls: int = 1


class Measure(NamedTuple):
    """None is unknown. In the multiply-adds, an open size counts as 1."""

    weights: int | None = None
    multiply_adds: int | None = None
    shape: Shape | None = None


def measure(op: str, config: Config, shapes: Sequence[Shape | None]) -> Measure:
    try:
        found = _reshaping(op, config, shapes)
    except _UNREADABLE:
        return Measure(0, 0)
    try:
        found = found or (Measure(0, 0) if _HAS_NO_WEIGHTS(op) else _weighted(op, config, shapes))
    except _UNREADABLE:
        return Measure()  # The input's shape is not known, or it is a custom layer with a familiar name.
    is_sound = all(size is None or (type(size) is int and 0 <= size < 1 << 63) for size in found.shape or ())
    return found if is_sound else found._replace(shape=None)


def _count(shape: Sequence[Any]) -> int:
    return math.prod(1 if size is None else int(size) for size in shape)


def _channels_last(config: Config, shape: Any) -> Shape:
    return (shape[0], *shape[2:], shape[1]) if config.get("data_format") == "channels_first" else tuple(shape)


def _image(config: Config, batch: Any, sizes: Sequence[Any], channels: Any) -> Shape:
    is_first = config.get("data_format") == "channels_first"
    return (batch, channels, *sizes) if is_first else (batch, *sizes, channels)


def _each(value: Any, axes: int) -> list[int]:
    return list(map(int, value if isinstance(value, list | tuple) else [value] * axes))


def _slid(config: Config, sizes: Sequence[Any], window: Any, transposed: bool = False) -> list[int | None]:
    """The sizes after a convolution or a pooling."""
    settings = window, config.get("strides") or window, config.get("dilation_rate", 1)
    found: list[int | None] = []
    for size, width, stride, dilation in zip(
        sizes, *(_each(each, len(sizes)) for each in settings), strict=True
    ):
        reach = (width - 1) * dilation + 1 if config["padding"] == "valid" else 1
        if size is None or config.get("output_padding"):
            found.append(None)
        else:
            found.append(
                int(size * stride + max(reach - stride, 0) if transposed else (size - reach) // stride + 1)
            )
    return found


def _reshaping(op: str, config: Config, shapes: Sequence[Any]) -> Measure | None:
    """The layers that have no weights and no products."""
    if _KEEPS_ITS_SHAPE(op):
        shape = shapes[0]
    elif _MERGES(op):
        shape = tuple(None if None in sizes else max(sizes) for sizes in zip(*shapes, strict=True))
    elif op == "Concatenate":
        axis = config["axis"] % len(shapes[0])
        sizes = [each[axis] for each in shapes]
        shape = (*shapes[0][:axis], None if None in sizes else sum(sizes), *shapes[0][axis + 1 :])
    elif op == "Flatten":
        shape = shapes[0][0], None if None in shapes[0][1:] else _count(shapes[0][1:])
    elif op == "Reshape":
        target = config["target_shape"]
        rest = None if None in shapes[0][1:] else _count(shapes[0][1:]) // abs(_count(target))
        shape = shapes[0][0], *(rest if size == -1 else int(size) for size in target)
    elif op == "Permute":
        shape = tuple(shapes[0][axis] for axis in (0, *config["dims"]))
    elif op == "RepeatVector":
        shape = shapes[0][0], int(config["n"]), shapes[0][1]
    elif match := re.fullmatch(
        r"(Global)?(?:Max|Average)Pooling\dD|(ZeroPadding|Cropping|UpSampling)\dD", op
    ):
        batch, *sizes, channels = _channels_last(config, shapes[0])
        if match[1]:
            sizes = [1] * len(sizes) * bool(config.get("keepdims"))
        else:
            sizes = (
                _resized(match[2], config, sizes) if match[2] else _slid(config, sizes, config["pool_size"])
            )
        shape = _image(config, batch, sizes, channels)
    else:
        return None
    return Measure(0, 0, shape)


def _resized(kind: str, config: Config, sizes: Sequence[Any]) -> list[Any]:
    if kind == "UpSampling":
        return [size and size * int(by) for size, by in zip(sizes, _each(config["size"], 1), strict=True)]
    sign, ends = (1, config["padding"]) if kind == "ZeroPadding" else (-1, config["cropping"])
    pairs = [ends] if len(sizes) == 1 else ends
    return [size and size + sign * int(sum(pair)) for size, pair in zip(sizes, pairs, strict=True)]


def _weighted(op: str, config: Config, shapes: Sequence[Any]) -> Measure:
    given: Any = shapes[0] if shapes else None
    bias = bool(config.get("use_bias", True))
    if op == "Embedding":
        size = int(config["output_dim"])
        return Measure(int(config["input_dim"]) * size, 0, given and (*given, size))
    if op == "Dense":
        units = int(config["units"])
        return Measure(units * (int(given[-1]) + bias), _count(given) * units, (*given[:-1], units))
    if match := _CONVOLUTION(op):
        return _convolution(match[1], bool(match[3]), config, given)
    if op in _GATES or op.removesuffix("Cell") in _GATES:
        units = int(config["units"])
        gates = _GATES[op.removesuffix("Cell")] * units
        matrices, biases = (
            gates * (int(given[-1]) + units),
            gates * bias * (1 + bool(config.get("reset_after"))),
        )
        shape = (*given[: 2 if config.get("return_sequences") else 1], units)
        return Measure(matrices + biases, matrices * _count(given[:-1]), shape)
    if op in ("RNN", "Bidirectional", "TimeDistributed"):
        return _wrapper(op, config, given)
    if op in ("MultiHeadAttention", "GroupQueryAttention", "GroupedQueryAttention"):
        return _attention(config, given, shapes[1] if len(shapes) > 1 else given)
    if op in ("Attention", "AdditiveAttention"):
        scale = bool(config.get("use_scale")) * (int(given[-1]) if op == "AdditiveAttention" else 1)
        products = (int(given[-1]) * (op == "Attention") + int(shapes[1][-1])) * _count(shapes[1][1:-1])
        weights = scale + (config.get("score_mode") == "concat")
        return Measure(weights, _count(given[:-1]) * products, (*given[:-1], shapes[1][-1]))
    if op == "PReLU":
        shared = config.get("shared_axes") or ()
        return Measure(
            math.prod(int(size) for axis, size in enumerate(given) if axis and axis not in shared), 0, given
        )
    if op in (
        "BatchNormalization",
        "LayerNormalization",
        "GroupNormalization",
        "RMSNormalization",
        "Normalization",
    ):
        size = math.prod(int(given[axis]) for axis in _each(config["axis"] or [], 1))
        if op == "Normalization":  # A mean, a variance and a count, unless the first two were given.
            return Measure((2 * size + 1) * (config.get("mean") is None), 0, given)
        has_offset = bool(config.get("center")) and not config.get("rms_scaling")
        return Measure(
            size * (has_offset + bool(config.get("scale", True)) + 2 * op.startswith("Batch")), 0, given
        )
    return Measure()


def _convolution(kind: str | None, transposed: bool, config: Config, given: Shape) -> Measure:
    batch, *sizes, channels = _channels_last(config, given)
    kernel, made = _count(config["kernel_size"]), _slid(config, sizes, config["kernel_size"], transposed)
    if kind:
        filters = int(channels) * int(config["depth_multiplier"])
        weights = filters * kernel
        if kind == "Separable":
            weights, filters = weights + filters * int(config["filters"]), int(config["filters"])
    else:
        filters = int(config["filters"])
        weights = filters * kernel * int(channels) // int(config.get("groups", 1))
    places = _count((batch, *(sizes if transposed else made)))
    biases = filters * bool(config.get("use_bias", True))
    return Measure(weights + biases, weights * places, _image(config, batch, made, filters))


def _wrapper(op: str, config: Config, given: Shape) -> Measure:
    layer = config["cell" if op == "RNN" else "layer"]
    if op == "TimeDistributed":
        inner = measure(layer["class_name"], layer["config"], [(given[0], *given[2:])])
        products = inner.multiply_adds and inner.multiply_adds * _count(given[1:2])
        return Measure(inner.weights, products, inner.shape and (*given[:2], *inner.shape[1:]))
    if op == "RNN":
        return _weighted(layer["class_name"], {**config, **layer["config"]}, [given])
    layers = layer, config.get("backward_layer") or layer
    ways: list[Any] = [_weighted(each["class_name"], each["config"], [given]) for each in layers]
    width = ways[0].shape[-1] + ways[1].shape[-1] * (config.get("merge_mode") == "concat")
    return Measure(ways[0][0] + ways[1][0], ways[0][1] + ways[1][1], (*ways[0].shape[:-1], width))


def _attention(config: Config, query: Shape, value: Shape) -> Measure:
    heads = int(config.get("num_heads") or config["num_query_heads"])
    shared_heads = int(config.get("num_key_value_heads") or heads)
    key_size = int(config.get("key_dim") or config["head_dim"])
    value_size = int(config.get("value_dim") or key_size)
    made = [int(size) for size in _each(config.get("output_shape") or query[-1], 1)]
    gate = heads * value_size * bool(config.get("use_gate"))
    of_query = (heads * key_size + gate) * int(query[-1]) + heads * value_size * math.prod(made)
    of_value = shared_heads * (key_size + value_size) * int(value[-1])
    biases = heads * key_size + gate + shared_heads * (key_size + value_size) + math.prod(made)
    scores = heads * (key_size + value_size) * _count(value[1:-1])
    return Measure(
        of_query + of_value + biases * bool(config.get("use_bias", True)),
        _count(query[:-1]) * (of_query + scores) + _count(value[:-1]) * of_value,
        (*query[:-1], *made),
    )
