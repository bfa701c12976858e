"""Read many small chunks whole. Those of a sweep are laid out alike, and are decoded as rows of one array."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mindview.readers.columns import Row, layout, rows
from mindview.readers.framing import crc32c
from mindview.readers.points import Points, even_steps
from mindview.store.chunks import Chunk, IndexDamaged

_points = partial(tuple.__new__, Points)  # Twice as quick as `Points._make`.


def read_chunks(chunks: Sequence[Chunk]) -> list[Sequence[Points] | None]:
    """The series of each, in the order of its table. None stands for a chunk that may be damaged."""
    alike: dict[object, list[int]] = defaultdict(list)
    for number, chunk in enumerate(chunks):
        alike[layout(chunk.table)].append(number)
    found: list[Sequence[Points] | None] = [None] * len(chunks)
    for numbers in alike.values():
        with contextlib.suppress(IndexDamaged):
            for number, series in zip(numbers, _read_alike([chunks[each] for each in numbers]), strict=True):
                found[number] = series
    return found


def _read_alike(chunks: Sequence[Chunk]) -> Iterable[Sequence[Points]]:
    size, tables = chunks[0].size, [chunk.table for chunk in chunks]
    data = b"".join([chunk.read(0, size) for chunk in chunks])
    if len(data) != size * len(chunks):
        raise IndexDamaged
    crcs = [row[2] for row in rows(b"".join(tables))]
    own = list(map(Row._make, rows(tables[0])))
    columns = []
    for number, row in enumerate(own):
        starts, length = range(row.offset, len(data), size), row.size
        if length and [crc32c(data[at : at + length]) for at in starts] != crcs[number :: len(own)]:
            raise IndexDamaged
        columns.append(_decode(row, data, size, len(chunks)))
    return zip(*columns, strict=True)


def _decode(row: Row, data: bytes, size: int, chunks: int) -> list[Points]:
    """One series from each of the chunks, which have this size."""

    def column(kind: type[np.generic], before: int) -> NDArray[Any]:
        strides = size, np.dtype(kind).itemsize
        return np.ndarray((chunks, row.points), kind, data, row.offset + before * row.points, strides)

    steps = repeat(even_steps(row, 0, row.points)) if row.even else column(np.int64, 8)
    values = column(np.float32 if row.narrow else np.float64, 8 if row.even else 16)
    return list(map(_points, zip(steps, column(np.float64, 0), values.astype(np.float64), strict=False)))
