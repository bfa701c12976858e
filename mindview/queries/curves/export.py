"""Stream every scalar point as CSV, JSON Lines or Parquet."""

import csv
import io
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mindview.errors import import_extra
from mindview.jsonify import to_json
from mindview.logs.folder import Logs
from mindview.queries.download import Download
from mindview.spreadsheet import guard_cell
from mindview.store.run import Run
from mindview.store.series import Points

Format = Literal["csv", "jsonl", "parquet"]
COLUMNS = "run", "tag", "step", "wall_time", "value"
TEXT_BATCH_ROWS = 20_000
PARQUET_GROUP_ROWS = 500_000
LOADING_POLL_SECONDS = 0.05


class Rows(NamedTuple):
    run: str
    tag: str
    points: Points


def export(
    logs: Logs,
    format: Format = "csv",
    run: Sequence[str] = (),
    tag: Sequence[str] = (),
    all_writes: bool = False,
) -> Download:
    """Every point of the named runs and tags, or of all, with columns run, tag, step, wall_time and value."""
    # A file that silently lacks the runs not yet read would be worse than a wait.
    while logs.snapshot().loading and not (run and all(each.state == "CACHED" for each in logs.runs(run))):
        time.sleep(LOADING_POLL_SECONDS)
    content_type, write = FORMATS[format]
    return Download(write(select(logs, logs.runs(run), tag, all_writes)), content_type, f"scalars.{format}")


def select(logs: Logs, runs: Iterable[Run], tags: Sequence[str], all_writes: bool) -> Iterator[Rows]:
    """Read one series at a time. No tags means all of them."""
    wanted = set(tags)
    for run in runs:
        for tag in run.tags("scalar"):
            if not wanted or tag in wanted:
                points = logs.scalars(run, tag, all_writes=all_writes)
                if points is not None and len(points.steps):
                    yield Rows(run.name, tag, points)


def _batches(series: Iterable[Rows], size: int) -> Iterator[list[Rows]]:
    """Cut long series and gather short ones, so that each batch but the last has `size` rows."""
    batch, room = [], size
    for run, tag, points in series:
        while len(points.steps):
            part, points = points.take(slice(room)), points.take(slice(room, None))
            batch.append(Rows(run, tag, part))
            room -= len(part.steps)
            if not room:
                yield batch
                batch, room = [], size
    if batch:
        yield batch


def _lines(series: Iterable[Rows], format_rows: Callable[[Rows], Iterable[bytes]]) -> Iterator[bytes]:
    for batch in _batches(series, TEXT_BATCH_ROWS):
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


def write_csv(series: Iterable[Rows]) -> Iterator[bytes]:
    def format_rows(rows: Rows) -> Iterable[bytes]:
        names = _csv_row([rows.run, rows.tag]).removesuffix(b"\r\n")
        return _fill(names, b",%b,%b,%b\r\n", rows.points, quotes=False)

    yield _csv_row(COLUMNS)
    yield from _lines(series, format_rows)


def write_jsonl(series: Iterable[Rows]) -> Iterator[bytes]:
    def format_rows(rows: Rows) -> Iterable[bytes]:
        names = to_json({"run": rows.run, "tag": rows.tag}).removesuffix(b"}")
        return _fill(names, b',"step":%b,"wall_time":%b,"value":%b}\n', rows.points, quotes=True)

    return _lines(series, format_rows)


class _Outbox(io.BytesIO):
    """A file that gives up what has been written to it."""

    def drain(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def write_parquet(series: Iterable[Rows]) -> Iterator[bytes]:
    # Not a generator itself, so that a missing extra is refused before the first byte is sent.
    modules = (import_extra(name, "parquet", "Parquet export") for name in ("pyarrow", "pyarrow.parquet"))
    return _row_groups(series, *modules)


def _row_groups(series: Iterable[Rows], arrow: ModuleType, parquet: ModuleType) -> Iterator[bytes]:
    types = arrow.string(), arrow.string(), arrow.int64(), arrow.float64(), arrow.float64()
    schema, outbox = arrow.schema(zip(COLUMNS, types, strict=True)), _Outbox()
    with parquet.ParquetWriter(outbox, schema, compression="zstd", use_dictionary=["run", "tag"]) as writer:
        for batch in _batches(series, PARQUET_GROUP_ROWS):
            runs, tags, points = zip(*batch, strict=True)
            owners = np.repeat(np.arange(len(batch)), [len(each.steps) for each in points])
            names = [arrow.array(column).take(owners) for column in (runs, tags)]
            numbers = [np.concatenate(column) for column in zip(*points, strict=True)]
            writer.write_table(arrow.table(names + numbers, schema=schema))
            yield outbox.drain()
    yield outbox.drain()


FORMATS: dict[str, tuple[str, Callable[[Iterable[Rows]], Iterator[bytes]]]] = {
    "csv": ("text/csv; charset=utf-8", write_csv),
    "jsonl": ("application/jsonl", write_jsonl),
    "parquet": ("application/vnd.apache.parquet", write_parquet),
}
