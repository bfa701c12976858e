import csv
import io
import json
import sys

import pyarrow.parquet
import pytest

from mindview.queries.curves import export
from tests.support import SAMPLES, Log, curve

READERS = {
    "csv": lambda data: csv.DictReader(io.StringIO(data.decode(), newline="")),
    "jsonl": lambda data: map(json.loads, data.splitlines()),
    "parquet": lambda data: pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist(),
}


def exact(run, tag, step, wall_time, value):
    return run, tag, int(step), float(wall_time).hex(), float(value).hex()


def rows(format, data):
    return [exact(**row) for row in READERS[format](data)]


@pytest.mark.parametrize("format", READERS)
def test_every_point_arrives_bit_for_bit(client, monkeypatch, format):
    monkeypatch.setattr(export, "TEXT_BATCH_ROWS", 777)
    monkeypatch.setattr(export, "PARQUET_GROUP_ROWS", 777)
    api = client(SAMPLES / "tensorboard")
    expected = [
        exact(run.name, tag, *point)
        for run in api.logs.runs()
        for tag in run.tags("scalar")
        for point in zip(*run.scalars(tag), strict=True)
    ]
    answer = api.get(f"/api/v1/export?format={format}")
    assert f"scalars.{format}" in answer.headers["Content-Disposition"]
    chunks = list(answer.response)
    assert len(chunks) > 9
    assert len(expected) > 7000
    assert rows(format, b"".join(chunks)) == expected
    assert rows(format, api.get(f"/api/v1/export?format={format}&tag=nope").data) == []


def test_names_stay_text_in_a_spreadsheet(tmp_path, client):
    log = Log(tmp_path / "=run")
    log.write(log.scalars([(-1, -2.5)], "+a", "-b", "@c", 'two\nlines, "100%b"'))
    found = rows("csv", client(tmp_path).get("/api/v1/export").data)
    assert [row[1] for row in found] == ["'+a", "'-b", "'@c", 'two\nlines, "100%b"']
    assert {(row[0], row[2], row[4]) for row in found} == {("'=run", -1, (-2.5).hex())}


def test_a_form_selects_runs_and_tags(client):
    api = client(SAMPLES / "trainings")
    answer = api.post("/api/v1/export", data={"run": ["run_00", "run_02"] * 2000, "tag": "val/loss"})
    assert {row[:2] for row in rows("csv", answer.data)} == {("run_00", "val/loss"), ("run_02", "val/loss")}
    assert api.get("/api/v1/export?run=nope").status_code == 404
    assert api.get("/api/v1/export?format=xml").status_code == 400


def test_a_missing_extra_is_refused_before_streaming(client, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    answer = client(SAMPLES / "trainings").get("/api/v1/export?format=parquet")
    assert answer.json["error"]["code"] == "missing_extra"


def test_the_command(run_cli, tmp_path):
    for name in "a1", "a2", "b":
        Log(tmp_path / "logs" / name).write(curve(1, 5), curve(4, 6))
    output = tmp_path / "out.JSONL"
    _, printed, notice = run_cli("export", tmp_path / "logs", "-o", output, "--run", "a*", "--json")
    counts = {"series": 2, "points": 12, "replaced": 4, "in_other_lines": 0}
    assert json.loads(printed) == {"file": str(output), "format": "jsonl", **counts}
    assert "4 points" in notice
    assert "--all-writes" in notice
    assert len(rows("jsonl", output.read_bytes())) == 12
    _, piped, _ = run_cli("export", tmp_path / "logs", "-o", "-", "--run", "b", "--all-writes")
    assert [row[2] for row in rows("csv", piped.encode())] == [1, 2, 3, 4, 5, 4, 5, 6]


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [
        ("out.txt", [], "Cannot tell the format"),
        ("no/out.csv", [], "Cannot write"),
        ("o.csv", ["--tag", "x"], "'x'"),
    ],
)
def test_bad_usage_writes_nothing(run_cli, tmp_path, name, flags, message):
    code, _, errors = run_cli("export", SAMPLES / "trainings", "-o", tmp_path / name, *flags)
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert message in errors
