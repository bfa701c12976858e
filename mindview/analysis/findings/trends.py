"""Judge where a loss is heading: divergence, a jump that lasts, and a plateau."""

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.curve import (
    SHORT_POINTS,
    Curve,
    Stack,
    Values,
    median,
    medians,
    medians_beside,
    noise_of,
)
from mindview.analysis.findings.model import Sign, quote
from mindview.analysis.roles import Role
from mindview.readers.points import Points

MIN_POINTS = 8
MIN_PLATEAU_EPOCHS = 10
MIN_PLATEAU_POINTS = 20
MIN_PLATEAU_STEPS = 250  # Many healthy losses are flat for their first hundred steps.
MIN_STUCK_POINTS = 90
PLATEAU_FALL = 0.02
STALLED_FALL = 0.05
DOUBTFUL_FALL = 0.08
AVERAGED_POINTS = 50
LEAST_LOST = 0.02  # Of its progress, for a loss to have diverged.


def ends_well(stack: Stack, role: Role) -> NDArray[np.bool_]:
    """Which losses fell by far and end at their best level, above 0. No rule for trends need look at them."""
    best, last = (stack.values if stack.count < SHORT_POINTS else stack.levels).min(axis=1), stack.tail(0)
    if stack.count >= SHORT_POINTS:  # The lowest of many noisy levels is too low.
        doubt = 1.25 * noise_of(stack.tail(0, AVERAGED_POINTS)) / stack.width**0.5
        best = np.minimum(best + doubt, stack.trend[0].min(axis=1))
    end = np.maximum(medians(stack.tail(0.05)), last.min(axis=1))
    if stack.count >= 2 * AVERAGED_POINTS:
        width = stack.count // AVERAGED_POINTS  # As `divergence` averages them.
        end = np.maximum(end, medians(stack.tail(0, 3 * width).reshape(-1, 3, width).mean(axis=2)))
    early = medians(stack.values[:, 1 : 1 + max(3, stack.count // 10)])
    fell = early - np.maximum(end, medians(stack.tail(0.3))) > 0.3 * np.abs(early)
    lost = LEAST_LOST / (2 if role is Role.VALIDATION else 1)  # Overfitting needs less.
    near = end - best <= np.maximum(lost * (stack.start - best), 0.1 * best)
    well: NDArray[np.bool_] = fell & near & (last[:, -1] != 0)
    return well


def divergence(curve: Curve, role: Role, outgrown_from: int = -1) -> Sign | None:
    """The loss left its best level and is still far above it at the end.

    Up to the position `outgrown_from`, the learning rate was far lower than it is now.
    """
    sign = _divergence(curve, role, outgrown_from)
    if sign or role is not Role.TRAINING or curve.count < 2 * AVERAGED_POINTS:
        return sign
    # A model with exploded weights gets most small batches right and the rest wildly wrong.
    width = curve.count // AVERAGED_POINTS
    skipped = curve.count % width
    ends = curve.points.take(slice(skipped + width - 1, None, width))
    means = Curve(Points(ends.steps, ends.wall_times, curve.values[skipped:].reshape(-1, width).mean(axis=1)))
    if not (sign := _divergence(means, role, outgrown_from // width)):
        return None
    first = skipped + (sign.first + 1) * width - 1
    return _climb(curve, first, float(means.values[: sign.first + 1].min()), median(means.tail(0)))


def _divergence(curve: Curve, role: Role, outgrown_from: int) -> Sign | None:
    if curve.count < MIN_POINTS:
        return None
    trend, width = curve.trend
    end = max(median(curve.tail(0.05)), float(curve.tail(0).min()))
    lowest = int(trend.argmin())
    if not end > trend[lowest]:
        return None
    # The lowest of many noisy values is too low: take the median around it.
    reach = max(2, curve.count // 20)
    around = curve.values[max(0, lowest * width - reach) : lowest * width + reach + 1]
    noise = max(noise_of(around), noise_of(curve.values[max(0, lowest * width - 30) : lowest * width + 3]))
    best = min(median(around), float(trend[lowest]) + noise)
    rise, fall = end - best, max(0.0, curve.start - best)
    size = abs(best) if curve.positive else fall if fall > 10 * noise else max(abs(best), 5 * noise)
    if role is Role.UNSTEADY:
        # Only an explosion counts, measured from the larger of the early and the best level.
        size = max(abs(best), median(np.abs(curve.values[: curve.count // 3])), noise)
        material = rise > 100 * size > 0 and rise > fall
    else:
        shares = (0.25, 0.5), (0.5, 0.15), (10, LEAST_LOST)  # Of its level, and of the progress lost.
        material = any(rise > of_level * size and rise > of_fall * fall for of_level, of_fall in shares)
    if not material:
        return None

    calm_below = best + min(rise / 2, max(2 * noise, min(rise / 10, size / 2)))
    if role is Role.UNSTEADY:
        calm_below = best + 10 * size
    calm = np.flatnonzero(trend <= calm_below)
    left = int(calm[-1]) if len(calm) else lowest
    if role is Role.UNSTEADY and end < curve.values[: left * width + 1].max():  # It has been there before.
        return None
    driven = fall > abs(best) / 4 and lowest * width <= outgrown_from
    risen_points = max(1, curve.count - (left + 1) * width)
    if rise < (2.5 if driven else 2.5 + 14 / risen_points**0.5) * noise:
        return None
    on_its_way_down = trend[-1] - best < (trend[left:].max() - best) / 2
    if rise < fall / 2 and not driven and (on_its_way_down or recovered_before(trend[: left + 1], rise)):
        return None
    first = min(left * width, curve.count - width)
    calm = np.flatnonzero(curve.values[first : first + 2 * width] <= calm_below)
    return _climb(curve, min(first + (int(calm[-1]) + 1 if len(calm) else 0), curve.count - 1), best, end)


def _climb(curve: Curve, first: int, best: float, end: float) -> Sign:
    before, after = (
        curve.nearest(best, 0 if first < 60 else first // 2, first),
        curve.ending(end, curve.count // 20),
    )
    evidence = (
        f"climbed from {quote(curve.points, before)} to {quote(curve.points, after)}, "
        f"and has not come back since step {curve.step(first):,}"
    )
    return Sign("divergence", curve.points, first, curve.count - 1, evidence)


def recovered_before(trend: Values, rise: float) -> bool:
    return bool((trend - np.minimum.accumulate(trend)).max() > rise / 2)


def lasting_jump(curve: Curve, *, rate_logged: bool) -> Sign | None:
    """The loss rose at a stroke and stays up, though it may have lost little of its progress."""
    stay = max(10, curve.count // 10)
    if curve.count < 3 * stay:
        return None
    trend, width = curve.trend
    before, after = medians_beside(trend, 3)
    block = int((after - before)[: (curve.count - stay) // width + 1].argmax())
    low = max(0, block - 3) * width
    near = curve.values[low : (block + 4) * width]
    # The split that leaves the most points on their own side of the halfway level.
    first = low + 1 + int(np.cumsum(np.sign(near - (before[block] + after[block]) / 2)).argmin())
    if not stay <= first <= curve.count - stay:
        return None
    reach = max(5, 2 * width)
    earlier, later = curve.values[max(0, first - reach) : first], curve.values[first : first + reach]
    base, rise = median(earlier), median(later) - median(earlier)
    fall, end = curve.start - base, median(curve.tail(0.05, 5))
    noise = noise_of(curve.values[first - stay : first + stay])
    # After a restart of a learning rate that is not logged, a loss also jumps, but goes on falling.
    least = 0.2 if rate_logged or end - base > 0.9 * rise else 0.5
    material = (
        rise > least * (abs(base) if curve.positive else max(fall, abs(base))) and rise > LEAST_LOST * fall
    )
    if not material or rise < (2 + 5 / reach**0.5) * noise:
        return None
    stays = min(end, trend[first // width + 2 :].min(initial=end)) > base + rise / 3
    if not stays or recovered_before(trend[: max(1, first // width - 1)], rise):
        return None
    quoted = curve.nearest(base, first - 3, first), curve.nearest(base + rise, first, first + 3)
    evidence = "jumped from {} to {} and has not come back: it was {}".format(
        *(quote(curve.points, at) for at in (*quoted, curve.ending(end, curve.count // 20)))
    )
    return Sign("divergence", curve.points, first, curve.count - 1, evidence)


def clearly_fell(curve: Curve) -> bool:
    fall = curve.start - median(curve.tail(0.2))
    least = max(STALLED_FALL * abs(curve.start), min(0.2 * abs(curve.start), 5 * noise_of(curve.values)))
    return bool(fall > least)


def level_throughout(curve: Curve) -> bool:
    trend = curve.trend[0]
    size = abs(float(trend[0]))
    allowed = PLATEAU_FALL * size + min(2 * noise_of(curve.values), STALLED_FALL * size)
    return bool(np.ptp(trend) <= allowed) and curve.count >= MIN_POINTS


def plateau(curve: Curve, *, per_epoch: bool, confirmed: bool) -> Sign | None:
    """The loss ended where it began. Noise may hide a fall, unless validation has `confirmed` the lack."""
    first, last = int(curve.steps.min()), int(curve.steps.max())
    long_enough = (
        curve.count >= MIN_PLATEAU_POINTS and max(last - first + 1, curve.count) >= MIN_PLATEAU_STEPS
    )
    resumed = first > max(1, (last - first) / 5)  # Its fall may be in an earlier log.
    if resumed or not (long_enough or (per_epoch and curve.count >= MIN_PLATEAU_EPOCHS)):
        return None
    tenth = max(3, curve.count // 10)
    early, noise = median(curve.values[:tenth]), noise_of(curve.values)
    start = curve.start if curve.start - early > 3 * noise else early
    end, latest = median(curve.tail(0.3)), median(curve.tail(0.1))
    error = 1.25 * noise / tenth**0.5  # The standard error of a tenth's median.
    end = latest if end - latest > 2 * error else end
    size = abs(start) if curve.positive else min(abs(start), 20 * noise or abs(start))
    fall, doubt = start - end, 3 * error
    stalled = median(curve.values[tenth : 3 * tenth]) - end <= max(doubt, 0.002 * size)
    allowed = max((STALLED_FALL if stalled else PLATEAU_FALL) * size, doubt)
    if not confirmed:
        allowed = min(allowed, DOUBTFUL_FALL * size)
    fell_meanwhile = curve.trend[0].min() < start - size / 4 - noise
    unsure = max(fall, 0) + 2 * error >= 0.25 * size or fell_meanwhile
    if fall > allowed or (unsure and not confirmed) or not size:
        return None
    began = 0 if abs(curve.values[0] - start) <= PLATEAU_FALL * size else curve.nearest(start, 0, tenth)
    ended = curve.count - 1
    if abs(curve.values[-1] - end) > PLATEAU_FALL * size:
        ended = curve.nearest(end, curve.count - tenth, curve.count)
    evidence = f"never really fell: it was {quote(curve.points, began)} and {quote(curve.points, ended)}"
    return Sign("plateau", curve.points, 0, curve.count - 1, evidence)


def stuck_at_once(curve: Curve, *, per_epoch: bool) -> Sign | None:
    """Only the first point was higher: the first updates found the best constant answer, and no more."""
    if curve.count <= MIN_PLATEAU_POINTS or not curve.positive:
        return None
    rest = Curve(curve.points.take(slice(1, None)))
    level = median(rest.values)
    solved = level < min(0.1, curve.values[0] / 50)
    noise, early = noise_of(rest.values), median(rest.values[:3])
    settled = max(early - noise, rest.values[0] - 3 * noise) - median(rest.tail(0.3)) <= PLATEAU_FALL * level
    plain = noise < DOUBTFUL_FALL * level and curve.values[0] - level > 6 * noise
    long_enough = per_epoch or rest.count >= MIN_STUCK_POINTS
    if solved or not (settled and plain and plateau(rest, per_epoch=long_enough, confirmed=False)):
        return None
    ended = curve.ending(level, curve.count // 10)
    evidence = (
        f"has not fallen since its second point: it was {quote(curve.points, 1)} "
        f"and {quote(curve.points, ended)}"
    )
    return Sign("plateau", curve.points, 1, curve.count - 1, evidence)
