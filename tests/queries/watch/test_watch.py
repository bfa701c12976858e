import json
import math
import os
import time
from types import SimpleNamespace

import numpy as np
import pytest

from mindview.analysis.findings.stalls import patience
from mindview.queries.watch import watch as module
from mindview.queries.watch.news import KINDS
from mindview.queries.watch.watch import Watch
from tests.support import Log
from tests.support.findings import decay

LOSS = list(enumerate(decay(400).tolist()))


@pytest.fixture
def clock(monkeypatch):
    """Add to `ahead` to let time pass."""
    clock = SimpleNamespace(ahead=0, time=lambda: time.time() + clock.ahead)
    monkeypatch.setattr(module, "time", clock)
    return clock


@pytest.fixture
def start(tmp_path, tmp_path_factory, load):
    """Starts a watch on `tmp_path`, and gives the function that looks for news."""
    workspace = tmp_path_factory.mktemp("workspace")

    def start(on=KINDS, stall_after=None):
        watch = Watch(load(tmp_path, workspace), on, stall_after, time.time())

        def look():
            watch.logs.refresh()
            return [(each.kind, each.run, each.tag, each.step) for each in watch.look()]

        return look

    return start


def test_each_event_is_told_once_even_across_a_restart(tmp_path, start):
    log, look = Log(tmp_path / "a").write(LOSS[:100]), start()
    assert look() == []
    log.append([(100, 90)])
    assert look() == [("spike", "a", "loss", 100)]
    log.append(LOSS[101:200], [(200, math.nan)])
    assert look() == [("non_finite", "a", "loss", 200)]
    log.append([(201, math.nan)], log.scalars([(201, math.nan)], "val_loss"))
    assert look() == []
    Log(tmp_path / "b").write([(0, math.inf)])
    assert start()() == [("non_finite", "b", "loss", 0)]


def test_a_trend_is_told_once_though_its_step_moves(tmp_path, start):
    log, look, told = Log(tmp_path).write(LOSS[:200]), start(), []
    for first in range(200, 400, 20):
        log.append([(step, value * 1.02 ** (step - 200)) for step, value in LOSS[first : first + 20]])
        told += look()
    assert [kind for kind, *_ in told] == ["divergence"]


def test_a_new_job_in_the_place_of_an_old_one_is_news(tmp_path, start):
    log, look = Log(tmp_path).write([(0, 1), (1, math.nan)]), start()
    assert len(look()) == 1
    log.path.unlink()
    Log(tmp_path, later=500).write([(0, 1), (1, math.nan)])
    assert len(look()) == 1


def test_a_rerun_that_overwrites_a_table_is_news(tmp_path, start):
    table, look = tmp_path / "log.csv", start()
    for first, told in (3, 1), (3, 0), (4, 1):
        table.write_text(f"epoch,loss\n0,{first}\n1,2\n2,nan\n")
        assert len(look()) == told
    assert start()() == []


def test_runs_that_were_already_quiet_are_no_news_until_they_go_on(tmp_path, start, clock):
    log = Log(tmp_path).write(LOSS[:100], [(100, 90)], LOSS[101:200])
    os.utime(log.path, (log.time + 50,) * 2)
    look = start(stall_after=5)
    clock.ahead = 60
    assert look() == look() == []
    log.append(LOSS[200:210])
    assert look() == []
    clock.ahead += 6
    assert look() == [("stalled", ".", None, 209)]
    assert look() == []


def test_a_stall_is_judged_from_the_pace(tmp_path, start, clock):
    log, look = Log(tmp_path).write(LOSS[:10]), start()
    for step, pause in enumerate([1, 1, 1, 1, 1, 1, 25, 1], 10):
        assert look() == []
        clock.ahead += pause
        log.append([LOSS[step]])
    assert look() == []
    clock.ahead += 60
    assert look() == []
    clock.ahead += 30
    assert look() == [("stalled", ".", None, 17)]


def test_patience_allows_for_evaluations_but_not_for_a_resume():
    seconds = np.ones(10_000)
    seconds[::2000], seconds[5] = 600, 80_000
    assert patience(np.cumsum(seconds), [], resumes=1, evaluated=True) == 1800
    assert patience(np.arange(1.0, 4002), [], resumes=0, evaluated=False) == 1000


@pytest.mark.parametrize(("status", "kind"), [(3, "finished"), (4, "failed")])
def test_an_ending_is_told_once_and_is_no_stall(tmp_path, start, clock, status, kind):
    folder = tmp_path / "mlruns/0" / ("a" * 32)
    (folder / "metrics").mkdir(parents=True)
    now = int(time.time() * 1000)
    (folder / "metrics/loss").write_text(f"{now} 1.0 0\n{now} 0.5 1\n")
    meta = f"run_id: {folder.name}\nexperiment_id: '0'\nlifecycle_stage: active\nstart_time: {now}\nstatus: "
    (folder / "meta.yaml").write_text(f"{meta}1\n")
    look = start(stall_after=30)
    assert look() == []
    (folder / "meta.yaml").write_text(f"{meta}{status}\nend_time: {now}\n")
    assert look() == [(kind, f"mlruns/0/{folder.name}", None, 1)]
    clock.ahead = 60
    assert look() == start()() == []


def test_names_stay_as_logged_and_the_route_agrees(tmp_path, start, client):
    for half, value in {"train": 0.5, "validation": math.nan}.items():
        log = Log(tmp_path / "fit" / half)
        log.write(log.scalars([(0, 1), (1, value)], "epoch_loss"))
    assert start(on=["spike"])() == []
    assert start()() == [("non_finite", "fit/validation", "epoch_loss", 1)]
    events = json.loads(client(tmp_path).get("/api/v1/watch").data)["events"]
    assert [(each["kind"], each["tag"]) for each in events] == [
        ("non_finite", "epoch_loss"),
        ("stalled", None),
    ]
