"""The child processes that run Graphviz."""

import random
import signal
import threading
import time

import psutil
import pytest

from mindview.cache import Cache
from mindview.graphs.view import dot_pool, layout
from mindview.graphs.view.geometry import Diagram, Link
from tests.support import SAMPLES, wait_for

CACHE = Cache(1 << 20)


def tangle(seed, boxes=600):
    """Minutes of work for `dot`."""
    rng = random.Random(seed)
    links = (Link(*sorted(rng.sample(range(boxes), 2))) for _ in range(boxes * 5))
    return Diagram(((100, 30),) * boxes, tuple(links))


def pair(width):
    return Diagram(((width, 30), (width, 30)), (Link(0, 1),))


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(layout, "POOL", pool := dot_pool.DotPool())
    yield pool
    pool.close()


def test_a_slow_layout_is_killed_and_replaced(pool, monkeypatch):
    monkeypatch.setattr(dot_pool, "MAX_CPU_SECONDS", 0.1)
    pool.warm()
    child = pool._idle[0].process
    placed = layout.lay_out(tangle(0), time.monotonic() + 100, CACHE)
    assert placed.simplified
    assert len(set(placed.corners)) == 600
    assert child.returncode == -signal.SIGPROF
    assert not layout.lay_out(pair(101), time.monotonic() + 100, CACHE).simplified


def test_a_slow_layout_holds_up_no_other(pool, monkeypatch):
    monkeypatch.setattr(dot_pool, "MAX_CPU_SECONDS", 100)
    pool.warm()
    child = pool._idle[0].process
    slow = threading.Thread(target=layout.lay_out, args=(tangle(1), time.monotonic() + 100, CACHE))
    slow.start()
    try:
        wait_for(lambda: not pool._idle)
        assert not layout.lay_out(pair(102), time.monotonic() + 100, CACHE).simplified
        assert slow.is_alive()
    finally:
        child.kill()
        slow.join()


def test_a_layout_that_found_no_time_is_tried_again(pool):
    assert layout.lay_out(pair(103), time.monotonic() - 1, CACHE).simplified
    assert not layout.lay_out(pair(103), time.monotonic() + 100, CACHE).simplified


def test_a_graphviz_that_cannot_start_is_named_as_the_cause(pool, tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libX11.so.6: no such file')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert layout.lay_out(pair(104), time.monotonic() + 100, CACHE).simplified
    assert "Graphviz cannot start (libX11.so.6: no such file)" in layout.why_simplified()


def test_children_end_with_a_killed_server(serve):
    server = serve(SAMPLES / "graphs" / "frozen_cnn.pb")
    assert not server.get("graphs/layout", id=server.get("graphs")["graphs"][0]["id"])["picture"]["notes"]
    master = psutil.Process(server.process.pid)
    [worker] = master.children()
    [child] = worker.children()
    master.kill()
    worker.kill()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(has_ended)
