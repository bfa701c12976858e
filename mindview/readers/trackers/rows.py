"""Parse a block of a table into rows, and note each line or cell that cannot be read."""

import csv
from collections.abc import Iterator

from msgspec.structs import replace

from mindview.readers.records import Fault
from mindview.readers.trackers.cells import Ambiguous, cell_number
from mindview.readers.trackers.layout import Row, column_names, is_header, json_row
from mindview.readers.trackers.lines import Block
from mindview.readers.trackers.plan import Plan

MAX_CELL_LINES = 100  # A quote that is still open after so many lines is damage.


def json_rows(block: Block) -> Iterator[tuple[int, Row]]:
    """Each row, after the index of its line."""
    for index, line in enumerate(block.lines):
        try:
            yield index, json_row(line)
        except ValueError:
            if line.strip() not in ("", "[", "]") and not line.startswith("#"):
                block.skip(index, "it is not a JSON object")


class DelimitedRows:
    """`plan` follows the header, which a restarted script may write again with other columns."""

    def __init__(self, plan: Plan, block: Block) -> None:
        self.plan, self._block = plan, block
        self.open_quote: Fault | None = None

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        for index, cells in self._records():
            columns = self.plan.layout.columns
            if not "".join(cells).strip() or cells[0].startswith("#"):
                continue
            row, unread = self._row(cells)
            if unread and self._is_header(cells):
                layout = replace(self.plan.layout, columns=column_names(cells))
                self.plan = replace(self.plan, layout=layout)
            elif "".join(cells[len(columns) :]).strip() or (
                len(cells) < len(columns) and not self.plan.layout.ragged
            ):
                self._block.skip(index, f"it has {len(cells):,} cells, and the header has {len(columns):,}")
            else:
                if unread and self.plan.step not in unread:
                    name, reason = next(iter(unread.items()))
                    self._block.skip(
                        index, reason, f"{name!r} in " if len(unread) == 1 else f"{len(unread)} cells in "
                    )
                yield index, row

    def _is_header(self, cells: list[str]) -> bool:
        names = column_names(cells)
        return names == self.plan.layout.columns or (
            self.plan.step in names and len(names) > 1 and is_header(cells)
        )

    def _row(self, cells: list[str]) -> tuple[Row, dict[str, str]]:
        plan, decimal = self.plan, self.plan.layout.decimal
        row: Row = {}
        unread = {}
        for name, cell in zip(plan.layout.columns, cells, strict=False):
            if name in plan.texts:
                row[name] = cell.strip()
                continue
            try:
                if (value := cell_number(cell, decimal)) is not None:
                    row[name] = value
            except ValueError as error:
                row[name] = shown = cell.strip()[:40]
                unread[name] = (
                    f"the comma in {shown!r} may mark decimals or thousands, so write a point or none"
                    if isinstance(error, Ambiguous)
                    else f"{shown!r} is not a number"
                )
        return row, unread

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        block, separator = self._block, self.plan.layout.separator
        lines = [line.strip(" \r") for line in block.lines]
        index = max(self.plan.layout.header_lines - block.first_line, 0)
        while index < len(lines):
            start, following = index, (f"{lines[at]}\n" for at in range(index, len(lines)))
            reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    yield index, cells
                    index = start + reader.line_num
            except csv.Error as error:
                if "end of data" in str(error) and len(lines) - index < MAX_CELL_LINES:
                    self.open_quote = block.fault(index, len(lines) - 1, "", "a quote is never closed")
                    block.before(index)
                    return
                block.skip(index, "it has a stray quote, or is not text")
                index += 1
