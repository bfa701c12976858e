"""A lazy line answers as its points would, and reads only what it needs."""

import os

import numpy as np
import pytest

from mindview.readers import scanning
from mindview.readers.points import Points
from mindview.readers.records import SourceFile
from mindview.store import drawing, lines, workers
from mindview.store.chunks import Chunk, LogState
from mindview.store.drawing import draw, visible
from mindview.store.reduction import Smoother, window
from mindview.store.run import Run
from tests.support import Log, curve, flip


def run_of(*files, block=9_000):
    """A run in memory, from each file's points."""
    logs = []
    for number, points in enumerate(files):
        packed = (
            scanning.pack([points.take(slice(at, at + block))]) for at in range(0, len(points.steps), block)
        )
        chunks = tuple(Chunk(table, None, len(data), data) for table, data in packed)
        file = SourceFile(str(number), str(number), "tensorboard", 0, 0, 0, 0)
        logs.append(LogState(file, keys=((b"loss", b"scalar"),), chunks=chunks))
    return Run("run", (), "CACHED", logs)


def noisy(steps, began=0.0, seed=0, broken=0):
    random = np.random.default_rng(seed)
    values = 1 + random.random(len(steps)) / 10
    values[random.integers(len(steps), size=broken)] = np.nan
    return Points(np.asarray(steps), began + np.arange(len(steps)) + random.random(len(steps)) * 3, values)


STEPS = np.arange(1, 40_001)
RUNS = {
    "plain": lambda: run_of(noisy(STEPS, broken=3)),
    "uneven": lambda: run_of(noisy(STEPS + STEPS // 3)),
    "small blocks": lambda: run_of(noisy(STEPS[:9000], broken=3), block=300),
    "resumed": lambda: run_of(noisy(STEPS, broken=3), noisy(STEPS + 25_000, began=1e6)),
    "repeats": lambda: run_of(noisy(STEPS - STEPS // 100, broken=3)),
    "workers": lambda: run_of(noisy(STEPS * 2), noisy(STEPS[:30_000] * 2 + 1, seed=1, broken=3)),
    "a counter": lambda: run_of(noisy(STEPS % 15_000, broken=3)),
}


@pytest.fixture(params=RUNS)
def line(request, monkeypatch):
    monkeypatch.setattr(workers, "SECTION_POINTS", 7000)
    return RUNS[request.param]().line("loss")


def test_statistics_and_parts_are_those_of_the_points(line):
    whole, stats = line.read(), line.stats
    finite = np.isfinite(whole.values)
    assert line.order == "write" or (np.diff(whole.steps) > 0).all()
    assert (line.count, stats.finite) == (len(finite), finite.sum())
    assert stats.mean == pytest.approx(np.nanmean(whole.values))
    expected = 0, line.count - 1, np.nanargmin(whole.values), np.nanargmax(whole.values)
    assert stats[:4] == tuple((at, *(column[at] for column in whole)) for at in expected)
    assert finite.all() if stats.first_non_finite is None else stats.first_non_finite[0] == finite.argmin()
    for start, stop in np.sort(np.random.default_rng(0).integers(line.count, size=(8, 2))).tolist():
        np.testing.assert_equal(line.read(start, start + 100), whole.take(slice(start, start + 100)))
        for pages in line.pages(start, stop), line.pages(start, stop, most=3):
            firsts = pages["first"]["position"]
            assert [*firsts, stop] == [start, *(pages["last"]["position"] + 1)]
            np.testing.assert_equal(pages["high"]["value"], np.fmax.reduceat(whole.values[:stop], firsts))
            np.testing.assert_equal(pages["low"]["step"], whole.steps[pages["low"]["position"]])


@pytest.mark.parametrize("axis", ["step", "relative", "wall_time", "write"])
def test_a_window_is_found_from_the_summaries(line, axis):
    steps, times, _ = line.read()
    x = {"step": steps, "relative": times - times[0], "wall_time": times, "write": np.arange(len(steps))}[
        axis
    ]
    places = [None, -5, 1e9, *np.random.default_rng(1).choice(x, 3).tolist(), x[len(x) // 2] + 0.5]
    for low in places:
        for high in places:
            assert range(*visible(line, low, high, axis)) == range(len(x))[window(x, low, high)]


@pytest.mark.parametrize("weight", [0, 0.6, 0.999])
@pytest.mark.parametrize("max_points", [None, 12, 300])
def test_a_drawing_has_the_extremes_of_both_lines(line, weight, max_points):
    whole = line.read()
    start, stop = line.count // 3, line.count - 7
    drawn = draw(line, start, stop, max_points, weight)
    assert len(drawn.positions) <= (max_points or stop - start)
    assert (drawn.positions[[0, -1]].tolist(), drawn.smoothing_error) == ([start, stop - 1], 0)
    np.testing.assert_equal(drawn.points, whole.take(drawn.positions))
    assert np.isnan(drawn.points.values).any() == np.isnan(whole.values[start:stop]).any()
    true = Smoother(weight)(whole.values)
    np.testing.assert_allclose(drawn.shown.values, true[drawn.positions], rtol=1e-11)
    for extreme in np.nanmin, np.nanmax:
        assert extreme(drawn.points.values) == extreme(whole.values[start:stop])
        assert extreme(drawn.shown.values) == pytest.approx(extreme(true[start:stop]), rel=1e-11)


def test_smoothing_remembers_across_any_number_of_nans():
    points = noisy(STEPS)
    points.values[5000:39_000] = np.nan
    drawn = draw(run_of(points).line("loss"), 39_000, 39_100, None, 0.9)
    np.testing.assert_allclose(drawn.smoothed, Smoother(0.9)(points.values)[39_000:39_100], rtol=1e-11)


def bumpy(count, broken=0):
    """A bump that only smoothing shows: single values beside it are higher."""
    points = noisy(np.arange(count), broken=broken)
    points.values[count // 2 : count // 2 + 150] += 1.8
    points.values[count // 2 - 200 :: count // 7] = 4
    return points


def test_a_million_points_are_smoothed_exactly():
    points = bumpy(1_000_000)
    drawn = draw(run_of(points, block=100_000).line("loss"), 0, 1_000_000, 1000, 0.99)
    true = Smoother(0.99)(points.values)
    assert (drawn.smoothed.max(), drawn.smoothing_error) == (true.max(), 0)
    np.testing.assert_equal(drawn.smoothed, true[drawn.positions])


@pytest.mark.parametrize("weight", [0.01, 0.6, 0.99, 0.9999, 0.999999])
@pytest.mark.parametrize(("broken", "coarse"), [(0, False), (40, False), (0, True)])
def test_beyond_that_the_error_is_within_its_bound(monkeypatch, weight, broken, coarse):
    monkeypatch.setattr(drawing, "EXACT_POINTS", 1000)
    if coarse:
        monkeypatch.setattr(lines, "FINE_POINTS", 50_000)
        monkeypatch.setattr(lines, "COARSE_PAGES", 30)
    points = bumpy(300_000, broken)
    line, true = run_of(points).line("loss"), Smoother(weight)(points.values)
    for start in 0, 70_000:
        drawn = draw(line, start, line.count, 1000, weight)
        assert len(drawn.positions) <= 1000
        error = np.nanmax(np.abs(drawn.smoothed - true[drawn.positions]))
        assert 0 < error <= drawn.smoothing_error <= np.nanmax(points.values) - np.nanmin(points.values)
        if weight <= 0.99:
            assert np.nanmax(drawn.smoothed) == pytest.approx(
                np.nanmax(true[start:]), abs=1e-4 + 0.02 * (weight < 0.9)
            )


@pytest.fixture
def long_log(tmp_path, load):
    Log(tmp_path / "logs").write(curve(1, 30_000))
    return load(tmp_path / "logs", tmp_path / "workspace")


def test_a_cell_a_chart_and_a_zoom_read_little(long_log, monkeypatch):
    sizes, pread = [], os.pread
    monkeypatch.setattr(os, "pread", lambda file, size, at: sizes.append(size) or pread(file, size, at))
    line = long_log.run(".").line("loss")
    assert line.stats.max.value == 7500
    assert sum(sizes) < 1000
    assert draw(line, 0, line.count, 20).points.steps[-1] == 30_000
    assert sum(sizes) < 10_000
    assert draw(line, *visible(line, 5000, 5100), 1000).points.steps.tolist() == list(range(4999, 5102))
    assert sum(sizes) < 80_000  # Of 360,000.


@pytest.mark.parametrize("at", [8 * 5050, 8 * 30_000 + 4 * 5050, 12 * 30_000 + 100, -100])
def test_damage_to_a_page_or_a_summary_is_repaired_as_it_is_read(long_log, tmp_path, at):
    line = long_log.run(".").line("loss")
    before = line.read(5000, 5100), line.pages()[["first", "last", "high"]].tolist()
    (columns,) = tmp_path.rglob("columns")
    columns.write_bytes(flip(columns.read_bytes(), at))
    np.testing.assert_equal((line.read(5000, 5100), line.pages()[["first", "last", "high"]].tolist()), before)
