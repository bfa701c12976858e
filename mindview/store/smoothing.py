"""Estimate the smoothed line of millions of points from their summaries, with a bound on the error.

The estimate takes each value before a drawn point for the mean of its page. Where the means or extremes stand
out, the points themselves are read and smoothed, so that the line has its true peaks.
"""

import numpy as np
from numpy.typing import NDArray

from mindview.readers.columns import PAGE_POINTS
from mindview.readers.pages import MARK, Pages
from mindview.store.lines import Line
from mindview.store.reduction import Smoother, Values

BUMPS = 3  # Besides the highest and lowest places, this many that differ most from those around them.


class PageAverage:
    @np.errstate(all="ignore")
    def __init__(self, line: Line, start: int, stop: int, before: Smoother, error: float = 0) -> None:
        """`before` has smoothed the points before `start`, and its total is off by `error` at most."""
        self.line, self.weight = line, before.weight
        self.pages = pages = line.outline(start, stop)
        self.bounds = np.append(pages["first"]["position"], stop)
        self.finite = finite = pages["finite"].copy()
        self.low, self.high = (np.where(finite, pages[name]["value"], 0) for name in ("low", "high"))
        self.means = np.clip(pages["sum"] / np.maximum(finite, 1), self.low, self.high)
        below, above = self.means - self.low, self.high - self.means
        # No value is further from its page's mean than `reach`, and one side's add up to `mass` at most.
        self.reach, self.mass = np.maximum(below, above), finite * np.minimum(below, above)
        decays = np.exp(finite * np.log(self.weight))
        missed = np.minimum(self.reach, (1 - self.weight) * self.mass)
        # Each before its page:
        self.totals, self.errors = _carry(decays, (1 - decays) * [self.means, missed], [before.total, error])
        self.counts = before.count + finite.cumsum() - finite
        # Both an estimate and the truth are averages, and so lie between the extremes of what they average.
        ends = (before.total + np.array([-error, error])) / (1 - np.float64(self.weight) ** before.count)
        ends = np.concatenate([ends[: 2 * bool(before.count)], self.low[finite > 0], self.high[finite > 0]])
        self.range = float(np.ptp(ends)) if len(ends) else 0.0

    @np.errstate(all="ignore")
    def at(self, marks: Pages) -> tuple[Values, float]:
        """The estimates at some of the points, and how far any of them can be off."""
        weight, values = self.weight, marks["value"]
        page = self.bounds.searchsorted(marks["position"], side="right") - 1
        seen = np.clip(marks["position"] - self.bounds[page] + 1, 1, np.maximum(1, self.finite[page]))
        decays, scale = weight**seen, 1 - weight ** (self.counts[page] + seen)
        totals = decays * self.totals[page] + (weight - decays) * self.means[page] + (1 - weight) * values
        missed = np.minimum((weight - decays) * self.reach[page], (1 - weight) * self.mass[page])
        errors = (decays * self.errors[page] + missed) / scale
        # Among non-finite values it is not known how many came before, only that an average lies between.
        earlier, doubt = (
            each[page] / (1 - weight ** self.counts[page]) for each in (self.totals, self.errors)
        )
        spread = np.fmax(self.high[page], earlier + doubt) - np.fmin(self.low[page], earlier - doubt)
        errors = np.where(self.finite[page] < np.diff(self.bounds)[page], spread, errors)
        finite = np.isfinite(values)
        return np.where(finite, totals / scale, values), min(self.range, float(errors[finite].max(initial=0)))

    @np.errstate(all="ignore")
    def peaks(self) -> tuple[Pages, Values, float]:
        """The smoothed line's highest and lowest points near the places that stand out, and their error."""
        found = [self._peaks_near(page) for page in self._outstanding()]
        marks, smoothed, errors = zip((np.empty(0, MARK), np.empty(0), 0.0), *found, strict=True)
        return np.concatenate(marks), np.concatenate(smoothed), max(errors)

    def _outstanding(self) -> list[int]:
        pages = np.flatnonzero(self.finite)
        if not len(pages):
            return []
        means = self.means[pages]
        chosen = [means.argmax(), means.argmin(), self.high[pages].argmax(), self.low[pages].argmin()]
        bumps = np.abs(2 * means[2:-2] - means[:-4] - means[4:])
        for _ in range(BUMPS if len(bumps) else 0):
            chosen.append(bumps.argmax() + 2)
            bumps[max(0, chosen[-1] - 5) : chosen[-1] + 2] = 0
        return list(dict.fromkeys(pages[chosen].tolist()))

    def _peaks_near(self, page: int) -> tuple[Pages, Values, float]:
        first, end = max(0, page - 1), min(len(self.pages), page + 2)
        start, stop = int(self.bounds[first]), int(self.bounds[end])
        before = Smoother(self.weight, float(self.totals[first]), int(self.counts[first]))
        if 16 * PAGE_POINTS < stop - start < self.bounds[-1] - self.bounds[0]:  # These pages are merged ones.
            return PageAverage(self.line, start, stop, before, self.errors[first]).peaks()
        error = self.errors[first] / (1 - self.weight ** max(1, before.count))
        points = self.line.read(start, stop)
        smoothed = before(points.values)
        finite = np.isfinite(smoothed)
        kept = np.array(
            [np.where(finite, smoothed, -np.inf).argmax(), np.where(finite, smoothed, np.inf).argmin()]
        )
        return np.rec.fromarrays([kept + start, *points.take(kept)], MARK), smoothed[kept], float(error)


def _carry(decays: Values, added: Values, initial: list[float]) -> NDArray[np.float64]:
    """For each row of `added`, the total before each page, which decays the total and then adds to it."""
    totals = np.column_stack([initial, added[:, :-1]])
    decays, reach = np.append(0, decays[:-1]), 1
    while reach < len(decays) and decays.max() > 1e-60:
        totals[:, reach:] += decays[reach:] * totals[:, :-reach]
        decays[reach:] = decays[reach:] * decays[:-reach]
        reach *= 2
    return totals
