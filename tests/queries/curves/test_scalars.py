"""The routes, the command and the Python API agree on lines, and say what they leave out."""

import csv
import io

import pytest

import mindview
from mindview.queries.curves import sampling, scalars
from tests.support import Log, curve
from tests.support.timelines import Timeline


@pytest.fixture
def logdir(tmp_path):
    """An earlier job, then two ranks that go back from step 5 to 4."""
    log = Timeline(tmp_path / "logs/run").write(0, [1, 2, 3], "loss", "tokens")
    for step in 1, 2, 3, 4, 5, 4:
        log.write(1, [step], "loss", "tokens").write(2, [step], "loss", "tokens")
    Timeline(tmp_path / "logs/bare").write(0, [0] * 5, "no step")
    return tmp_path / "logs"


@pytest.fixture
def ask(client, logdir):
    api = client(logdir)
    return lambda route="", **query: api.get(f"/api/v1/scalars{route}", query_string=query).json


def test_the_main_line_is_the_first_rank_of_the_latest_job(ask):
    (series,) = ask(tag="loss")["series"]
    assert (series["line"], series["lines"], series["replaced"]) == ("job 2, rank 0", 3, 4)
    assert (series["values"], series["positions"]) == ([6, 10, 14, 26], None)
    mark = {"position": 3, "step": 4, "wall_time": series["wall_times"][3], "replaced": 2}
    assert series["resumes"] == [mark]


def test_every_line_comes_when_asked_for_and_against_its_own_axis(ask):
    found = ask(tag="loss", all_lines=True)["series"]
    lines = [("job 1", 3, 0), ("job 2, rank 0", 4, 2), ("job 2, rank 1", 4, 2)]
    assert [(each["line"], each["count"], each["replaced"]) for each in found] == lines
    for each in ask("/against", tag="loss", x_tag="tokens", all_lines=True)["series"]:
        assert each["x"] == [value + 1 for value in each["values"]]
    assert ask(tag="loss", all_writes=True)["series"][0]["count"] == 15
    assert ask(tag="loss", read_as="resumes")["series"][0]["steps"] == [1, 2, 3, 4]


def test_writes_with_no_step_have_an_axis_of_their_own(ask):
    (series,) = ask(tag="no step", x="write", x_min=2, x_max=2)["series"]
    assert (series["order"], series["positions"], series["values"]) == ("write", [1, 2, 3], [1, 2, 3])
    group = {"tag": "no step", "run": "bare", "group": "g"}
    assert ask("/groups", **group, x="write")["series"][0]["mean"] == [0, 1, 2, 3, 4]
    (series,) = ask("/groups", **group)["series"]
    assert (series["mean"], series["min"], series["max"], series["order"]) == ([2], [0], [4], "write")


def test_exports_say_what_they_leave_out(client, logdir, run_cli, tmp_path):
    answer = client(logdir).get("/api/v1/export?tag=loss")
    assert (answer.headers["MindView-Replaced"], answer.headers["MindView-In-Other-Lines"]) == ("4", "7")
    assert [row["value"] for row in csv.DictReader(io.StringIO(answer.text))] == [
        "6.0",
        "10.0",
        "14.0",
        "26.0",
    ]
    _, _, notices = run_cli("export", logdir, "-o", "-", "--tag", "loss")
    assert "7 points of other jobs or ranks left out: add --all-lines" in notices
    _, printed, notices = run_cli("export", logdir, "-o", "-", "--tag", "loss", "--all-lines")
    labels = [row["line"] for row in csv.DictReader(io.StringIO(printed))]
    assert labels == ["job 1"] * 3 + ["job 2, rank 0"] * 4 + ["job 2, rank 1"] * 4
    assert "--all-lines" not in notices
    with mindview.open(logdir, workspace=tmp_path / "workspace") as logs:
        points = logs.scalars(tag="loss")
        assert (points.values.tolist(), points.replaced, points.in_other_lines) == ([6, 10, 14, 26], 4, 7)
        assert logs.scalars(tag="loss", all_lines=True).lines.tolist() == labels


@pytest.mark.parametrize("query", [{}, {"smoothing": 0.5, "x": "write"}, {"x_min": 9000}, {"max_points": 99}])
def test_a_large_answer_is_streamed_and_the_same(client, tmp_path, monkeypatch, query):
    Log(tmp_path / "run").write(curve(1, 300), [(301, float("nan"))])
    api, query = client(tmp_path), {"tag": "loss", **query}
    whole = api.get("/api/v1/scalars", query_string=query)
    monkeypatch.setattr(scalars, "HELD_POINTS", 0)
    monkeypatch.setattr(scalars, "MAX_CHART_POINTS", 50)
    streamed = api.get("/api/v1/scalars", query_string=query)
    assert ("Content-Length" in whole.headers, "Content-Length" in streamed.headers) == (True, False)
    assert streamed.data == whole.data


@pytest.mark.parametrize(
    "path",
    [
        "/data/plugin/scalars/scalars?run=run&tag=loss",
        "/data/plugin/scalars/scalars?run=run&tag=loss&format=csv",
        "/v1/mindinsight/datavisual/scalar/metadata?train_id=./run&tag=loss/scalar",
    ],
)
def test_the_routes_of_other_tools_stream_too(client, tmp_path, monkeypatch, path):
    Log(tmp_path / "run").write(curve(1, 300), [(301, float("nan"))])
    api = client(tmp_path)
    whole = api.get(path)
    monkeypatch.setattr(scalars, "STREAMED_ROWS", 70)
    streamed = api.get(path)
    assert (whole.status_code, "Content-Length" in streamed.headers) == (200, False)
    assert streamed.data == whole.data


def test_very_long_lines_are_reduced_before_they_are_aligned(client, tmp_path, monkeypatch):
    log = Log(tmp_path / "run")
    log.write(curve(1, 2999), [(3000, 1e4)], curve(3001, 6000), log.scalars(curve(1, 6000), "tokens"))
    monkeypatch.setattr(sampling, "EXACT_POINTS", 4500)
    monkeypatch.setattr(sampling, "MAX_READ_POINTS", 5000)
    monkeypatch.setattr(sampling, "MIN_EXACT_POINTS", 1000)
    api = client(tmp_path)
    band = api.get("/api/v1/scalars/aggregate?tag=loss&max_points=50").json
    assert (band["approximate"], max(band["max"])) == (True, 1e4)
    against = "/api/v1/scalars/against?tag=loss&x_tag=tokens&max_points=50"
    (series,) = api.get(against).json["series"]
    assert (series["approximate"], series["x"][series["values"].index(1e4)]) == (True, 750)
    (series,) = api.get(f"{against}&x_min=750&x_max=750.25").json["series"]
    assert (series["approximate"], series["steps"]) == (False, [2999, 3000, 3001, 3002])
    assert "max_points" in api.get("/api/v1/scalars/aggregate?tag=loss").json["error"]["message"]
