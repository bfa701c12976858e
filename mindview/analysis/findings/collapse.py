"""Find a loss that has become exactly 0, and a score that has lost what it gained."""

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.curve import Curve, Stack, median, medians, noise_of
from mindview.analysis.findings.model import Sign, quote

MIN_ZEROS = 3
ROUNDED_AWAY = 0.002  # Of its start. A loss below that has converged, and rounding can make it 0.
MIN_POINTS = 8
GAIN_LOST = 0.7
LEVEL_LOST = 0.3


def zero_loss(curve: Curve) -> Sign | None:
    """No model is perfect at a stroke: every label is masked, or the loss is a NaN that was filtered out."""
    (nonzero,) = curve.values.nonzero()
    first = int(nonzero[-1]) + 1 if len(nonzero) else 0
    zeros = curve.count - first
    if not first or zeros < MIN_ZEROS:
        return None
    recent = np.abs(curve.values[max(0, first - 20) : first])
    longest_before = int(np.diff(nonzero).max(initial=1)) - 1
    converged = median(recent[-5:]) <= ROUNDED_AWAY * abs(curve.values[nonzero[0]])
    if converged or np.mean(recent == 0) > 0.2 or zeros < MIN_ZEROS * (1 + longest_before):
        return None
    evidence = (
        f"fell from {quote(curve.points, first - 1)} to exactly 0 at step {curve.step(first):,} "
        "and has stayed there"
    )
    return Sign("collapse", curve.points, first, curve.count - 1, evidence)


def ends_high(stack: Stack) -> NDArray[np.bool_]:
    """Which scores end too near their highest value to have collapsed."""
    highest = stack.values.max(axis=1)
    high: NDArray[np.bool_] = highest - medians(stack.tail(0)) <= LEVEL_LOST * np.abs(highest)
    return high


def lost_score(curve: Curve, *, wanders: bool) -> Sign | None:
    """A score or a reward rose, fell back, and has stayed down far longer than in any earlier dip.

    A reward `wanders`, so it must stay down for longer before that means anything.
    """
    if curve.count < MIN_POINTS:
        return None
    trend, width = curve.trend
    peak = int(trend.argmax())
    top, noise = float(trend[peak]), noise_of(curve.values[: (peak + 2) * width])
    start = min(float(trend[0]), median(curve.values[: 3 if peak > 1 or width > 1 else 1]))
    gain = top - start
    if gain <= 3 * noise or gain <= 0:
        return None
    high = np.flatnonzero(trend > top - max(gain, LEVEL_LOST * abs(top)) / 2)
    left = int(high[-1]) + 1
    if wanders and len(high) < len(trend) / 20:  # One lucky episode lifts a running mean for a while.
        return None
    down = curve.count - left * width
    gained = np.maximum.accumulate(trend[:left]) - start
    up = np.flatnonzero((trend[:left] - start > gained / 2) | (gained < gain / 5))
    longest_dip = (int(np.diff(up).max(initial=1)) - 1) * width
    if down < max(10 if wanders else 3, curve.count // (7 if wanders else 20), 2 * longest_dip):
        return None
    later = np.sort(curve.values[-max(3, down // 2) :])
    end, at_best = median(later), float(later[-1 - len(later) // 10])
    if (
        top - end < max(GAIN_LOST * gain, LEVEL_LOST * abs(top), 5 * noise)
        or top - at_best < (top - end) * 0.6
    ):
        return None
    low = (left - 1) * width
    above = np.flatnonzero(curve.values[low : low + 2 * width] > (top + end) / 2)
    first = min(low + (int(above[-1]) + 1 if len(above) else width), curve.count - 1)
    best, last = int(curve.values[:first].argmax()), curve.ending(end, down // 2)
    evidence = (
        f"had risen to {quote(curve.points, best)}, but fell back from step {curve.step(first):,} on "
        f"and has not recovered: it was {quote(curve.points, last)}"
    )
    return Sign("collapse", curve.points, first, curve.count - 1, evidence)
