"""Formats that exist only in tests. A line of a toy log is a step, a tag and a value."""

import json
import sqlite3
from contextlib import closing

from mindview.readers.log_format import Batch, LogFormat, Part, Reader, Unfinished
from mindview.readers.records import Facts

MAGIC = b"toy\n"
reads = []  # The name and the start of each read.


def columns_of(rows):
    points = {}
    for step, tag, value in rows:
        steps, _, values = points.setdefault((tag, "scalar"), ([], None, []))
        steps.append(int(step))
        values.append(float(value))
    return points


class Toy(Reader):
    def recognise(self, file):
        return None if file.listed.size < len(MAGIC) else file.head().startswith(MAGIC) or "it has no title"

    def read(self, file):
        reads.append((file.listed.name, file.end))
        start = max(file.end, len(MAGIC))
        text = file.read(start, file.listed.size - start)
        lines = text[: text.rfind(b"\n") + 1]
        count = int(file.state or 0) + lines.count(b"\n")
        points = columns_of(map(str.split, lines.decode().splitlines()))
        yield Batch(start + len(lines), points, b"%d" % count, Facts(settings={"lines": count}))


class Document(Reader):
    changes = "rewritten"

    def select(self, own, others):
        return [max(own, key=lambda file: file.listed.size)]

    def read(self, file):
        try:
            document = json.loads(file.read(0, file.listed.size))
        except ValueError:
            raise Unfinished from None
        yield Batch(file.listed.size, columns_of(document.pop("rows", ())), facts=Facts(settings=document))


class Database(Reader):
    changes = "database"

    def query(self, file, *query):
        with closing(sqlite3.connect(file.listed.path)) as database:
            return database.execute(*query).fetchall()

    def parts(self, file):
        return {
            run: Part(run, last, 0)
            for run, last in self.query(file, "select run, max(rowid) from t group by run")
        }

    def read(self, file):
        reads.append((file.listed.part, cursor := int(file.state or 0)))
        query = "select rowid, step, 'loss', value from t where run = ? and rowid > ?"
        if rows := self.query(file, query, (file.listed.part, cursor)):
            yield Batch(0, columns_of(row[1:] for row in rows), b"%d" % rows[-1][0])


ROWS = (
    LogFormat("toy", "Toy", r"\.toy$", f"{__name__}:Toy", any_name=True),
    LogFormat("state", "State", r"^state\.doc$", f"{__name__}:Document", below=r"(/save-\d+)?"),
    LogFormat(
        "setup", "Setup", r"^setup\.doc$", f"{__name__}:Document", "inherited", r"/\.setup", hidden=".setup"
    ),
    LogFormat("toys", "Toys", r"\.toys$", f"{__name__}:Database", companion="-wal"),
)
