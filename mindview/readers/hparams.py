"""Decode the records of TensorBoard's hparams plugin."""

from msgspec import Struct

from mindview.proto import hparams_pb2, tensorboard_pb2
from mindview.readers.settings import Settings, flatten, text

_STATUSES = {1: "success", 2: "failure", 3: "running"}
_EXACT_INTEGERS = 2**53


class Experiment(Struct, frozen=True):
    metrics: list[tuple[str, str]]  # Each is a path from a session's run, often empty, and a scalar's tag.


class SessionStart(Struct, frozen=True):
    hparams: Settings


class SessionEnd(Struct, frozen=True):
    status: str | None


def decode(payload: bytes) -> Experiment | SessionStart | SessionEnd:
    content = tensorboard_pb2.Value.FromString(payload).metadata.plugin_data.content
    data = hparams_pb2.PluginData.FromString(content)
    match data.WhichOneof("data"):
        case "experiment":
            names = (metric.name for metric in data.experiment.metric_infos)
            return Experiment([(text(name.group), text(name.tag)) for name in names])
        case "session_start_info":
            logged = data.session_start_info.hparams
            return SessionStart(flatten({name: _value(logged[name]) for name in sorted(logged)}))
        case "session_end_info":
            return SessionEnd(_STATUSES.get(data.session_end_info.status))
    raise ValueError("it holds neither an experiment nor a session")


def _value(value: hparams_pb2.Value) -> object:
    match value.WhichOneof("kind"):
        case "number_value":
            number = value.number_value  # Writers turn integers into doubles.
            return int(number) if number.is_integer() and abs(number) < _EXACT_INTEGERS else number
        case "string_value":
            return value.string_value
        case "bool_value":
            return value.bool_value
        case "struct_value":
            return {name: _value(item) for name, item in sorted(value.struct_value.fields.items())}
        case "list_value":
            return list(map(_value, value.list_value.values))
    return None
