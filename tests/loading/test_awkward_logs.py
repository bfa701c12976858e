"""Every awkward scenario gives the expected data: live, and after a restart on the same workspace."""

from functools import partial

import numpy as np
import pytest

from mindview.queries.runs.status import status
from tests.support import wait_for
from tests.support.scenarios import SCENARIOS


def check(logs, run, expect):
    runs = logs.snapshot().runs
    for (name, tag), expected in expect.series.items():
        points = runs[name].scalars(tag) if name in runs else None
        found = [] if points is None else list(zip(points.steps, points.values, strict=True))
        np.testing.assert_allclose(np.array(found), np.array(expected), rtol=1e-7, err_msg=f"{name} {tag}")
    warnings = [warning for warning in status(logs).warnings if warning.run == run]
    assert expect.warning in (None, bool(warnings)), warnings
    assert all(warning.file in warning.message for warning in warnings)


@pytest.mark.parametrize(("play", "fmt"), SCENARIOS, ids=lambda value: getattr(value, "__name__", value))
def test_scenario(play, fmt, tmp_path, load):
    logdir = tmp_path / "logs"
    logdir.mkdir()
    live = load(logdir)
    for expect in play(logdir / "run", fmt):
        live.refresh()
        check(live, "run", expect)
        with load(logdir, tmp_path / "workspace") as restarted:
            check(restarted, "run", expect)


def served(server, run, expect):
    """Whether the REST API gives what a scenario expects."""
    runs = {each["name"] for each in server.get("runs")["runs"]}
    for (name, tag), expected in expect.series.items():
        series = server.get("scalars", run=name, tag=tag)["series"] if name in runs else []
        found = np.array(
            [point for one in series for point in zip(one["steps"], one["values"], strict=True)], float
        )
        if len(found) != len(expected) or not np.allclose(found, expected, rtol=1e-7, atol=0, equal_nan=True):
            return False
    return expect.warning in (None, any(each["run"] == run for each in server.get("status")["warnings"]))


def test_all_scenarios_at_once_under_the_real_server(tmp_path, serve):
    logdir = tmp_path / "logs"
    logdir.mkdir()
    plays = {(run := f"{play.__name__}-{fmt}"): play(logdir / run, fmt) for play, fmt in SCENARIOS}
    live = serve(logdir)
    while stage := {run: expect for run, play in plays.items() if (expect := next(play, None))}:
        restarted = serve(logdir, "--workspace", tmp_path / "workspace")
        assert [run for run, expect in stage.items() if not served(restarted, run, expect)] == []
        assert restarted.stop() == 0
        for run, expect in stage.items():
            wait_for(partial(served, live, run, expect))
