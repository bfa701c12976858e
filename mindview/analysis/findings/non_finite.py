"""Find where each series first became NaN or infinite, and which of them went first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.model import Sign, number, quote
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import LOSSES, Role

MAX_SKIPPED_SHARE = 0.1


def non_finite(run: Subject, tags: Sequence[str]) -> dict[str, Sign]:
    """A sign for each of these series with non-finite values, unless all are harmless; the earliest first."""
    masks = {tag: ~np.isfinite(run.series[tag].values) for tag in tags}
    axes = {tag: run.axis(run.series[tag]) for tag in tags}
    loss_fails = min(
        (axes[tag][mask.argmax()] for tag, mask in masks.items() if run.roles[tag] in LOSSES), default=None
    )
    faults = {}
    for tag, mask in masks.items():
        fails_at = None if loss_fails is None else int(axes[tag].searchsorted(loss_fails))
        if len(positions := _faults(mask, run.roles[tag], fails_at)):
            faults[tag] = int(positions[0]), int(positions[-1])
    ranking = sorted(faults, key=lambda tag: (axes[tag][faults[tag][0]], run.roles[tag]))
    steps = {tag: int(run.series[tag].steps[faults[tag][0]]) for tag in ranking}
    signs = {}
    for tag in ranking:
        points, (first, last) = run.series[tag], faults[tag]
        evidence = f"became {number(points.values[first])} at step {steps[tag]:,}"
        if first and np.isfinite(points.values[first - 1]):
            evidence += f" (from {quote(points, first - 1)})"
        if last < len(points.steps) - 1:
            step = points.steps[last + 1]
            evidence += f" and is finite again from step {step:,}" if step != steps[tag] else " for a moment"
        signs[tag] = Sign("non_finite", points, first, last, evidence + _order(tag, ranking, steps))
    return signs


def _faults(mask: NDArray[np.bool_], role: Role, loss_fails_at: int | None) -> NDArray[np.intp]:
    positions = np.flatnonzero(mask)
    if role is Role.GRADIENT and (mask[: mask.size - int(mask[::-1].argmin())].mean() <= MAX_SKIPPED_SHARE):
        # Mixed precision lets a gradient overflow now and then, skips that update and goes on.
        stays = np.logical_and.accumulate(mask[::-1])[::-1][positions]
        if loss_fails_at is not None:
            stays |= positions >= loss_fails_at - 3
        elif stays.sum() < 3:
            return positions[:0]
        return positions[stays]
    if role not in LOSSES and not mask.all():
        # A mean of no episodes, or a best value so far, starts as a placeholder.
        return positions[positions > mask.argmin()]
    return positions


def _order(tag: str, ranking: list[str], steps: dict[str, int]) -> str:
    leader = ranking[0]
    if steps[tag] != steps[leader]:
        return f"; {leader} went first, at step {steps[leader]:,}"
    if len(ranking) == 1:
        return ""
    other = ranking[1] if tag == leader else leader
    if steps[other] == steps[tag]:
        return f"; it went first, together with {other}"
    return f"; it went first, and {other} followed at step {steps[other]:,}"
