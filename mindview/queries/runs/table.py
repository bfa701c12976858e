"""The runs table: which columns there are, the cells of those asked for, and what matters for a metric."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from mindview.analysis import importance as forest
from mindview.analysis.cells import Column, difference
from mindview.analysis.filter_tokens import FilterError
from mindview.analysis.roles import direction
from mindview.analysis.trainings.expressions import ExpressionError, UnknownTag, parse_expression
from mindview.analysis.trainings.metrics import main_tags
from mindview.analysis.trainings.settings import differ, differing, telling
from mindview.errors import BadInput, TooLarge
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.runs.cells import Cells, column_named
from mindview.queries.runs.hparams import logged
from mindview.queries.runs.trainings import by_training
from mindview.readers.formats import natural_key

MAX_COLUMNS = 100
MAX_IMPORTANCE_HPARAMS = 100

Value = Float | str | bool | tuple[str, ...] | None


class HparamColumn(Struct, frozen=True):
    name: str
    differs: bool  # Between the runs that have any hyperparameters.
    telling: bool  # It differs, and is no path, name or time.


class TableColumns(Struct, frozen=True):
    hparams: list[HparamColumn]
    metrics: list[str]
    common_metrics: list[str]  # Those that suit a comparison, as many of the runs have them.
    main: str | None  # The column of the main validation metric, such as `min:val_loss`.
    training_loss: str | None
    validation_loss: str | None


class ColumnCells(Struct, frozen=True):
    column: str
    cells: list[Value]
    baseline: Value = None
    differences: list[Float | None] | None = None  # Each cell less the baseline's, where both are numbers.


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


class ExpressionCheck(Struct, frozen=True):
    problem: FilterProblem | None
    tags: list[str]


def columns(logs: Logs, run: Sequence[str] = ()) -> TableColumns:
    """The hyperparameters and metrics of all runs, and which matter among those named. No series is read."""
    cells, runs = Cells(logs), logs.runs(run)
    configured = [hparams for each in runs if (hparams := logged(logs, each).hparams)]
    varied, shown = set(differing(configured)), set(telling(configured))
    main = main_tags([cells.metrics_in(each) for each in runs])
    # Those that suit a comparison: among the runs with hyperparameters, if those have any metrics.
    counts = cells.count_metrics(each for each in runs if logged(logs, each).hparams)
    counts = counts or cells.count_metrics(runs)
    most = max(counts.values(), default=0)
    return TableColumns(
        [
            HparamColumn(name, name in varied, name in shown)
            for name in sorted(cells.hparams, key=natural_key)
        ],
        sorted(cells.metrics, key=natural_key),
        sorted((name for name, count in counts.items() if 2 * count >= most), key=natural_key),
        main.metric and f"{direction(main.metric)}:{main.metric}",
        main.training_loss,
        main.validation_loss,
    )


def table(
    logs: Logs,
    column: Annotated[Sequence[str], Meta(max_length=MAX_COLUMNS)] = (),
    filter: str = "",
    run: Sequence[str] = (),
    baseline: Annotated[str, Meta(description="Give each number's difference from this run's.")]
    | None = None,
) -> RunsTable:
    """The runs that pass a filter, with columns such as `hparam:lr`, `min:loss` and `at:acc@min:loss`."""
    wanted, runs, cells = [column_named(name) for name in column], logs.runs(run), Cells(logs)
    passing, pinned = cells.passing(runs, filter), None if baseline is None else logs.run(baseline)
    filled = []
    for each in wanted:
        own, base = cells.column(passing, each), cells.cell(pinned, each) if pinned else None
        differences = [difference(cell, base) for cell in own] if pinned else None
        filled.append(ColumnCells(str(each), own, base, differences))
    return RunsTable([each.name for each in passing], len(runs), filled)


def check_filter(logs: Logs, filter: str = "") -> FilterCheck:
    """What is wrong with a filter and where, if anything is."""
    try:
        Cells(logs).passing([], filter)
    except FilterError as error:
        return FilterCheck(FilterProblem(error.reason, error.start, error.end))
    return FilterCheck(None)


def check_expression(logs: Logs, text: str = "") -> ExpressionCheck:
    """What is wrong with a derived curve's expression and where, or else the tags that it names."""
    tags = {tag for run in by_training(logs).runs() for tag in run.tags("scalar")}
    try:
        return ExpressionCheck(None, parse_expression(text, tags.__contains__).tags)
    except ExpressionError as error:
        hint = error.hint(tags) if isinstance(error, UnknownTag) else ""
        return ExpressionCheck(FilterProblem(error.reason + hint, error.start, error.end), [])


def importance(
    logs: Logs, metric: str, filter: str = "", run: Sequence[str] = (), hparam: Sequence[str] = ()
) -> forest.Importance:
    """How much each hyperparameter, or each one named, matters for a column such as `max:val/accuracy`."""
    target, runs, cells = column_named(metric), logs.runs(run), Cells(logs)
    if target.source in ("run", "hparam"):
        raise BadInput(f"{metric!r} is not a metric. Use last:, min: or max: and its name.", "bad_parameter")
    runs = [each for each in cells.passing(runs, filter) if logged(logs, each).hparams]
    names = {name for each in runs for name in logged(logs, each).hparams}
    varying = {}
    for name in sorted(names.intersection(hparam or names)):
        if differ(values := cells.column(runs, Column("hparam", name))):
            varying[name] = values
        if len(varying) > MAX_IMPORTANCE_HPARAMS:
            raise TooLarge(f"More than {MAX_IMPORTANCE_HPARAMS} hyperparameters differ. Name those to weigh.")
    return forest.importance(varying, cells.column(runs, target))
