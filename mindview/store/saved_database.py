"""Open the SQLite file of saved data at the current schema, or say why that cannot be done."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from mindview.errors import BadInput

FILE_NAME = "saved.sqlite3"
BUSY_SECONDS = 10  # How long to wait for another server's write.

# The schema version is the number of migrations applied. Released ones never change: append another.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE notes (
            logdir TEXT NOT NULL, run TEXT NOT NULL,
            text TEXT NOT NULL, labels TEXT NOT NULL, hidden INTEGER NOT NULL, mark INTEGER NOT NULL,
            PRIMARY KEY (logdir, run)
        )""",
        """CREATE TABLE views (
            logdir TEXT NOT NULL, name TEXT NOT NULL,
            query TEXT NOT NULL, updated REAL NOT NULL,
            PRIMARY KEY (logdir, name)
        )""",
    ),
    (
        """CREATE TABLE choices (
            logdir TEXT NOT NULL, run TEXT NOT NULL, label TEXT NOT NULL, training TEXT NOT NULL,
            PRIMARY KEY (logdir, run)
        )""",
    ),
]


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Reading neither creates nor upgrades the file: a missing or older one is migrated in memory."""
    with _explained(path, "read"), closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        if path.exists():
            with closing(_connect(path)) as database:
                database.execute("BEGIN")
                if _version(database, path) == len(MIGRATIONS):
                    yield database
                    return
                database.backup(copy)
        _migrate(copy, path)
        yield copy


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, migrations included. Other servers wait for it, and an error undoes all of it."""
    with _explained(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_connect(path)) as database:
            database.execute("BEGIN IMMEDIATE")
            _migrate(database, path)
            yield database
            database.execute("COMMIT")


def _connect(path: Path) -> sqlite3.Connection:
    # Closing a writable connection can fold a write-ahead log into the file, so a newer release's file
    # is turned away read-only. Whatever else stops this first look, such as a missing file or a journal
    # left by a crash, the writable connection mends or meets again.
    uri = f"{path.absolute().as_uri()}?mode=ro"
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True)) as database,
    ):
        _version(database, path)
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise BadInput(
            f"{path} was written by a newer release of MindView (schema {version}; this one reads up to "
            f"{len(MIGRATIONS)}) and is left untouched. Upgrade MindView, or use another --workspace.",
            "saved_data_too_new",
        )
    return version


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    version = _version(database, path)
    if version < 1 and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("it is not a MindView database")
    for number, statements in enumerate(MIGRATIONS[version:], version + 1):
        for statement in statements:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {number}")


@contextmanager
def _explained(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(
            f"Cannot {verb} notes and saved views in {path}: {reason}. "
            "Check the file and its folder, or use another --workspace.",
            "saved_data_unavailable",
        ) from error
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(
            f"{path} is damaged: {error}. Restore it from a backup, or move it away to start afresh.",
            "saved_data_damaged",
        ) from error
