import math

import numpy as np
import pytest

from mindview.analysis import align
from mindview.queries.curves import aggregate
from mindview.readers.points import Points
from tests.support import SAMPLES, Log


@pytest.fixture
def ask(tmp_path, client):
    def ask(runs, route="aggregate", **parameters):
        for name, tags in runs.items():
            log = Log(tmp_path / name)
            log.write(*(log.scalars(points, tag) for tag, points in tags.items()))
        return client(tmp_path).post(f"/api/v1/scalars/{route}", json=parameters).json

    return ask


def test_seeds_match_numpy_by_get_and_post(client):
    api = client(SAMPLES / "tensorboard")
    query = {"tag": "train/loss", "run": [f"sweep/adam/seed{seed}" for seed in range(3)]}
    values = np.array(
        [each["values"] for each in api.get("/api/v1/scalars", query_string=query).json["series"]]
    )
    answer = api.get("/api/v1/scalars/aggregate", query_string=query).json
    assert answer == api.post("/api/v1/scalars/aggregate", json=query).json
    np.testing.assert_allclose(answer["mean"], values.mean(axis=0))
    np.testing.assert_allclose(answer["std"], values.std(axis=0, ddof=1))
    assert (answer["min"], answer["max"]) == (values.min(axis=0).tolist(), values.max(axis=0).tolist())
    assert answer["count"] == [3] * 150
    assert api.get("/api/v1/scalars/aggregate?tag=train/loss&run=nope").status_code == 404
    assert api.get("/api/v1/scalars/aggregate?tag=nope").json["steps"] == []


def test_interpolates_and_never_extrapolates(ask):
    answer = ask(
        {"a": {"t": [(0, 0), (10, 10)]}, "b": {"t": [(5, 1), (20, 4)]}, "c": {"u": [(1, 1)]}}, tag="t"
    )
    assert answer["steps"] == [0, 5, 10, 20]
    assert answer["count"] == [1, 2, 2, 1]
    assert answer["mean"] == [0, 3, 6, 4]
    assert answer["std"] == ["NaN", math.sqrt(8), math.sqrt(32), "NaN"]


def test_non_finite_values_leave_the_count(ask):
    runs = {"a": {"t": [(0, 1), (1, math.nan), (2, math.inf)]}, "b": {"t": [(0, 3), (1, 5)]}}
    answer = ask(runs, tag="t")
    assert (answer["mean"], answer["count"]) == ([2, 5, "NaN"], [2, 1, 0])


def test_huge_steps_stay_apart():
    steps = 2**62 + np.array([0, 2, 4])
    _, values = align.resample(Points(steps, steps * 0.0, np.array([0.0, 2, 8])), 2**62 + np.arange(-1, 6))
    assert values.tolist() == [0, 1, 2, 5, 8]


@pytest.mark.parametrize("budget", [10**9, 100])
def test_a_chart_keeps_the_spike(ask, monkeypatch, budget):
    monkeypatch.setattr(aggregate, "CHART_ALIGNED_VALUES", budget)
    runs = {f"r{n}": {"t": [(step * 4 + n, 1) for step in range(500)]} for n in range(4)}
    runs["r1"]["t"][123] = 493, 99
    answer = ask(runs, tag="t", max_points=60, x_min=100, x_max=1500)
    assert len(answer["steps"]) <= 60
    assert (answer["steps"][0], answer["steps"][-1]) == (99, 1501)
    assert answer["max"][answer["steps"].index(493)] == 99


def test_too_much_work_is_refused(ask, monkeypatch):
    monkeypatch.setattr(aggregate, "MAX_ALIGNED_VALUES", 1)
    assert ask({"a": {"t": [(0, 0), (1, 1)]}}, tag="t")["error"]["code"] == "too_large"


def test_runs_are_smoothed_first(ask):
    assert ask({"a": {"t": [(0, 0), (1, 3)]}}, tag="t", smoothing=0.5)["mean"] == [0, 2]


def test_a_tag_against_another(ask):
    loss = [(step, 10 - step) for step in range(7)]
    runs = {"a": {"loss": loss, "tokens": [(1, 100), (5, 500)]}, "b": {"loss": loss}}
    (series,) = ask(runs, "against", tag=["loss"], x_tag="tokens")["series"]
    assert (series["x"], series["values"]) == ([100, 200, 300, 400, 500], [9, 8, 7, 6, 5])
    (series,) = ask(runs, "against", tag=["loss"], x_tag="tokens", x_min=350, smoothing=0.5)["series"]
    assert (series["steps"], series["count"], len(series["smoothed"])) == ([3, 4, 5], 5, 3)


RESUMED = {
    "t": [(10, 1), (20, 2), (30, 99), (40, 98), (30, 3)],
    "x": [(10, 100), (20, 200), (30, 300), (40, 400), (30, 310)],
    "rare": [(10, 100), (40, 400)],
}


@pytest.mark.parametrize(
    ("route", "extra"), [("aggregate", {}), ("groups", {"run": "a", "group": "g"})], ids=["one", "groups"]
)
def test_a_band_covers_replaced_points_when_asked(ask, route, extra):
    def highest(runs, **parameters):
        lists = {key: [value] for key, value in {"tag": "t", **extra}.items()} if extra else {"tag": "t"}
        answer = ask(runs, route, **lists, **parameters)
        return (answer["series"][0] if extra else answer)["max"]

    assert highest({"a": RESUMED}) == [1, 2, 3]
    assert highest({}, all_writes=True) == [1, 2, 99, 98]


def test_replaced_points_have_a_place_on_another_axis(ask):
    def placed(runs, **parameters):
        (series,) = ask(runs, "against", tag=["t"], **parameters)["series"]
        return list(zip(series["x"], series["values"], strict=True))

    assert placed({"a": RESUMED}, x_tag="x") == [(100, 1), (200, 2), (310, 3)]
    assert placed({}, x_tag="x", all_writes=True) == [(100, 1), (200, 2), (300, 99), (400, 98), (310, 3)]
    assert placed({}, x_tag="rare", all_writes=True) == [(100, 1), (200, 2), (300, 99), (400, 98), (300, 3)]
    grouped = ask({}, "groups", tag=["t"], run=["a"], group=["g"], x_tag="x", all_writes=True)
    assert grouped["series"][0]["mean"] == [1, 2, 99, 3, 98]
