"""Import a Keras model's JSON, as its TensorBoard callback and `model.to_json()` write it."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

import webencodings
from msgspec.structs import replace

from mindview.errors import BadInput, TooLarge
from mindview.graphs.importers.builder import MAX_NESTING, MAX_WEIGHTS, Builder, too_deep
from mindview.graphs.importers.logs import string_of
from mindview.graphs.importers.readable import Verbatim, show
from mindview.graphs.keras_layers import LayerFacts, measure
from mindview.graphs.model import Edge, Graph, Node, Tensor, bits_of

MAX_JSON_BYTES = 256 << 20
Json = dict[str, Any]
Use = tuple[str, int, int, Tensor]  # A layer's name, which call of it, which output, and that output's type.


def read(file: BinaryIO) -> Graph:
    text = file.read(MAX_JSON_BYTES + 1)
    if len(text) > MAX_JSON_BYTES:
        raise TooLarge(f"it is over {MAX_JSON_BYTES >> 20} MB.")
    return _from_json(text)


def from_event(value: bytes) -> Graph:
    return _from_json(string_of(value))


def _from_json(text: bytes) -> Graph:
    try:
        return _build(json.loads(webencodings.decode(text, "utf-8")[0]))
    except json.JSONDecodeError as error:
        raise BadInput(
            f"its JSON is damaged or cut short at line {error.lineno}, column {error.colno}."
        ) from error
    except RecursionError as error:
        raise too_deep() from error
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise BadInput(f"its JSON does not describe a model ({type(error).__name__}: {error}).") from error


def _build(model: Json) -> Graph:
    builder = Builder(_name(model), None)
    if not _layers(model):
        builder.warnings.append("Keras does not list the layers of a subclassed model, so it is one node.")
        model = {"class_name": "Sequential", "config": {"layers": [model]}}
    counts = Counter(show(layer["class_name"]) for layer in _layers(model) if _name(layer))
    _add_model(builder, model, "", [], 0)
    return builder.finish("keras", {"producer": "Keras"}, op_types=counts)


def _add_model(builder: Builder, model: Json, scope: str, given: list[Edge], depth: int) -> list[Edge]:
    """Add a model's layers inside a scope, and return its outputs."""
    if depth > MAX_NESTING:
        raise too_deep()
    layers = [layer for layer in _layers(model) if _name(layer)]
    builder.nameless += len(_layers(model)) - len(layers)
    if not any(layer.get("inbound_nodes") for layer in layers):  # A Sequential's edges are its order.
        for layer in layers:
            if given and (shape := (layer.get("build_config") or {}).get("input_shape")):
                _note_type(builder, given[0], _tensor("", shape))
            given = _add_layer(builder, layer, scope, given, depth)
        return given

    # A layer that is called twice is one node. Its later calls may use layers that are listed after it.
    fed = dict(zip((use[0] for use in _uses(model["config"].get("input_layers"))), given, strict=False))
    outputs: dict[str, list[Edge]] = {}
    later: list[tuple[int, Use]] = []

    def edges(uses: list[Use]) -> list[Edge]:
        found = []
        for name, _, number, tensor in uses:
            if made := outputs.get(name):
                found.append(made[number] if number < len(made) else Edge(made[0].node, number))
                _note_type(builder, found[-1], tensor)
            else:
                builder.missing(name)
        return found

    for layer in layers:
        name, first = _name(layer), len(builder.nodes)
        uses = list(_uses(layer.get("inbound_nodes")))
        later += [(first, use) for use in uses if use[0] not in outputs]
        inputs = [fed[name]] if name in fed else edges([use for use in uses if use[0] in outputs])
        outputs[name] = _add_layer(builder, layer, scope, inputs, depth)
    for index, use in later:
        builder.nodes[index].inputs += tuple(edges([use]))
    return edges(list(_uses(model["config"].get("output_layers"))))


def _add_layer(builder: Builder, layer: Json, scope: str, inputs: list[Edge], depth: int) -> list[Edge]:
    name, config, op = f"{scope}/{_name(layer)}".lstrip("/"), layer["config"], show(layer["class_name"])
    if _layers(layer):
        return _add_model(builder, layer, name, inputs, depth + 1)
    shape = config.get("batch_shape") or config.get("batch_input_shape")
    tensor = _tensor(_dtype(config), shape) if op == "InputLayer" else Tensor()
    attrs = {
        show(key): show(_plain(value)) for key, value in config.items() if key != "name" and value is not None
    }
    built = layer.get("build_config") or {}
    recorded = [built.get("input_shape") or shape, *(built.get("shapes_dict") or {}).values()]
    shapes = [builder.nodes[edge.node].output(edge.output).shape for edge in inputs]
    if None in shapes or not shapes:
        shapes = [sizes for each in recorded if (sizes := _tensor("", each).shape)] or shapes
    is_function = str(layer.get("module")).startswith("keras.src.ops")  # As in `x + y`, and with no weights.
    found = measure(op, config, shapes)
    if op != "InputLayer" or inputs:
        tensor = Tensor(_computed_dtype(config) * bool(found.shape), found.shape)
    calls = max(len(layer.get("inbound_nodes") or ()), 1)
    facts = LayerFacts((tensor,), attrs, config={} if is_function else config, calls=calls)
    node = Node(name, op, name.rpartition("/")[0], tuple(inputs), facts)
    if op == "InputLayer" and not inputs:
        node.kind = "input"
    elif op == "InputLayer":
        node.role, node.plumbing = "plumbing", True
    node.parameters = min(max(found.weights or 0, 0), MAX_WEIGHTS)
    node.more_weights = found.weights is None and not is_function
    node.weight_bytes = (
        node.parameters * (bits_of(_dtype(config)) or 32) // 8
    )  # A mixed policy keeps float32.
    builder.nodes.append(node)
    return [Edge(builder.make_room(0) - 1)]


def _computed_dtype(config: Json) -> str:
    return _dtype(config).removeprefix("mixed_")


def _note_type(builder: Builder, edge: Edge, tensor: Tensor) -> None:
    """Keras records a tensor's type where it is used, not where it is made."""
    node = builder.nodes[edge.node]
    outputs = list(node.outputs)
    if tensor.shape is not None and edge.output < len(outputs) + 64:
        outputs += [Tensor()] * (edge.output + 1 - len(outputs))
        outputs[edge.output] = Tensor(tensor.dtype or outputs[edge.output].dtype, tensor.shape)
        node.raw = replace(node.raw, outputs=tuple(outputs))


def _uses(value: Any) -> Iterator[Use]:
    """Find (layer, call, output) at any depth: Keras 3 wraps it in a tensor, Keras 2 writes it bare."""
    if isinstance(value, dict) and "keras_history" in value:
        tensor = _tensor(_dtype(value), value.get("shape"))
        yield from ((*use[:3], tensor) for use in _uses(value["keras_history"]))
    elif isinstance(value, list) and [type(item) for item in value[:3]] == [str, int, int]:
        yield show(value[0]), value[1], max(value[2], 0), Tensor()
        yield from _uses(value[3:])
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _uses(item)


def _layers(model: Json) -> list[Json]:
    layers = model["config"].get("layers")
    return layers if isinstance(layers, list) and all(isinstance(item, dict) for item in layers) else []


def _name(layer: Json) -> str:
    return show(layer.get("name") or layer["config"].get("name") or "")


def _dtype(config: Json) -> str:
    return show(_plain(config.get("dtype") or ""))


def _tensor(dtype: str, shape: Any) -> Tensor:
    shape = _plain(shape)
    if not isinstance(shape, list) or not all(size is None or type(size) is int for size in shape):
        return Tensor(dtype)
    return Tensor(dtype, tuple(shape))


def _plain(value: Any) -> Any:
    """Write a serialised object as `GlorotUniform(seed=1)`."""
    if not isinstance(value, dict) or "class_name" not in value:
        return value
    name, config = value["class_name"], value.get("config", value.get("items"))
    if not isinstance(config, dict):
        return config if name == "__tuple__" else Verbatim(show(config if isinstance(config, str) else name))
    if name in ("DTypePolicy", "FloatDTypePolicy", "Policy"):
        return config.get("name")
    settings = (
        f"{key}={show(_plain(item))}" for key, item in config.items() if key != "name" and item is not None
    )
    return Verbatim(show(f"{name}({', '.join(settings)})"))
