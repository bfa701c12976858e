"""Read lines that are to be aligned with others: exactly, or by their extremes where they are very long."""

from collections.abc import Sequence

import numpy as np

from mindview.analysis import align
from mindview.errors import TooLarge
from mindview.readers.points import NO_POINTS
from mindview.store.drawing import EXACT_POINTS, Drawn, draw, visible
from mindview.store.lines import Axis, Line

MAX_READ_POINTS = 20_000_000  # For one answer without `max_points`.
CHART_READ_POINTS = 10_000_000  # With it, lines are reduced beforehand to stay near this,
MIN_EXACT_POINTS = 50_000  # though none that is as short as this.
REDUCED_POINTS = 4000


class Sampler:
    """Reads for one answer, which has this many lines. `approximate` says whether any was reduced."""

    def __init__(self, lines: int, max_points: int | None, smoothing: float) -> None:
        self.max_points, self.smoothing, self.approximate = max_points, smoothing, False
        self._exact = min(EXACT_POINTS, max(MIN_EXACT_POINTS, CHART_READ_POINTS // max(1, lines)))
        self._read = 0

    def within(self, line: Line, low: float | None, high: float | None, axis: Axis = "step") -> Drawn:
        return self._draw(line, *visible(line, low, high, axis), self.smoothing)

    def against(
        self, line: Line, axis: Line | None, low: float | None, high: float | None
    ) -> tuple[align.Values, Drawn]:
        """The points that have a place along another line, and their places. A short line comes whole."""
        axis = axis or Line.of(NO_POINTS)
        first = last = None
        if max(line.count, axis.count) > self._exact and axis.count and line.order == axis.order == "step":
            first, last = _steps_between(axis, low, high)
        drawn = self.within(line, first, last)
        x, placed = align.place(drawn.points, self._draw(axis, *visible(axis, first, last), 0).points)
        return x, drawn.take(placed)

    def _draw(self, line: Line, start: int, stop: int, smoothing: float) -> Drawn:
        most = None
        if self.max_points and stop - start > max(self._exact, self.max_points):
            most, self.approximate = max(REDUCED_POINTS, self.max_points), True
        self._read += most or stop - start
        if self._read > MAX_READ_POINTS and (self.max_points or MAX_READ_POINTS) > MIN_EXACT_POINTS:
            raise TooLarge(
                f"Aligning these series takes more than {MAX_READ_POINTS:,} points. "
                f"Pass a max_points of up to {MIN_EXACT_POINTS:,}, or name fewer runs."
            )
        return draw(line, start, stop, most, smoothing)


def _steps_between(axis: Line, low: float | None, high: float | None) -> tuple[int | None, int | None]:
    """Steps that enclose all at which a line's value is within a range."""
    if low is None and high is None:
        return None, None
    pages = axis.pages(most=REDUCED_POINTS)
    reached = np.flatnonzero(pages["high"]["value"] >= (-np.inf if low is None else low))
    below = np.flatnonzero(pages["low"]["value"] <= (np.inf if high is None else high))
    first, last = sorted([reached[0] if len(reached) else len(pages) - 1, below[-1] if len(below) else 0])
    return int(pages["min_step"][first]), int(pages["max_step"][last])


def partner(lines: Sequence[Line], line: Line) -> Line | None:
    """Of another tag's lines, the one that the same writer left, or else the nearest."""
    return max(
        lines, key=lambda each: (each.job == line.job, each.rank == line.rank, each.precedence), default=None
    )
