"""The runs table: which columns there are, the cells of those asked for, and what matters for a metric."""

import functools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, cast, get_args

import numpy as np
from msgspec import Meta, Struct

from mindview.analysis import importance as forest
from mindview.analysis.cells import Cell, Column, Source, as_text
from mindview.analysis.filter_tokens import FilterError
from mindview.analysis.filters import parse_filter
from mindview.errors import BadInput, TooLarge
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.runs import saved
from mindview.queries.runs.hparams import logged, metrics_of
from mindview.readers.formats import natural_key
from mindview.store.run import Run
from mindview.store.saved import NO_NOTES, Notes

MAX_COLUMNS = 100
MAX_IMPORTANCE_HPARAMS = 100

STATISTICS = "last", "min", "max"
RUN_FIELDS = "name", "format", "labels", "notes", "hidden", "mark"


class HparamColumn(Struct, frozen=True):
    name: str
    differs: bool  # Between the runs that have any hyperparameters.


class TableColumns(Struct, frozen=True):
    hparams: list[HparamColumn]
    metrics: list[str]
    common_metrics: list[str]  # Those that suit a comparison, as many of the runs have them.


class ColumnCells(Struct, frozen=True):
    column: str
    cells: list[Float | str | bool | tuple[str, ...] | None]


class RunsTable(Struct, frozen=True):
    runs: list[str]
    total: int  # Before filtering.
    columns: list[ColumnCells]


class FilterProblem(Struct, frozen=True):
    message: str
    start: int  # In characters (code points), from 0.
    end: int


class FilterCheck(Struct, frozen=True):
    problem: FilterProblem | None


def columns(logs: Logs) -> TableColumns:
    """The hyperparameters and metrics of all runs. No series is read for this."""
    cells = _Cells(logs)
    names = cells.names()
    configured = [hparams for run in cells.runs.values() if (hparams := logged(logs, run).hparams)]
    return TableColumns(
        [
            HparamColumn(name, _differ([hparams.get(name) for hparams in configured]))
            for name in sorted(names["hparam"], key=natural_key)
        ],
        sorted(names["last"], key=natural_key),
        sorted(cells.common_metrics(), key=natural_key),
    )


def table(
    logs: Logs,
    column: Annotated[Sequence[str], Meta(max_length=MAX_COLUMNS)] = (),
    filter: str = "",
    run: Sequence[str] = (),
) -> RunsTable:
    """The runs that pass a filter, with columns such as `hparam:lr`, `min:loss` and `run:labels`."""
    wanted, runs, cells = [_column(name) for name in column], logs.runs(run), _Cells(logs)
    passing = cells.passing(runs, filter)
    filled = [ColumnCells(str(each), cells.column(passing, each)) for each in wanted]
    return RunsTable([each.name for each in passing], len(runs), filled)


def check_filter(logs: Logs, filter: str = "") -> FilterCheck:
    """What is wrong with a filter and where, if anything is."""
    try:
        _Cells(logs).passing([], filter)
    except FilterError as error:
        return FilterCheck(FilterProblem(error.reason, error.start, error.end))
    return FilterCheck(None)


def importance(
    logs: Logs, metric: str, filter: str = "", run: Sequence[str] = (), hparam: Sequence[str] = ()
) -> forest.Importance:
    """How much each hyperparameter, or each one named, matters for a column such as `max:val/accuracy`."""
    target, runs, cells = _column(metric), logs.runs(run), _Cells(logs)
    if target.source not in STATISTICS:
        raise BadInput(f"{metric!r} is not a metric. Use last:, min: or max: and its name.", "bad_parameter")
    runs = [each for each in cells.passing(runs, filter) if logged(logs, each).hparams]
    names = {name for each in runs for name in logged(logs, each).hparams}
    varying = {}
    for name in sorted(names.intersection(hparam or names)):
        if _differ(values := cells.column(runs, Column("hparam", name))):
            varying[name] = values
        if len(varying) > MAX_IMPORTANCE_HPARAMS:
            raise TooLarge(f"More than {MAX_IMPORTANCE_HPARAMS} hyperparameters differ. Name those to weigh.")
    return forest.importance(varying, cells.column(runs, target))


def _column(spelling: str) -> Column:
    source, colon, name = spelling.partition(":")
    if not colon or source not in get_args(Source) or (source == "run" and name not in RUN_FIELDS):
        raise BadInput(
            f"{spelling!r} is not a column. Write hparam:NAME, last:TAG, min:TAG, max:TAG, "
            f"or run: and one of {', '.join(RUN_FIELDS)}.",
            "bad_parameter",
        )
    return Column(cast(Source, source), name)


def _differ(cells: Sequence[Cell]) -> bool:
    # As text, so that NaN equals NaN.
    return len({cell if cell is None else as_text(cell) for cell in set(cells)}) > 1


class _Cells:
    """The table during one request. A cell is computed only when it is asked for."""

    def __init__(self, logs: Logs) -> None:
        snapshot = logs.snapshot()
        self.logs, self.runs, self.loading = logs, snapshot.runs, snapshot.loading
        self.reported = functools.cache(lambda run: metrics_of(logs, run, self.runs))

    @functools.cached_property
    def notes(self) -> dict[str, Notes]:
        """Read on first use, so that unreadable saved data fails only the requests that are about it."""
        return saved.notes(self.logs).notes

    def names(self) -> dict[Source, Collection[str]]:
        hparams: set[str] = set()
        metrics: set[str] = set()
        for run in self.runs.values():
            hparams.update(logged(self.logs, run).hparams)
            metrics.update(run.tags("scalar"), self.reported(run))
        return {"run": RUN_FIELDS, "hparam": hparams, "last": metrics, "min": metrics, "max": metrics}

    def common_metrics(self) -> list[str]:
        """At least half as common as the commonest, among the runs with hyperparameters if those have any."""
        configured = [run for run in self.runs.values() if logged(self.logs, run).hparams]
        counts = self._count_metrics(configured) or self._count_metrics(self.runs.values())
        most = max(counts.values(), default=0)
        return [name for name, count in counts.items() if 2 * count >= most]

    def _count_metrics(self, runs: Iterable[Run]) -> Counter[str]:
        return Counter(name for run in runs for name in {*run.tags("scalar"), *self.reported(run)})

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
            return logged(self.logs, run).hparams.get(name)
        if source == "run":
            return self._field(run, name)
        if curve := self._curve(run, name):
            return _statistics(self.logs, *curve)[STATISTICS.index(source)]
        return self.reported(run).get(name)

    def _field(self, run: Run, name: str) -> Cell:
        field: Cell = (
            getattr(run, name)
            if name in ("name", "format")
            else getattr(self.notes.get(run.name, NO_NOTES), "text" if name == "notes" else name)
        )
        return field

    def _curve(self, run: Run, metric: str) -> tuple[Run, str] | None:
        """The run and tag that hold a metric. Keras's are in the runs `train` and `validation` below."""
        if run.has(metric, "scalar"):
            return run, metric
        group, _, tag = metric.partition("/")
        below = self.runs.get(f"{run.name}/{group}".removeprefix("./"))
        return (below, tag) if below and below.has(tag, "scalar") and metric in self.reported(run) else None


def _statistics(logs: Logs, run: Run, tag: str) -> tuple[float | None, ...]:
    """A series' last, least and greatest value. NaN is an extreme only where there is nothing else."""

    def read() -> tuple[float | None, ...]:
        points = logs.scalars(run, tag)
        if points is None or not len(values := points.values):
            return (None,) * len(STATISTICS)
        return float(values[-1]), float(np.fmin.reduce(values)), float(np.fmax.reduce(values))

    return logs.remember(run, (_statistics, tag), read)
