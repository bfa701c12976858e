"""Scan logs and pack points with the C scanner, or with its Python twin where that could not be compiled."""

import os
from array import array
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from mindview.readers.formats import DIALECTS
from mindview.readers.records import RawFault, RawKey

try:
    if os.environ.get("MINDVIEW_PYTHON_READER"):
        raise ImportError
    from mindview.readers._scanner import concatenate, extremes, summarise
    from mindview.readers._scanner import pack as _pack
    from mindview.readers._scanner import scan as _scan

    COMPILED = True
except ImportError:
    from mindview.readers.python_columns import concatenate, summarise
    from mindview.readers.python_columns import pack as _pack
    from mindview.readers.python_extremes import extremes
    from mindview.readers.python_scanner import scan as _scan

    COMPILED = False

__all__ = ["COMPILED", "Scan", "concatenate", "extremes", "pack", "scan", "summarise"]


class Scan(Struct, frozen=True, gc=False):
    """What one pass over a part of a log found. Offsets count from the start of the file."""

    end: int  # After the last good record.
    resume: int  # Where the next good record could start; past `end` when damaged bytes lie between.
    paused: bool  # Stopped before a restart, which always begins a scan of its own.
    restart: int | None  # The step of a SessionLog.START that precedes these points.
    new_keys: list[RawKey]
    table: bytes
    data: bytes
    faults: list[RawFault]


def scan(buffer: bytearray, start: int, size: int, base: int, format: str, known: tuple[RawKey, ...]) -> Scan:
    """Read `buffer[start:size]`, where `buffer[0]` is at offset `base` of a file with the series `known`.

    The buffer must belong to the calling thread, since it is read with the GIL released.
    """
    return Scan(*_scan(buffer, start, size, base, DIALECTS[format], known))


def pack(series: Iterable[tuple[Any, Any, Any]]) -> tuple[bytes, bytes]:
    """A table and its data, from each series' steps, wall times and values as sequences or NumPy arrays."""
    return _pack([(_raw(steps, "q"), _raw(times, "d"), _raw(values, "d")) for steps, times, values in series])


def _raw(column: Any, code: str) -> bytes:
    raw: bytes = (
        column.astype(code, copy=False) if hasattr(column, "astype") else array(code, column)
    ).tobytes()
    return raw
