"""Decode MindSpore's lineage records. A field that was not logged is None."""

import json
from typing import Any

from google.protobuf.message import Message
from msgspec import Struct

from mindview.jsonify import Float
from mindview.proto import lineage_pb2
from mindview.readers.settings import Settings, flatten, short_float32, text

Parameters = dict[str, Float | str | bool | list[str | Float] | None]


class Training(Struct, frozen=True):
    hparams: dict[str, Float | str | bool]  # optimizer, learning_rate, loss_function, epoch, batch_size, …
    network: str | None
    loss: Float | None  # Of the last batch.
    dataset_path: str | None
    dataset_size: int | None
    checkpoint: str | None
    model_size: int | None


class Evaluation(Struct, frozen=True):
    metrics: dict[str, Float | str | bool]
    dataset_path: str | None
    dataset_size: int | None


class Stage(Struct, frozen=True):
    """A stage of the dataset pipeline, which its children feed. `op_type` among its parameters names it."""

    parameters: Parameters
    operations: list[Parameters]
    sampler: Parameters | None
    children: "list[Stage]"


def training(payload: bytes) -> Training:
    message = lineage_pb2.Training.FromString(payload)
    logged = message.hyper_parameters
    return Training(
        hparams={field.name: _field(logged, field.name) for field, _ in logged.ListFields()},
        network=_field(message.algorithm, "network"),
        loss=_field(message.algorithm, "loss"),
        dataset_path=_field(message.train_dataset, "path"),
        dataset_size=_field(message.train_dataset, "size"),
        checkpoint=_checkpoint(text(message.model.path)),
        model_size=_field(message.model, "size"),
    )


def evaluation(payload: bytes) -> Evaluation:
    message = lineage_pb2.Evaluation.FromString(payload)
    metrics = json.loads(text(message.metric) or "{}")  # Unlike faster parsers, this one takes a bare NaN.
    if not isinstance(metrics, dict):
        raise ValueError("the metrics are not a JSON object")
    dataset = message.valid_dataset
    return Evaluation(flatten(metrics), _field(dataset, "path"), _field(dataset, "size"))


def custom(payload: bytes) -> Settings:
    return flatten(_custom(lineage_pb2.Custom.FromString(payload)))


def pipeline(payload: bytes) -> Stage:
    return _stage(lineage_pb2.Stage.FromString(payload))


def _field(message: Message, name: str) -> Any:
    if not message.HasField(name):
        return None
    value = getattr(message, name)
    if isinstance(value, float):
        return short_float32(value)
    return text(value) if isinstance(value, str | bytes) else value


def _checkpoint(logged: str) -> str | None:
    try:
        path = json.loads(logged)["ckpt"]
    except (ValueError, LookupError, TypeError, RecursionError):
        path = logged
    return text(path) if path and isinstance(path, str) else None


def _custom(message: lineage_pb2.Custom) -> dict[str, object]:
    values = {key: value for part in message.user_info for key, value in _custom(part).items()}
    nested = {key: _custom(value) for key, value in message.map_dict.items()}
    own: dict[str, object] = {**nested, **message.map_int32, **message.map_str, **message.map_double}
    return values | {key: own[key] for key in sorted(own)}


def _stage(message: lineage_pb2.Stage) -> Stage:
    return Stage(
        _parameters(message.parameter),
        [_operation(operation) for operation in message.operations],
        _operation(message.sampler) or None,
        [_stage(child) for child in message.children],
    )


def _operation(message: lineage_pb2.Operation) -> Parameters:
    lists: Parameters = {"size": list(message.size), "weights": list(map(short_float32, message.weights))}
    return _parameters(message.parameter) | {name: values for name, values in lists.items() if values}


def _parameters(message: lineage_pb2.Parameters) -> Parameters:
    values: Parameters = {**message.map_bool, **message.map_int, **message.map_double}
    values |= {key: None if value == "None" else text(value) for key, value in message.map_str.items()}
    values |= {key: list(map(text, items.values)) for key, items in message.map_str_list.items()}
    return {key: values[key] for key in sorted(values)}
