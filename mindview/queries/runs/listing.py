"""One row for each training, with its settings and the results of every metric."""

import math
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from mindview.analysis.cells import Cell, Column, as_number, as_text
from mindview.analysis.filter_tokens import FilterError
from mindview.analysis.filters import parse_column
from mindview.analysis.roles import direction
from mindview.analysis.trainings.metrics import main_tags
from mindview.analysis.trainings.settings import telling
from mindview.analysis.trainings.state import State
from mindview.errors import BadInput
from mindview.jsonify import Float
from mindview.logs.folder import Logs
from mindview.queries.runs.cells import Cells
from mindview.queries.runs.results import Result
from mindview.queries.runs.trainings import TrainingSummary, by_training, summary_of
from mindview.readers.formats import natural_key
from mindview.store.run import Run

Sort = Annotated[
    str, Meta(description="A column, such as `min(val_loss)`. It rises, but `max(…)` falls. `-` reverses it.")
]


class Row(Struct, frozen=True):
    name: str
    label: str
    folders: list[str]
    state: State
    last_step: int | None
    updated: float
    progress: Float | None
    seconds_left: Float | None
    hparams: dict[str, Float | str | bool]
    metrics: dict[str, Result]


_OWN_FIELDS = Row.__struct_fields__[:-2]


class Listing(Struct, frozen=True):
    runs: list[Row]


class Brief(Struct, frozen=True):
    trainings: list[TrainingSummary]
    total: int  # Before filtering.
    settings: list[str]
    columns: dict[Column, list[Cell]]


def frame_columns(logs: Logs, filter: str, sort: str) -> dict[str, list[object]]:
    """The listing as a flat table. Settings and results are named as filters name them."""
    rows = listing(logs, filter, sort).runs
    flat = [
        {name: getattr(row, name) for name in _OWN_FIELDS}
        | {f"hparam({name})" if name in _OWN_FIELDS else name: value for name, value in row.hparams.items()}
        | {
            f"{part}({tag})": value
            for tag, each in row.metrics.items()
            for part, value in asdict(each).items()
        }
        for row in rows
    ]
    names = dict.fromkeys(
        [*_OWN_FIELDS, *(name for row in rows for name in row.hparams if name not in _OWN_FIELDS)]
    )
    names |= dict.fromkeys(name for row in flat for name in row)
    return {name: [row.get(name) for row in flat] for name in names}


def listing(logs: Logs, filter: str = "", sort: Sort = "") -> Listing:
    """The trainings that pass a filter, with their settings and each metric's last and best values."""
    cells, rows = Cells(by_training(logs)), []
    for run in _chosen(cells, filter, sort):
        own = summary_of(cells.trainings, cells.trainings.training(run.name))
        results = {name: result for name in cells.metrics_in(run) if (result := cells.result(run, name))}
        rows.append(Row(**{name: getattr(own, name) for name in Row.__struct_fields__[:-1]}, metrics=results))
    return Listing(rows)


def brief(logs: Logs, filter: str = "", sort: str = "", column: Sequence[str] = ()) -> Brief:
    """The same trainings, with only what matters: the settings that differ, and the main metric."""
    cells = Cells(by_training(logs))
    runs = _chosen(cells, filter, sort)
    rows = [summary_of(cells.trainings, cells.trainings.training(run.name)) for run in runs]
    asked = [typed_column(cells, text) for text in (sort.strip().removeprefix("-"), *column) if text]
    own = [main_tags([cells.metrics_in(run)]).metric for run in runs]
    common = main_tags([cells.metrics_in(run) for run in runs]).metric
    # In a folder of several projects, each training shows its own main metric.
    shared = all(not tag or common in cells.metrics_in(run) for run, tag in zip(runs, own, strict=True))
    bests = [_best_of(tag) for tag in own]
    columns: dict[Column, list[Cell]] = {}
    if not shared:
        columns[Column("run", "Main metric")] = [
            f"{best.source}({best.name})" if best else None for best in bests
        ]
        pairs = list(zip(runs, bests, strict=True))
        columns[Column("run", "Best")] = [cells.cell(run, best) if best else None for run, best in pairs]
        columns[Column("run", "at step")] = [
            cells.cell(run, _step_of(best)) if best else None for run, best in pairs
        ]
    for each in [best, *asked] if shared and (best := _best_of(common)) else asked:
        if each.source != "run" or each.name not in _OWN_FIELDS:
            columns[each] = cells.column(runs, each)
        if each.source in ("min", "max"):
            columns[_step_of(each)] = cells.column(runs, _step_of(each))
    settings = [
        name
        for name in telling([row.hparams for row in rows if row.hparams])
        if ("hparam", name) not in columns and 3 * sum(name in row.hparams for row in rows) >= len(rows)
    ]
    return Brief(rows, len(_trainings(cells)), settings, columns)


def _best_of(metric: str | None) -> Column | None:
    return Column(goal, metric) if metric and (goal := direction(metric)) else None


def _step_of(best: Column) -> Column:
    return Column("min_step" if best.source == "min" else "max_step", best.name)


def _trainings(cells: Cells) -> list[Run]:
    """A folder that holds only model files is a run, but nothing was trained in it."""
    return [run for run in cells.logs.runs() if run.format != "graph"]


def _chosen(cells: Cells, filter: str, sort: str) -> list[Run]:
    """Runs that lack the value, or have NaN, come last in either order."""
    runs = cells.passing(_trainings(cells), filter)
    if not sort.strip():
        return runs
    column = typed_column(cells, sort.strip().removeprefix("-"))
    keys: dict[Run, tuple[bool, float, list[str | int]]] = {}
    for run, cell in zip(runs, cells.column(runs, column), strict=True):
        if cell is not None and not math.isnan((number := as_number(cell)) or 0):
            keys[run] = number is None, number or 0, natural_key(as_text(cell))
    falling = (column.source == "max") != sort.strip().startswith("-")
    return sorted(keys, key=keys.__getitem__, reverse=falling) + [run for run in runs if run not in keys]


def typed_column(cells: Cells, text: str) -> Column:
    try:
        return parse_column(text, cells.names(), complete=not cells.loading)
    except FilterError as error:
        raise BadInput(f"In the column {text!r}: {error.reason}", "bad_parameter") from None
