"""The layout of scanned points, in memory and in the index alike.

A scan's data is one block per series: its wall times (float64), then its steps (int64) unless they are evenly
spaced, then its values (float32 where that loses nothing, else float64). For kinds other than scalars the
value is an offset into the log. Many writers take the time once for all of a step's values, so a block leaves
out its wall times if they are those of the last one with points. The table has a row for each series that the
file has had so far.

A long block ends in summaries, as pages.py describes them: one of the whole block, then one for each page.
Checksums form a chain, so that any part can be read alone: the row has that of the first summary, which has
that of the others, each of which has that of its page's points.
"""

import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAX_EVEN_STEP = 1 << 52  # NumPy works out the length of a range in floating point.
PAGE_POINTS = 1024
SUMMARISED_POINTS = 512  # A shorter block is read whole.
SUMMARY_BYTES = 224
ROW = struct.Struct("<QIIqqdd???xIQ")
_EXTENT = struct.Struct("<8xI4xqq32x")
_LAYOUT = struct.Struct("<QI4xqq17x??5xQ")
_RISING_AT = 48

RawColumns = tuple[bytes, bytes, bytes]  # Steps as int64; wall times and values as float64.


class Row(NamedTuple):
    times_at: int
    points: int
    crc: int  # Of the three columns.
    first_step: int
    last_step: int
    first_time: float
    last_time: float
    rising: bool  # Every step is above the last.
    even: bool  # The steps rise evenly from 0 or more to below MAX_EVEN_STEP, and are left out.
    narrow: bool  # The values are float32.
    summary_crc: int
    rest_at: int  # Where the steps, the values and the summaries follow each other.

    @property
    def widths(self) -> tuple[int, int, int]:
        """The bytes that a point takes among the wall times, the steps and the values."""
        return 8, 0 if self.even else 8, 4 if self.narrow else 8

    @property
    def size(self) -> int:
        """Of its three columns."""
        return self.points * (24 - 8 * self.even - 4 * self.narrow)

    @property
    def end(self) -> int:
        """Of its values, where the summaries begin."""
        return self.rest_at + self.size - 8 * self.points

    def columns(self, read: Callable[[int, int], bytes]) -> bytes:
        """All three, by a function that takes an offset and a size."""
        times, size = 8 * self.points, self.size
        if self.times_at + times == self.rest_at:
            return read(self.times_at, size)
        return read(self.times_at, times) + read(self.rest_at, size - times)

    @property
    def stride(self) -> int:
        return (self.last_step - self.first_step) // (self.points - 1) if self.points > 1 else 1


EMPTY_ROW = Row(0, 0, 0, 0, -1, 0, 0, True, True, True, 0, 0)


def rows(table: bytes) -> Iterator[tuple[int, int, int, int, int, float, float, bool, bool, bool, int, int]]:
    """Plain tuples, which are several times quicker to make than Rows."""
    return ROW.iter_unpack(table)


def extents(table: bytes) -> Iterator[tuple[int, int, int]]:
    """Of each row only its points, and the first and last step."""
    return _EXTENT.iter_unpack(table)


def layout(table: bytes) -> tuple[object, ...]:
    """Equal for two tables whose data differs only in times, values and uneven steps."""
    return tuple(_LAYOUT.iter_unpack(table))


def points_in(table: bytes) -> int:
    return sum(memoryview(table).cast("I")[2 :: ROW.size // 4])


def crcs_in(table: bytes) -> list[int]:
    return memoryview(table).cast("I")[3 :: ROW.size // 4].tolist()


def all_rise(table: bytes) -> bool:
    return 0 not in table[_RISING_AT :: ROW.size]


def row_at(table: bytes, number: int) -> Row:
    start = number * ROW.size
    return Row._make(ROW.unpack_from(table, start)) if start < len(table) else EMPTY_ROW
