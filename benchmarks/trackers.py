"""Time the first open of a W&B log, an MLflow database and a CSV file, each against its own library.

Both sides are timed in two ways: the reading alone, after the imports; and from the start of the command,
until the library has returned or MindView's server has every point.
The last case puts a data set beside event files.
"""

import json
import os
import sqlite3
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.corpus import EPOCH
from benchmarks.harness import Report, median_seconds, mindview, program, report, require
from mindview.demo.writers import TensorBoardWriter
from mindview.proto import wandb_pb2
from mindview.readers.trackers.fragments import BLOCK_BYTES, FIRST, HEADER_BYTES, LAST, MIDDLE, WHOLE

KEYS = [f"train/metric_{number}" for number in range(10)]
LAST_WANDB_WITH_A_READER = "wandb==0.22.3"
OFFLINE = {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false", "MLFLOW_DISABLE_TELEMETRY": "true"}

# Each script gets a path, and defines `read`, which returns the number of points.
TIMED = "\nimport time\nstarted = time.perf_counter()\nprint(read(), time.perf_counter() - started)"
WANDB_READER = """
import json, sys
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.internal.datastore import DataStore
def read():
    store, rows = DataStore(), []
    store.open_for_scan(sys.argv[1])
    while (data := store.scan_data()) is not None:
        if items := Record.FromString(data).history.item:
            rows.append({".".join(item.nested_key): json.loads(item.value_json) for item in items})
    return sum(len(row) - 3 for row in rows)
"""
MLFLOW_CLIENT = """
import sys
from mlflow import MlflowClient
client = MlflowClient(f"sqlite:///{sys.argv[1]}")
"""
MLFLOW_READER = f"""{MLFLOW_CLIENT}
def read():
    runs = client.search_runs(["0"])
    return sum(len(client.get_metric_history(r.info.run_id, key)) for r in runs for key in r.data.metrics)
"""
PANDAS_READER = """
import sys, pandas
def read():
    return int(pandas.read_csv(sys.argv[1], index_col="step").count().sum())
"""
MINDVIEW_READER = """
import sys, tempfile, mindview.api
from mindview.logs.folder import Logs
def read():
    with tempfile.TemporaryDirectory() as workspace, Logs.read(sys.argv[1], workspace) as logs:
        return sum(run.points for run in logs.runs())
"""


def run(*command: object, path: str = "") -> str:
    environment = {**os.environ, **OFFLINE, "PYTHONPATH": path}
    return subprocess.run(
        list(map(str, command)), env=environment, check=True, capture_output=True, text=True
    ).stdout


class Times(NamedTuple):
    reading: float
    command: float


def script_times(script: str, log: Path, points: int, repeats: int, path: str = "") -> Times:
    found = []
    for _ in range(repeats):
        started = time.perf_counter()
        count, reading = run(sys.executable, "-c", script + TIMED, log, path=path).split()
        found.append((float(reading), time.perf_counter() - started))
        require(int(count) == points, "A reader lost points.")
    return Times(*map(statistics.median, zip(*found, strict=True)))


def our_times(folder: Path, points: int, repeats: int) -> Times:
    reading = script_times(MINDVIEW_READER, folder, points, repeats).reading
    return Times(reading, opening_seconds(folder, points, repeats))


def compare(
    row: Callable[[str, float, float, float], None], name: str, ours: Times, theirs: Times, target: float
) -> None:
    row(f"{name}: reading alone", ours.reading, theirs.reading, target)
    row("The same, from the start of the command", ours.command, theirs.command, target)


def opening_seconds(folder: Path, points: int, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as workspace, mindview(folder, Path(workspace)) as server:
            times.append(server.loaded())
            status = server.api("status")
            require((status["points"], status["warnings"]) == (points, []), "MindView lost points.")
    return statistics.median(times)


def wandb_records(rows: int) -> Iterator[bytes]:
    """As wandb 0.32 writes them: two summaries and the row itself, whose keys come in any order."""
    random = np.random.default_rng(0)
    yield wandb_pb2.Record(run={"id": b"bench", "project": b"bench"}).SerializeToString()
    for step in range(rows):
        row = [*zip(KEYS, random.random(10).tolist(), strict=True)]
        row += ("_step", step), ("_timestamp", EPOCH + step / 7), ("_runtime", step / 7)
        items = [wandb_pb2.Item(path=[k.encode()], json=b"%r" % v).SerializeToString() for k, v in row]
        random.shuffle(items)
        for summarised in (items[:2], items):
            summary = wandb_pb2.Record(history={"items": summarised}).SerializeToString()
            yield b"\x1a" + summary[1:]  # The same fields, as record 3.
        yield wandb_pb2.Record(history={"items": items, "step": {"number": step}}).SerializeToString()


def write_wandb(path: Path, rows: int) -> None:
    log = bytearray(b":W&B\xe1\xbe\0")
    for record in wandb_records(rows):
        kinds = WHOLE, FIRST
        while record:
            if (room := BLOCK_BYTES - len(log) % BLOCK_BYTES - HEADER_BYTES) < 0:
                log += bytes(room + HEADER_BYTES)
                continue
            part, record = record[:room], record[room:]
            kind, kinds = kinds[bool(record)], (LAST, MIDDLE)
            log += struct.pack("<IHB", zlib.crc32(bytes([kind]) + part), len(part), kind) + part
    path.parent.mkdir(parents=True)
    path.write_bytes(log)


def wandb(table: Report, folder: Path, rows: int, repeats: int) -> None:
    log, points = folder / "logs/offline-run-20260101_000000-bench/run-bench.wandb", rows * len(KEYS)
    write_wandb(log, rows)
    run(
        program("uv"),
        "pip",
        "install",
        "--python",
        sys.executable,
        "--target",
        folder / "old",
        LAST_WANDB_WITH_A_READER,
    )
    ours, name = our_times(folder / "logs", points, repeats), f"W&B, {rows:,} rows of 10 keys"
    theirs = script_times(WANDB_READER, log, points, repeats, str(folder / "old"))
    compare(table.faster, f"{name}, against wandb's Python reader", ours, theirs, 3)

    def go_reader() -> None:
        answer = run(program("wandb"), "leet", "history", "--keys", ",".join(KEYS), "--bins", 1000, log)
        require(all(key in answer for key in KEYS), "wandb's Go reader lost a key.")

    startup = median_seconds(lambda: run(program("wandb"), "leet", "--help"), repeats)
    whole = median_seconds(go_reader, repeats)
    compare(table.faster, f"{name}, against its Go reader", ours, Times(whole - startup, whole), 1)


def mlflow(table: Report, folder: Path, rows: int, repeats: int) -> None:
    database = folder / "logs/mlflow.db"
    database.parent.mkdir(parents=True)
    create = "print(*(client.create_run('0').info.run_id for _ in range(4)))"
    runs = run(sys.executable, "-c", MLFLOW_CLIENT + create, database).split()
    values, steps = iter(np.random.default_rng(0).random(rows).tolist()), rows // len(runs) // len(KEYS)
    logged = [
        (k, next(values), EPOCH * 1000 + step, id, step) for id in runs for step in range(steps) for k in KEYS
    ]
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.executemany("INSERT INTO metrics VALUES (?, ?, ?, ?, ?, 0)", logged)
        columns = "key, value, timestamp, run_uuid, step, is_nan"
        connection.execute(
            f"INSERT INTO latest_metrics ({columns}) SELECT * FROM metrics WHERE step = {steps - 1}"
        )
    ours = our_times(database.parent, len(logged), repeats)
    theirs = script_times(MLFLOW_READER, database, len(logged), repeats)
    compare(table.faster, f"MLflow SQLite, {len(logged):,} rows, against MlflowClient", ours, theirs, 10)


def csv(table: Report, folder: Path, rows: int, repeats: int) -> None:
    log, points = folder / "logs/metrics.csv", rows * 4
    log.parent.mkdir(parents=True)
    with log.open("w") as file:
        file.write("step,loss,accuracy,lr,grad_norm\n")
        values = np.random.default_rng(0).random((rows, 4)).tolist()
        file.writelines(f"{step},{a},{b},{c},{d}\n" for step, (a, b, c, d) in enumerate(values))
    ours, theirs = our_times(log.parent, points, repeats), script_times(PANDAS_READER, log, points, repeats)
    compare(table.within, f"CSV, {rows:,} rows, against pandas.read_csv", ours, theirs, 2)


def data_set(table: Report, folder: Path, files: int, repeats: int) -> None:
    for number in range(10):
        writer = TensorBoardWriter(folder / f"runs/{number}", EPOCH)
        for step in range(1000):
            writer.scalar("loss", 1 / (step + 1))
            writer.end_step(step, EPOCH + step)
        writer.flush()
    alone = opening_seconds(folder, 10_000, repeats)
    table_rows = "step,length,width,label\n" + "1,0.25,0.5,cat\n" * 500
    for number in range(files):
        path = folder / f"data/class_{number % 100}/sample_{number}.{'csv' if number // 100 % 2 else 'json'}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(table_rows if path.suffix == ".csv" else json.dumps({"boxes": [[0.5] * 4] * 300}))
    table.within(
        f"Event files beside {files:,} CSV and JSON files, against alone",
        opening_seconds(folder, 10_000, repeats),
        alone,
        2,
    )


CASES = {
    "wandb": (wandb, 100_000),
    "mlflow": (mlflow, 200_000),
    "csv": (csv, 1_000_000),
    "data-set": (data_set, 10_000),
}


@click.command(help=__doc__)
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--repeats", default=3, show_default=True)
def main(cases: tuple[str, ...], repeats: int) -> None:
    with report() as table:
        for name in cases or CASES:
            measure, size = CASES[name]
            with tempfile.TemporaryDirectory(prefix="mindview-") as folder:
                os.chdir(folder)  # MLflow makes a folder for artifacts here.
                measure(table, Path(folder), size, repeats)


if __name__ == "__main__":
    main()
