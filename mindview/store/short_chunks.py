"""Read many small chunks whole. Those of a sweep are laid out alike, and are decoded as rows of one array."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from google_crc32c import extend
from numpy.typing import NDArray

from mindview.readers.columns import Row, crcs_in, layout, rows
from mindview.readers.framing import crc32c
from mindview.readers.points import Points, decode, even_steps
from mindview.store.chunks import Chunk, IndexDamaged, checked

MIN_ALIKE = 3  # Fewer are quicker to read one by one.

_points = functools.partial(tuple.__new__, Points)  # Twice as quick as `Points._make`.


def read_chunks(chunks: Sequence[Chunk]) -> list[Sequence[Points] | None]:
    """The series of each, in the order of its table, or None if it is damaged."""
    alike: dict[object, list[int]] = defaultdict(list)
    for number, chunk in enumerate(chunks):
        alike[layout(chunk.table)].append(number)
    found: dict[int, Sequence[Points]] = {}
    for numbers in alike.values():
        if len(numbers) >= MIN_ALIKE:
            with contextlib.suppress(IndexDamaged):
                found.update(zip(numbers, _read_alike([chunks[each] for each in numbers]), strict=True))
    return [found.get(number) or _read_alone(chunk) for number, chunk in enumerate(chunks)]


def _read_alone(chunk: Chunk) -> list[Points] | None:
    try:
        read = chunk.in_memory().read
        own = map(Row._make, rows(chunk.table))
        return [decode(row, checked(row.columns(read), row.size, row.crc)) for row in own]
    except IndexDamaged:
        return None


def _read_alike(chunks: Sequence[Chunk]) -> Iterable[Sequence[Points]]:
    size, own = chunks[0].size, list(map(Row._make, rows(chunks[0].table)))
    data = b"".join([chunk.read(0, size) for chunk in chunks])
    if len(data) != size * len(chunks):
        raise IndexDamaged
    crcs = crcs_in(b"".join([chunk.table for chunk in chunks]))

    def parts(start: int, length: int) -> list[bytes]:
        return [data[at : at + length] for at in range(start, start + len(data), size)]

    def column(kind: type[np.generic], start: int, count: int) -> NDArray[Any]:
        return np.ndarray((len(chunks), count), kind, data, start, (size, np.dtype(kind).itemsize))

    series, timed = [], None
    for number, row in enumerate(own):
        if timed != (timed := (row.times_at, row.points)):
            wall_times = list(column(np.float64, row.times_at, row.points))
            begun = list(map(crc32c, parts(row.times_at, 8 * row.points)))
        if list(map(extend, begun, parts(row.rest_at, row.end - row.rest_at))) != crcs[number :: len(own)]:
            raise IndexDamaged
        steps = (
            repeat(even_steps(row, 0, row.points)) if row.even else column(np.int64, row.rest_at, row.points)
        )
        kind = np.float32 if row.narrow else np.float64
        values = column(kind, row.end - row.points * row.widths[2], row.points).astype(np.float64)
        series.append(list(map(_points, zip(steps, wall_times, values, strict=False))))
    return zip(*series, strict=True)
