import math

import pytest

from tests.support import SAMPLES, Log, curve


@pytest.fixture
def api(tmp_path, client):
    """Two runs whose loss is the same function of tokens, which they see at different rates."""
    for later, (name, rate) in enumerate({"slow": 10, "fast": 20}.items()):
        log = Log(tmp_path / name, later=later * 1000)
        tokens = [(step, step * rate) for step in range(5)]
        log.write([(step, 100 - seen) for step, seen in tokens], log.scalars(tokens, "tokens"))
    return client(tmp_path)


def one_group(api, **parameters):
    query = {"tag": "loss", "run": ["slow", "fast"], "group": ["g", "g"], **parameters}
    (series,) = api.post("/api/v1/scalars/groups", json=query).json["series"]
    return series


def test_each_group_equals_the_aggregate_of_its_runs(client):
    api = client(SAMPLES / "tensorboard")
    members = {name: [f"sweep/{name}/seed{seed}" for seed in range(3)] for name in ("adam", "sgd")}
    common = {"tag": "train/loss", "smoothing": 0.5, "max_points": 60, "x_min": 20}
    query = {"run": [*members["adam"], *members["sgd"]], "group": ["adam"] * 3 + ["sgd"] * 3, **common}
    found = api.get("/api/v1/scalars/groups", query_string=query).json["series"]
    assert [series["group"] for series in found] == ["adam", "sgd"]
    for series in found:
        alone = api.post("/api/v1/scalars/aggregate", json={"run": members[series["group"]], **common}).json
        assert series["x"] == alone.pop("steps")
        assert alone.items() <= series.items()
        logged = {**common, "smoothing": 0, "max_points": None, "run": members[series["group"]]}
        raw = api.post("/api/v1/scalars/aggregate", json=logged).json
        assert series["raw"]["max"] == [raw["max"][raw["steps"].index(step)] for step in series["x"]]


def test_runs_align_on_another_scalar_and_not_on_steps(api):
    series = one_group(api, x_tag="tokens")
    assert series["x"] == [0, 10, 20, 30, 40, 60, 80]
    assert series["mean"] == pytest.approx([100 - x for x in series["x"]])
    assert series["count"] == [2, 2, 2, 2, 2, 1, 1]
    assert one_group(api, x_tag="tokens", x_min=25, x_max=35)["x"] == [20, 30, 40]


def test_runs_align_on_time(api):
    relative = one_group(api, x="relative")
    assert (relative["x"], relative["mean"]) == ([0, 0.25, 0.5, 0.75, 1], [100, 85, 70, 55, 40])
    assert one_group(api, x="wall_time")["count"] == [1] * 10


def test_an_axis_may_fall_stand_still_or_be_missing(tmp_path, client):
    for name, axis in {"slow": [3, 2, 2, math.nan], "fast": []}.items():
        log = Log(tmp_path / name)
        log.write(curve(0, 3), log.scalars(list(enumerate(axis)), "rate"))
    series = one_group(client(tmp_path), x_tag="rate")
    assert (series["x"], series["mean"]) == ([2, 3], [0.5, 0])


def test_every_run_needs_a_group(api):
    answer = api.get("/api/v1/scalars/groups?tag=loss&run=slow&run=fast&group=g")
    assert (answer.status_code, answer.json["error"]["code"]) == (400, "bad_parameter")


@pytest.mark.parametrize("route", ["scalars?", "scalars/against?x_tag=loss&"])
def test_a_crowd_shares_its_points_and_the_newest_runs_go_first(tmp_path, client, route):
    for name, later in {"a": 1, "b": 3, "c": 0, "d": 2}.items():
        Log(tmp_path / name, later=later).write(curve(0, 999))
    api = client(tmp_path)
    answer = api.get(f"/api/v1/{route}tag=loss&max_total=300&max_runs=2&keep_run=c").json
    assert ([series["run"] for series in answer["series"]], answer["omitted_runs"]) == (["b", "c", "d"], 1)
    assert all(24 <= len(series["steps"]) <= 100 for series in answer["series"])
