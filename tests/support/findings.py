"""Curves for the rules of findings, and what the rules say of them."""

import numpy as np

from benchmarks.trainings.judge import findings_in
from mindview.readers.points import Points


def series(values, steps=None, seconds=None):
    values = np.asarray(values, float)
    steps = np.arange(len(values)) if steps is None else np.asarray(steps)
    return Points(steps, steps * 1.0 if seconds is None else np.cumsum(seconds), values)


def decay(count=1000, noise=0.03, floor=0.3, rate=10):
    level = floor + 2 * np.exp(-rate * np.arange(count) / count)
    return level * np.random.default_rng(0).lognormal(0, noise, count)


def findings_of(**tags):
    return findings_in(
        {"run": {tag: each if isinstance(each, Points) else series(each) for tag, each in tags.items()}}
    )


def found(**tags):
    return [(each.tag, each.kind, each.step) for each in findings_of(**tags)]
