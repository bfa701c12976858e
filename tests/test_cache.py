"""The cache stays within its bound, and makes each value once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mindview import cache
from mindview.cache import Cache, estimate_bytes
from mindview.errors import NotReady


def test_the_least_recently_used_go_first_and_the_newest_stays():
    kept = Cache(3 << 20)
    for key in "abac":
        kept.get(key, lambda: bytes(1 << 20))
    assert [kept.has(key) for key in "abc"] == [True, False, True]
    kept.get("huge", lambda: bytes(9 << 20))
    assert [kept.has(key) for key in ("a", "c", "huge")] == [False, False, True]


def test_a_new_version_takes_the_place_of_the_old():
    kept = Cache(1 << 20)
    assert [kept.get("a", lambda n=n: [n], version=n // 2) for n in range(4)] == [[0], [0], [2], [2]]
    assert kept.used_bytes < 2 * cache.ENTRY_BYTES


def test_a_value_that_is_put_counts_once_and_gives_way_to_its_version():
    kept = Cache(1 << 20)
    for value, version in ("old", 1), ("new", 2), ("same", 2):
        kept.put_all([("a", version, value, 100)])
    assert (kept.get("a", str, version=2), kept.used_bytes) == ("new", cache.ENTRY_BYTES + 100)


def test_sizes_count_arrays_and_nested_values():
    value = {str(number): (np.zeros(1000), [0.5] * 10) for number in range(1000)}
    assert 6e6 < estimate_bytes(value) < 12e6


def test_a_second_caller_waits_for_the_first_but_not_for_ever(monkeypatch):
    kept, started, finish = Cache(1 << 20), threading.Event(), threading.Event()
    monkeypatch.setattr("mindview.waiting.WAIT_SECONDS", 0.01)
    with ThreadPoolExecutor(1) as executor:
        first = executor.submit(kept.get, "a", lambda: started.set() or finish.wait())
        started.wait()
        with pytest.raises(NotReady):
            kept.get("a", list)
        finish.set()
    assert first.result() is kept.get("a", list) is True
