"""Work out which span of a lane lies inside which, and walk the trees that result."""

import heapq
from array import array
from typing import NamedTuple

import numpy as np

from mindview.profiles.model import Array

SLACK_NS = 1000  # Profilers round starts and durations apart, some to whole microseconds.
MAX_DEPTH = 500
SLICE = 1 << 16
_NEVER = (1 << 63) - 1


class Nesting(NamedTuple):
    parent: Array
    row: Array
    strays: Array  # They overlap another span in part, and so have neither parent nor children.


def nest(start: Array, end: Array, label: Array) -> Nesting:
    """Spans must be in order of start, the longer first."""
    if (parent := _clean_parents(start, end)) is not None and (row := _depths(parent)).max() <= MAX_DEPTH:
        return Nesting(parent, row, np.zeros(0, int))
    parent, crossings = _walk(start, end)
    strays = crossings[:, 0]
    if len(crossings):
        # Of two spans that cross, blame the one whose name does so more often.
        counts = np.bincount(label)
        habit = np.bincount(label[crossings.ravel()], minlength=len(counts)) / np.maximum(counts, 1)
        later, earlier = crossings.T
        blamed = np.where(habit[label[earlier]] > habit[label[later]], earlier, later)
        if (blamed != later).any():
            kept = np.delete(np.arange(len(start)), blamed)
            parents, crossings = _walk(start[kept], end[kept])
            parent[:] = -1
            parent[kept] = np.where(parents < 0, -1, kept[parents])
            strays = np.union1d(blamed, kept[crossings[:, 0]])
    row = _depths(parent)
    row[strays] = row.max() + 1 + _pack(start[strays], end[strays])
    return Nesting(parent, row, strays)


def _clean_parents(start: Array, end: Array) -> Array | None:
    """The quick way, if no spans cross: a parent is the nearest earlier span that has not ended."""
    parent, end = np.arange(-1, len(start) - 1, dtype=np.int32), np.append(end, _NEVER)
    searching = np.flatnonzero(end[parent] <= start)
    for _ in range(MAX_DEPTH):
        if not len(searching):
            return parent if (end[:-1] <= end[parent]).all() else None
        parent[searching] = above = parent[parent[searching]]
        searching = searching[end[above] <= start[searching]]
    return None


def _walk(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Each span's parent, and the pairs of a span and the earlier one that it crosses."""
    parents, crossings = array("i"), array("i")
    stack: list[tuple[int, int]] = []
    top, top_end = -1, _NEVER
    for first in range(0, len(starts), SLICE):
        part = slice(first, first + SLICE)
        for span, start, end in zip(
            range(first, first + SLICE), starts[part].tolist(), ends[part].tolist(), strict=False
        ):
            while top_end <= start:
                top, top_end = stack.pop()
            if end > top_end or len(stack) > MAX_DEPTH:
                while top_end - start <= SLACK_NS and top_end - start < end - top_end:
                    top, top_end = stack.pop()
                if end - top_end > SLACK_NS or len(stack) > MAX_DEPTH:
                    crossings.extend((span, top))
                    parents.append(-1)
                    continue
                end = min(end, top_end)
            parents.append(top)
            stack.append((top, top_end))
            top, top_end = span, end
    return np.array(parents, np.int32), np.array(crossings, np.int32).reshape(-1, 2)


def _depths(parent: Array) -> Array:
    depth, above = (parent >= 0).astype(np.int32), parent.copy()
    while len(deep := np.flatnonzero(above >= 0)):
        depth[deep] += depth[above[deep]]
        above[deep] = above[above[deep]]
    return depth


def _pack(starts: Array, ends: Array) -> Array:
    """Rows in which the spans do not overlap, as far as MAX_DEPTH rows go."""
    rows: list[int] = []
    busy: list[tuple[int, int]] = []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        reuse = busy and (busy[0][0] <= start or len(busy) == MAX_DEPTH)
        rows.append(heapq.heappop(busy)[1] if reuse else len(busy))
        heapq.heappush(busy, (end, rows[-1]))
    return np.array(rows, np.int32)


def inherit(values: Array, parent: Array) -> Array:
    """Replace each 0 by the value of the nearest ancestor that has one."""
    values, above = values.copy(), parent.copy()
    lacking = np.flatnonzero((values == 0) & (above >= 0)) if values.any() else ()
    while len(lacking):
        values[lacking] = values[above[lacking]]
        above[lacking] = above[above[lacking]]
        lacking = lacking[(values[lacking] == 0) & (above[lacking] >= 0)]
    return values


def innermost(start: Array, end: Array, parent: Array, first: int, last: int, times: Array) -> Array:
    """For each time, the innermost span of the lane from `first` up to `last` that holds it, or -1."""
    found = np.searchsorted(start[first:last], times, "right") + (first - 1)
    found[found < first] = -1
    outside = np.flatnonzero((found >= 0) & (end[found] < times))
    while len(outside):
        found[outside] = parent[found[outside]]
        outside = outside[(found[outside] >= 0) & (end[found[outside]] < times[outside])]
    return found


def self_times(durations: Array, parent: Array) -> Array:
    """Each duration less those of the spans directly inside."""
    inside = np.bincount(parent + 1, durations, len(parent) + 1)[1:]
    times: Array = np.maximum(durations - inside, 0)
    return times
