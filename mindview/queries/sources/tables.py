"""The tables that a run logged, a page of rows at a time."""

from typing import Annotated

from msgspec import Meta, Struct

from mindview.errors import BadInput
from mindview.logs.folder import Logs
from mindview.queries.summaries.items import ItemSeries, Step
from mindview.readers.values.tables import Cell, decode_table


class TablePage(Struct, frozen=True):
    steps: list[int]  # At which the tag has a table.
    step: int
    columns: list[str]
    rows: list[list[Cell]]
    total: int  # Rows that fit the search.


def _order(cell: Cell) -> tuple[bool, float | str]:
    return isinstance(cell, str), cell if isinstance(cell, str) else float(cell or 0)


def logged_table(
    logs: Logs,
    run: str,
    tag: str,
    step: Step | None = None,
    search: Annotated[str, Meta(description="Only rows that hold this text, in any case.")] = "",
    sort: Annotated[int, Meta(ge=0, description="The index of a column.")] | None = None,
    descending: bool = False,
    offset: Annotated[int, Meta(ge=0)] = 0,
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100,
) -> TablePage:
    """A table that was logged at a step, or with no step the last. Empty cells sort last."""
    series = ItemSeries(logs, run, tag, "table")
    item = series.at(step)
    key = "table", item.file.path, item.offset, tag
    table = logs.models.get(key, lambda: series.decode(item, decode_table), version=series.run.generation)
    rows, wanted = table.rows, search.casefold()
    if wanted:
        rows = [
            row for row in rows if any(wanted in str(cell).casefold() for cell in row if cell is not None)
        ]
    if sort is not None:
        if sort >= len(table.columns):
            raise BadInput(f"The table has {len(table.columns)} columns, so there is no column {sort}.")
        filled = sorted(
            (row for row in rows if row[sort] is not None),
            key=lambda row: _order(row[sort]),
            reverse=descending,
        )
        rows = filled + [row for row in rows if row[sort] is None]
    steps = list(dict.fromkeys(each.step for each in series.items))
    return TablePage(steps, item.step, table.columns, rows[offset : offset + limit], len(rows))
