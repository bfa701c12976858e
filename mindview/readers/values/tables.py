"""Read a table that a run logged."""

import json
import math

from msgspec import Struct

from mindview.proto import tensorboard_pb2
from mindview.readers.settings import text
from mindview.readers.values.messages import Undecodable, parse

MAX_TABLE_BYTES = 64 << 20

Cell = bool | int | float | str | None


class LoggedTable(Struct, frozen=True):
    columns: list[str]
    rows: list[list[Cell]]


def _cell(value: object) -> Cell:
    """Anything but a plain value becomes text, and media their kind."""
    if isinstance(value, dict) and "_type" in value:
        return text(" ".join([f"[{value['_type']}]", str(value.get("caption") or "")]).strip())
    if isinstance(value, str):
        return text(value)
    if isinstance(value, float) and math.isfinite(value):
        return value
    if value is None or (isinstance(value, int) and abs(value) < 1 << 53):
        return value
    return text(json.dumps(value, ensure_ascii=False))


def decode_table(payload: bytes, log_format: str) -> LoggedTable:
    raw = b"".join(parse(tensorboard_pb2.Value, payload).tensor.string_val)
    if len(raw) > MAX_TABLE_BYTES:
        raise Undecodable(f"it is larger than the limit of {MAX_TABLE_BYTES >> 20} MiB")
    try:
        match json.loads(raw):
            case {"columns": [*columns], "data": [*rows]} if all(
                isinstance(row, list) and len(row) == len(columns) for row in rows
            ):
                return LoggedTable(
                    [str(_cell(name)) for name in columns], [list(map(_cell, row)) for row in rows]
                )
    except (ValueError, RecursionError):
        raise Undecodable("its file is not JSON") from None
    raise Undecodable("its file does not hold columns, and rows as long as those")
