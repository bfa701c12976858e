"""A trace's tables of operators and kernels."""

import csv
import io
from typing import Annotated, Literal

from msgspec import Meta, Struct

from mindview.errors import NotFound
from mindview.logs.folder import Logs
from mindview.profiles.saved import load_tables
from mindview.profiles.summary import Grouping, Kind, Row
from mindview.queries.download import Download
from mindview.queries.profiles.files import TraceName, trace_file
from mindview.queries.profiles.reading import from_index, summary_of
from mindview.spreadsheet import guard_cell

Search = Annotated[str, Meta(description="Only what holds this text, in any letter case.")]
Group = Annotated[Grouping, Meta(description="Split each name by input shape, module or source line.")]
Order = Literal["name", "detail", "count", "total_us", "self_us", "mean_us", "device_us"]


class OperatorTable(Struct, frozen=True):
    rows: list[Row]
    matches: int  # The rows that the search leaves, and the sum of their self times.
    matches_self_us: float
    self_us: float  # The sum over all rows.


def table(
    logs: Logs,
    trace: TraceName,
    kind: Kind = "operator",
    group: Group | None = None,
    search: Search = "",
    sort: Order = "self_us",
    ascending: bool = False,
    limit: Annotated[int, Meta(ge=0, description="The most rows to send. 0 means all.")] = 0,
) -> OperatorTable:
    """Count, total and self time of operators or kernels."""
    summary = summary_of(logs, trace)
    tables, wanted = summary.tables, search.strip().casefold()
    if group:
        if group not in summary.groupings:
            raise NotFound(f"{trace} records no {group} for its operators.", "not_recorded")
        tables = logs.models.get(
            ("trace tables", trace, group),
            lambda: from_index(logs, trace, lambda path: load_tables(path, group)),
            version=trace_file(logs, trace),
        )
    rows = [
        row for row in tables.of(kind) if wanted in row.name.casefold() or wanted in row.detail.casefold()
    ]
    rows.sort(
        key=lambda row: row.total_us / row.count if sort == "mean_us" else getattr(row, sort),
        reverse=not ascending,
    )
    sums = (round(sum(row.self_us for row in each), 3) for each in (rows, tables.of(kind)))
    return OperatorTable(rows[: limit or None], len(rows), *sums)


def table_csv(
    logs: Logs,
    trace: TraceName,
    kind: Kind = "operator",
    group: Group | None = None,
    search: Search = "",
    sort: Order = "self_us",
    ascending: bool = False,
) -> Download:
    """The same table as CSV."""
    numbers = ["count", "total_us", *(["self_us", "device_us"] if kind == "operator" else [])]
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["name", *([group] if group else []), *numbers])
    for row in table(logs, trace, kind, group, search, sort, ascending).rows:
        texts = (row.name, row.detail) if group else (row.name,)
        writer.writerow([*map(guard_cell, texts), *(getattr(row, each) for each in numbers)])
    return Download(text.getvalue().encode(), "text/csv; charset=utf-8", f"{kind}s.csv")
