"""Parse a large block of tidy CSV by columns, many times faster than by rows and with the same result."""

import io
from typing import Any

import numpy as np
from arro3 import compute
from arro3.core import Array, DataType, Field, Schema
from arro3.io import read_csv
from numpy.typing import NDArray

from mindview.readers.trackers.cells import FIRST_MILLISECOND, FIRST_TIME, LAST_MILLISECOND, wall_time
from mindview.readers.trackers.lines import Block
from mindview.readers.trackers.plan import Plan
from mindview.readers.trackers.points import all_whole

Column = tuple[NDArray[np.float64], Any]  # Its values, and an index of the rows that have one.
_ALL = slice(None)
_CACHED_ROWS = 2048  # The library's own buffers then stay in the processor's cache.


def _numbers(cells: Array) -> Column:
    if not cells.null_count:
        return cells.to_numpy(), _ALL
    filled = compute.is_not_null(cells)
    return compute.filter(cells, filled).to_numpy(), filled.to_numpy()


def parse(
    plan: Plan, block: Block, rows_before: int
) -> tuple[NDArray[np.int64], Any, dict[str, Column]] | None:
    """The steps, the wall times and the other columns; or None if any row needs a closer look."""
    layout = plan.layout
    raw = block.raw.split(block.source.line_end, max(layout.header_lines - block.first_line, 0))[-1]
    if plan.prefix or layout.encoding != "utf-8" or b'"' in raw or b"#" in raw or layout.separator == " ":
        return None
    if layout.decimal == ",":
        if b"." in raw or layout.separator == ",":
            return None
        raw = raw.replace(b",", b".")
    types = [DataType.string() if name in plan.texts else DataType.float64() for name in layout.columns]
    schema = Schema([Field(str(index), each, nullable=True) for index, each in enumerate(types)])
    try:
        reader = read_csv(
            io.BytesIO(raw), schema, has_header=False, delimiter=layout.separator, batch_size=_CACHED_ROWS
        )
        [batch] = reader.read_all().combine_chunks().to_batches()
    except Exception:  # The library raises nothing narrower.
        return None
    block.line_count = int(np.count_nonzero(np.frombuffer(block.raw, np.uint8) == ord(layout.newline)))
    cells = {name: batch.column(index) for index, name in enumerate(layout.columns)}
    columns = {name: _numbers(each) for name, each in cells.items() if name not in plan.texts}
    steps, filled = columns.get(plan.step or "", (np.empty(0), None))
    if plan.step is None:
        steps = np.arange(rows_before, rows_before + batch.num_rows, dtype=np.float64)
        if all(filled is not _ALL for _, filled in columns.values()):
            return None  # An empty row does not count.
    elif filled is not _ALL or not all_whole(steps):
        return None
    times = None
    if plan.time in columns:
        times, (logged, filled) = np.zeros(len(steps)), columns[plan.time]
        seconds = np.where(logged >= FIRST_MILLISECOND, logged / 1000, logged)
        times[filled] = np.where((logged >= FIRST_TIME) & (logged < LAST_MILLISECOND), seconds, 0)
    elif plan.time in cells:
        times = np.array([wall_time(cell) for cell in cells[plan.time].to_pylist()])
    return steps.astype(np.int64), times, columns
