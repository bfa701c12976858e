"""Follow a database that holds many runs, whose points are the rows of a table named `metrics`."""

import os
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from mindview.readers.log_format import Batch, LogFile, Part, Reader, Unfinished
from mindview.readers.records import Facts
from mindview.readers.trackers.copies import is_copy
from mindview.readers.trackers.points import PointBuffer
from mindview.readers.trackers.sqlite import Rows, Snapshots

MAGIC = b"SQLite format 3\0"
SCHEMA_BYTES = 1 << 20  # The first tables are defined within this.
MAX_ASKED_BYTES = 16 << 20

Spans = dict[Any, tuple[int, int]]  # The first and last rowid of each run.


def _fingerprint(value: object) -> int:
    return zlib.crc32(ascii(value).encode())


class Database(Snapshots):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.runs: dict[str, DatabaseRun] = {}  # As last listed, by key.
        self._spans: dict[str, tuple[int, int, Spans]] = {}

    def columns(self, table: str) -> set[str]:
        """Empty for a view, which could compute without end."""
        tables = "sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?"
        return {name for (name,) in self.rows(f"SELECT c.name FROM {tables}", table)}

    def mark(self, table: str, rowid: int) -> int:
        """Changes when the database is replaced or its rows are renumbered, which spoils a cursor."""
        row = self.rows(f"SELECT * FROM {table} WHERE rowid = ?", rowid)
        return _fingerprint((os.stat(self.path).st_ino, row))

    def spans(self, table: str, run_column: str) -> Spans:
        """Only the rows that are new since the last call are looked at."""
        cursor, mark, known = self._spans.get(table, (0, 0, {}))
        cursor, spans = (cursor, dict(known)) if mark == self.mark(table, cursor) else (0, {})
        page = f"SELECT {run_column} run, rowid id FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {{page}}"
        [(last,)] = self.rows(f"SELECT coalesce(max(rowid), 0) FROM {table}")
        while cursor < last and (
            found := self.rows(f"SELECT run, min(id), max(id) FROM ({page}) GROUP BY run", cursor)
        ):
            for run, first, final in found:
                spans[run] = spans.get(run, (first,))[0], final
                cursor = max(cursor, final)
        self._spans[table] = cursor, self.mark(table, cursor), spans
        return spans

    def last_rows(self, columns: str, spans: Spans) -> dict[Any, tuple[Any, ...]]:
        """Of each run that still has points."""
        runs = {last: run for run, (_, last) in spans.items()}
        found = self.rows(f"SELECT rowid, {columns} FROM metrics WHERE rowid IN ({','.join(map(str, runs))})")
        return {runs[row[0]]: row[1:] for row in found}


class DatabaseRun(NamedTuple):
    name: str  # Below the database's own.
    facts: Facts
    updated: float
    span: tuple[int, int] = 0, 0
    changes: object = None  # Anything else that changes when the run does.


class DatabaseReader(Reader):
    changes = "database"
    point_columns: str  # Of `metrics`, as `add` gets them after the rowid.
    signature: bytes  # Found in the schema.

    def run_column(self, database: Database) -> str | None:
        """The column of `metrics` that names the run, or None if the database is another program's."""
        raise NotImplementedError

    def runs(self, database: Database, spans: Spans) -> dict[str, DatabaseRun]:
        """By their values of the run column."""
        raise NotImplementedError

    def with_settings(self, database: Database, key: str, facts: Facts) -> Facts:
        raise NotImplementedError

    def add(self, points: PointBuffer, rows: Rows) -> list[int]:
        """Return the rowids of the rows that are not valid."""
        raise NotImplementedError

    def recognise(self, file: LogFile) -> bool | str | None:
        if is_copy(file) or not MAGIC.startswith(file.head(len(MAGIC))):
            return False
        # Asking may take a copy, which another program's large database is not worth.
        if not file.local or file.listed.size > MAX_ASKED_BYTES:
            if self.signature not in file.head(SCHEMA_BYTES):
                return False
            if not file.local:
                return True
        try:
            if self.run_column(self._database(file)):
                return True
        except Unfinished:
            return None
        except ValueError as error:
            return self.signature in file.head(SCHEMA_BYTES) or f"SQLite cannot read it: {error}"
        file.shared.pop((type(self), file.listed.path), None)
        return False

    def _database(self, file: LogFile) -> Database:
        if not file.local:
            raise ValueError("a database must be on a local or mounted disk, so copy it to one")
        key = type(self), file.listed.path
        database: Database = file.shared.get(key) or file.shared.setdefault(key, Database(file.listed.path))
        return database

    def parts(self, file: LogFile) -> Mapping[str, Part]:
        database = self._database(file)
        column = self.run_column(database)
        database.runs = runs = self.runs(database, database.spans("metrics", column)) if column else {}
        inode = os.stat(database.path).st_ino
        return {run.name: Part(key, _fingerprint((inode, run)), run.updated) for key, run in runs.items()}

    def read(self, file: LogFile) -> Iterator[Batch]:
        database, key = self._database(file), file.listed.part
        if not database.runs:
            self.parts(file)
        if (run := database.runs.get(key)) is None:
            raise Unfinished
        cursor, mark = msgspec.msgpack.decode(file.state) if file.state else (0, 0)
        reset = bool(cursor) and mark != database.mark("metrics", cursor)
        cursor, points = 0 if reset else cursor, PointBuffer(file)
        facts = self.with_settings(database, key, run.facts)
        query = (
            f"SELECT rowid, {self.point_columns} FROM metrics WHERE rowid > ? AND rowid <= ? "
            f"AND {self.run_column(database)} = ? ORDER BY rowid LIMIT {{page}}"
        )
        first, last = run.span
        while True:
            rows = database.rows(query, max(cursor, first - 1), last, key) if cursor < last else []
            cursor = rows[-1][0] if rows else cursor
            invalid = self.add(points, rows)
            faults = [
                (None, 0, f"Skipped row {row:,} of {file.listed.name}: it is not valid.") for row in invalid
            ]
            state = msgspec.msgpack.encode((cursor, database.mark("metrics", cursor)))
            yield Batch(0, points.take(), state, facts, faults, reset=reset)
            if not rows or cursor >= last:
                return
            reset = False
