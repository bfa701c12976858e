"""Write the layout of columns.py with NumPy: the twin of columns.h."""

import functools
import operator
from collections.abc import Sequence

import numpy as np

from mindview.readers import columns
from mindview.readers.columns import PAGE_POINTS, RawColumns, Row
from mindview.readers.framing import crc32c
from mindview.readers.pages import PAGE, Pages, merge
from mindview.readers.points import Points, decode, join


def pack(series: list[RawColumns], /) -> tuple[bytes, bytes]:
    return _pack([_from_raw(each) for each in series])


def concatenate(chunks: list[tuple[bytes, bytes]], /) -> tuple[bytes, bytes]:
    """Join the tables and data of scans that follow each other."""

    def read(table: bytes, data: bytes, number: int) -> Points:
        row = columns.row_at(table, number)
        if crc32c(block := row.columns(lambda start, size: data[start : start + size])) != row.crc:
            raise ValueError("a block fails its checksum")
        return decode(row, block)

    count = len(chunks[-1][0]) // columns.ROW.size
    return _pack([join([read(*chunk, number) for chunk in chunks]) for number in range(count)])


def summarise(series: RawColumns, /) -> bytes:
    """The summary of each page."""
    return _pages(_from_raw(series), series).tobytes()


def _from_raw(series: RawColumns) -> Points:
    if len(set(map(len, series))) > 1:
        raise ValueError("the columns differ in length")
    return Points(np.frombuffer(series[0], np.int64), np.frombuffer(series[1]), np.frombuffer(series[2]))


def _pack(series: Sequence[Points]) -> tuple[bytes, bytes]:
    table, data, last_times, last_at = bytearray(), bytearray(), b"", 0
    for points in series:
        row, rest = _encode(points) if len(points.steps) else (columns.EMPTY_ROW, b"")
        if (times := points.wall_times.tobytes()) and times != last_times:
            last_times, last_at = times, len(data)
            data += times
        table += columns.ROW.pack(last_at if times else len(data), *row[1:-1], len(data))
        data += rest
    return bytes(table), bytes(data)


@np.errstate(all="ignore")
def _encode(points: Points) -> tuple[Row, bytes]:
    """Its row without offsets, and its block without the wall times."""
    steps, times, values = points
    first, last, gaps, floats = int(steps[0]), int(steps[-1]), np.diff(steps), values.astype(np.float32)
    rising = bool((steps[1:] > steps[:-1]).all())
    even = rising and first >= 0 and last < columns.MAX_EVEN_STEP and bool((gaps == gaps[:1]).all())
    narrow = np.array_equal(floats, values, equal_nan=True)
    stored = times.tobytes(), b"" if even else steps.tobytes(), (floats if narrow else values).tobytes()
    crc, head, rest = crc32c(b"".join(stored)), b"", b""
    if len(steps) >= columns.SUMMARISED_POINTS:
        pages = _pages(points, stored)
        whole, rest = merge(pages, np.zeros(1, np.intp)).copy(), pages.tobytes()
        whole["crc"], whole["sum"] = crc32c(rest), pages["sum"].cumsum()[-1]
        head = whole.tobytes()
    row = Row(0, len(steps), crc, first, last, times[0], times[-1], rising, even, narrow, crc32c(head), 0)
    return row, b"".join([*stored[1:], head, rest])


@np.errstate(all="ignore")
def _pages(points: Points, stored: Sequence[bytes]) -> Pages:
    count, pages = len(points.steps), []
    for start in range(0, count, PAGE_POINTS):
        stop = min(count, start + PAGE_POINTS)
        steps, times, values = points.take(slice(start, stop))
        finite = np.isfinite(values)
        parts = (column[len(column) // count * start : len(column) // count * stop] for column in stored)
        marks = (
            0,
            stop - start - 1,
            np.where(finite, values, np.inf).argmin(),
            np.where(finite, values, -np.inf).argmax(),
            finite.argmin(),
        )
        pages.append(
            (
                functools.reduce(operator.xor, map(crc32c, parts)),
                stop - start,
                finite.sum(),
                np.where(finite, values, 0).cumsum()[-1],  # One by one, as in C.
                steps.min(),
                steps.max(),
                np.fmin.reduce(times, initial=np.inf),
                np.fmax.reduce(times, initial=-np.inf),
                *((start + at, steps[at], times[at], values[at]) for at in marks),
            )
        )
    return np.array(pages, PAGE)
