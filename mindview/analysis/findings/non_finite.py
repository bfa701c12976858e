"""Find where each series first became NaN or infinite, and which of them went first."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.model import Event, number
from mindview.analysis.roles import LOSSES, Role
from mindview.store.series import Points

MAX_SKIPPED_SHARE = 0.1


def non_finite(broken: Mapping[str, Points], roles: Mapping[str, Role]) -> dict[str, Event]:
    """One event for each of these series with non-finite values, unless they are all harmless."""
    masks = {tag: ~np.isfinite(points.values) for tag, points in broken.items()}
    loss_fails = min(
        (int(broken[tag].steps[mask.argmax()]) for tag, mask in masks.items() if roles[tag] in LOSSES),
        default=None,
    )
    faults = {
        tag: positions
        for tag, mask in masks.items()
        if len(positions := _faults(broken[tag], mask, roles[tag], loss_fails))
    }
    steps = {tag: int(broken[tag].steps[positions[0]]) for tag, positions in faults.items()}
    ranking = sorted(steps, key=lambda tag: (steps[tag], roles[tag].value))
    events = {}
    for tag in ranking:
        points, first, last = broken[tag], int(faults[tag][0]), int(faults[tag][-1])
        evidence = f"became {number(points.values[first])} at step {steps[tag]:,}"
        if first and np.isfinite(points.values[first - 1]):
            evidence += f" (from {number(points.values[first - 1])} at step {points.steps[first - 1]:,})"
        if last < len(points.steps) - 1:
            evidence += f" and is finite again from step {points.steps[last + 1]:,}"
        evidence += _order(tag, ranking, steps)
        events[tag] = Event("non_finite", steps[tag], int(points.steps[last]), evidence)
    return events


def _faults(points: Points, mask: NDArray[np.bool_], role: Role, loss_fails: int | None) -> NDArray[np.intp]:
    positions = np.flatnonzero(mask)
    if role is Role.GRADIENT and (mask[: mask.size - int(mask[::-1].argmin())].mean() <= MAX_SKIPPED_SHARE):
        # Mixed precision lets a gradient overflow now and then, skips that update and goes on.
        stays = np.logical_and.accumulate(mask[::-1])[::-1][positions]
        if loss_fails is not None:
            stays |= positions >= points.steps.searchsorted(loss_fails) - 3
        elif stays.sum() < 3:
            return positions[:0]
        return positions[stays]
    if role not in LOSSES and not mask.all():
        # A mean of no episodes, or a best value so far, starts as a placeholder.
        return positions[positions > mask.argmin()]
    return positions


def _order(tag: str, ranking: list[str], steps: Mapping[str, int]) -> str:
    leader = ranking[0]
    if steps[tag] > steps[leader]:
        return f"; {leader} went first, at step {steps[leader]:,}"
    if len(ranking) == 1:
        return ""
    other = ranking[1] if tag == leader else leader
    if steps[other] == steps[tag]:
        return f"; it went first, together with {other}"
    return f"; it went first, and {other} followed at step {steps[other]:,}"
