"""Read the points of one series in one chunk: all of them, a few pages, or only their summaries."""

import functools
import operator
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mindview.errors import log_changed
from mindview.readers import scanning
from mindview.readers.columns import PAGE_POINTS, SUMMARISED_POINTS, SUMMARY_BYTES, Row, row_at
from mindview.readers.framing import crc32c
from mindview.readers.pages import PAGE
from mindview.readers.points import Points, decode, even_steps, join
from mindview.store.chunks import Chunk, IndexDamaged, LogState, checked
from mindview.store.pieces import Piece

T = TypeVar("T")


class Block(Piece):
    """`number` is the series' row in the log's tables, and `position` counts its earlier writes there."""

    __slots__ = "chunk", "log", "number", "position", "row"

    def __init__(self, log: LogState, number: int, position: int, chunk: Chunk, row: Row) -> None:
        self.log, self.number, self.position, self.chunk, self.row = log, number, position, chunk, row
        self.count, self.first_step, self.last_step = row.points, row.first_step, row.last_step

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for as long as its points are, wherever they are kept."""
        return self.log.file.key, self.number, self.position, *self.row[1:5]

    @property
    def first_time(self) -> float:
        return self.row.first_time

    def read(self, start: int, stop: int) -> Points:
        return self._repairing(Block._read, start, stop)

    def steps(self, start: int, stop: int) -> NDArray[np.int64]:
        return even_steps(self.row, start, stop) if self.row.even else self.read(start, stop).steps

    def pages(self) -> bytes:
        return super().pages() if self.count < SUMMARISED_POINTS else self._repairing(Block._pages)

    def summary(self) -> bytes:
        return super().pages() if self.count < SUMMARISED_POINTS else self._repairing(Block._summary)

    def logs(self) -> list[LogState]:
        return [self.log] * self.count

    def _read(self, start: int, stop: int) -> Points:
        row = self.row
        first, end = start // PAGE_POINTS, -(-stop // PAGE_POINTS)
        if 4 * (end - first) * PAGE_POINTS > row.points:
            points = decode(row, checked(row.columns(self.chunk.read), row.size, row.crc))
            return points if stop - start == row.points else points.take(slice(start, stop))
        low, high = first * PAGE_POINTS, min(row.points, end * PAGE_POINTS)
        starts = row.times_at, row.rest_at, row.rest_at + row.points * row.widths[1]
        columns = [
            self.chunk.read(offset + low * width, (high - low) * width) if width else b""
            for offset, width in zip(starts, row.widths, strict=True)
        ]
        for page, crc in enumerate(np.frombuffer(self._pages(), PAGE)["crc"][first:end].tolist()):
            parts = (
                column[page * PAGE_POINTS * width : (page + 1) * PAGE_POINTS * width]
                for column, width in zip(columns, row.widths, strict=True)
            )
            if functools.reduce(operator.xor, map(crc32c, parts)) != crc:
                raise IndexDamaged
        return decode(row, b"".join(columns), low).take(slice(start - low, stop - low))

    def _summary(self) -> bytes:
        row = self.row
        return checked(self.chunk.read(row.end, SUMMARY_BYTES), SUMMARY_BYTES, row.summary_crc)

    def _pages(self) -> bytes:
        row = self.row
        size = -(-row.points // PAGE_POINTS) * SUMMARY_BYTES
        crc = int.from_bytes(self._summary()[:8], "little")
        return checked(self.chunk.read(row.end + SUMMARY_BYTES, size), size, crc)

    def _repairing(self, read: Callable[..., T], *arguments: int) -> T:
        """Where the index is damaged, the log is scanned again, and the same writes are taken from that."""
        try:
            return read(self, *arguments)
        except IndexDamaged:
            if isinstance(self.chunk.data, bytes) or not (repair := self.chunk.data.repair):
                raise
        log = repair(self.log)
        try:
            return read(self._copy_from(log), *arguments)
        except IndexDamaged:  # The log had grown meanwhile, and still has the damaged chunk.
            return read(self._copy_from(repair(log)), *arguments)

    def _copy_from(self, log: LogState) -> "Block":
        start, stop = self.position, self.position + self.count
        parts = [
            block._read(max(0, start - block.position), min(block.count, stop - block.position))
            for block in blocks_of(log, self.number)
            if block.position < stop and start < block.position + block.count
        ]
        table, data = scanning.pack([join(parts)])
        if (row := row_at(table, 0))[1:5] != self.row[1:5]:
            raise log_changed(log.file.name)
        return Block(log, self.number, start, Chunk(table, None, len(data), data), row)


def blocks_of(log: LogState, number: int | None) -> list[Block]:
    if number is None:
        return []
    blocks, position = [], 0
    for chunk in log.chunks:
        if (row := row_at(chunk.table, number)).points:
            blocks.append(Block(log, number, position, chunk, row))
            position += row.points
    return blocks
