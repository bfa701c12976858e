"""Find jumps that stand apart from a series' own noise, however heavy its tail."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.curve import Curve, Values, in_blocks, median, medians_beside, running_median
from mindview.analysis.findings.model import Event, number
from mindview.analysis.roles import LOSSES, Role

MIN_POINTS = 15
MIN_SCORE = 4  # In units of the usual distance from a block's median to its maximum.
TAIL_PEAKS = 20  # How many ordinary peaks measure the tail of the noise.
NEIGHBOURS = 15  # The blocks on each side that a spike must tower over,
TOWERING = 3  # and by what factor, which grows where they are few.
MAX_SPIKES = 50  # More jumps than this, or than one in 100 points, are the series' habit.


class Strictness(NamedTuple):
    gap: float  # From the highest ordinary peak up to a spike, in scales of the tail.
    factor: float  # A spike's least height, as a multiple of the level before it.


STRICTNESS = {
    Role.TRAINING: Strictness(5, 1.5),
    Role.VALIDATION: Strictness(6, 3),
    Role.UNSTEADY: Strictness(9, 10),
    Role.GRADIENT: Strictness(7, 8),
    Role.OTHER: Strictness(10, 10),
}


def spikes(curve: Curve, role: Role) -> list[Event]:
    if curve.count < MIN_POINTS or role not in STRICTNESS:
        return []
    levels, peaks = curve.levels, curve.peaks
    if curve.positive and not (peaks >= STRICTNESS[role].factor * np.minimum.accumulate(levels)).any():
        return []  # Most series leave here, which keeps runs with thousands of tags quick.
    before = running_median(levels, -3, -1)
    before[0] = max(curve.values[0], levels[0])
    reach = peaks - levels
    if curve.count < 300:  # A short series falls far within a block, which is neither noise nor its level.
        before[1:] = np.minimum(before[1:], np.maximum(levels[:-1], levels[1:]))
        reach = np.minimum(
            reach, in_blocks(np.diff(curve.values, prepend=np.inf), curve.width)[:, -1].clip(0)
        )
    usual = np.maximum(*medians_beside(reach, 7))
    # At the ends a block would be its own neighbour.
    usual[0], usual[-1] = median(reach[1:8]), median(reach[-8:-1])
    usual = np.maximum(usual, 0.01 * np.abs(before))
    scores = np.where(usual > 0, (peaks - before) / usual, 0)
    if not scores.max() > MIN_SCORE:
        return []

    # A spike and its aftermath are one hill of neighbouring blocks. Every other block stands alone.
    raised = scores > MIN_SCORE / 2
    lingering = np.zeros(len(raised), bool)
    lingering[1:] = raised[:-1] & raised[1:]
    (starts,) = (~lingering).nonzero()
    heights = np.maximum.reduceat(scores, starts)
    order = np.argsort(heights)[::-1]
    limit = min(max(3, curve.count // 100), MAX_SPIKES)
    hills = order[: _count_outliers(heights[order[: limit + TAIL_PEAKS + 1]], limit, role)]
    if role is Role.TRAINING:
        hills = np.union1d(hills, _above_the_start(curve, starts, heights, limit))

    events: list[Event] = []
    for hill in sorted(hills.tolist()):
        first = int(starts[hill])
        end = int(starts[hill + 1]) if hill + 1 < len(starts) else len(levels)
        event = _examine(curve, role, first, end, float(before[first]), float(usual[first]))
        if not event or (events and event.first <= events[-1].last):
            continue
        nearby = reach[max(0, first - NEIGHBOURS) : first].tolist() + reach[end : end + NEIGHBOURS].tolist()
        # The highest neighbours may be other spikes.
        ordinary = sorted(nearby)[-min(len(hills), 3, len(nearby))] if nearby else 0
        if peaks[first:end].max() - before[first] > (TOWERING + 12 / max(1, len(nearby))) * ordinary:
            events.append(event)
    return events


def _count_outliers(heights: Values, limit: int, role: Role) -> int:
    """How many of the falling heights lie above a gap that the tail below them cannot account for.

    Under a power-law tail, the heaviest that noise usually has, gaps between the logarithms of the highest
    peaks are exponential, and the mean excess of the next peaks estimates their scale (Hill's estimator).
    """
    logs = [*np.log(np.maximum(heights, 1)).tolist(), 0.0]
    for count in range(min(limit, int(np.count_nonzero(heights > MIN_SCORE))), 0, -1):
        gap = logs[count - 1] - logs[count]
        if gap > math.log(2):
            tail = logs[count : count + TAIL_PEAKS + 1]
            # Two made-up peaks with a heavy tail keep short series cautious.
            scale = (sum(tail) - len(tail) * tail[-1] + 2 * 0.5) / (len(tail) + 1)
            if gap > STRICTNESS[role].gap * scale:
                return count
    return 0


def _above_the_start(curve: Curve, starts: NDArray[np.intp], heights: Values, limit: int) -> NDArray[np.intp]:
    """Hills far worse than the untrained model. Near zero a loss is too wild for the test of gaps."""
    peaks = np.maximum.reduceat(curve.peaks, starts)
    if not curve.positive or median(curve.levels) > curve.start / 2:
        return starts[:0]
    ordinary = np.sort(peaks)[-min(limit + 1, len(peaks))]
    return np.flatnonzero((peaks > 2.5 * max(curve.start, ordinary)) & (heights > MIN_SCORE))


def _examine(curve: Curve, role: Role, block: int, end: int, base: float, usual: float) -> Event | None:
    """The spike in these blocks, if it is large enough to matter and does not stay."""
    values, width = curve.values, curve.width
    low = min(block * width, curve.count - width)
    top = low + int(values[low : end * width].argmax())
    rise = float(values[top]) - base
    factor = STRICTNESS[role].factor
    if top < max(5, min(curve.count // 100, 100)):
        factor = 20  # The first updates often overshoot.
    fall = curve.start - base if role in LOSSES else 0
    # Where a loss can be negative, zero means nothing, and its progress is the only measure.
    size = abs(base) if curve.positive or fall <= 5 * usual else fall
    if rise < (factor - 1) * size:
        return None
    if role in (Role.TRAINING, Role.VALIDATION) and rise < 0.02 * fall:
        return None

    onset = min(rise / 2, max(MIN_SCORE * usual, min(rise / 10, 2 * abs(base))))
    calm = np.flatnonzero(values[low:top] < base + onset)
    first = low + int(calm[-1]) + 1 if len(calm) else low
    last = _recovery(curve, top, base + max(2 * usual, min(rise / 10, abs(base) / 2)))
    # A restart of the learning rate also lifts a loss for a while, but keeps most of the progress.
    lingers = (last or curve.count) - first > max(5, width)
    if lingers and rise < (curve.start - base) / 2 and rise < 20 * abs(base):
        return None
    evidence = f"jumped from about {number(base)} to {number(values[top])} at step {curve.step(top):,}"
    if last is not None:
        evidence += f" and was back by step {curve.step(last):,}"
    elif top >= curve.count - 2:
        evidence += ", where the log ends"
    elif values[-1] - base < rise / 4:
        evidence += f" and has since come down to {number(values[-1])}"
    else:
        return None
    return Event("spike", curve.step(first), curve.step(last or top), evidence)


def _recovery(curve: Curve, top: int, level: float) -> int | None:
    """The first point below the level, in the first block after `top` that is below it as a whole."""
    later = top // curve.width
    settled = curve.levels[later:] <= level
    later = later + int(settled.argmax()) if settled.any() else len(curve.levels) - 1
    start = max(top + 1, later * curve.width)
    below = curve.values[start : start + 2 * curve.width] <= level
    return start + int(below.argmax()) if below.any() else None
