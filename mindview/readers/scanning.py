"""Scan a part of a log with the C scanner, or with its Python twin where that could not be compiled."""

import os
from typing import NamedTuple

from mindview.readers.formats import DIALECTS
from mindview.readers.records import RawFault, RawKey

try:
    if os.environ.get("MINDVIEW_PYTHON_READER"):
        raise ImportError
    from mindview.readers._scanner import scan as _scan

    COMPILED = True
except ImportError:
    from mindview.readers.python_scanner import scan as _scan

    COMPILED = False


class Scan(NamedTuple):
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
