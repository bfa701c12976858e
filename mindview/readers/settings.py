"""The one model for settings that any format logs: flat names with a number, text or truth value."""

import json
import math
import re
import sys
from collections.abc import Mapping

import numpy as np

Setting = float | str | bool
Settings = dict[str, Setting]

MAX_SETTINGS_BYTES = 4 << 20  # Of a document, and of its names and values with every alias spelt out.
MAX_DEPTH = 100
TOO_LARGE = f"it holds more than the limit of {MAX_SETTINGS_BYTES >> 20} MiB of settings"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"

_VALUE_BYTES = 32  # What a value counts for, besides its text.
_LISTED_ITEMS = 32
_LEAVES = str, int, float
_VOCABULARIES = "id2label", "label2id"
_NUMBER = re.compile(r"[-+]?(?!0\d)(?=\.?\d)\d{0,300}(?P<fraction>(\.\d*)?(e[-+]?\d+)?)", re.ASCII)
_WORDS: dict[str, Setting | None] = {"true": True, "false": False, "null": None, "~": None, "": None}
_WORDS |= {".inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}


def text(logged: str | bytes) -> str:
    """Text that is safe to encode. Protobuf hands over bytes where a string is not UTF-8."""
    if isinstance(logged, str) and logged.isascii():
        return logged
    raw = logged if isinstance(logged, bytes) else logged.encode(errors="backslashreplace")
    return raw.decode(errors="backslashreplace")


def short_float32(value: float) -> float:
    """The shortest decimal that is the same float32: 0.01, and not 0.009999999776."""
    return float(str(np.float32(value)))


def flatten(value: object, name: str = "") -> Settings:
    """Name the leaves of nested values, as in `optimizer.betas[0]`. Nulls are left out."""
    if isinstance(value, float):
        return {name: value}
    if isinstance(value, str | bytes):
        return {name: text(value)}
    if isinstance(value, int):
        return {name: json.dumps(value) if abs(value) > sys.float_info.max else value}
    if isinstance(value, Mapping):
        parts = [(f"{name}.{text(key)}" if name else text(key), item) for key, item in value.items()]
    elif isinstance(value, list):
        parts = [(f"{name}[{index}]", item) for index, item in enumerate(value)]
    else:
        return {}
    return {key: leaf for part, item in parts for key, leaf in flatten(item, part).items()}


def bounded(value: object, name: str = "") -> Settings:
    """As `flatten`, for a document from a user's file. Raises ValueError if it is no mapping, or too large.

    A long list, such as a data set's classes, is one setting.
    """
    if not isinstance(value, Mapping):
        raise ValueError("it holds no names with values")
    room = MAX_SETTINGS_BYTES

    def measured(item: object, name_length: int, depth: int) -> object:
        nonlocal room
        room -= _VALUE_BYTES + name_length + (len(item) if isinstance(item, str) else 0)
        if room < 0 or depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP if room >= 0 else TOO_LARGE)
        if item is None or isinstance(item, _LEAVES):
            return item
        if isinstance(item, Mapping):
            parts = {
                str(key): measured(part, name_length + len(str(key)), depth + 1) for key, part in item.items()
            }
            return parts | {key: json.dumps(parts[key]) for key in _VOCABULARIES if key in parts}
        if isinstance(item, list | tuple):
            items = [measured(part, name_length, depth + 1) for part in item]
            return items if len(items) <= _LISTED_ITEMS else json.dumps(items)
        return str(item)

    return flatten(measured(value, len(name), 0), name)


def literal(spelling: str) -> Setting | None:
    """The number or truth value that Python, JSON or YAML prints so. `007` stays text."""
    if (word := spelling.lower()) in _WORDS:
        return _WORDS[word]
    if number := _NUMBER.fullmatch(word):
        return float(word) if number["fraction"] else int(word)
    return spelling


def plain_json(raw: bytes | str) -> object:
    try:
        return json.loads(raw)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON at line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
