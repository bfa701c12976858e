"""The cells of the runs table during one request. Each is computed only when it is asked for."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import cast, get_args

from mindview.analysis.cells import Cell, Column, Source
from mindview.analysis.filters import parse_filter
from mindview.analysis.trainings.training import Training
from mindview.errors import BadInput
from mindview.lazy import cached_property
from mindview.logs.folder import Logs
from mindview.queries.runs import saved
from mindview.queries.runs.hparams import logged, metrics_of
from mindview.queries.runs.results import Result, result_of, value_at_best
from mindview.queries.runs.trainings import TrainingLogs, by_training, standing
from mindview.store.run import Run
from mindview.store.saved import NO_NOTES, Notes

NOTE_FIELDS = "labels", "notes", "hidden", "mark"
STANDING_FIELDS = "state", "last_step", "progress"
RUN_FIELDS = "name", "label", "format", *STANDING_FIELDS, *NOTE_FIELDS

_AT = re.compile("(.*)@(min|max):(.*)", re.DOTALL)
# Filters and saved views may name a tag of Keras's as it was logged.
_HALVES = "validation/", "train/"


def column_named(spelling: str) -> Column:
    source, colon, name = spelling.partition(":")
    fits = name in RUN_FIELDS if source == "run" else source != "at" or _AT.fullmatch(name)
    if not colon or source not in get_args(Source) or not fits:
        raise BadInput(
            f"{spelling!r} is not a column. Write hparam:NAME, last:TAG, min:TAG, max:TAG, min_step:TAG, "
            f"max_step:TAG, at:TAG@min:OTHER, at:TAG@max:OTHER, or run: and one of {', '.join(RUN_FIELDS)}.",
            "bad_parameter",
        )
    return Column(cast(Source, source), name)


class Cells:
    def __init__(self, logs: Logs) -> None:
        snapshot = logs.snapshot()
        self.logs, self.runs, self.loading = logs, snapshot.runs, snapshot.loading
        self.reported = functools.cache(lambda run: metrics_of(logs, run, self.runs))

    @cached_property
    def notes(self) -> dict[str, Notes]:
        """Read on first use, so that unreadable saved data fails only the requests that are about it."""
        return saved.notes(self.logs).notes

    @cached_property
    def trainings(self) -> TrainingLogs:
        return by_training(self.logs)

    @cached_property
    def hparams(self) -> set[str]:
        return {name for run in self.runs.values() for name in logged(self.logs, run).hparams}

    @cached_property
    def metrics(self) -> set[str]:
        return set(self.count_metrics(self.runs.values()))

    def names(self) -> dict[Source, Collection[str]]:
        hparams, metrics = self.hparams, self.metrics
        if isinstance(self.logs, TrainingLogs):
            hparams = hparams | {name.replace(".", "/") for name in hparams}
            metrics = metrics | {name.removeprefix(half) for name in metrics for half in _HALVES}
        return {"run": RUN_FIELDS, "hparam": hparams, "last": metrics}

    def metrics_in(self, run: Run) -> list[str]:
        tags, reported = run.tags("scalar"), self.reported(run)
        if not isinstance(run, Training):  # It may have placeholders.
            tags = [tag for tag in tags if tag in run.extents() or result_of(self.logs, run, tag)]
        return list(dict.fromkeys([*tags, *reported]))

    def count_metrics(self, runs: Iterable[Run]) -> Counter[str]:
        return Counter(name for run in runs for name in self.metrics_in(run))

    def passing(self, runs: list[Run], filter: str) -> list[Run]:
        if not filter:
            return runs
        test = parse_filter(filter, self.names(), complete=not self.loading)
        return [run for run in runs if test(functools.partial(self.cell, run))]

    def column(self, runs: list[Run], column: Column) -> list[Cell]:
        return [self.cell(run, column) for run in runs]

    def cell(self, run: Run, column: Column) -> Cell:
        source, name = column
        if source == "hparam":
            hparams = logged(self.logs, run).hparams
            return hparams.get(name, hparams.get(name.replace("/", ".")))
        if source == "run":
            return self._field(run, name)
        if source == "at" and (parts := _AT.fullmatch(name)):
            (holder, tag), (same, other) = self._curve(run, parts[1]), self._curve(run, parts[3])
            sign = 1 if parts[2] == "max" else -1
            return value_at_best(self.logs, holder, tag, other, sign) if holder is same else None
        cell: Cell = getattr(self.result(run, name), source, None)
        return cell

    def result(self, run: Run, metric: str) -> Result | None:
        if result := result_of(self.logs, *self._curve(run, metric)):
            return result
        value = self.reported(run).get(metric)
        return None if value is None else Result(value, value, value)

    def _field(self, run: Run, name: str) -> Cell:
        holder: object = run
        if name in NOTE_FIELDS:
            holder = self.notes.get(run.name, NO_NOTES)
        elif name == "label":
            return self.trainings.label(run)
        elif name in STANDING_FIELDS:
            holder = standing(self.trainings, self.trainings.training(run.name))
        field: Cell = getattr(holder, "text" if name == "notes" else name)
        return field

    def _curve(self, run: Run, metric: str) -> tuple[Run, str]:
        """The run and tag that hold a metric. Keras's are in the runs `train` and `validation` below."""
        if run.has(metric, "scalar"):
            return run, metric
        if isinstance(run, Training):
            return run, next((half + metric for half in _HALVES if run.has(half + metric, "scalar")), metric)
        group, _, tag = metric.partition("/")
        below = self.runs.get(f"{run.name}/{group}".removeprefix("./"))
        return (below, tag) if below and metric in self.reported(run) else (run, metric)
