"""Part the trainings that one file holds one after another, as folds or reruns that append leave them."""

from collections.abc import Collection, Mapping
from itertools import pairwise

import numpy as np

from mindview.analysis.roles import LOSSES, Role
from mindview.readers.points import Points

MAX_ATTEMPTS = 200
_LEADING = *LOSSES, Role.SCORE, Role.REWARD


def attempts(
    series: dict[str, Points], roles: Mapping[str, Role], unordered: Collection[str]
) -> list[dict[str, Points]]:
    """Where the step starts again, so must the loss. If that goes on falling, the step counts batches."""
    starts = {tag: _starts(series[tag]) for tag in unordered if tag in series}
    judged = [tag for tag in starts if 1 < len(starts[tag]) <= MAX_ATTEMPTS and roles[tag] in _LEADING]
    if not (lead := min(judged, key=roles.__getitem__, default=None)):
        return [series]
    values, later = series[lead].values * (1 if roles[lead] in LOSSES else -1), np.array(starts[lead][1:])
    with np.errstate(all="ignore"):
        began, ended = values[starts[lead][:-1]], values[later - 1]
        goes_on = (values[later] < (began + ended) / 2) | (ended > began)
    if 2 * goes_on.sum() > len(later):
        return [series]
    parts: list[dict[str, Points]] = [{} for _ in starts[lead]]
    for tag, points in series.items():
        ranges = pairwise([*starts.get(tag, [0])[: len(parts)], len(points.steps)])
        for part, (start, stop) in zip(parts, ranges, strict=False):
            part[tag] = points.take(slice(start, stop))
    return parts


def _starts(points: Points) -> list[int]:
    steps = points.steps
    return [0, *(np.flatnonzero((steps[1:] < steps[:-1]) & (steps[1:] <= steps[0])) + 1).tolist()]
