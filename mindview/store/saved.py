"""What users save about one log folder: notes on runs, choices about trainings, and named views."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from sqlite3 import Connection

import msgspec
from msgspec import Struct

from mindview.errors import NotFound, TooLarge
from mindview.store.saved_database import FILE_NAME, reading, writing

MAX_VIEWS = 500  # Per log folder.


class Notes(Struct, frozen=True):
    text: str
    labels: tuple[str, ...]
    hidden: bool
    mark: int


class Choice(Struct, frozen=True):
    """What the user said of the training that a run belongs to. Empty text leaves it to MindView."""

    label: str = ""
    training: str = ""  # Runs with the same text are one training, and runs with different texts never are.


class SavedView(Struct, frozen=True):
    name: str
    query: str  # The page's query string, which holds all of a view's state.
    updated: float


NO_NOTES = Notes("", (), False, 0)


class SavedData:
    """Holds no connection, so any thread or process can use it at any time."""

    def __init__(self, folder: Path, logdir: str) -> None:
        self.path = folder / FILE_NAME
        # SQLite takes only valid UTF-8, which a folder's name need not be.
        self.logdir = logdir.encode(errors="backslashreplace").decode()

    def notes(self) -> dict[str, Notes]:
        with reading(self.path) as database:
            return self._notes(database)

    def change_notes(self, runs: Iterable[str], changes: Mapping[str, object]) -> dict[str, Notes]:
        """Set these fields of these runs' notes, and keep their other fields."""
        with writing(self.path) as database:
            before = self._notes(database)
            changed = {run: msgspec.structs.replace(before.get(run, NO_NOTES), **changes) for run in runs}
            for run, notes in changed.items():
                database.execute("DELETE FROM notes WHERE logdir = ? AND run = ?", (self.logdir, run))
                if notes != NO_NOTES:
                    labels = msgspec.json.encode(notes.labels).decode()
                    database.execute(
                        "INSERT INTO notes (logdir, run, text, labels, hidden, mark) "
                        "VALUES (?, ?, ?, ?, ?, ?)",
                        (self.logdir, run, notes.text, labels, notes.hidden, notes.mark),
                    )
        return changed

    def choices(self) -> dict[str, Choice]:
        with reading(self.path) as database:
            return self._choices(database)

    def change_choices(self, changes: Mapping[str, Mapping[str, str]]) -> None:
        """Set these fields for each of these runs, and keep their other fields."""
        with writing(self.path) as database:
            before = self._choices(database)
            for run, fields in changes.items():
                choice = msgspec.structs.replace(before.get(run, Choice()), **fields)
                database.execute("DELETE FROM choices WHERE logdir = ? AND run = ?", (self.logdir, run))
                if choice != Choice():
                    database.execute(
                        "INSERT INTO choices (logdir, run, label, training) VALUES (?, ?, ?, ?)",
                        (self.logdir, run, choice.label, choice.training),
                    )

    def views(self) -> list[SavedView]:
        with reading(self.path) as database:
            rows = database.execute("SELECT name, query, updated FROM views WHERE logdir = ?", (self.logdir,))
            return [SavedView(*msgspec.convert(row, tuple[str, str, float])) for row in rows]

    def save_view(self, name: str, query: str) -> SavedView:
        view = SavedView(name, query, time.time())
        with writing(self.path) as database:
            database.execute(
                "INSERT OR REPLACE INTO views (logdir, name, query, updated) VALUES (?, ?, ?, ?)",
                (self.logdir, name, query, view.updated),
            )
            [(count,)] = database.execute("SELECT count(*) FROM views WHERE logdir = ?", (self.logdir,))
            if count > MAX_VIEWS:
                raise TooLarge(f"A log folder can have {MAX_VIEWS} saved views at most. Delete one first.")
        return view

    def delete_view(self, name: str) -> None:
        if all(view.name != name for view in self.views()):
            raise NotFound(f"There is no saved view named {name!r}.", "unknown_view")
        with writing(self.path) as database:
            database.execute("DELETE FROM views WHERE logdir = ? AND name = ?", (self.logdir, name))

    def _choices(self, database: Connection) -> dict[str, Choice]:
        rows = database.execute("SELECT run, label, training FROM choices WHERE logdir = ?", (self.logdir,))
        checked = msgspec.convert(rows.fetchall(), list[tuple[str, str, str]])
        return {run: Choice(label, training) for run, label, training in checked}

    def _notes(self, database: Connection) -> dict[str, Notes]:
        rows = database.execute(
            "SELECT run, text, labels, hidden, mark FROM notes WHERE logdir = ?", (self.logdir,)
        )
        checked = msgspec.convert(rows.fetchall(), list[tuple[str, str, str, int, int]])
        return {
            run: Notes(text, msgspec.json.decode(labels, type=tuple[str, ...]), bool(hidden), mark)
            for run, text, labels, hidden, mark in checked
        }
