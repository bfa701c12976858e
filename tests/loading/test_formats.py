"""A new format is one module and one row, whether its files grow, are rewritten, or hold many runs."""

import json
import sqlite3
from contextlib import closing

import pytest

from mindview.readers import formats
from tests.loading import toy_formats
from tests.loading.toy_formats import reads
from tests.support import Log, curve, field


@pytest.fixture(autouse=True)
def toys(monkeypatch):
    rows = {row.name: row for row in toy_formats.ROWS}
    for name, row in list(formats.FORMATS.items()):  # Last, since the last row takes any named file.
        monkeypatch.delitem(formats.FORMATS, name)
        rows[name] = row
    formats.FORMATS.update(rows)
    reads.clear()
    yield
    formats.FORMATS.clear()


def write(path, content, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.write(content if isinstance(content, str) else json.dumps(content))


def losses(logs):
    logs.refresh()
    return {run.name: run.scalars("loss").values.tolist() for run in logs.runs()}


def test_a_toy_format_is_live_indexed_and_exported(tmp_path, load, run_cli):
    log, workspace = tmp_path / "logs/a/x.toy", tmp_path / "workspace"
    write(log, "to")
    with load(tmp_path / "logs", workspace) as logs:
        assert losses(logs) == {}
        write(log, "y\n1 loss 0.5\n2 lo", "a")
        assert losses(logs) == {"a": [0.5]}
        write(log, "ss 0.25\n", "a")
        assert losses(logs) == {"a": [0.5, 0.25]}
    write(log, "3 loss 0.125\n", "a")
    reads.clear()
    logs = load(tmp_path / "logs", workspace)
    assert (reads, logs.run("a").facts.settings) == ([("x.toy", 27)], {"lines": 3})
    status, output, _ = run_cli("export", tmp_path / "logs", "-o", "-", "--workspace", workspace)
    assert (status, [line.split(",")[-1] for line in output.split()[1:]]) == (0, ["0.5", "0.25", "0.125"])


def test_an_appended_format_that_is_rewritten_starts_again(tmp_path, load):
    write(tmp_path / "x.toy", "toy\n1 loss 1\n")
    logs = load(tmp_path)
    write(tmp_path / "x.toy", "toy\n1 loss 7\n2 loss 8\n")
    assert losses(logs) == {".": [7, 8]}


def test_only_the_newest_checkpoint_counts_and_half_of_it_is_waited_for(tmp_path, load):
    write(tmp_path / "out/save-1/state.doc", {"rows": [[1, "loss", 1]]})
    write(tmp_path / "out/save-2/state.doc", {"rows": [[1, "loss", 1], [2, "loss", 2]]})
    logs = load(tmp_path)
    assert losses(logs) == {"out": [1, 2]}
    write(tmp_path / "out/save-2/state.doc", '{"rows": [[1, "loss", 1], [2, "loss", 2], [3, ')
    assert (losses(logs), logs.snapshot().warnings) == ({"out": [1, 2]}, [])
    write(tmp_path / "out/save-2/state.doc", '"loss", 3]]}', "a")
    assert losses(logs) == {"out": [1, 2, 3]}
    assert losses(load(tmp_path / "out/save-1")) == {".": [1]}


def test_a_side_file_gives_settings_to_the_runs_below_it_and_makes_no_run(tmp_path, load):
    for name in "used", "unused":
        write(tmp_path / name / ".setup/setup.doc", {"lr": 0.1})
    Log(tmp_path / "used/tb").write(curve(1, 2))
    logs = load(tmp_path)
    assert [(run.name, run.format, run.facts.settings) for run in logs.runs()] == [
        ("used/tb", "tensorboard", {"lr": 0.1})
    ]
    write(tmp_path / "used/.setup/setup.doc", {"lr": 0.25})
    logs.refresh()
    assert logs.run("used/tb").facts.settings == {"lr": 0.25}


def test_a_database_is_many_runs_and_only_those_that_changed_are_read(tmp_path, load):
    with closing(sqlite3.connect(tmp_path / "all.toys", isolation_level=None)) as database:
        database.executescript(
            "pragma journal_mode=wal; create table t(run, step, value);"
            "insert into t values ('a', 1, 1), ('b', 1, 2), ('c', 1, 3)"
        )
        logs = load(tmp_path)
        assert losses(logs) == {"all.toys/a": [1], "all.toys/b": [2], "all.toys/c": [3]}
        reads.clear()
        database.executescript("insert into t values ('a', 2, 4); delete from t where run = 'c'")
        assert (losses(logs), reads) == ({"all.toys/a": [1, 4], "all.toys/b": [2]}, [("a", 1)])


def test_a_file_that_the_user_names_needs_no_telling_name(tmp_path, load):
    write(tmp_path / "anything.xyz", "toy\n1 loss 1\n")
    assert (losses(load(tmp_path)), losses(load(tmp_path / "anything.xyz"))) == ({}, {".": [1]})


def test_a_name_is_not_enough(tmp_path, load):
    write(tmp_path / "summary.2024.csv", "month,sales\njanuary,3\n")
    (tmp_path / "memory_usage_0.pb").write_bytes(field(1, b"\x08\x01\x10\x02"))
    now = load(tmp_path).snapshot()
    assert (now.runs, now.warnings) == ({}, [])


def test_a_folder_with_no_run_says_what_was_looked_for_and_what_came_close(tmp_path, client, run_cli):
    write(tmp_path / "a/notes.toy", "a list of things")
    status = client(tmp_path).get("/api/v1/status").json
    assert status["near_misses"] == [{"file": "a/notes.toy", "format": "Toy", "reason": "it has no title"}]
    assert {"Toy", "TensorBoard"} <= set(status["looked_for"])
    code, _, errors = run_cli("check", tmp_path)
    assert (code, "TensorBoard" in errors) == (2, True)
    assert "a/notes.toy is not read as Toy: it has no title." in errors


@pytest.mark.parametrize(("per_folder", "opened"), [(400, 64), (4, 257)])
def test_a_data_set_is_not_read_file_by_file(tmp_path, load, monkeypatch, per_folder, opened):
    for number in range(400):
        write(tmp_path / f"data/class{number // per_folder}/part{number}.toy", "some data")
    write(tmp_path / "data/last/run/train.toy", "toy\n1 loss 1\n")
    asked, recognise = [], toy_formats.Toy.recognise
    monkeypatch.setattr(toy_formats.Toy, "recognise", lambda *args: asked.append(1) or recognise(*args))
    now = load(tmp_path).snapshot()
    assert (list(now.runs), len(asked)) == (["data/last/run"], opened + 1)
    assert "part of a data set" in now.near_misses[0].reason
