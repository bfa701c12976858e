"""The stretches of points that a line is made of. None is empty, and each counts from its own start."""

import numpy as np

from mindview.readers import scanning
from mindview.readers.columns import PAGE_POINTS
from mindview.readers.pages import PAGE, merge, shifted
from mindview.readers.points import Points
from mindview.store.chunks import LogState


class Piece:
    __slots__ = "count", "first_step", "last_step"
    count: int
    first_step: int
    last_step: int

    @property
    def nbytes(self) -> int:
        return 600

    @property
    def first_time(self) -> float:
        return float(self.read(0, 1).wall_times[0])

    def read(self, start: int, stop: int) -> Points:
        raise NotImplementedError

    def logs(self) -> list[LogState]:
        """The log that each point is from."""
        raise NotImplementedError

    def pages(self) -> bytes:
        """A summary for each PAGE_POINTS points or fewer. Bytes are far quicker to join than arrays."""
        return scanning.summarise(self.read(0, self.count).to_raw())

    def summary(self) -> bytes:
        pages = self.pages()
        return (
            pages
            if len(pages) == PAGE.itemsize
            else merge(np.frombuffer(pages, PAGE), np.zeros(1, int)).tobytes()
        )


class Held(Piece):
    """Points in memory."""

    def __init__(self, points: Points) -> None:
        self.points, self.count = points, len(points.steps)
        self.first_step, self.last_step = int(points.steps[0]), int(points.steps[-1])

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.points)

    def read(self, start: int, stop: int) -> Points:
        return self.points.take(slice(start, stop))


class Part(Piece):
    """Consecutive points of another piece, whose summaries it shares but for those at its ends."""

    def __init__(self, whole: Piece, start: int, stop: int, first_step: int = 0, last_step: int = 0) -> None:
        self.whole, self.start, self.count = whole, start, stop - start
        self.first_step, self.last_step = first_step, last_step

    def read(self, start: int, stop: int) -> Points:
        return self.whole.read(self.start + start, self.start + stop)

    def logs(self) -> list[LogState]:
        return self.whole.logs()[self.start : self.start + self.count]

    def pages(self) -> bytes:
        if self.count < 4 * PAGE_POINTS:
            return super().pages()
        inner = shifted(bytearray(self.whole.pages()), -self.start)
        inner = inner[(inner["first"]["position"] >= 0) & (inner["last"]["position"] < self.count)]
        start, stop = int(inner["first"]["position"][0]), int(inner["last"]["position"][-1]) + 1
        head = scanning.summarise(self.read(0, start).to_raw()) if start else b""
        tail = scanning.summarise(self.read(stop, self.count).to_raw()) if stop < self.count else b""
        return head + inner.tobytes() + shifted(bytearray(tail), stop).tobytes()
