"""A large event file is scanned two windows at a time, and reads as it would in one."""

import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.logs.folder import Logs
from mindview.readers import events
from tests.support import SESSION_START, Log, curve, everything, field, flip, record


def read(folder, workspace):
    with Logs.read(folder, workspace) as logs:
        return everything(logs), logs.snapshot().warnings


@settings(max_examples=settings.default.max_examples // 4)
@given(
    st.lists(st.sampled_from(["points", "new tag", "restart", "damage", "nested"]), min_size=5, max_size=25),
    st.integers(100, 900),
    st.sampled_from([0, 120, 16_300, 2**35 - 40, 2**56 - 40]),  # Steps that outgrow their bytes.
)
def test_small_windows_in_pairs_read_as_one_does(tmp_path_factory, parts, window, first):
    log, new = Log(tmp_path_factory.mktemp("logs")), lambda: tmp_path_factory.mktemp("workspace")
    content, tags, step = [], ["loss"], first
    for part in parts:
        tags += [f"tag {len(tags)}"] * (part == "new tag")
        points = log.scalars([(step + number, value) for number, value in curve(1, 9)], *tags)
        if part == "restart":
            content.append(log.event(max(1, step - 3), SESSION_START))
        if part == "nested":  # Good records inside another, where a search for a record's start may land.
            content.append(record(field(3, points)))
        content.append(flip(points, 70) if part == "damage" else points)
        step += 9
    log.write(*content)
    whole = read(log.path.parent, new())
    assert whole[0][".", "loss"][-1] == (step, 9 / 4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(events, "WINDOW_BYTES", window)
        patch.setattr(events, "SHARED_WINDOWS", 2)
        assert read(log.path.parent, new()) == whole


@pytest.mark.parametrize("has_preadv", [True, False])
def test_two_windows_that_wait_for_the_disk_keep_their_own_bytes(tmp_path, monkeypatch, has_preadv):
    def slow(call):
        return lambda *arguments: time.sleep(0.001) or call(*arguments)

    log = Log(tmp_path / "logs")
    log.write(log.scalars([(1000 + number, number) for number in range(1000)], "loss"))
    whole = read(log.path.parent, tmp_path / "first")
    monkeypatch.setattr(events, "WINDOW_BYTES", 2000)
    for name in "readv", "pread", "preadv":
        monkeypatch.setattr(os, name, slow(getattr(os, name)))
    if not has_preadv:
        monkeypatch.delattr(os, "preadv")
    assert read(log.path.parent, tmp_path / "second") == whole
