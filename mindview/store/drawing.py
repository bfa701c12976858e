"""Reduce a window of a line to the points that a chart needs, reading no more than that takes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.readers.columns import PAGE_POINTS
from mindview.readers.pages import Pages, merge
from mindview.readers.points import NO_POINTS, Points, join
from mindview.store.lines import Axis, Line
from mindview.store.reduction import Smoother, Values, extremes, memory
from mindview.store.smoothing import PageAverage

EXACT_POINTS = 1_000_002  # A million, and one beyond each end. Up to here a smoothed window is read.
MIN_POINTS_A_MARK = 64  # Whoever asks for a finer chart than this has all of its points read.
FORGOTTEN = 1e-60  # Values with this share of an average cannot show in it, even the largest float32.


class Drawn(NamedTuple):
    positions: NDArray[np.intp]
    points: Points
    smoothed: Values | None
    smoothing_error: float = 0.0  # No smoothed value is further than this from the true one.

    def take(self, which: NDArray[np.intp] | slice) -> "Drawn":
        smoothed = None if self.smoothed is None else self.smoothed[which]
        return Drawn(self.positions[which], self.points.take(which), smoothed, self.smoothing_error)

    @property
    def shown(self) -> Points:
        """The smoothed points, if there are any."""
        return self.points if self.smoothed is None else self.points._replace(values=self.smoothed)


def visible(line: Line, low: float | None, high: float | None, axis: Axis = "step") -> tuple[int, int]:
    """The positions between two places on an axis, and one beyond each, so that lines reach the edges."""
    if low is None and high is None:
        return 0, line.count
    start, stop = line.window(low, high, axis)
    start = max(0, start - 1)
    return start, max(start, min(line.count, stop + 1))


def draw(line: Line, start: int, stop: int, max_points: int | None, smoothing: float = 0) -> Drawn:
    """At most `max_points` of the points, with the extremes of both the raw and the smoothed line."""
    count, most = stop - start, max_points or stop
    if count > max(EXACT_POINTS, most * MIN_POINTS_A_MARK) or (not smoothing and count > most * PAGE_POINTS):
        return _from_pages(line, start, stop, most, smoothing)
    parts = list(read_reduced(line, start, stop, max_points, smoothing))
    if len(parts) == 1:
        return parts[0]
    return Drawn(
        np.concatenate([NO_POINTS.steps, *(part.positions for part in parts)]),
        join([part.points for part in parts]),
        np.concatenate([NO_POINTS.values, *(p.smoothed for p in parts if p.smoothed is not None)])
        if smoothing
        else None,
    )


def read_reduced(
    line: Line, start: int, stop: int, max_points: int | None, smoothing: float
) -> Iterator[Drawn]:
    """As `draw`, but in batches, and always from the points themselves."""
    count = stop - start
    most = min(count, max_points or count)
    smoother = _warmed_up(line, start, smoothing) if smoothing and count else None
    position = start
    for points in line.batches(start, stop, EXACT_POINTS if most < count else 1 << 16):
        size = len(points.steps)
        smoothed = smoother(points.values) if smoother else None
        if most == count:
            yield Drawn(np.arange(position, position + size), points, smoothed)
        elif share := most * (position + size - start) // count - most * (position - start) // count:
            kept = extremes(points.values, share, smoothed)
            yield Drawn(kept + position, points.take(kept), None if smoothed is None else smoothed[kept])
        position += size


def _warmed_up(line: Line, start: int, weight: float) -> Smoother:
    """A smoother that has seen all that it would remember of the points before `start`."""
    needed = memory(weight, FORGOTTEN)

    def since(begin: int) -> Smoother:
        smoother = Smoother(weight)
        for points in line.batches(begin, start):
            smoother(points.values)
        return smoother

    smoother = since(max(0, start - needed))
    if smoother.count >= min(start, needed) or start <= needed:
        return smoother
    smoother, pages = Smoother(weight), line.outline(0, start)  # Non-finite values lie between.
    remembered = (pages["finite"][::-1].cumsum()[::-1] - pages["finite"] < needed) & (pages["finite"] > 0)
    for page in pages[remembered]:
        smoother(line.read(page["first"]["position"], page["last"]["position"] + 1).values)
    return smoother


def _from_pages(line: Line, start: int, stop: int, most: int, smoothing: float) -> Drawn:
    if not smoothing:
        return _drawn(_marks(_buckets(line.outline(start, stop), most), most))
    average = PageAverage(line, start, stop, _warmed_up(line, start, smoothing))
    peaks, smoothed_peaks, peak_error = average.peaks()
    peaks, smoothed_peaks = peaks[: most // 2], smoothed_peaks[: most // 2]
    marks = _marks(_buckets(average.pages, most - len(peaks)), most - len(peaks))
    estimates, error = average.at(marks)
    marks, smoothed = np.concatenate([peaks, marks]), np.concatenate([smoothed_peaks, estimates])
    _, kept = np.unique(marks["position"], return_index=True)
    return _drawn(marks[kept])._replace(smoothed=smoothed[kept], smoothing_error=max(error, peak_error))


def _buckets(pages: Pages, most: int) -> Pages:
    """As many as leave room for the marks of each."""
    count = most // (4 + bool((pages["finite"] < pages["count"]).any()))
    return merge(pages, np.arange(0, len(pages), -(-len(pages) // max(1, count))))


def _marks(pages: Pages, most: int) -> Pages:
    broken = pages[pages["finite"] < pages["count"]]
    ranked = [pages["high"], pages["low"], broken["bad"], pages["last"], pages["first"]]
    marks = np.concatenate(ranked)[:most]
    return marks[np.unique(marks["position"], return_index=True)[1]]


def _drawn(marks: Pages) -> Drawn:
    return Drawn(marks["position"], Points(marks["step"], marks["wall_time"], marks["value"]), None)
