"""Merge by step what several workers wrote of one curve."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mindview.lazy import cached_property
from mindview.readers.points import Points, join
from mindview.store.chunks import LogState
from mindview.store.lines import Line
from mindview.store.pieces import Piece

SECTION_POINTS = 1 << 16  # Of each worker, at most, are sorted together.


class Merged(Piece):
    """Of points at one step, which workers seldom have, the earlier worker's comes first."""

    def __init__(self, workers: Sequence[Line]) -> None:
        self.workers, self.count = workers, sum(worker.count for worker in workers)
        self.first_step = min(worker.first_step for worker in workers)
        self.last_step = max(worker.last_step for worker in workers)

    def read(self, start: int, stop: int) -> Points:
        return self._sections.read(start, stop)

    def logs(self) -> list[LogState]:
        logs = [log for worker in self.workers for piece in worker.pieces for log in piece.logs()]
        steps = np.concatenate([worker.read().steps for worker in self.workers])
        return [logs[index] for index in steps.argsort(kind="stable")]

    def pages(self) -> bytes:
        return self._pages

    @cached_property
    def _pages(self) -> bytes:
        return self._sections.pages().tobytes()

    @cached_property
    def _sections(self) -> Line:
        steps = {
            worker.point(position).step
            for worker in self.workers
            for position in range(SECTION_POINTS, worker.count, SECTION_POINTS)
        }
        cuts = [
            [0, *(worker.window(step, None)[0] for step in sorted(steps)), worker.count]
            for worker in self.workers
        ]
        sections = (_Section(self.workers, ranges) for ranges in zip(*map(pairwise, cuts), strict=True))
        return Line([section for section in sections if section.count])


class _Section(Piece):
    def __init__(self, workers: Sequence[Line], ranges: Sequence[tuple[int, int]]) -> None:
        self.workers, self.ranges, self.count = workers, ranges, sum(stop - start for start, stop in ranges)
        self.first_step = self.last_step = 0  # Sections are found by position alone.

    def read(self, start: int, stop: int) -> Points:
        points = join([worker.read(*span) for worker, span in zip(self.workers, self.ranges, strict=True)])
        return points.take(points.steps.argsort(kind="stable")[start:stop])
