"""Write answers as JSON, with non-finite numbers as the strings "NaN", "Infinity" and "-Infinity"."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Annotated, Any

import msgspec
import numpy as np
import orjson
from numpy.typing import NDArray

FLOAT_SCHEMA = {"anyOf": [{"type": "number"}, {"enum": ["NaN", "Infinity", "-Infinity"]}]}

# Field types for answers. They tell the OpenAPI document what the JSON holds.
Float = Annotated[float, msgspec.Meta(title="Float")]  # May be non-finite.
Floats = Annotated[NDArray[Any], msgspec.Meta(extra_json_schema={"type": "array", "items": FLOAT_SCHEMA})]
Ints = Annotated[
    NDArray[Any], msgspec.Meta(extra_json_schema={"type": "array", "items": {"type": "integer"}})
]


def _spell(number: float) -> float | str:
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def _spell_all(value: Any) -> Any:
    if isinstance(value, float):
        return _spell(value)
    if isinstance(value, dict):
        return {key: _spell_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _spell_all(item) for item in value]
    return value


def _encode_array(array: NDArray[Any]) -> bytes:
    if array.dtype.kind not in "iub":
        # Widening is exact, so a client that parses doubles gets the very number that was logged.
        array = array.astype(np.float64, copy=False)
        if not np.isfinite(array).all():
            return orjson.dumps(_spell_all(array.tolist()))
    return orjson.dumps(np.ascontiguousarray(array), option=orjson.OPT_SERIALIZE_NUMPY)


class Streamed:
    """Stands for an array that is too large to hold, and is made in batches as it is written."""

    def __init__(self, batches: Callable[[], Iterable[NDArray[Any]]]) -> None:
        self.batches = batches

    def encode(self) -> Iterator[bytes]:
        separator = b"["
        for batch in filter(len, self.batches()):
            yield separator + _encode_array(batch)[1:-1]
            separator = b","
        yield b"]" if separator == b"," else b"[]"


def to_json(value: object, encode_other: Callable[[object], object] | None = None) -> bytes:
    """Encode structs, dataclasses, containers and NumPy values."""
    body = to_json_body(value, encode_other)
    return body if isinstance(body, bytes) else b"".join(body)


def to_json_body(value: object, encode_other: Callable[[object], object] | None) -> bytes | Iterator[bytes]:
    """In parts, if the value holds anything Streamed."""
    arrays: list[bytes | Streamed] = []

    def encode(other: object) -> object:
        if isinstance(other, np.ndarray | Streamed):
            arrays.append(other if isinstance(other, Streamed) else _encode_array(other))
            return msgspec.Raw(b"\0")  # No JSON has this byte, so it marks the array's place.
        if isinstance(other, np.generic):
            return other.item()
        if encode_other:
            return encode_other(other)
        raise NotImplementedError(f"Cannot write {type(other)} as JSON.")

    plain = msgspec.to_builtins(value, enc_hook=encode, builtin_types=[msgspec.Raw])
    # msgspec writes a non-finite number as null, so an answer with no null needs no slow second look.
    text = msgspec.json.encode(plain)
    first, *rest = (msgspec.json.encode(_spell_all(plain)) if b"null" in text else text).split(b"\0")
    parts = [first, *chain.from_iterable(zip(arrays, rest, strict=True))]
    chunks = chain.from_iterable([part] if isinstance(part, bytes) else part.encode() for part in parts)
    return chunks if any(isinstance(array, Streamed) for array in arrays) else b"".join(chunks)
