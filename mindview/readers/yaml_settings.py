"""Read YAML as plain data. Only PyYAML's parser is used, so a tag never constructs an object."""

import base64
import posixpath
import struct
from collections.abc import Iterator
from typing import Any

import webencodings
import yaml

from mindview.readers.settings import MAX_DEPTH, MAX_SETTINGS_BYTES, TOO_DEEP, TOO_LARGE, literal

MAX_VALUES = 200_000

_PYTHON_TAG = "tag:yaml.org,2002:python/"
_NUMPY_CODES = {"f2": "e", "f4": "f", "f8": "d", "i1": "b", "i2": "h", "i4": "i", "i8": "q", "b1": "?"}


def plain_yaml(raw: bytes) -> object:
    """The first document. Aliases share their value, so pass it to `bounded`. Raises ValueError."""
    if len(raw) > MAX_SETTINGS_BYTES:
        raise ValueError(TOO_LARGE)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        events = yaml.parse(webencodings.decode(raw, "utf-8", "replace")[0], loader)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        return _Builder(events).value(first, 0) if first else None
    except yaml.MarkedYAMLError as error:
        where = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"it is not valid YAML{where}: {error.problem}") from None
    except yaml.YAMLError:
        raise ValueError("it is not text") from None


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self.events, self.room = events, MAX_VALUES
        self.anchors: dict[str | None, object] = {}

    def value(self, event: Any, depth: int) -> object:
        self.spend(1)
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            return self.anchors.get(event.anchor)  # None for a value inside itself, such as a parent link.
        value: object
        if isinstance(event, yaml.ScalarEvent):
            is_text = event.style or (event.tag or "").endswith((":str", ":binary"))
            value = event.value if is_text else literal(event.value)
        else:
            value = parts = []
            while not isinstance(part := next(self.events), yaml.CollectionEndEvent):
                parts.append(self.value(part, depth + 1))
            if isinstance(event, yaml.MappingStartEvent):
                value = self.mapping(parts)
        if event.tag and event.tag.startswith(_PYTHON_TAG):
            value = _python_value(event.tag.removeprefix(_PYTHON_TAG), value)
        self.anchors[event.anchor] = value
        return value

    def mapping(self, parts: list[object]) -> dict[str, object]:
        own: dict[str, object] = {}
        for key, value in zip(parts[::2], parts[1::2], strict=True):
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    inherited = merged if isinstance(merged, dict) else {}
                    self.spend(1 + len(inherited))
                    for name, each in inherited.items():
                        own.setdefault(name, each)
            elif not isinstance(key, dict | list):
                own[str(key)] = value
        return own

    def spend(self, values: int) -> None:
        self.room -= values
        if self.room < 0:
            raise ValueError(f"it holds more than the limit of {MAX_VALUES:,} values")


def _python_value(tag: str, value: object) -> object:
    """What a person would write for an object that Python dumped: its fields, its value or its class."""
    kind, _, dotted = tag.partition(":")
    name = dotted.rpartition(".")[2]
    if not dotted:  # A tuple, a complex number and the like.
        return value
    if isinstance(value, dict):
        if name == "dtype" and isinstance(args := value.get("args"), list) and args:
            return args[0]
        # OmegaConf keeps its values in `_content` and `_val`.
        inner = next((key for key in ("dictitems", "listitems", "_content", "_val") if key in value), None)
        if inner:
            return value[inner]
        if kind == "object" and "_modules" not in value:
            return {key: each for key, each in value.items() if not key.startswith("_")} or name
    match value:
        case [*parts] if dotted.startswith("pathlib.") and parts and sum(map(_length, parts)) < 4096:
            return posixpath.join(*map(str, parts))
        case [str(dtype), str(encoded)] if name == "scalar" and dtype in _NUMPY_CODES:
            try:
                return struct.unpack(f"<{_NUMPY_CODES[dtype]}", base64.b64decode(encoded[:64]))[0]
            except (ValueError, struct.error):
                return name
        case [list(pairs)] if name == "OrderedDict" and len(pairs) < 1000:
            return {pair[0]: pair[1] for pair in pairs if _is_pair(pair)}
        case [str() | int() | float() as only]:  # An enumeration's member, or a device.
            return only
    return name


def _length(part: object) -> int:
    return 1 + len(part) if isinstance(part, str) else 4096


def _is_pair(pair: object) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)
