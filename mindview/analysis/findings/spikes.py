"""Find jumps that stand apart from a series' own noise, however heavy its tail."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mindview.analysis.findings.curve import Stack, Values, leaps, medians, medians_beside, running_median
from mindview.analysis.findings.model import Sign, number
from mindview.analysis.roles import LOSSES, Role

MIN_POINTS = 15
MIN_SCORE = 4  # In units of the usual distance from a block's median to its maximum.
TAIL_PEAKS = 20  # How many ordinary peaks measure the tail of the noise.
NEIGHBOURS = 15  # The blocks on each side that a spike must tower over,
TOWERING = 3  # and by what factor, which grows where they are few.
CLEAR = 10  # A loss that is this many times its level, and alone in that, has spiked however small it is.
MAX_SPIKES = 50  # More jumps than this, or than one in 100 points, are the series' habit.

Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]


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


class Spike(Struct, frozen=True, gc=False):
    sign: Sign
    rise: str  # "from 0.3 to 26.5"
    like_a_restart: bool  # A restart of the learning rate also lifts a loss a while, but keeps most progress.


class _Hills(NamedTuple):
    """A jump and its aftermath are one hill of neighbouring blocks. Each field has a value for each hill."""

    row: Positions
    block: Positions
    end: Positions  # The block after its last.
    summit: Positions  # The block with its highest value.
    base: Values
    usual: Values
    outlier: Mask  # By the tail of the whole series' noise.

    def take(self, which: Mask) -> "_Hills":
        return _Hills._make(column[which] for column in self)


def spikes(stack: Stack, role: Role) -> Iterator[tuple[int, Spike]]:
    """Each spike with its row, in order."""
    if stack.count < MIN_POINTS or role not in STRICTNESS:
        return
    levels, peaks = stack.levels, stack.peaks
    high = peaks >= STRICTNESS[role].factor * np.minimum.accumulate(levels, axis=1)
    if stack.positive.all() and not high.any():
        return
    before = running_median(levels, -3, -1)
    before[:, 0] = np.maximum(stack.values[:, 0], levels[:, 0])
    reach = peaks - levels
    if stack.count < 300:  # A short series falls far within a block, which is neither noise nor its level.
        before[:, 1:] = np.minimum(before[:, 1:], np.maximum(levels[:, :-1], levels[:, 1:]))
        reach = np.minimum(reach, leaps(stack.values, stack.width))
    usual = np.maximum(*medians_beside(reach, 7))
    # At the ends a block would be its own neighbour.
    usual[:, 0], usual[:, -1] = medians(reach[:, 1:8]), medians(reach[:, -8:-1])
    usual = np.maximum(usual, 0.01 * np.abs(before))
    scores = np.fmax(np.where(usual > 0, (peaks - before) / usual, 0), 0)
    if scores.max() > MIN_SCORE and len((hills := _hills(stack, role, scores, before, usual)).row):
        yield from _describe(stack, role, *_towering(stack, role, hills, reach))


def _hills(stack: Stack, role: Role, scores: Values, before: Values, usual: Values) -> _Hills:
    """The hills that are high enough to be spikes."""
    raised, begins = scores > MIN_SCORE / 2, np.ones(scores.shape, bool)
    begins[:, 1:] = ~(raised[:, :-1] & raised[:, 1:])
    starts, blocks = np.flatnonzero(begins), scores.shape[1]
    heights, tops, peaks = np.zeros(scores.shape), np.zeros(scores.shape), stack.peaks.ravel()
    heights[begins] = np.maximum.reduceat(scores.ravel(), starts)
    tops[begins] = np.maximum.reduceat(peaks, starts)
    limit = min(max(3, stack.count // 100), MAX_SPIKES)
    outlier = heights >= _least_outlier(heights, begins.sum(axis=1), limit, role)[:, None]
    clear = np.zeros(scores.shape, bool)
    if role is Role.TRAINING:
        # Near zero a loss is too wild for the test of gaps, but it is never far worse than untrained.
        ordinary = np.sort(tops)[:, -min(limit + 1, blocks)]
        learned = stack.positive & (medians(stack.levels) <= stack.start / 2)
        outlier |= learned[:, None] & (tops > 2.5 * np.maximum(stack.start, ordinary)[:, None])
        clear = stack.positive[:, None] & (tops > CLEAR * before)
    chosen = ((outlier | clear) & (heights > MIN_SCORE))[begins]
    summits = np.flatnonzero(peaks == tops[begins][np.cumsum(begins) - 1])
    first, end = starts[chosen], np.append(starts[1:], scores.size)[chosen]
    row, block = np.divmod(first, blocks)
    summit = summits[summits.searchsorted(first)] - row * blocks
    at = row, block
    return _Hills(row, block, end - row * blocks, summit, before[at], usual[at], outlier[at])


def _least_outlier(heights: Values, hills: Positions, limit: int, role: Role) -> Values:
    """For each row, the height above a gap that the tail below it cannot account for, or infinity.

    Under a power-law tail, the heaviest that noise usually has, gaps between the logarithms of the highest
    peaks are exponential, and the mean excess of the next peaks estimates their scale (Hill's estimator).
    """
    ranked = np.zeros((len(heights), limit + TAIL_PEAKS + 1))
    ranked[:, : heights.shape[1]] = np.sort(heights)[:, ::-1][:, : ranked.shape[1]]
    logs = np.log(np.maximum(ranked, 1))
    sums, above, rows = np.cumsum(logs, axis=1), np.arange(1, limit + 1), np.arange(len(logs))[:, None]
    length = np.clip(hills[:, None] + 1 - above, 1, TAIL_PEAKS + 1)
    last = rows, above + length - 1
    # Two made-up peaks with a heavy tail keep short series cautious.
    scale = (sums[last] - sums[:, :limit] - length * logs[last] + 2 * 0.5) / (length + 1)
    gap = logs[:, :limit] - logs[:, 1 : limit + 1]
    apart = (ranked[:, :limit] > MIN_SCORE) & (gap > np.maximum(math.log(2), STRICTNESS[role].gap * scale))
    least: Values = np.where(apart, ranked[:, :limit], np.inf).min(axis=1)
    return least


def _towering(stack: Stack, role: Role, hills: _Hills, reach: Values) -> tuple[_Hills, Positions]:
    """The hills that tower over their neighbours and are large enough to matter, and their tops."""
    row, base, side = hills.row, hills.base, np.arange(NEIGHBOURS)
    beside = np.hstack([hills.block[:, None] - 1 - side, hills.end[:, None] + side])
    inside = (beside >= 0) & (beside < reach.shape[1])
    # A block in which a series comes down reaches far above its median, but that is no noise.
    earlier = np.hstack([stack.levels[:, :1], stack.levels[:, :-1]])
    reach = np.where(
        earlier > 2 * np.abs(stack.levels), np.minimum(reach, stack.peaks - earlier), reach
    ).clip(0)
    nearby, count = np.sort(np.where(inside, _gather(reach, row, beside), 0)), inside.sum(axis=1)
    # The highest neighbours may be other spikes.
    others = np.minimum(np.bincount(row, hills.outlier)[row], np.minimum(3, count)).clip(1).astype(np.intp)
    rise, margin = stack.peaks[row, hills.summit] - base, 12 / count.clip(1)
    towers = hills.outlier & (rise > (TOWERING + margin) * nearby[np.arange(len(row)), -others])
    # A loss that falls through orders of magnitude has noise in proportion to its level.
    wildest = np.where(inside, _gather(reach / stack.levels, row, beside), 0).max(axis=1)
    clear = rise > base * np.maximum(CLEAR - 1, (2 * TOWERING + margin) * wildest)
    clear &= (role is Role.TRAINING) & stack.positive[row] & (base > 0) & (wildest < CLEAR)
    clear &= (hills.block > 1) & (count >= NEIGHBOURS // 2)  # Few points do not show how wild it is.

    low = np.minimum(hills.summit * stack.width, stack.count - stack.width)
    top = low + _gather(stack.values, row, low[:, None] + np.arange(stack.width)).argmax(axis=1)
    # The first updates often overshoot.
    factor = np.where(top < max(5, min(stack.count // 100, 100)), 20, STRICTNESS[role].factor)
    fall = stack.start[row] - base if role in LOSSES else np.zeros(len(row))
    # Where a loss can be negative, zero means nothing, and its progress is the only measure.
    size = np.where(stack.positive[row] | (fall <= 5 * hills.usual), np.abs(base), fall)
    if role in (Role.TRAINING, Role.VALIDATION):
        towers &= rise >= 0.02 * fall
    kept = (towers | clear) & (rise >= (factor - 1) * size)
    return hills.take(kept), top[kept]


def _describe(stack: Stack, role: Role, hills: _Hills, top: Positions) -> Iterator[tuple[int, Spike]]:
    """Where each began and ended. One that stays is left to the rules for trends."""
    values, width, row, base = stack.values, stack.width, hills.row, hills.base
    rise, span = values[row, top] - base, np.arange(2 * width)
    onset = np.minimum(rise / 2, np.maximum(MIN_SCORE * hills.usual, np.minimum(rise / 10, 2 * np.abs(base))))
    low, back = np.minimum(hills.block * width, stack.count - width), top[:, None] - 1 - np.arange(4 * width)
    calm = (_gather(values, row, back) < (base + onset)[:, None]) & (back >= low[:, None])
    first = np.where(calm.any(axis=1), top - calm.argmax(axis=1), low).clip(1)

    # It is over at the first low point of the first block that is low as a whole.
    level = (base + np.maximum(2 * hills.usual, np.minimum(rise / 10, np.abs(base) / 2)))[:, None]
    settled = (stack.levels[row] <= level) & (np.arange(stack.levels.shape[1]) >= (top // width)[:, None])
    settled[:, -1] = True
    ahead = np.maximum(top + 1, settled.argmax(axis=1) * width)[:, None] + span
    below = (_gather(values, row, ahead) <= level) & (ahead < stack.count)
    over = below.any(axis=1)
    last = np.where(over, ahead[:, 0] + below.argmax(axis=1), top)
    lingers = np.where(over, last, stack.count) - first > max(5, width)
    mild = lingers & (rise < (stack.start[row] - base) / 2) & (rise < 20 * np.abs(base))
    # After a restart a loss falls steadily. One that stays up, and then drops, had another cause.
    late = medians(_gather(values, row, (first + (last - first) * 3 // 4)[:, None] + np.arange(-2, 3)))
    middle = medians(_gather(values, row, (first + (last - first) // 4)[:, None] + np.arange(-2, 3)))
    held = over & (late - base > 0.85 * (middle - base)) & (late > 2 * base)
    fading = values[row, -1] - base < rise / np.where(role is Role.TRAINING, 3, 4)
    at_the_end = (top >= stack.count - 2) & (role is not Role.OTHER)

    recent = _gather(values, row, first[:, None] - 1 - np.arange(width))
    near = np.abs(recent - base[:, None]) <= np.maximum(hills.usual, np.abs(base) / 4)[:, None]
    quoted = recent[
        np.arange(len(row)), np.where(near.any(axis=1), near.argmax(axis=1), recent.argmin(axis=1))
    ]

    columns = row, first, top, last, quoted, values[row, top], mild & ~held, at_the_end
    kept, previous = over | at_the_end | fading, (-1, -1)
    for at, begin, peak, end, before, highest, restart, ends in zip(
        *(column[kept].tolist() for column in columns), strict=True
    ):
        if (at, begin) <= previous:
            continue
        previous, points = (at, end), stack.series[at]
        jump = f"from {number(before)} to {number(highest)}"
        step = points.steps.item(peak)
        if end > peak:
            over_at = points.steps.item(end)
            sequel = f" and was back by step {over_at:,}" if over_at != step else " and came back"
        else:
            sequel = (
                ", where the log ends" if ends else f" and has since come down to {number(values[at, -1])}"
            )
        evidence = f"jumped {jump} at step {step:,}{sequel}"
        yield at, Spike(Sign("spike", points, begin, end, evidence), jump, restart)


def _gather(table: NDArray[Any], rows: Positions, columns: Positions) -> NDArray[Any]:
    width = table.shape[1]
    places = np.maximum(columns, 0)
    np.minimum(places, width - 1, out=places)
    places += width * rows[:, None]
    return np.asarray(table.take(places))
