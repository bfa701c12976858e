"""Stream every scalar point as CSV, JSON Lines or Parquet."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.errors import import_extra
from mindview.jsonify import to_json
from mindview.logs.folder import Logs
from mindview.queries.curves.scalars import AllLines, Reading
from mindview.queries.download import Download
from mindview.queries.folder import loaded_runs
from mindview.readers.points import Points
from mindview.spreadsheet import guard_cell
from mindview.store.lines import Line, ReadAs, main_line
from mindview.store.run import Run
from mindview.wording import plural

Format = Literal["csv", "jsonl", "parquet"]
NAME_COLUMNS = "run", "tag"
POINT_COLUMNS = "step", "wall_time", "value"
TEXT_BATCH_ROWS = 20_000
PARQUET_GROUP_ROWS = 500_000


class Rows(NamedTuple):
    names: tuple[str, ...]  # The run, the tag and perhaps the line.
    points: Points


class Selection:
    """The lines to export, which are read only as they are written. No tags means all of them."""

    def __init__(self, runs: Iterable[Run], tags: Sequence[str], read_as: ReadAs, all_lines: bool) -> None:
        self.columns = (*NAME_COLUMNS, "line") if all_lines else NAME_COLUMNS
        self.lines: list[tuple[tuple[str, ...], Line]] = []
        self.replaced = self.in_other_lines = 0
        wanted = set(tags)
        for run in runs:
            for tag in run.tags("scalar"):
                if (not wanted or tag in wanted) and (lines := run.lines(tag, read_as)):
                    chosen = lines if all_lines else [main_line(lines)]
                    self.replaced += sum(line.replaced for line in lines)
                    self.in_other_lines += sum(line.count for line in lines if line not in chosen)
                    names = len(self.columns)
                    self.lines += [
                        ((run.name, tag, line.label)[:names], line) for line in chosen if line.count
                    ]
        self.points = sum(line.count for _, line in self.lines)

    def notices(self) -> list[str]:
        """What is left out, and how the command gets it."""
        others = f"{plural(self.in_other_lines, 'point')} of other jobs or ranks left out: add --all-lines."
        return [set_aside_notice(self.replaced)] * bool(self.replaced) + [others] * bool(self.in_other_lines)

    def batches(self, size: int) -> Iterator[list[Rows]]:
        """Cut long lines and gather short ones, so that each batch but the last has `size` rows."""
        batch, room = [], size
        for names, line in self.lines:
            for points in line.batches():
                while len(points.steps):
                    part, points = points.take(slice(room)), points.take(slice(room, None))
                    batch.append(Rows(names, part))
                    room -= len(part.steps)
                    if not room:
                        yield batch
                        batch, room = [], size
        if batch:
            yield batch


def set_aside_notice(count: int) -> str:
    return f"{plural(count, 'point')} replaced by a resume: `mindview export --all-writes` has every write."


def export(
    logs: Logs,
    format: Format = "csv",
    run: Sequence[str] = (),
    tag: Sequence[str] = (),
    all_writes: bool = False,
    all_lines: AllLines = False,
    read_as: Reading = "auto",
) -> Download:
    """The points of the named runs and tags, or of all, with columns run, tag, step, wall_time and value."""
    loaded_runs(logs, run)  # A file that silently lacks the runs not yet read would be worse than a wait.
    content_type, write = FORMATS[format]
    chosen = Selection(logs.runs(run), tag, "writes" if all_writes else read_as, all_lines)
    headers = {
        "MindView-Replaced": str(chosen.replaced),
        "MindView-In-Other-Lines": str(chosen.in_other_lines),
    }
    return Download(write(chosen), content_type, f"scalars.{format}", headers)


def _lines(chosen: Selection, format_rows: Callable[[Rows], Iterable[bytes]]) -> Iterator[bytes]:
    for batch in chosen.batches(TEXT_BATCH_ROWS):
        yield b"".join([b"".join(format_rows(rows)) for rows in batch])


def _numerals(column: NDArray[Any], *, quotes: bool) -> list[bytes]:
    """The shortest text that reads back as each number, made by the JSON encoder in one call."""
    text = to_json(column)[1:-1]
    return (text if quotes else text.replace(b'"', b"")).split(b",")


def _fill(start: bytes, numbers: bytes, points: Points, *, quotes: bool) -> Iterable[bytes]:
    template = start.replace(b"%", b"%%") + numbers
    return map(template.__mod__, zip(*(_numerals(column, quotes=quotes) for column in points), strict=True))


def _csv_row(cells: Iterable[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(map(guard_cell, cells))
    return text.getvalue().encode(errors="replace")


def write_csv(chosen: Selection) -> Iterator[bytes]:
    def format_rows(rows: Rows) -> Iterable[bytes]:
        names = _csv_row(rows.names).removesuffix(b"\r\n")
        return _fill(names, b",%b,%b,%b\r\n", rows.points, quotes=False)

    yield _csv_row(chosen.columns + POINT_COLUMNS)
    yield from _lines(chosen, format_rows)


def write_jsonl(chosen: Selection) -> Iterator[bytes]:
    def format_rows(rows: Rows) -> Iterable[bytes]:
        names = to_json(dict(zip(chosen.columns, rows.names, strict=True))).removesuffix(b"}")
        return _fill(names, b',"step":%b,"wall_time":%b,"value":%b}\n', rows.points, quotes=True)

    return _lines(chosen, format_rows)


class _Outbox(io.BytesIO):
    """A file that gives up what has been written to it."""

    def drain(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def write_parquet(chosen: Selection) -> Iterator[bytes]:
    # Not a generator itself, so that a missing extra is refused before the first byte is sent.
    modules = (import_extra(name, "parquet", "Parquet export") for name in ("pyarrow", "pyarrow.parquet"))
    return _row_groups(chosen, *modules)


def _row_groups(chosen: Selection, arrow: ModuleType, parquet: ModuleType) -> Iterator[bytes]:
    types = *[arrow.string()] * len(chosen.columns), arrow.int64(), arrow.float64(), arrow.float64()
    schema, outbox = arrow.schema(zip(chosen.columns + POINT_COLUMNS, types, strict=True)), _Outbox()
    with parquet.ParquetWriter(
        outbox, schema, compression="zstd", use_dictionary=list(chosen.columns)
    ) as writer:
        for batch in chosen.batches(PARQUET_GROUP_ROWS):
            named, points = zip(*batch, strict=True)
            owners = np.repeat(np.arange(len(batch)), [len(each.steps) for each in points])
            names = [arrow.array(column).take(owners) for column in zip(*named, strict=True)]
            numbers = [np.concatenate(column) for column in zip(*points, strict=True)]
            writer.write_table(arrow.table(names + numbers, schema=schema))
            yield outbox.drain()
    yield outbox.drain()


FORMATS: dict[str, tuple[str, Callable[[Selection], Iterator[bytes]]]] = {
    "csv": ("text/csv; charset=utf-8", write_csv),
    "jsonl": ("application/jsonl", write_jsonl),
    "parquet": ("application/vnd.apache.parquet", write_parquet),
}
