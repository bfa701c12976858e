"""Read the learning rate and the other series around the positions at which something happened."""

import numpy as np

from mindview.analysis.findings.curve import Values
from mindview.analysis.findings.model import Kind, number

REFERENCE_POINTS = 30
RATE_CHANGE = 1.5


def rate_restarted(rate: Values, kind: Kind, first: int, last: int) -> bool:
    """Whether the schedule had just taken the learning rate back up, and no higher than it had been."""
    reach = max(2, len(rate) // 20)
    # A loss follows a cyclical rate with a delay, so look further back for a slow rise than for a jump.
    start = max(0, first - reach * (3 if kind == "divergence" else 1))
    trough = start + int(rate[start : first + 1].argmin())
    if not trough:
        return False
    return bool(2 * rate[trough] < rate[trough : max(first, last) + 2].max() <= 1.05 * rate[:trough].max())


def outgrown_until(rate: Values) -> int:
    """The last position by which the learning rate had been far below where it ends, or -1."""
    return int(np.count_nonzero(3 * np.maximum.accumulate(rate) < rate[-1])) - 1


def ever_restarted(rate: Values) -> bool:
    after_peak = rate[(rate >= 0.9 * rate.max()).argmax() :]
    return bool((after_peak > 2 * np.minimum.accumulate(after_peak)).any())


def warming_up(rate: Values) -> bool:
    return len(rate) > 2 and bool(rate[-1] > rate[:-1].max())


def rate_change(rate: Values, kind: Kind, at: int) -> str | None:
    if kind == "plateau":
        return f"was at most {number(rate.max())}"
    lead = 2 if kind == "spike" else max(2, len(rate) // 5)
    before, during = float(rate[max(0, at - lead)]), float(rate[max(0, at - 1) : at + 1].max())
    return _worded(before, during) if during > RATE_CHANGE * before > 0 else None


def movement(values: Values, kind: Kind, first: int, last: int) -> str | None:
    """How a series changed during an event, if it left the range of its recent values by far."""
    reference = np.sort(values[max(0, first - REFERENCE_POINTS) : first])
    if len(reference) < 5 or first == len(values):
        return None
    during = values[first : max(first + 1, last)]
    trim = len(reference) // 10
    low, usual, high = (float(reference[index]) for index in (trim, len(reference) // 2, -1 - trim))
    margin = max(1.5 * (high - low), 0.1 * abs(usual))
    later = during[len(during) // 2 :]
    extremes = (during.max(), during.min()) if kind == "spike" else (np.sort(later)[len(later) // 2],)
    moved = next((value for value in extremes if value > high + margin or value < low - margin), None)
    return None if moved is None else _worded(usual, float(moved))


def _worded(before: float, after: float) -> str:
    return f"{'rose' if after > before else 'fell'} from {number(before)} to {number(after)}"
