"""Find jumps that stand apart from a series' own noise, however heavy its tail."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.curve import Stack, Values, leaps, medians, medians_beside, running_median
from mindview.analysis.findings.model import Sign, number, whole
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


def spikes(stack: Stack, role: Role) -> list[tuple[int, Sign]]:
    """Each spike with its row, in order."""
    if stack.count < MIN_POINTS or role not in STRICTNESS:
        return []
    levels, peaks = stack.levels, stack.peaks
    high = peaks >= STRICTNESS[role].factor * np.minimum.accumulate(levels, axis=1)
    if stack.positive.all() and not high.any():
        return []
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
        return _describe(stack, role, *_towering(stack, role, hills, reach))
    return []


def _hills(stack: Stack, role: Role, scores: Values, before: Values, usual: Values) -> _Hills:
    """The hills that are high enough to be spikes. A block that is not raised is a low one of its own."""
    blocks = scores.shape[1]
    raised = np.flatnonzero(scores > MIN_SCORE / 2)
    cells = rows, columns = np.divmod(raised, blocks)
    begins = (np.diff(raised, prepend=-1) > 1) | (columns == 0)
    starts, peaks = np.flatnonzero(begins), stack.peaks[cells]
    at = row, block = rows[starts], columns[starts]
    height, top = np.maximum.reduceat(scores[cells], starts), np.maximum.reduceat(peaks, starts)

    def for_each_hill(table: Values, of_raised: Values) -> Values:
        table = table.copy()
        table[cells], table[at] = 0, of_raised
        return table

    limit = min(max(3, stack.count // 100), MAX_SPIKES)
    hills = blocks - np.bincount(rows[~begins], minlength=len(scores))
    outlier = height >= _least_outlier(for_each_hill(scores, height), hills, limit, role)[row]
    chosen = outlier
    if role is Role.TRAINING:
        # Near zero a loss is too wild for the test of gaps, but it is never far worse than untrained.
        ordinary = np.sort(for_each_hill(stack.peaks, top))[:, -min(limit + 1, blocks)]
        learned = stack.positive & (medians(stack.levels) <= stack.start / 2)
        outlier |= learned[row] & (top > 2.5 * np.maximum(stack.start, ordinary)[row])
        chosen = outlier | (stack.positive[row] & (top > CLEAR * before[at]))
    summits = np.flatnonzero(peaks == top[np.cumsum(begins) - 1])
    end, summit = block + np.diff(starts, append=len(raised)), columns[summits[summits.searchsorted(starts)]]
    return _Hills(row, block, end, summit, before[at], usual[at], outlier).take(chosen & (height > MIN_SCORE))


def _least_outlier(heights: Values, hills: Positions, limit: int, role: Role) -> Values:
    """For each row, the height above a gap that the tail below it cannot account for, or infinity.

    Under a power-law tail, the heaviest that noise usually has, gaps between the logarithms of the highest
    peaks are exponential, and the mean excess of the next peaks estimates their scale (Hill's estimator).
    """
    ranked = np.zeros((limit + TAIL_PEAKS + 1, len(heights)))
    ranked[: heights.shape[1]] = np.sort(heights).T[::-1][: len(ranked)]
    logs = np.log(np.maximum(ranked, 1))
    sums, above = np.cumsum(logs, axis=0), _offsets(1, limit + 1)
    length = np.clip(hills + 1 - above, 1, TAIL_PEAKS + 1)
    last = (above + length - 1) * len(heights) + np.arange(len(heights))
    # Two made-up peaks with a heavy tail keep short series cautious.
    scale = (sums.take(last) - sums[:limit] - length * logs.take(last) + 2 * 0.5) / (length + 1)
    gap = logs[:limit] - logs[1 : limit + 1]
    apart = (ranked[:limit] > MIN_SCORE) & (gap > np.maximum(math.log(2), STRICTNESS[role].gap * scale))
    least: Values = np.where(apart, ranked[:limit], np.inf).min(axis=0)
    return least


def _towering(stack: Stack, role: Role, hills: _Hills, reach: Values) -> tuple[_Hills, Positions]:
    """The hills that tower over their neighbours and are large enough to matter, and their tops."""
    row, base, blocks, side = hills.row, hills.base, reach.shape[1], _offsets(0, NEIGHBOURS)
    beside = np.vstack([hills.block - 1 - side, hills.end + side])
    inside = (beside >= 0) & (beside < blocks)
    count = np.minimum(hills.block, NEIGHBOURS) + np.minimum(blocks - hills.end, NEIGHBOURS)
    # A block in which a series comes down reaches far above its median, but that is no noise.
    earlier = np.hstack([stack.levels[:, :1], stack.levels[:, :-1]])
    reach = np.where(
        earlier > 2 * np.abs(stack.levels), np.minimum(reach, stack.peaks - earlier), reach
    ).clip(0)
    nearby = np.where(inside, _gather(reach, row, beside), 0)
    # The highest neighbours may be other spikes.
    others = np.minimum(np.bincount(row, hills.outlier)[row], np.minimum(3, count)).clip(1).astype(np.intp)
    highest = (
        np.sort(nearby, axis=0)[-others, np.arange(len(row))] if others.max() > 1 else nearby.max(axis=0)
    )
    rise, margin = stack.peaks[row, hills.summit] - base, 12 / count.clip(1)
    kept = hills.outlier & (rise > (TOWERING + margin) * highest)
    fall = stack.start[row] - base if role in LOSSES else np.zeros(len(row))
    if role in (Role.TRAINING, Role.VALIDATION):
        kept &= rise >= 0.02 * fall
    if role is Role.TRAINING:
        # A loss that falls through orders of magnitude has noise in proportion to its level.
        wildest = np.where(inside, _gather(reach / stack.levels, row, beside), 0).max(axis=0)
        clear = rise > base * np.maximum(CLEAR - 1, (2 * TOWERING + margin) * wildest)
        clear &= stack.positive[row] & (base > 0) & (wildest < CLEAR)
        kept |= clear & (hills.block > 1) & (count >= NEIGHBOURS // 2)  # Few do not show how wild it is.

    low = np.minimum(hills.summit * stack.width, stack.count - stack.width)
    top = low + _gather(stack.values, row, low + _offsets(0, stack.width)).argmax(axis=0)
    # The first updates often overshoot.
    factor = np.where(top < max(5, min(stack.count // 100, 100)), 20, STRICTNESS[role].factor)
    # Where a loss can be negative, zero means nothing, and its progress is the only measure.
    size = np.where(stack.positive[row] | (fall <= 5 * hills.usual), np.abs(base), fall)
    kept &= rise >= (factor - 1) * size
    return hills.take(kept), top[kept]


def _describe(stack: Stack, role: Role, hills: _Hills, top: Positions) -> list[tuple[int, Sign]]:
    """Where each began and ended. One that stays is left to the rules for trends."""
    values, width, row, base = stack.values, stack.width, hills.row, hills.base
    rise = values[row, top] - base
    onset = np.minimum(rise / 2, np.maximum(MIN_SCORE * hills.usual, np.minimum(rise / 10, 2 * np.abs(base))))
    low = np.minimum(hills.block * width, stack.count - width)
    back = top - 1 - _offsets(0, (top - low).clip(1, 4 * width).max(initial=1))
    calm = (_gather(values, row, back) < base + onset) & (back >= low)
    first = np.where(calm, back + 1, low).max(axis=0).clip(1)

    # It is over at the first low point of the first block that is low as a whole.
    level = base + np.maximum(2 * hills.usual, np.minimum(rise / 10, np.abs(base) / 2))
    blocks = _offsets(0, stack.levels.shape[1])
    settled = (stack.levels.T.take(row, axis=1) <= level) & (blocks >= top // width)
    settled[-1] = True
    ahead = np.maximum(top + 1, settled.argmax(axis=0) * width) + _offsets(0, 2 * width)
    below = np.where(_gather(values, row, ahead) <= level, ahead, stack.count).min(axis=0)
    over = below < stack.count
    last = np.where(over, below, top)
    mild = (np.minimum(below, stack.count) - first > max(5, width)) & (rise < 20 * np.abs(base))
    if mild.any():
        # After a restart a loss falls steadily. One that stays up, and then drops, had another cause.
        middle, late = (
            medians(_gather(values, row, first + (last - first) * quarters // 4 + _offsets(-2, 3)).T)
            for quarters in (1, 3)
        )
        held = over & (late - base > 0.85 * (middle - base)) & (late > 2 * base)
        mild &= (rise < (stack.start[row] - base) / 2) & ~held
    fading = values[row, -1] - base < rise / (3 if role is Role.TRAINING else 4)
    at_the_end = (top >= stack.count - 2) & (role is not Role.OTHER)

    recent = _gather(values, row, first - 1 - _offsets(0, width))
    near = np.abs(recent - base) <= np.maximum(hills.usual, np.abs(base) / 4)
    quoted = recent[np.where(near, -np.inf, recent).argmin(axis=0), np.arange(len(row))]

    columns = row, first, top, last, quoted, values[row, top], mild, at_the_end
    kept, found, last_row, last_end = over | at_the_end | fading, [], -1, -1
    for at, begin, peak, end, before, highest, restart, ends in zip(
        *(column[kept].tolist() for column in columns), strict=True
    ):
        if at == last_row and begin <= last_end:
            continue
        last_row, last_end, points = at, end, stack.series[at]
        jump, step = f"from {number(before)} to {number(highest)}", points.steps.item(peak)
        if end > peak:
            over_at = points.steps.item(end)
            sequel = f" and was back by step {whole(over_at)}" if over_at != step else " and came back"
        else:
            sequel = (
                ", where the log ends" if ends else f" and has since come down to {number(values[at, -1])}"
            )
        evidence = f"jumped {jump} at step {whole(step)}{sequel}"
        found.append((at, Sign("spike", points, begin, end, evidence, jump, restart)))
    return found


def _offsets(start: int, stop: int) -> Positions:
    """Added to a position for each hill, they give a window for each, as a column."""
    return np.arange(start, stop)[:, None]


def _gather(table: Values, rows: Positions, windows: Positions) -> Values:
    """A window's positions are clipped to its row."""
    if not table.flags.forc:
        table = table.copy()
    row_step, step = (stride // table.itemsize for stride in table.strides)
    places = np.maximum(windows, 0)
    np.minimum(places, table.shape[1] - 1, out=places)
    places *= step
    places += row_step * rows
    return table.ravel("K").take(places)
