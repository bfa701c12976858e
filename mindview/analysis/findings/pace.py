"""Find the step from which training takes lastingly longer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.curve import (
    Values,
    in_blocks,
    median,
    medians,
    noise_of,
    running_median,
    stacked,
)
from mindview.analysis.findings.model import Sign, number
from mindview.readers.points import Points

MIN_POINTS = 10
BLOCKS = 50
SLOWER = 1.5
MIN_LOST_SECONDS = 5
LONG_PAUSES = 2  # Restarts and checkpoints that an average leaves out.
MIN_ENVIRONMENT_STRIDE = 200  # An agent that logs more often than this may be counting episodes.


class Agent(NamedTuple):
    """What shows how the work in a step of reinforcement learning changes as the agent learns."""

    episodes: Sequence[Points]  # Rewards and lengths.
    losses: Sequence[Points]


class _Change(NamedTuple):
    block: int
    fast: float
    slow: float
    sudden: bool


def _usual(paces: Values) -> tuple[Values, int]:
    """Evaluations, checkpoints and restarts only ever add time, so a block's lower quartile ignores them."""
    count = paces.shape[-1]
    width = max(3, count // BLOCKS) if count >= 24 else 1
    return in_blocks(paces, width, width // 4)[0], width


def keep_pace(clocks: Sequence[Points]) -> NDArray[np.bool_]:
    """Which of these series, all of one length, end too near their best pace to have slowed down."""
    strides = np.diff(stacked([each.steps for each in clocks]))
    usual, _ = _usual(np.diff(stacked([each.wall_times for each in clocks])) / strides)
    steady: NDArray[np.bool_] = medians(usual[:, -3:]) < (SLOWER - 0.2) * usual.min(axis=1)
    return steady & (strides > 0).all(axis=1)


def intervals(points: Points) -> tuple[Points, Values, bool]:
    """The points between which time is measured, and the steps between them, or else 1 for each write."""
    strides = np.diff(points.steps).astype(np.float64)
    if not (strides > 0).all():
        return points, np.ones(len(strides)), False
    # A point just after another one, as at the end of an epoch, measures no training.
    apart = np.append(True, strides >= median(strides) / 4) if len(strides) else slice(None)
    points = points.take(apart)
    return points, np.diff(points.steps).astype(np.float64), True


def slowdown(points: Points, agent: Agent | None = None) -> Sign | None:
    points, strides, by_step = intervals(points)
    if len(points.steps) < MIN_POINTS:
        return None
    paces = np.diff(points.wall_times) / strides
    usual, width = _usual(paces)
    if not (np.isfinite(usual) & (usual > 0)).all():
        return None
    margin = max(2 if width > 1 else 3, len(usual) // 10)
    change = _gradual(usual, margin) or _sudden(usual, margin)
    if not change:
        return None
    block, fast, slow, sudden = change
    first = block * width
    if sudden:
        low = max(0, (block - 2) * width)
        # A slow interval may be a pause, but a fast one shows that the slowdown has not begun.
        votes = np.where(paces[low : (block + 1) * width] > (fast * slow) ** 0.5, 1, -2.5)
        first = max(1, low + int(np.append(0, np.cumsum(votes)[:-1]).argmin()))
    lost = (slow - fast) * strides[first:].sum() / (1 if sudden else 2)
    if lost < MIN_LOST_SECONDS or not _time_was_lost(paces, strides, first, change):
        return None
    if agent and _learning_explains(agent, points, strides, first, change):
        return None
    step, unit = points.steps[first], "steps" if by_step else "writes"
    evidence = (
        f"shows {unit} taking {slow / fast:.1f} times as long from step {step:,} on: "
        if sudden
        else f"shows {unit} taking ever longer from step {step:,} on, now {slow / fast:.1f} times as long: "
    )
    evidence += f"{number(slow)} s each instead of {number(fast)} s"
    return Sign("slowdown", points, first, len(points.steps) - 1, evidence)


def _sudden(usual: Values, margin: int) -> _Change | None:
    sums, sizes = np.cumsum(np.log(usual)), np.arange(1, len(usual))
    # The split that best fits two levels, the later one higher, by least squares.
    fit = (sums[-1] * sizes / len(usual) - sums[:-1]) / np.sqrt(sizes * sizes[::-1])
    split = int(fit.argmax()) + 1
    if not margin <= split <= len(usual) - margin:
        return None
    fast, slow = median(usual[:split]), median(usual[split:])
    between = (fast * slow) ** 0.5
    lasting = usual[-margin:].min() > between and np.mean(usual[split:] > between) >= 0.8
    if slow < SLOWER * fast or not lasting or np.mean(usual[:split] < between) < 0.8:
        return None
    return _Change(split, fast, slow, sudden=True)


def _gradual(usual: Values, margin: int) -> _Change | None:
    """As with a leak: the pace climbs through much of the log, and never gets much better again."""
    trend = running_median(usual, -1, 1)
    fast, slow = median(usual[:margin]), median(usual[-margin:])
    if slow < SLOWER * fast or len(usual) < 4 * margin:
        return None
    share = (trend - fast) / (slow - fast)
    climbing = np.count_nonzero((share > 0.15) & (share < 0.6))
    setback = (np.maximum.accumulate(share[1:]) - share[1:]).max()
    if climbing < max(3, len(usual) // 8) or setback > 0.35 or slow - fast < 6 * noise_of(usual):
        return None
    # Where both halves are level, the climb was a sudden change seen through noise.
    middle = int((share > 0.5).argmax())
    if (
        middle
        and median(share[max(0, middle - margin) : middle]) < median(share[middle : middle + margin]) - 0.5
    ):
        return None
    (calm,) = (trend <= fast + min(0.1 * fast, 0.15 * (slow - fast))).nonzero()
    return _Change(max(1, int(calm[-1])) if len(calm) else 1, fast, slow, sudden=False)


def _time_was_lost(paces: Values, strides: Values, first: int, change: _Change) -> bool:
    """A clock that comes in bursts has fast intervals too. Steps must also take longer on average."""
    parts = slice(first), slice(first, None)
    before, after = (float(np.average(paces[part], weights=strides[part])) for part in parts)
    if change.slow > 8 * change.fast and after < SLOWER * before:
        return False  # What looks like a pause is the work of all the points that a buffer then wrote.
    if after > SLOWER * before:
        return True
    # Pauses can outweigh the steps in an average. They are apart from the steps if they are few, or go on.
    gap = change.slow - change.fast
    earlier, later = (_without_pauses(paces[part]) for part in parts)
    if np.mean(paces[:first] > 3 * change.fast) > 0.42 and later <= 1.25 * earlier:  # Nearly half are slow.
        return False
    paused, pauses = np.mean(paces[:first] > change.slow), np.mean(paces[first:] > change.slow + gap)
    return bool(paused < max(0.1, 2 * pauses) or (change.slow > 2 * change.fast and after - before > gap / 2))


def _without_pauses(paces: Values) -> float:
    return float(np.sort(paces)[: max(1, len(paces) - LONG_PAUSES)].mean())


def _varies(values: Values) -> bool:
    return len(np.unique(values)) >= 3


def _learning_explains(agent: Agent, clock: Points, strides: Values, first: int, change: _Change) -> bool:
    """Steps take longer once a random warm-up gives way to updates, and as episodes get longer."""
    began, paces = clock.wall_times[first], np.diff(clock.wall_times) / strides
    # Updates that wait for a batch of episodes fall in only some intervals, until the episodes change.
    if np.mean(paces[:first] > 3 * change.fast) > 0.3 and any(
        _varies(each.values) for each in agent.episodes
    ):
        return True
    earlier, moved = [], False
    for _, times, values in agent.episodes:
        at = int(times.searchsorted(began))
        if 3 <= at <= len(values) - 3:
            noise = noise_of(values[:at])
            third = max(2, at // 3)
            gain = median(values[at - third : at]) - median(values[:third])
            earlier.append(at >= 9 and gain > max(2 * noise, 0.1 * np.ptp(values)))
            before, after = median(values[at - third : at]), median(values[at:])
            moved |= bool(abs(after - before) > 0.2 * min(abs(before), abs(after)))
    for _, times, values in agent.losses:
        earlier.append(_varies(values[: times.searchsorted(began)]))
    counts_environment_steps = median(strides) >= MIN_ENVIRONMENT_STRIDE or np.ptp(strides) > 10
    if not any(earlier):
        return True
    low, high = np.percentile(paces[first:], [25, 75])
    clean = change.sudden and change.slow >= 2 * change.fast and high < SLOWER * low
    return moved and not (counts_environment_steps and clean)
