"""Tell a validation loss that has turned upwards from noise, and from a model that only grows more sure."""

from collections.abc import Sequence

import numpy as np

from mindview.analysis.findings.curve import Curve, Values, median, noise_of
from mindview.analysis.findings.model import Sign, number, quote
from mindview.readers.points import Points

LEAST_RISE = 0.1
LEAST_RISE_WITH_BETTER_SCORE = 0.35
SETTLED_POINTS = 15  # Fewer evaluations cannot show that a score has stopped improving.


def without_final_evaluation(points: Points) -> Points:
    """Trainers evaluate their best checkpoint again at the end. That value is no part of the curve."""
    steps, _, values = points
    if len(values) < 4:
        return points
    # Python's integers cannot overflow, and nor can differences of halves.
    (third, second, last), (before, end) = steps[-3:].tolist(), values[-2:].tolist()
    leap, hasty = abs(end / 2 - before / 2), 0 <= 4 * (last - second) < second - third
    if not ((leaps := leap > 0.02 * abs(end / 2)) or hasty) or not np.isfinite(values).all():
        return points
    values = values / 2
    twin = np.abs(values[:-2] - values[-1]).min()
    repeats = leaps and twin <= 1e-4 * abs(values[-1])
    # Fused or half-precision weights do not give quite the same value.
    best_again = len(values) > 5 and values[-1] < 1.03 * values[:-1].min() < values[-4:-1].min() / 1.07
    return points.take(slice(-1)) if repeats or best_again or (hasty and twin < leap / 10) else points


def overfitting(
    validation: Curve, training: Curve, training_name: str, scores: Sequence[Curve], *, restarts: bool
) -> Sign | None:
    """The validation loss turned upwards for good while the training loss did not. `scores` should rise."""
    trend, width = validation.trend
    lowest = int(trend.argmin())
    turn = min(lowest * width + width // 2, validation.count - 1)
    after = validation.values[turn + 1 :]
    if len(after) < max(3, validation.count // 10):
        return None
    best = float(trend[lowest])
    end = max(median(after[-max(3, len(after) // 5) :]), float(after[-2:].min()))
    rise, fall = end - best, max(0.0, validation.start - best)
    size = abs(best) if validation.positive else min(abs(best), fall) or abs(best)
    if rise <= LEAST_RISE * size or (rise < 0.05 * fall and rise < size / 2) or rise < 0.01 * fall:
        return None
    noise = noise_of(validation.values[max(0, turn - 3) :])
    if (np.diff(validation.values[turn:]) > 0).all():  # The bend itself is no noise.
        noise = min(noise, noise_of(validation.values[turn:]))
    if rise < (3 + 6 / len(after)) * noise or after[len(after) * 2 // 3 :].min() < best + rise / 4:
        return None
    if max(end, median(after)) - best < 2 * _wandering(after) or _only_a_dip(
        trend, lowest, best + rise * 0.75
    ):
        return None
    far = trend[lowest:].max() - best > LEAST_RISE_WITH_BETTER_SCORE * size
    if any(_improves(score, same_moment(validation, turn, score), for_good=not far) for score in scores):
        return None

    at = same_moment(validation, turn, training)
    reach = max(1, training.count // 20)
    around = training.values[max(0, at - reach) : at + reach + 1]
    then, now = median(around), median(training.tail(0.1, 1))
    doubt = 3 * noise_of(around) / len(around) ** 0.5
    falls = then - now > max(0.05 * min(abs(then), training.start - now), doubt)
    if not falls and (now - then > min(doubt, rise / 4) or rise <= 2 * LEAST_RISE * size or restarts):
        return None

    turn = int(validation.values[: turn + 1 + len(after) // 2].argmin())
    at, last = same_moment(validation, turn, training), validation.count - 1
    latest = training.values[training.ending(now, training.count // 10)]
    earlier = training.values[at if reach == 1 else training.nearest(then, at - reach, at + reach + 1)]
    meanwhile = f"kept falling, from {number(earlier)} to" if falls else "stayed level, at"
    evidence = (
        f"rose from its best of {quote(validation.points, turn)} to {quote(validation.points, last)}, "
        f"while {training_name} {meanwhile} {number(latest)}"
    )
    return Sign("overfitting", validation.points, turn, last, evidence)


def _only_a_dip(trend: Values, lowest: int, level: float) -> bool:
    """Whether the loss was below a level only briefly, for how long it had been about there before."""
    below = trend < level
    began = lowest - int(np.append(below[lowest::-1], False).argmin()) + 1
    ended = lowest + int(np.append(below[lowest:], False).argmin())
    hovered = np.count_nonzero(trend[:began] < 2 * level - trend[lowest])
    return bool(hovered > max(3, ended - began))


def _wandering(values: Values) -> float:
    """Weights change slowly, so neighbouring evaluations err alike: the noise of those further apart."""
    lag = len(values) // 8
    return median(np.array([noise_of(values[start::lag]) for start in range(min(lag, 5))])) if lag > 1 else 0


def _improves(score: Curve, turn: int, *, for_good: bool) -> bool:
    """Whether a score is better than at the turn and, unless that settles it `for_good`, still rising."""
    values = score.values[turn:]
    reach = max(1, len(values) // 20)
    if len(values) < 3:
        return False
    then = median(score.values[max(0, turn - reach) : turn + reach + 1])
    now, noise = median(values[-max(2, 2 * reach) :]), noise_of(values)
    gain = now - then
    # Near 100%, what counts is the share of the remaining errors.
    room = min(abs(then), 10 * abs((1 if then <= 1 else 100) - then))
    if gain <= max(noise, 0.002 * room) or now < np.sort(values)[-2 * reach] - gain / 4 - noise:
        return False
    if for_good or len(values) < SETTLED_POINTS:
        return True
    late = values[-max(5, len(values) // 4) :]
    times = np.linspace(-0.5, 0.5, len(late))
    lately, doubt = times @ late / (times @ times), noise_of(late) / (times @ times) ** 0.5
    return bool(lately > 0.08 * gain or lately > max(0.01 * gain, 4 * doubt))


def same_moment(curve: Curve, position: int, other: Curve) -> int:
    """The position in the other curve. Where one counts epochs and the other batches, go by progress."""
    comparable = other.step(-1) / 3 <= curve.step(-1) <= other.step(-1) * 3
    if comparable and (other.steps[1:] > other.steps[:-1]).all():
        return min(int(other.steps.searchsorted(curve.steps[position])), other.count - 1)
    return min((position + 1) * other.count // curve.count, other.count - 1)
