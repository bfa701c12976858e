"""Estimate how much each hyperparameter matters for a metric, with a small random forest.

The forest predicts the metric's rank, so one diverged run cannot drown the rest. A hyperparameter matters
as far as shuffling it spoils predictions for runs that a tree has not seen, which credits curved effects,
categories and interactions, but not a column that merely tells runs apart, such as a seed.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mindview.analysis.cells import Cell, as_number

MIN_RUNS = 4  # Below this there is no estimate at all.
MIN_SURE_RUNS = 20
SURE_RUNS_PER_HPARAM = 5
MIN_SURE_EXPLAINED = 0.2

BINS = 16
MAX_DEPTH = 6
MAX_TRAINING_RUNS = 700  # Per tree; with the two below, this bounds the work at any number of runs.
MAX_HELD_OUT_RUNS = 300
TREES = 64

Indices = NDArray[np.intp]
Numbers = NDArray[np.float64]


class HparamEffect(Struct, frozen=True):
    hparam: str
    importance: float  # A share: all add up to 1, unless all are 0.
    correlation: float | None  # Pearson's r with the metric itself; None for categories.


class Importance(Struct, frozen=True):
    effects: list[HparamEffect]  # Of the hyperparameters that vary, most important first.
    runs: int  # Those with a finite metric and any hyperparameter.
    explained: float  # The share of the variance in rank that the forest predicts for unseen runs.
    caution: str | None


def pearson(xs: Sequence[float | None], ys: Sequence[float | None]) -> float | None:
    """Pearson's r over the pairs of finite numbers, or None if either side of them is constant."""
    table = np.array([xs, ys], float)
    table = table[:, np.isfinite(table).all(axis=0)]
    if table.shape[1] < 2 or (table == table[:, :1]).all(axis=1).any():
        return None
    # Scaling keeps the squares of very large and very small values in range.
    return float(np.corrcoef(table / np.abs(table).max(axis=1, keepdims=True))[0, 1])


def importance(hparams: Mapping[str, Sequence[Cell]], metric: Sequence[Cell]) -> Importance:
    """Each sequence has one entry per run, and None where a run lacks the value."""
    numbers = np.array([as_number(cell) for cell in metric], float)
    kept = [
        row
        for row in np.flatnonzero(np.isfinite(numbers)).tolist()
        if any(cells[row] is not None for cells in hparams.values())
    ]
    target, runs = numbers[kept], len(kept)
    columns = {name: _Column.of([cells[row] for row in kept]) for name, cells in hparams.items()}
    varying = {name: column for name, column in columns.items() if len(np.unique(column.bins)) > 1}
    if reason := _why_no_estimate(target, len(varying)):
        return Importance([], runs, 0.0, reason)
    harm, explained = _shuffle_test(list(varying.values()), _ranks(target))
    shares = harm / (harm.sum() or 1)
    effects = [
        HparamEffect(name, float(share), pearson(column.numbers, target.tolist()) if column.numbers else None)
        for (name, column), share in zip(varying.items(), shares, strict=True)
    ]
    effects.sort(key=lambda effect: -effect.importance)
    return Importance(effects, runs, explained, _caution(runs, len(varying), explained))


def _why_no_estimate(target: Numbers, hparams: int) -> str | None:
    if len(target) < MIN_RUNS:
        return f"Too few runs to tell: it takes {MIN_RUNS} with hyperparameters and a finite metric."
    if not hparams:
        return "No hyperparameter differs between these runs."
    return "This metric is the same in all of these runs." if target.min() == target.max() else None


def _caution(runs: int, hparams: int, explained: float) -> str | None:
    if runs < (wanted := max(MIN_SURE_RUNS, SURE_RUNS_PER_HPARAM * hparams)):
        return f"Too few runs to be sure: {runs}, where {wanted} or more are advisable. Take this as a hint."
    if explained < MIN_SURE_EXPLAINED:
        return "The hyperparameters predict little of this metric, so their order may be chance."
    return None


def _ranks(values: Numbers) -> Numbers:
    """From 0 to 1. Equal values share the middle of their ranks."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    middles: Numbers = (np.cumsum(counts) - counts / 2) / len(values)
    return middles[which]


class _Column(NamedTuple):
    bins: Indices
    numbers: list[float | None] | None  # None for categories.

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "_Column":
        numbers = [as_number(cell) for cell in cells]
        if any(number is None and cell is not None for number, cell in zip(numbers, cells, strict=True)):
            commonest = {cell: place for place, (cell, _) in enumerate(Counter(cells).most_common(BINS - 1))}
            return cls(np.array([commonest.get(cell, BINS - 1) for cell in cells], np.intp), None)
        values = np.array(numbers, float)
        known = ~np.isnan(values)
        distinct, places = np.unique(values[known], return_inverse=True)
        bins = np.zeros(len(cells), np.intp)  # Bin 0 is for runs without the value.
        bins[known] = 1 + places * (BINS - 1) // max(len(distinct), 1)
        return cls(bins, numbers)


class _Forest:
    """All trees are grown at once, level by level. Node n has the children 2n and 2n + 1 on the next."""

    def __init__(
        self, columns: Sequence[_Column], target: Numbers, rows: Indices, rng: "np.random.Generator"
    ):
        """`rows` has a row for each tree: the runs that it learns from."""
        self.levels: list[
            tuple[Indices, NDArray[np.bool_]]
        ] = []  # Each node's column; its bins that go right.
        bins = np.array([column.bins[rows.ravel()] for column in columns])
        values, nodes = target[rows.ravel()], _roots(rows)
        for depth in range(min(MAX_DEPTH, math.ceil(math.log2(rows.shape[1])) + 1)):
            size = TREES << depth
            best, chosen, right = np.zeros(size), np.zeros(size, np.intp), np.zeros((size, BINS), bool)
            for number, column in enumerate(columns):
                gain, sides = _best_splits(nodes * BINS + bins[number], values, size, column.numbers is None)
                gain *= 1 + 1e-6 * rng.random(size)  # Columns that say the same thing share the credit.
                better = gain > best
                best[better], chosen[better], right[better] = gain[better], number, sides[better]
            self.levels.append((chosen, right))
            nodes = _descend(nodes, bins, chosen, right)
        self.leaves = np.bincount(nodes, values) / np.maximum(np.bincount(nodes), 1)

    def predict(self, bins: Indices, nodes: Indices) -> Numbers:
        for chosen, right in self.levels:
            nodes = _descend(nodes, bins, chosen, right)
        return self.leaves[nodes]


def _roots(rows: Indices) -> Indices:
    return np.repeat(np.arange(TREES), rows.shape[1])


def _descend(nodes: Indices, bins: Indices, chosen: Indices, right: NDArray[np.bool_]) -> Indices:
    children: Indices = 2 * nodes + right[nodes, bins[chosen[nodes], np.arange(len(nodes))]]
    return children


def _best_splits(
    slots: Indices, values: Numbers, nodes: int, categorical: bool
) -> tuple[Numbers, NDArray[np.bool_]]:
    """Each node's best split on one column: the fall in squared error, and the bins that go right."""
    counts = np.bincount(slots, minlength=nodes * BINS).reshape(nodes, BINS)
    sums = np.bincount(slots, values, nodes * BINS).reshape(nodes, BINS)
    places = np.arange(BINS)[None]
    if categorical:  # The best split of categories is a cut in the order of their means.
        order = np.argsort(np.where(counts, sums / np.maximum(counts, 1), values.mean()), axis=1)
        counts, sums = np.take_along_axis(counts, order, 1), np.take_along_axis(sums, order, 1)
        places = np.argsort(order, axis=1)
    left, left_sum = counts.cumsum(axis=1), sums.cumsum(axis=1)
    count, total = left[:, -1:], left_sum[:, -1:]
    spread = left * (count - left) * count
    gains = np.where(spread, (left_sum * count - total * left) ** 2 / np.maximum(spread, 1), 0)
    return gains.max(axis=1), places > gains.argmax(axis=1)[:, None]


def _shuffle_test(columns: Sequence[_Column], target: Numbers) -> tuple[Numbers, float]:
    """How much shuffling each column adds to the error on held-out runs, and the share explained there."""
    rng = np.random.default_rng(0)  # The same runs always give the same answer.
    runs = len(target)
    training = min(MAX_TRAINING_RUNS, math.ceil(0.7 * runs))
    orders = rng.permuted(np.tile(np.arange(runs), (TREES, 1)), axis=1)
    forest = _Forest(columns, target, orders[:, :training], rng)
    held_out = orders[:, training : training + MAX_HELD_OUT_RUNS]
    rows, roots = held_out.ravel(), _roots(held_out)
    bins = np.array([column.bins[rows] for column in columns])
    predicted = forest.predict(bins, roots)
    error = np.mean((predicted - target[rows]) ** 2)
    harm = np.zeros(len(columns))
    for number, column in enumerate(columns):
        bins[number] = rng.choice(column.bins, len(rows))
        harm[number] = max(0, np.mean((forest.predict(bins, roots) - target[rows]) ** 2) - error)
        bins[number] = column.bins[rows]
    votes = np.bincount(rows, predicted)[rows] / np.bincount(rows)[rows]
    return harm, max(0.0, float(1 - np.mean((votes - target[rows]) ** 2) / target.var()))
