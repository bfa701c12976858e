"""Judge where a loss is heading: divergence, plateau and overfitting."""

import numpy as np

from mindview.analysis.findings.context import rate_outgrew
from mindview.analysis.findings.curve import Curve, Values, median, noise_of, running_median
from mindview.analysis.findings.model import Event, number
from mindview.analysis.roles import Role
from mindview.store.series import Points

MIN_POINTS = 8
MIN_PLATEAU_EPOCHS = 10
MIN_PLATEAU_POINTS = 20
MIN_PLATEAU_STEPS = 250  # Many healthy losses are flat for their first hundred steps.
PLATEAU_FALL = 0.02
STALLED_FALL = 0.05
DOUBTFUL_FALL = 0.08
AVERAGED_POINTS = 50
OVERFITTING_RISE = 0.1


def _trend(curve: Curve) -> tuple[Values, int]:
    """The series without its noise, and how many points each value stands for."""
    if curve.count < 60:
        return running_median(curve.values, -1, 1), 1
    reach = max(1, len(curve.levels) // 50)
    return running_median(curve.levels, -reach, reach), curve.width


def divergence(curve: Curve, role: Role, rate: Points | None) -> Event | None:
    """The loss left its best level and is still far above it at the end."""
    event = _divergence(curve, role, rate)
    if event or role is not Role.TRAINING or curve.count < 2 * AVERAGED_POINTS:
        return event
    # A model with exploded weights gets most small batches right and the rest wildly wrong.
    return _divergence(curve.averaged(curve.count // AVERAGED_POINTS), role, rate)


def _divergence(curve: Curve, role: Role, rate: Points | None) -> Event | None:
    if curve.count < MIN_POINTS:
        return None
    trend, width = _trend(curve)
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
        material = rise > 100 * size and rise > fall
    else:
        shares = (0.25, 0.5), (0.5, 0.15), (10, 0.02)  # Of its level, and of the progress lost.
        material = any(rise > of_level * size and rise > of_fall * fall for of_level, of_fall in shares)
    if not material:
        return None

    calm_below = best + min(rise / 2, max(2 * noise, min(rise / 10, size / 2)))
    if role is Role.UNSTEADY:
        calm_below = best + 10 * size
    calm = np.flatnonzero(trend <= calm_below)
    left = int(calm[-1]) if len(calm) else lowest
    position = min(lowest * width, curve.count - 1)
    driven = rate is not None and fall > abs(best) / 4 and rate_outgrew(rate, curve.step(position))
    risen_points = max(1, curve.count - (left + 1) * width)
    if rise < (2.5 if driven else 2.5 + 14 / risen_points**0.5) * noise:
        return None
    if rise < fall / 2 and not driven and _comes_back(trend, left, best, rise):
        return None
    first = min(left * width, curve.count - width)
    calm = np.flatnonzero(curve.values[first : first + 2 * width] <= calm_below)
    first = min(first + (int(calm[-1]) + 1 if len(calm) else 0), curve.count - 1)
    evidence = (
        f"climbed from about {number(best)} to {number(end)} after step {curve.step(first):,} "
        "and has not come back"
    )
    return Event("divergence", curve.step(first), curve.step(-1), evidence)


def _comes_back(trend: Values, left: int, best: float, rise: float) -> bool:
    """Whether the loss is well on its way down again, or has recovered from such a rise before."""
    if trend[-1] - best < (trend[left:].max() - best) / 2:
        return True
    earlier = trend[: left + 1]
    return bool((earlier - np.minimum.accumulate(earlier)).max() > rise / 2)


def clearly_fell(curve: Curve) -> bool:
    fall = curve.start - median(curve.tail(0.2))
    return fall > max(
        STALLED_FALL * abs(curve.start), min(0.2 * abs(curve.start), 5 * noise_of(curve.values))
    )


def level_throughout(curve: Curve) -> bool:
    trend = _trend(curve)[0]
    size = abs(float(trend[0]))
    allowed = PLATEAU_FALL * size + min(2 * noise_of(curve.values), STALLED_FALL * size)
    return bool(np.ptp(trend) <= allowed) and curve.count >= MIN_POINTS


def plateau(curve: Curve, *, per_epoch: bool, confirmed: bool) -> Event | None:
    """The loss ended where it began. Noise may hide a fall, unless validation has `confirmed` the lack."""
    first, last = curve.step(0), curve.step(-1)
    long_enough = curve.count >= MIN_PLATEAU_POINTS and last - first >= MIN_PLATEAU_STEPS - 1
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
    fell_meanwhile = _trend(curve)[0].min() < start - size / 4 - noise
    unsure = max(fall, 0) + 2 * error >= 0.25 * size or fell_meanwhile
    if fall > allowed or (unsure and not confirmed):
        return None
    evidence = (
        f"never really fell: it was about {number(start)} at step {first:,} and {number(end)} "
        f"at step {last:,}"
    )
    return Event("plateau", first, last, evidence)


def overfitting(validation: Curve, training: Curve, training_name: str, *, restarts: bool) -> Event | None:
    """The validation loss turned upwards for good while the training loss did not."""
    trend, width = _trend(validation)
    lowest = int(trend.argmin())
    turn = min(lowest * width + width // 2, validation.count - 1)
    after = validation.values[turn + 1 :]
    if len(after) < max(3, validation.count // 10):
        return None
    best = float(trend[lowest])
    end = max(median(after[-max(3, len(after) // 5) :]), float(after[-2:].min()))
    rise, fall = end - best, max(0.0, validation.start - best)
    size = abs(best) if validation.positive else min(abs(best), fall) or abs(best)
    if rise <= OVERFITTING_RISE * size or (rise < 0.05 * fall and rise < size / 2) or rise < 0.01 * fall:
        return None
    noise = noise_of(validation.values[max(0, turn - 3) :])
    if rise < (3 + 6 / len(after)) * noise or after[len(after) * 2 // 3 :].min() < best + rise / 4:
        return None

    at = _same_moment(validation, turn, training)
    reach = max(1, training.count // 20)
    around = training.values[max(0, at - reach) : at + reach + 1]
    then, now = median(around), median(training.tail(0.1, 1))
    doubt = 3 * noise_of(around) / len(around) ** 0.5
    if then - now > max(0.05 * min(abs(then), training.start - now), doubt):
        meanwhile = f"kept falling, from {number(then)} to {number(now)}"
    elif now - then <= min(doubt, rise / 4) and rise > 2 * OVERFITTING_RISE * size and not restarts:
        meanwhile = f"stayed at about {number(now)}"
    else:
        return None
    evidence = (
        f"rose from its best of {number(best)} at step {validation.step(turn):,} to {number(end)}, "
        f"while {training_name} {meanwhile}"
    )
    return Event("overfitting", validation.step(turn), validation.step(-1), evidence)


def _same_moment(curve: Curve, position: int, other: Curve) -> int:
    """The position in the other curve. Where one counts epochs and the other batches, go by progress."""
    if other.step(-1) / 3 <= curve.step(-1) <= other.step(-1) * 3:
        return min(int(other.steps.searchsorted(curve.steps[position])), other.count - 1)
    return min((position + 1) * other.count // curve.count, other.count - 1)
