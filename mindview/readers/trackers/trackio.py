"""Trackio: one SQLite database for each project."""

from mindview.readers.records import Facts
from mindview.readers.settings import bounded
from mindview.readers.trackers.cells import iso_time
from mindview.readers.trackers.database import Database, DatabaseReader, DatabaseRun, Spans
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.points import PointBuffer, numbers, parse_json
from mindview.readers.trackers.sqlite import Rows


def _object(raw: object) -> dict[str, object] | None:
    try:
        parsed = parse_json(raw) if isinstance(raw, str | bytes) else None
    except ValueError:
        return None
    return parsed if type(parsed) is dict else None


class Trackio(DatabaseReader):
    point_columns = "step, timestamp, metrics"
    signature = b"metrics TEXT NOT NULL"

    def run_column(self, database: Database) -> str | None:
        columns = database.columns("metrics")
        if not {"run_name", "step", "timestamp", "metrics"} <= columns:
            return None
        return "run_id" if "run_id" in columns else "run_name"

    def _configs(self, database: Database) -> tuple[str, bool]:
        column = str(self.run_column(database))
        return column, {column, "config"} <= database.columns("configs")

    def runs(self, database: Database, spans: Spans) -> dict[str, DatabaseRun]:
        column, has_configs = self._configs(database)
        # A config that changes is put in a new row.
        configs = database.spans("configs", column) if has_configs else {}
        found, taken = {}, set()
        last_rows = database.last_rows("run_name, timestamp, step", spans)
        for key in sorted((key for key in last_rows if type(key) is str), key=spans.__getitem__):
            name, time, _ = map(str, last_rows[key])
            facts = updated(Facts(), id=key if column == "run_id" else None, name=name)
            place = f"{name}-{key[:8]}" if name in taken else name
            found[key] = DatabaseRun(
                place, facts, iso_time(time), spans[key], (last_rows[key], configs.get(key))
            )
            taken.add(name)
        return found

    def with_settings(self, database: Database, key: str, facts: Facts) -> Facts:
        column, has_configs = self._configs(database)
        rows = database.rows(f"SELECT config FROM configs WHERE {column} = ?", key) if has_configs else []
        config = (_object(rows[-1][0]) if rows else None) or {}
        settings = bounded({name: value for name, value in config.items() if not name.startswith("_")})
        details = {"Command": str(config.get("_Command") or "")}
        return updated(facts, details, settings=settings, group=str(config.get("_Group") or ""))

    def add(self, points: PointBuffer, rows: Rows) -> list[int]:
        invalid = []
        for rowid, step, time, logged in rows:
            if type(step) is int and (row := _object(logged)) is not None:
                points.add(step, iso_time(str(time)), numbers(row))
            else:
                invalid.append(rowid)
        return invalid
