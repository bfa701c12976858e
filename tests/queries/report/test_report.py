import json
import math
import re

import numpy as np

from mindview.queries.report import charts
from mindview.store.lines import Line
from tests.support import SAMPLES, Log
from tests.support.findings import decay, findings_of, series


def readings(html):
    return [json.loads(each) for each in re.findall('data-readings="([^"]*)"', html)]


def test_the_command_and_the_route_give_the_same_report(tmp_path, run_cli, client):
    status, output, _ = run_cli(
        "report", SAMPLES / "trainings", "-o", tmp_path / "a.html", "--run", "run_02", "--json"
    )
    assert (status, json.loads(output)["trainings"], json.loads(output)["findings"]) == (0, 1, 1)
    written = (tmp_path / "a.html").read_text()
    assert "train/loss jumped from 0.466 to 26.5" in written
    assert "run_01" not in written
    answer = client(SAMPLES / "trainings").get("/api/v1/report?run=run_02")
    assert "attachment" in answer.headers["Content-Disposition"]
    assert readings(answer.text) == readings(written) != []


def test_nothing_to_report_and_nowhere_to_write_are_bad_input(tmp_path, run_cli):
    assert run_cli("report", tmp_path, "-o", tmp_path / "a.html")[0] == 2
    assert not (tmp_path / "a.html").exists()
    Log(tmp_path).write([(0, 1)])
    assert run_cli("report", tmp_path, "-o", tmp_path / "missing/a.html")[0] == 2


def test_a_spike_beside_a_higher_one_is_kept():
    values = decay(100_000)
    values[[70_000, 70_900]] = 50, 20
    curve = charts.Curve("run", 0, Line.of(series(values)), findings_of(loss=values))
    steps, drawn = json.loads(charts.chart("loss", [curve], 60).traces[0].readings)
    assert len(steps) <= 62
    assert [(step, value) for step, value in zip(steps, drawn, strict=True) if value > 5] == [
        (70_000, 50),
        (70_900, 20),
    ]


def test_any_values_stay_within_the_frame():
    random = np.random.default_rng(0)
    for count in [1, 2, 5] * 30:
        values = random.choice([0, 1, -1, 1.7e308, -1.7e308, 5e-324, math.inf, math.nan], count)
        steps = np.arange(count) + random.choice([0, -5, 2**62])
        chart = charts.chart("loss", [charts.Curve("run", 0, Line.of(series(values, steps)), [])], 60)
        places = np.array(re.findall(r"(-?\d+) (-?\d+)", chart.traces[0].path), int).reshape(-1, 2)
        assert len(places) == np.isfinite(values).sum()
        assert ((places >= (charts.LEFT, charts.TOP)) & (places <= (charts.RIGHT, charts.BOTTOM))).all()
        assert bool(chart.marks) == (not np.isfinite(values).all())


def test_a_slowdown_gets_a_chart_of_the_time_per_step(client):
    html = client(SAMPLES / "trainings").get("/api/v1/report?run=run_03&tag=Loss/test").text
    assert re.findall('<figure aria-label="([^"]*)"', html) == ["Loss/test", "Time per step, in seconds"]
    seconds = readings(html)[1][1]
    assert np.median(seconds[-50:]) > 3 * np.median(seconds[:50])
