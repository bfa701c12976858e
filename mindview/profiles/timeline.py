"""Pick what a window of the timeline can show, at a cost that depends on its pixels and not on the trace."""

import bisect
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mindview.profiles.model import Array, Counter, Trace

SPAN_BITS = 25  # Enough for the most events that a trace may have.
MAX_RANKED_NS = (1 << 62 - SPAN_BITS) - 1
FINEST_SHIFT = 10
RARE_SPANS = 400
CROWDED_ROWS = 6  # A window with as many blocks as this many full rows is drawn with wider ones.
MAX_FURTHER = 3


class Blocks(NamedTuple):
    """By row and start. A block is one span, or the short spans of a row that start in one cell of time."""

    row: Array
    start: Array
    end: Array
    spans: Array  # How many it stands for.
    busy: Array  # The sum of their durations.
    longest: Array  # The duration of the longest, above SPAN_BITS for that span's number.

    @classmethod
    def of(cls, trace: Trace, spans: Array) -> "Blocks":
        start, end = trace.start[spans], trace.end[spans]
        longest = np.minimum(end - start, MAX_RANKED_NS) << SPAN_BITS | spans
        return cls(trace.row[spans], start, end, np.ones(len(spans), np.int32), end - start, longest)

    def span(self) -> Array:
        return self.longest & (1 << SPAN_BITS) - 1

    def merged(self, shift: int, further: int = 0) -> "Blocks":
        """For cells of 2**shift nanoseconds. A span that is as long as a cell always stands alone.

        Blocks with less than a cell between them are merged over 2**further cells.
        """
        if not len(self.row):
            return self
        cell, alone = (
            self.start >> shift + further,
            self.longest >> SPAN_BITS >= min(1 << shift, MAX_RANKED_NS),
        )
        apart = (cell[1:] != cell[:-1]) | (self.row[1:] != self.row[:-1]) | alone[1:] | alone[:-1]
        if further:
            apart |= self.start[1:] - self.end[:-1] >= 1 << shift
        firsts = np.flatnonzero(np.append(True, apart))
        return Blocks(
            self.row[firsts],
            self.start[firsts],
            np.maximum.reduceat(self.end, firsts),
            np.add.reduceat(self.spans, firsts),
            np.add.reduceat(self.busy, firsts),
            np.maximum.reduceat(self.longest, firsts),
        )


class Pyramid:
    """Some spans of a trace, and the same merged into ever larger cells. Panning does not move cells."""

    def __init__(self, trace: Trace, spans: Array) -> None:
        self._trace = trace
        self._spans = spans[np.argsort(trace.row[spans], kind="stable")].astype(np.int32)
        blocks = Blocks.of(trace, self._spans)
        self.rows = sum(lane.rows for lane in trace.legend.lanes)
        rows = np.arange(self.rows + 1)
        self._levels: list[
            tuple[Array, list[int], Blocks | None]
        ] = []  # Starts, where each row begins, blocks.
        self._levels.append((blocks.start, np.searchsorted(blocks.row, rows).tolist(), None))
        self._shifts = [0]
        for shift in range(FINEST_SHIFT, int(blocks.end.max(initial=0)).bit_length(), 2):
            blocks = blocks.merged(shift)
            if len(blocks.row) * 3 < len(self._levels[-1][0]):
                self._levels.append((blocks.start, np.searchsorted(blocks.row, rows).tolist(), blocks))
                self._shifts.append(shift)

    @property
    def nbytes(self) -> int:
        return 32 * len(self._spans)  # The levels above the first add up to half of its length at most.

    def window(self, rows: Iterable[int], start: int, end: int, cells: int) -> Blocks:
        shift = max((end - start) // cells - 1, 0).bit_length()
        starts, bounds, level = self._levels[bisect.bisect(self._shifts, shift) - 1]
        parts, edges = [np.zeros(0, int)], np.array([start >> shift << shift, end + 1])
        for row in rows:
            first, last = starts[bounds[row] : bounds[row + 1]].searchsorted(edges).tolist()
            parts.append(np.arange(bounds[row] + max(first - 1, 0), bounds[row] + last))
        chosen = np.concatenate(parts)
        blocks = (
            Blocks(*(each[chosen] for each in level))
            if level
            else Blocks.of(self._trace, self._spans[chosen])
        )
        blocks = blocks.merged(shift)
        if (crowding := len(blocks.row) // (CROWDED_ROWS * cells)) > 0:
            blocks = blocks.merged(shift, min(crowding.bit_length() + 1, MAX_FURTHER))
        shown = blocks.end >= start
        return Blocks(*(each[shown] for each in blocks))


def rare_spans(trace: Trace) -> Array:
    """Those whose names occur least, and the longest that hold no others. No block hides them."""
    counts = np.bincount(trace.label)
    rarest = np.argsort(counts, kind="stable")
    is_rare = np.zeros(len(counts), bool)
    is_rare[rarest[np.cumsum(counts[rarest]) <= RARE_SPANS]] = True
    durations = np.append(trace.end - trace.start, 0)
    durations[trace.parent] = 0
    longest = np.argpartition(-durations, min(RARE_SPANS // 4, len(durations) - 1))[: RARE_SPANS // 4]
    return np.union1d(np.flatnonzero(is_rare[trace.label]), longest[durations[longest] > 0])


class Samples(NamedTuple):
    """A counter holds each `last` until the next time. In between it reached `low` and `high`."""

    time: Array
    low: Array
    high: Array
    last: Array


def samples(trace: Trace, counter: Counter, start: int, end: int, buckets: int) -> Samples:
    times, values = (each[counter.first : counter.end] for each in (trace.sample_time, trace.sample_value))
    edges = np.searchsorted(times, np.linspace(start, end + 1, buckets + 1).astype(np.int64))
    firsts = np.unique(np.append(max(edges[0] - 1, 0), edges))
    firsts, values = firsts[:-1], values[: firsts[-1]]
    lasts = np.append(firsts[1:], len(values))[: len(firsts)] - 1
    low, high = (extreme.reduceat(values, firsts) for extreme in (np.minimum, np.maximum))
    return Samples(times[firsts], low, high, values[lasts])
