"""Sets of moments, as sorted intervals that do not overlap."""

import numpy as np

from mindview.profiles.model import Array, Trace

_FOREVER = 1 << 62


class Cover:
    def __init__(self, starts: Array, ends: Array) -> None:
        """The intervals may come in any order, and may overlap."""
        order = np.argsort(starts, kind="stable")
        order = order[ends[order] > starts[order]]
        starts, reach = starts[order], np.maximum.accumulate(ends[order])
        breaks = np.flatnonzero(starts[1:] > reach[:-1])
        self.starts = np.concatenate([starts[:1], starts[breaks + 1]])
        self.ends = np.concatenate([reach[breaks], reach[-1:]])

    @classmethod
    def of(cls, trace: Trace, spans: Array) -> "Cover":
        return cls(trace.start[spans], trace.end[spans])

    def __or__(self, other: "Cover") -> "Cover":
        if not len(other.starts):
            return self
        return Cover(np.concatenate([self.starts, other.starts]), np.concatenate([self.ends, other.ends]))

    def __invert__(self) -> "Cover":
        return Cover(np.append(-_FOREVER, self.ends), np.append(self.starts, _FOREVER))

    def __sub__(self, other: "Cover") -> "Cover":
        return ~(~self | other) if len(other.starts) else self

    def total(self) -> int:
        return int((self.ends - self.starts).sum())

    def within(self, starts: Array, ends: Array) -> Array:
        """How much of each of these intervals is covered."""
        covered: Array = self._before(ends) - self._before(starts)
        return covered

    def _before(self, times: Array) -> Array:
        begun = np.searchsorted(self.starts, times)
        lengths, ends = np.append(0, np.cumsum(self.ends - self.starts)), np.append(-_FOREVER, self.ends)
        covered: Array = lengths[begun] - np.maximum(ends[begun], times) + times
        return covered
