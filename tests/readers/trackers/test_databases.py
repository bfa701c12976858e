"""MLflow and Trackio: live databases are followed without a lock on them, or a file made beside them."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from mindview.readers.trackers import sqlite
from mindview.readers.trackers.mlflow import parameter
from tests.support.trackers import curves, spelt, unpack, warnings, write

OLD_TRACKIO = (
    "CREATE TABLE metrics (id INTEGER PRIMARY KEY, timestamp TEXT, run_name TEXT, step INTEGER, metrics TEXT)"
)
INSERT = "INSERT INTO metrics VALUES (NULL, '2026-03-14T10:00:00+00:00', ?, ?, ?)"


def connect(path, journal="delete"):
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript(f"PRAGMA journal_mode = {journal}; PRAGMA synchronous = OFF; {OLD_TRACKIO}")
    return closing(connection)


def log(connection, run, *steps):
    connection.executemany(INSERT, [(run, step, json.dumps({"loss": step})) for step in steps])


def losses(logs):
    logs.refresh()
    return {run.name.rpartition("/")[2]: curves(logs, run.name).get("loss") for run in logs.runs()}


def contents(folder):
    # By another process, since closing a file here would drop the locks of the test's own connection.
    return subprocess.run("cksum *", shell=True, cwd=folder, capture_output=True, check=True).stdout


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_live_database_is_followed_and_left_as_it_is(journal, tmp_path, load):
    folder = tmp_path / "a #?%41 folder"
    with connect(folder / "demo.db", journal) as writer:
        log(writer, "a", 1)
        logs = load(folder)
        assert losses(logs) == {"a": "1:1"}
        log(writer, "b", 5)
        log(writer, "a", 2)
        writer.execute("BEGIN EXCLUSIVE")
        log(writer, "a", 3)
        before = contents(folder)
        assert losses(logs) == {"a": "1:1 2:2", "b": "5:5"}
        assert contents(folder) == before
        writer.execute("COMMIT")
        assert losses(logs) == {"a": "1:1 2:2 3:3", "b": "5:5"}
    assert losses(logs) == losses(load(folder)) == {"a": "1:1 2:2 3:3", "b": "5:5"}
    assert (os.listdir(folder), warnings(logs)) == (["demo.db"], [])


BUSY_WRITER = f"""
import sqlite3, sys, time
connection = sqlite3.connect(sys.argv[1], timeout=0, isolation_level=None)
connection.execute("PRAGMA synchronous = OFF")
for step in range(1, 400):
    connection.execute({INSERT!r}, ("a", step, '{{"loss": %d}}' % step))
    time.sleep(0.002)
"""


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_writer_that_never_waits_is_never_refused(journal, tmp_path, load):
    with connect(tmp_path / "demo.db", journal) as writer:
        log(writer, "a", 0)
    logs, whole = load(tmp_path), spelt((step, step) for step in range(400))
    with subprocess.Popen([sys.executable, "-c", BUSY_WRITER, tmp_path / "demo.db"]) as job:
        while job.poll() is None:
            assert whole.startswith(losses(logs)["a"])
            assert warnings(logs) == []
    assert (job.returncode, losses(logs)) == (0, {"a": whole})


def test_a_crashed_writer_s_half_transaction_is_left_out(tmp_path, load):
    with connect(tmp_path / "live/demo.db") as writer:
        log(writer, "a", 1)
        writer.executescript("PRAGMA cache_size = 1; BEGIN")
        log(writer, "a", *range(2, 3000))
        shutil.copytree(tmp_path / "live", tmp_path / "crashed")
    os.utime(tmp_path / "crashed/demo.db-journal", (0, 0))
    before = contents(tmp_path / "crashed")
    assert (losses(load(tmp_path / "crashed")), contents(tmp_path / "crashed")) == ({"a": "1:1"}, before)


def test_deleted_and_renumbered_rows_give_what_a_fresh_start_does(tmp_path, load, monkeypatch):
    monkeypatch.setattr(sqlite, "PAGE_ROWS", 2)
    with connect(tmp_path / "demo.db") as writer:
        for step in 1, 2, 3:
            log(writer, "a", step)
            log(writer, "b", step)
        logs = load(tmp_path)
        writer.execute("DELETE FROM metrics WHERE run_name = 'a'")
        assert losses(logs) == {"b": "1:1 2:2 3:3"}
        writer.execute("DELETE FROM metrics")
        log(writer, "b", *range(11, 18))
        assert losses(logs) == losses(load(tmp_path)) == {"b": spelt((n, n) for n in range(11, 18))}


def test_an_append_reads_only_its_rows(tmp_path, load, monkeypatch):
    with connect(tmp_path / "logs/demo.db") as writer:
        log(writer, "a", *range(500))
        load(tmp_path / "logs", tmp_path / "workspace").close()
        log(writer, "a", 500)
    counts, query = [], sqlite._query
    monkeypatch.setattr(sqlite, "_query", lambda *given: counts.append(len(rows := query(*given))) or rows)
    assert (load(tmp_path / "logs", tmp_path / "workspace").run("demo.db/a").points, max(counts) < 10) == (
        501,
        True,
    )


def test_a_bad_row_and_a_damaged_database_are_named(tmp_path, load):
    with connect(tmp_path / "demo.db") as writer:
        writer.execute(INSERT, ("a", 1, "{"))
        log(writer, "a", 2)
    database = unpack("mlflow_old_sqlite", tmp_path) / "mlflow.db"
    write(database, database.read_bytes()[:30_000])
    logs = load(tmp_path)
    assert losses(logs) == {"a": "2:2"}
    assert sorted(warnings(logs)) == [
        "Cannot read mlflow.db: database disk image is malformed.",
        "Skipped row 1 of demo.db: it is not valid.",
    ]


def test_mlflow_s_lines_and_nesting(tmp_path, client):
    folder = unpack("mlflow_files", tmp_path)
    sweep = "mlruns/448800726469407428/b61ecc7641874d3194e417929e08a211"
    write(folder / sweep / "metrics/a/b", "1000 1.5\n2000 2.5 7 train abc\nbad\n3000 nan 8\n4000 1")
    write(folder / sweep / "artifacts/metrics.csv", "step,loss\n1,1\n2,2\n")
    client = client(folder)
    assert curves(client.logs, sweep) == {"a/b": "0:1.5 7:2.5 8:nan"}
    assert warnings(client.logs) == ["Skipped line 3 of metrics/a/b: it is not a time, a value and a step."]
    children = client.get(f"/api/v1/sources?run={sweep}").json["children"]
    assert [client.get(f"/api/v1/sources?run={child}").json["parent"] for child in children] == [sweep] * 2
    assert not any("artifacts" in run.name for run in client.logs.runs())


def test_a_parameter_is_a_number_only_if_nothing_is_lost():
    logged = ["0.01", "1e-05", "32", "False", "007", "0.10", "None", "nan", "[64, 32]", "9" * 5000]
    assert list(map(parameter, logged)) == [0.01, 1e-5, 32, False, *logged[4:]]


TRAINING = """
import sys
from mlflow import MlflowClient
clients = [MlflowClient(uri) for uri in ("sqlite:///mlflow.db", "file:mlruns")]
runs = [(client, client.create_run("0", run_name="live").info.run_id) for client in clients]
for line in sys.stdin:
    for client, run in runs:
        exec(line)
    print("done", flush=True)
"""


def test_a_live_training_with_the_real_package(tmp_path, load):
    environment = os.environ | {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_ALLOW_FILE_STORE": "true"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    logs = load(tmp_path)
    with subprocess.Popen([sys.executable, "-c", TRAINING], cwd=tmp_path, env=environment, **pipes) as job:

        def after(code):
            print(code, file=job.stdin, flush=True)
            assert job.stdout.readline() == "done\n"
            logs.refresh()
            return [
                (r.facts.name, r.facts.state, r.facts.settings, curves(logs, r.name)) for r in logs.runs()
            ]

        first = "client.log_param(run, 'lr', 0.5); client.log_metric(run, 'loss', 2, step=1)"
        assert after(first) == [("live", None, {"lr": 0.5}, {"loss": "1:2"})] * 2
        last = (
            "client.log_metric(run, 'loss', float('inf'), step=2); client.update_run(run, 'FINISHED', 'best')"
        )
        assert after(last) == [("best", "finished", {"lr": 0.5}, {"loss": "1:2 2:inf"})] * 2
        assert after("client.delete_run(run)") == []
    assert warnings(logs) == []
