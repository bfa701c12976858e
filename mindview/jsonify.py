"""Write answers as JSON, with non-finite numbers as the strings "NaN", "Infinity" and "-Infinity"."""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import orjson

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
else:
    Array = type("Array", (), {})  # The server answers before NumPy has been imported.

FLOAT_SCHEMA = {"anyOf": [{"type": "number"}, {"enum": ["NaN", "Infinity", "-Infinity"]}]}
WRITE_BYTES = 1 << 16
PLACE = msgspec.Raw(b"\0")  # No JSON has this byte, so it marks where an array goes.
_PACKED_NON_FINITE = re.compile(rb"\xcb[\x7f\xff][\xf0-\xff]")  # As MessagePack writes such a float.

# Field types for answers. They tell the OpenAPI document what the JSON holds.
Float = Annotated[float, msgspec.Meta(title="Float")]  # May be non-finite.
Floats = Annotated[Array, msgspec.Meta(extra_json_schema={"type": "array", "items": FLOAT_SCHEMA})]
Ints = Annotated[Array, msgspec.Meta(extra_json_schema={"type": "array", "items": {"type": "integer"}})]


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


def _encode_array(array: Array) -> bytes:
    # Widening is exact, so a client that parses doubles gets the very number that was logged.
    array = array.astype(array.dtype if array.dtype.kind in "iub" else float, order="C", copy=False)
    text = orjson.dumps(array, option=orjson.OPT_SERIALIZE_NUMPY)
    return orjson.dumps(_spell_all(array.tolist())) if b"n" in text else text  # As in null, for NaN.


class Streamed:
    """Stands for an array or a list that is too large to hold, and is made in batches as it is written."""

    def __init__(self, batches: Callable[[], Iterable[Array | list[Any]]]) -> None:
        self.batches = batches

    def encode(self) -> Iterator[bytes]:
        separator = b"["
        for batch in filter(len, self.batches()):
            yield (
                separator
                + (msgspec.json.encode(batch) if isinstance(batch, list) else _encode_array(batch))[1:-1]
            )
            separator = b","
        yield b"]" if separator == b"," else b"[]"


def to_json(value: object, encode_other: Callable[[object], object] | None = None) -> bytes:
    """Encode structs, dataclasses, containers and NumPy values."""
    body = to_json_body(value, encode_other)
    return body if isinstance(body, bytes) else b"".join(body)


def to_json_body(value: object, encode_other: Callable[[object], object] | None) -> bytes | Iterator[bytes]:
    """In parts, if the value holds anything Streamed."""
    arrays: list[Array | Streamed] = []

    def encode(other: Any) -> object:
        if isinstance(other, Streamed) or getattr(other, "ndim", 0) > 0:
            arrays.append(other)
            return PLACE
        if hasattr(other, "dtype"):
            return other.item()
        if encode_other:
            return encode_other(other)
        raise NotImplementedError(f"Cannot write {type(other)} as JSON.")

    text = msgspec.json.encode(value, enc_hook=encode)
    # msgspec writes a non-finite number as null, so most answers need no slow second look.
    # Python searches for these bytes four times as fast backwards.
    if text.rfind(b"null") >= 0 and _may_hold_non_finite(value):
        arrays.clear()
        plain = msgspec.to_builtins(value, enc_hook=encode, builtin_types=[msgspec.Raw])
        text = msgspec.json.encode(_spell_all(plain))
    return _fill(text, arrays)


def _may_hold_non_finite(value: object) -> bool:
    """Outside its arrays."""

    def number(other: Any) -> object:
        return other.item() if getattr(other, "ndim", None) == 0 else None

    try:
        return bool(_PACKED_NON_FINITE.search(msgspec.msgpack.encode(value, enc_hook=number)))
    except OverflowError:  # An integer of over 64 bits.
        return True


def to_plain_json_body(value: object) -> bytes | Iterator[bytes]:
    """For long answers of plain and Streamed values: far quicker, but a non-finite number becomes null."""
    lists: list[Array | Streamed] = []

    def encode(other: Streamed) -> object:
        lists.append(other)
        return PLACE

    return _fill(msgspec.json.encode(value, enc_hook=encode), lists)


def _fill(text: bytes, arrays: list[Array | Streamed]) -> bytes | Iterator[bytes]:
    def chunks() -> Iterator[bytes]:
        first, *rest = text.split(bytes(PLACE))
        yield first
        for array, after in zip(arrays, rest, strict=True):
            yield from array.encode() if isinstance(array, Streamed) else [_encode_array(array)]
            yield after

    if not arrays:
        return text
    if any(isinstance(array, Streamed) for array in arrays):
        return _gathered(chunks())
    (whole := io.BytesIO()).writelines(chunks())  # A join would hold the answer twice.
    return whole.getvalue()


def _gathered(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Thousands of short series would cost a write each."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        if len(pending) >= WRITE_BYTES:
            yield bytes(pending)
            pending.clear()
    yield bytes(pending)
